"""The app in a real browser. Each test leaves screenshots in its temporary folder.

With `AXE_CORE` set to the path of axe.min.js, that checks each page too.
"""

import os
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import httpx
import pytest
from playwright.sync_api import expect

from research_assets.engine.kind import Amendment
from research_assets.service.background import Runner
from research_assets.service.running import RunOptions
from research_assets.settings import Settings, load_settings
from research_assets.store.lease import hold_lease
from research_assets.store.run_dir import RunDir
from research_assets_tests.support.app import serving_app
from research_assets_tests.support.browser import DESKTOP, PHONE, chromium
from research_assets_tests.support.command import Mission, Research, wait_for
from research_assets_tests.support.servers import Proxy
from research_assets_tests.support.shop_web import BRISA, NOVA, QUERY, SOLO, TERRA, ShopWeb
from research_assets_tests.web.front_support import runs_in_process

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

DROP = """([name, size]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File(["The notice period is three months.".padEnd(size)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
# A link in a line of text is exempt, as in WCAG.
SMALL_TARGETS = """[...document.querySelectorAll("a:not(.skip), button, input, select, textarea, summary")]
  .filter((each) => each.checkVisibility() && getComputedStyle(each).display !== "inline")
  .filter((each) => { const { offsetWidth, offsetHeight } = each.closest("label") ?? each;
    return Math.min(offsetWidth, offsetHeight) < 44 })
  .map((each) => each.outerHTML)"""
SERIOUS = """async () => (await axe.run()).violations
  .filter((each) => ["serious", "critical"].includes(each.impact)).map((each) => [each.id, each.nodes[0].html])"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with Proxy() as proxy:
        web = ShopWeb(proxy)
        research = Research(tmp_path_factory.mktemp("home"), web.environment)
        variables = {"RESEARCH_HOME": str(research.home), "RESEARCH_REQUEST_TIMEOUT_S": "120"}
        with (
            patch.dict(os.environ, research.environment | variables),
            serving_app(load_settings()) as url,
            httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
            chromium() as browser,
        ):
            yield SimpleNamespace(url=url, web=web, research=research, client=client, browser=browser)


@pytest.fixture
def page(app):
    context, trouble = app.browser.new_context(base_url=app.url, viewport=DESKTOP, timezone_id="Asia/Tokyo"), []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or trouble.append(request.url))
    yield context.new_page()
    context.close()
    app.web.faults.clear()
    assert trouble == []


@pytest.fixture
def look(page, tmp_path):
    def at_both_widths(name):
        for width, size, colours in (("phone", PHONE, "dark"), ("desktop", DESKTOP, "light")):
            page.set_viewport_size(size)
            page.emulate_media(color_scheme=colours)
            page.screenshot(path=tmp_path / f"{name}-{width}.png")
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], name
            assert page.evaluate(SMALL_TARGETS) == [], name
            if axe := os.environ.get("AXE_CORE"):
                page.evaluate(Path(axe).read_text())
                assert page.evaluate(SERIOUS) == [], name

    return at_both_widths


def ask(app, page, query):
    page.goto("/")
    expect(page.locator("[name=query]")).to_be_focused()
    page.keyboard.type(query)
    expect(page.locator("[name=read]")).to_have_value(query)


def mission_on(app, page):
    page.wait_for_url("**/missions/*")
    return Mission(app.research.home / "runs" / page.url.partition("?")[0].rpartition("/")[2])


def settled(page):
    page.locator("#heading:not([data-busy])").wait_for()


def researched(app, page, query):
    ask(app, page, query)
    page.keyboard.press("Enter")
    settled(page)
    return mission_on(app, page)


def press(button):
    """By keyboard. Returns once the mission has done what the button asks."""
    before = button.page.url
    button.press("Enter")
    button.page.wait_for_url(lambda url: url != before)
    settled(button.page)


def choose(page, *summaries):
    for summary in summaries:
        page.locator("summary", has_text=summary).press("Enter")


def apply(page, choice, label, value):
    choose(page, "⋯", choice)
    page.get_by_label(label).fill(value)
    press(page.get_by_role("button", name="Apply", exact=True))


def go_on(page, words, way, understood):
    page.locator("#box [name=words]").fill(words)
    expect(page.locator("#understanding")).to_contain_text(understood)
    expect(page.get_by_role("radio", name=way)).to_be_checked()
    press(page.locator("#box [name=words]"))


def cell(page, row, column):
    headers = page.locator("#table [data-sort]").all_text_contents()
    at = next(at for at, header in enumerate(headers) if column.lower() in header.lower())
    return page.locator("#table tbody tr", has_text=row).locator("[data-key]").nth(at)


def test_a_question_is_read_corrected_followed_and_its_figures_open_their_evidence(app, page, look):
    release = threading.Event()
    app.web.faults["homebarista.example"] = lambda _request: release.wait(120) and None
    page.goto("/")
    look("front")
    ask(app, page, QUERY)
    expect(page.locator(".read-as")).to_contain_text("Budget: up to $500")
    page.get_by_label("Budget").fill("400")
    expect(page.locator(".read-as")).to_contain_text("Budget: up to $400")
    look("reading")
    page.keyboard.press("Enter")

    expect(page.locator("#state .found")).to_contain_text(BRISA)
    mission = mission_on(app, page)
    assert mission.states["candidates"] == "running"
    look("progress")
    release.set()

    expect(page.locator(".pick h2")).to_have_text(NOVA)
    settled(page)
    assert mission.read("task")["parsed"]["budget_max"] == 400
    expect(page.locator("h1")).to_have_text("Espresso machine, up to $400")
    look("report")
    page.get_by_role("button", name="Price", exact=True).press("Enter")
    expect(page.locator("#table tbody tr").first).to_contain_text(SOLO)
    page.get_by_label("Filter the table").fill(NOVA)
    expect(page.locator("#table tbody tr:visible")).to_have_count(1)
    (price := cell(page, NOVA, "Price").get_by_role("link")).press("Enter")
    expect(page.locator("dialog mark").first).to_contain_text("379")
    look("evidence")
    page.keyboard.press("Escape")
    expect(price).to_be_focused()
    page.locator(".pick h2 a").click()
    page.locator(".praise .cite").first.click()
    expect(page.locator("dialog mark")).to_contain_text("Pulls a sweet shot")
    page.keyboard.press("Escape")
    wordless = page.locator(".pick .cite").first
    wordless.evaluate("link => link.search = 'claim=none'")
    wordless.click()
    expect(page.locator(":target")).to_be_in_viewport()


def test_a_report_is_refined_added_to_weighed_corrected_refreshed_exported_and_watched(app, page, look):
    mission, outcome = researched(app, page, "espresso machine under $700 with a steam wand"), page.locator("#outcome")

    go_on(page, "under $600", "Refinement", "Budget: up to $600")
    expect(outcome).to_contain_text("Budget: up to $600")
    page.locator("#box [name=words]").press_sequentially("under $600")
    expect(page.locator("#understanding .refused")).to_contain_text("changes nothing")
    assert page.evaluate("scrollY") == 0
    look("box")
    press(page.get_by_role("button", name="Undo", exact=True))
    assert mission.read("task")["parsed"]["budget_max"] == 700
    go_on(page, "How loud is each one?", "New column", "is asked of every row")
    expect(cell(page, NOVA, "loud")).not_to_contain_text("not read yet")

    for name in (BRISA, TERRA):
        press(page.get_by_role("button", name=f"Drop {name}"))
        expect(outcome).to_contain_text(name)
    press(page.get_by_role("button", name=f"Bring back {BRISA}"))
    choose(page, "Add a candidate")
    page.get_by_label("A name").fill("Lumo Pico 4")
    press(page.get_by_label("A name"))
    apply(page, "Change the weights", "Ratings", "0.9")
    cell(page, SOLO, "steam wand").get_by_role("link").press("Enter")
    page.get_by_label("Your verdict").select_option("has it")
    press(page.get_by_role("button", name="Correct it"))
    cell(page, NOVA, "Price").get_by_role("link").press("Enter")
    page.get_by_label("The price in USD").fill("333")
    press(page.get_by_role("button", name="Correct the price"))
    expect(cell(page, NOVA, "Price")).to_contain_text("$333")
    press(page.get_by_role("button", name="Undo", exact=True))
    expect(cell(page, NOVA, "Price")).to_contain_text("$379")
    app.web.prices[SOLO] = 119.0
    choose(page, "⋯")
    press(page.get_by_role("button", name="Refresh"))
    expect(page.locator(".pick")).to_contain_text("$119")

    assert mission.pick == SOLO
    assert [name in mission.ranked for name in (TERRA, BRISA, "Lumo Pico 4")] == [False, True, True]
    assert mission.read("task")["config"]["weights"]["rating"] == 0.9
    choose(page, "⋯", "Download")
    look("menu")
    for form in ("HTML", "Markdown", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("link", name=form).click()
        assert SOLO in download.value.path().read_text("utf-8-sig")

    choose(page, "Watch")
    page.get_by_label("Alert on an offer below").fill("125")
    page.keyboard.press("Enter")
    page.wait_for_url("**/watches")
    app.client.post(f"/missions/{mission.id}/refresh")
    wait_for((mission.path / "alerts.json").exists)
    page.get_by_label("Refresh").select_option("Every 6 hours")
    with page.expect_navigation():
        page.get_by_role("button", name="Change the watch").click()
    expect(page.locator("#toast")).to_contain_text("The watch is saved")
    for words in ("Next refresh", f"{SOLO} is $119", "$120"):
        expect(page.locator("article")).to_contain_text(words)
    expect(page.locator(".histories a").first).to_have_attribute("target", "_blank")
    assert [mission.read("watch")[key] for key in ("every", "below")] == ["6h", 125]
    look("watches")
    page.get_by_role("button", name="Stop watching").click()
    expect(page.locator("main")).to_contain_text("Nothing is watched")


def test_two_tabs_lose_nothing(app, page):
    mission = researched(app, page, "espresso machine under $650")
    other = page.context.new_page()
    other.goto(page.url)

    queued = [("drop", {"words": TERRA}), ("add", {"words": "Lumo Pico 4"})]
    for verb, values in queued:
        app.client.post(f"/missions/{mission.id}/amend/{verb}", data=values)
    apply(page, "Change the weights", "Ratings", "0.7")
    apply(other, "Change the weights", "What reviews say", "0.6")
    expect(other.locator("#table")).to_contain_text("Lumo Pico 4")

    weights = mission.read("task")["config"]["weights"]
    assert (weights["rating"], weights["sentiment"]) == (0.7, 0.6)
    assert (TERRA in mission.ranked, "Lumo Pico 4" in mission.ranked) == (False, True)


def test_a_change_that_a_stopped_app_accepted_is_made_when_the_app_starts(app, page):
    mission = researched(app, page, "espresso machine under $640")
    with closing(Runner(load_settings())) as runner, hold_lease(run_dir := RunDir(mission.path), "another run"):
        run = runner.submit(RunOptions(run_dir, amendment=Amendment("drop", TERRA)))
        run.cancelled = True
        run.ending.result()
    assert TERRA in mission.ranked

    with serving_app(load_settings()) as url:
        wait_for(lambda: httpx.get(f"{url}/missions/{mission.id}/progress", trust_env=False).status_code == 204)
    assert TERRA not in mission.ranked


def test_a_mission_is_cancelled_and_resumed_and_a_failure_shows_its_remedy(app, page, look):
    release = threading.Event()
    app.web.faults["shop.example"] = lambda _request: release.wait(120) and None
    ask(app, page, "espresso machine under $480")
    page.keyboard.press("Enter")
    mission = mission_on(app, page)
    wait_for(lambda: mission.states.get("prices") == "running")
    page.get_by_role("button", name="Stop").click()
    page.get_by_role("button", name="Resume").wait_for()
    assert mission.states["prices"] == "cancelled"
    release.set()
    page.get_by_role("button", name="Resume").click()
    expect(page.locator(".pick h2")).to_have_text(BRISA)

    ask(app, page, "<b>zither</b> strings")
    page.keyboard.press("Enter")
    expect(page.locator("#state .problem")).to_contain_text("Try other words")
    expect(page.locator("h1")).to_have_text("<b>zither</b> strings")
    look("failure")
    page.get_by_role("link", name="Edit and try again").click()
    expect(page.get_by_label("Your question")).to_have_value("<b>zither</b> strings")


def test_a_scan_is_screened_by_keys_and_its_queries_are_edited(app, page, look):
    page.goto("/")
    page.get_by_role("button", name="Literature scan").click()
    mission = mission_on(app, page)
    settled(page)
    expect(page.locator("#lead")).to_be_in_viewport()
    look("scan")
    first = page.locator("#table tbody tr").first.get_by_role("button", name="Drop")
    name = first.text_content()
    press(first)
    expect(page.get_by_role("button", name=name)).to_have_count(0)
    press(page.get_by_role("button", name="Undo", exact=True))
    expect(page.get_by_role("button", name=name)).to_have_count(1)
    page.get_by_role("link", name="Screen the papers").click()
    titles = []
    for key in "3032":
        titles.append(page.locator("h1").inner_text())
        page.keyboard.press(key)
        expect(page.locator("aside")).to_contain_text(f"of {len(titles)} screened")
    page.keyboard.press("u")
    expect(page.locator("h1")).to_have_text(titles[-1])
    expect(page.locator("aside")).to_contain_text("2 kept of 3 screened")
    line = page.locator("polyline").get_attribute("points")
    look("screening")

    page.get_by_role("button", name="Update the report").click()
    settled(page)
    reviewed = {s["title"]: s["score"] for s in mission.read("screen")["scores"] if s["by"] == "reviewer"}
    assert reviewed == dict(zip(titles, (3, 0, 3), strict=False))
    assert line in app.client.get(f"/missions/{mission.id}/screen").text

    stale = {"was:queries": "keyword: an old one", "queries": "semantic: Green roofs cool buildings"}
    first = mission.read("queries")["queries"][0]
    choose(page, "⋯", "Edit the queries")
    app.client.post(f"/missions/{mission.id}/amend/queries", data=stale)
    page.get_by_label("Queries").fill(f"{first['kind']}: {first['text']}\npark shade")
    press(page.get_by_role("button", name="Apply", exact=True))
    texts = [query["text"] for query in mission.read("queries")["queries"]]
    assert texts == [first["text"], "park shade", "Green roofs cool buildings"]
    choose(page, "⋯", "Download")
    with page.expect_download() as download:
        page.get_by_role("link", name="BibTeX").first.click()
    assert titles[0].split(":")[0] in download.value.path().read_text()
    page.keyboard.press("Escape")
    page.locator("#table .quote").first.click()
    expect(page.locator("dialog mark")).to_have_text(mission.read("findings")["packets"][0]["key_finding"])


def test_an_answer_and_the_doctor_have_their_pages(app, page, look):
    page.goto("/")
    page.get_by_role("button", name="Question to sources").click()
    settled(page)
    look("answer")
    page.locator("#lead [data-panel]").first.click()
    expect(page.locator("dialog mark").first).to_contain_text("days")
    page.keyboard.press("Escape")
    go_on(page, "How do I restore a backup?", "Follow-up", "is asked of all that this mission has read")
    page.reload()
    expect(page.locator(".turn .lead")).to_contain_text("Restoring")
    look("thread")
    choose(page, "⋯")
    page.get_by_role("link", name="Check the quotes").click()
    page.get_by_role("link", name="Passage 1").first.click()
    expect(page.locator("mark")).to_contain_text("days")

    page.get_by_role("link", name="Doctor").click()
    page.get_by_role("button", name="Run the checks").click()
    choose(page, "Every check")
    expect(page.locator("li", has_text="searxng").first).to_contain_text("A search gave 3 results")
    look("doctor")


def test_files_are_brought_in_asked_opened_changed_and_deleted_in_two_tabs_and_over_a_restart(page, look, tmp_path):
    settings = Settings(home=tmp_path / "home", region="en-US")
    box, chips = page.get_by_label("Your question"), page.locator(".brought li")
    with runs_in_process(), serving_app(settings) as url:
        page.goto(url)
        box.fill("kettle under $500")
        page.get_by_label("Budget").fill("350")
        expect(page.locator(".read-as")).to_contain_text("up to $350")
        box.fill("toaster under $90")
        expect(page.get_by_label("Budget")).to_have_value("90")

        for name, size in (("large.pdf", 51 * 2**20), ("photo.png", 1), ("<b>lease, 2.md", 1)):
            page.evaluate(DROP, [name, size])
            expect(page.locator(".brought")).to_contain_text(name[-7:])
        expect(page.get_by_label("Kind")).to_contain_text("Question to sources (guessed)")
        # Enter comes before the question has been read.
        box.fill("How long is the notice period?")
        box.press("Enter")
        settled(page)

        page.goto(url)
        page.evaluate(DROP, ["<b>lease, 2.md", 1])
        box.fill("How long is the notice period?")
        box.press("Enter")
        expect(page.get_by_role("link", name="Open that mission")).to_be_focused()
        look("asked-before")
        page.keyboard.press("Enter")
        page.locator("#table .quote").click()
        page.get_by_role("link", name="Open the file at this place").click()
        expect(page.locator("dialog .whole mark")).to_have_text("The notice period is three months.")
        page.keyboard.press("Escape")

        other = page.context.new_page()
        other.goto(page.url)
        other.evaluate(DROP, ["other.md", 1])
        page.locator("#inputs summary").press("Enter")
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Add files").press("Enter")
        chooser.value.set_files({"name": "rents.csv", "mimeType": "text/csv", "buffer": b"flat,rent\nA,700\nB,900"})
        for tab in (other, page):
            press(tab.get_by_role("button", name="Apply the changes"))
        other.close()
        page.locator("#inputs summary").click()
        expect(chips).to_have_text(["_b_lease, 2.md✕", "other.md✕", "rents.csv✕"])
        expect(page.locator("#inputs .columns")).to_contain_text("rent bigint")
        page.get_by_label("SQL").fill("select sum(rent) from rents")
        look("sources")
    page.get_by_role("button", name="Apply the changes").click()
    expect(page.locator("#inputs [role=alert].problem")).to_contain_text("does not answer")
    expect(page.get_by_label("SQL")).to_have_value("select sum(rent) from rents")

    with runs_in_process(), serving_app(settings) as url:
        page.goto(f"{url}/missions")
        expect(page.locator(".missions > li", has_text="rents.csv").locator("time")).not_to_contain_text("UTC")
        choose(page, "⋯", "Rename")
        page.get_by_label("Name", exact=True).fill("My lease")
        look("missions")
        page.keyboard.press("Enter")
        expect(page.locator("#toast")).to_contain_text("My lease")
        choose(page, "⋯", "Delete")
        page.get_by_role("button", name="Delete for good").click()
        expect(page.locator("#toast")).to_contain_text("Deleted “My lease”")
        assert [*settings.runs_dir.glob("[!.]*"), *settings.runs_dir.glob(".uploads/*")] == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_request_from_another_site_is_refused(app, headers):
    assert app.client.post("/read", data={"query": "kettle"}, headers=headers).status_code == 403


def test_only_a_missions_own_files_are_served_and_none_is_live(app, page):
    mission = researched(app, page, "espresso machine under $450")
    (app.research.home / "secret.txt").write_text("secret")
    (mission.path / "report.md").unlink()
    (mission.path / "report.md").symlink_to(app.research.home / "secret.txt")
    blob = next((mission.path / "evidence/blobs").iterdir()).name
    names = ("report.md", "..%2f..%2fsecret.txt", "%2fetc%2fhostname", f"evidence/blobs/{blob}", "task.json%00")

    assert {app.client.get(f"/missions/{mission.id}/files/{name}").status_code for name in names} == {404}
    assert app.client.get("/missions/..%2fruns/files/task.json").status_code == 404
    assert app.client.get(f"/missions/{mission.id}/files/task.json").headers["content-type"].startswith("text/plain")
    assert app.client.post("/read", data={"query": "x" * 2**21}).status_code == 413
    script = "<script>document.body.textContent = 'ran'</script>"
    (mission.path / "report.html").write_text(f"<p onclick='1'>Safe{script}</p>")
    page.goto(f"/missions/{mission.id}")
    assert page.locator("#lead").inner_html().strip() == "<p>Safe</p>"
    page.goto(f"/missions/{mission.id}/files/report.html")
    expect(page.locator("body > p")).to_have_text("Safe")
