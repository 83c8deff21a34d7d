"""The app in a real browser. Each test leaves screenshots at both widths in its temporary folder."""

import os
import threading
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import patch

import httpx
import pytest
from playwright.sync_api import expect

from research_assets.engine.kind import Amendment
from research_assets.service.background import Runner
from research_assets.service.running import RunOptions
from research_assets.settings import load_settings
from research_assets.store.lease import hold_lease
from research_assets.store.run_dir import RunDir
from research_assets_tests.support.app import serving_app
from research_assets_tests.support.browser import DESKTOP, PHONE, chromium
from research_assets_tests.support.command import Mission, Research, wait_for
from research_assets_tests.support.servers import Proxy
from research_assets_tests.support.shop_web import BRISA, NOVA, QUERY, SOLO, TERRA, ShopWeb

pytestmark = pytest.mark.slow
expect.set_options(timeout=90_000)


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
    context, trouble = app.browser.new_context(base_url=app.url, viewport=DESKTOP), []
    context.set_default_timeout(90_000)
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on("request", lambda request: request.url.startswith(app.url) or trouble.append(request.url))
    yield context.new_page()
    context.close()
    app.web.faults.clear()
    assert trouble == []


@pytest.fixture
def look(page, tmp_path):
    def at_both_widths(name):
        for width, size in (("phone", PHONE), ("desktop", DESKTOP)):
            page.set_viewport_size(size)
            page.screenshot(path=tmp_path / f"{name}-{width}.png")
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], name

    return at_both_widths


def ask(app, page, query):
    page.goto("/")
    expect(page.locator("[name=query]")).to_be_focused()
    page.keyboard.type(query)
    expect(page.locator("[name=read]")).to_have_value(query)


def mission_on(app, page):
    page.wait_for_url("**/missions/*")
    return Mission(app.research.home / "runs" / page.url.partition("?")[0].rpartition("/")[2])


def researched(app, page, query):
    ask(app, page, query)
    page.keyboard.press("Enter")
    page.locator("#report").wait_for()
    return mission_on(app, page)


def apply(page, tool, **values):
    page.locator("summary", has_text=tool).click()
    form = page.locator("details[open]")
    for label, value in values.items():
        field = form.get_by_label(label.replace("_", " "))
        field.select_option(value) if field.evaluate("e => e.tagName") == "SELECT" else field.fill(value)
    before = page.url
    form.get_by_role("button", name="Apply").click()
    page.wait_for_url(lambda url: url != before)
    page.locator("#report").wait_for()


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

    expect(page.locator(".found")).to_contain_text(BRISA)
    mission = mission_on(app, page)
    assert mission.states["candidates"] == "running"
    look("progress")
    release.set()

    report = page.frame_locator("#report")
    expect(report.locator(".pick h2")).to_have_text(NOVA)
    assert mission.read("task")["parsed"]["budget_max"] == 400
    expect(report.locator("h1")).to_have_text("Espresso machine, up to $400")
    expect(report.locator(".pick")).not_to_contain_text("The best espresso machines")
    look("report")
    report.get_by_text("All candidates").click()
    report.get_by_role("button", name="Price").click()
    expect(report.locator("[aria-sort]")).to_contain_text("Price")
    report.locator(".pick .figures .cite").first.click()
    expect(page.locator("dialog mark")).to_contain_text("379")
    look("evidence")
    page.keyboard.press("Escape")
    report.locator(".pick h2 a").click()
    report.locator(".praise .cite").first.click()
    expect(page.locator("dialog mark")).to_contain_text("Pulls a sweet shot")
    page.keyboard.press("Escape")
    wordless = report.locator(".pick .figures .cite").first
    wordless.evaluate("link => link.dataset.claim = 'none'")
    wordless.click()
    expect(report.locator(":target")).to_be_in_viewport()


def test_a_report_is_refined_added_to_weighed_corrected_refreshed_exported_and_watched(app, page, look):
    mission = researched(app, page, "espresso machine under $700 with a steam wand")

    apply(page, "Refine", What_has_changed="under $600")
    expect(page.get_by_role("status")).to_contain_text("Budget: up to $600")
    apply(page, "Refine", What_has_changed="under $600")
    expect(page.get_by_role("alert")).to_contain_text("changes nothing")
    apply(page, "Drop", Candidate=TERRA)
    apply(page, "Add", A_name="Lumo Pico 4")
    apply(page, "Change weights", Ratings="0.9")
    apply(page, "Correct a verdict", Candidate=SOLO, Verdict="has it")
    page.locator("summary", has_text="Change weights").click()
    look("tools")
    app.web.prices[SOLO] = 119.0
    with page.expect_navigation():
        page.get_by_role("button", name="Refresh").click()
    expect(page.frame_locator("#report").locator(".pick")).to_contain_text("$119")

    assert (mission.pick, TERRA in mission.ranked, "Lumo Pico 4" in mission.ranked) == (SOLO, False, True)
    assert mission.read("task")["config"]["weights"]["rating"] == 0.9
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert SOLO in download.value.path().read_text("utf-8-sig")

    page.locator("summary", has_text="Watch").click()
    page.get_by_label("Alert on an offer below").fill("125")
    page.keyboard.press("Enter")
    page.wait_for_url("**/watches")
    app.client.post(f"/missions/{mission.id}/refresh")
    wait_for((mission.path / "alerts.json").exists)
    page.get_by_label("Refresh every").fill("6h")
    with page.expect_navigation():
        page.get_by_role("button", name="Change the watch").click()
    for words in ("Every 6h · next run", f"{SOLO} is $119", "$129 on", "lowest $119"):
        expect(page.locator("article")).to_contain_text(words)
    assert mission.read("watch")["below"] == 125
    look("watches")
    page.get_by_role("button", name="Stop watching").click()
    expect(page.locator("main")).to_contain_text("Nothing is watched")

    page.goto("/missions?q=STEAM+wand")
    expect(page.locator(".list a")).to_have_count(1)
    look("missions")


def test_two_tabs_lose_nothing(app, page):
    mission = researched(app, page, "espresso machine under $650")
    other = page.context.new_page()
    other.goto(page.url)

    queued = [("drop", {"words": TERRA}), ("add", {"words": "Lumo Pico 4"})]
    for verb, values in queued:
        app.client.post(f"/missions/{mission.id}/amend/{verb}", data=values)
    apply(page, "Change weights", Ratings="0.7")
    apply(other, "Change weights", What_reviews_say="0.6")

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
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Resume").wait_for()
    assert mission.states["prices"] == "cancelled"
    release.set()
    page.get_by_role("button", name="Resume").click()
    expect(page.frame_locator("#report").locator(".pick h2")).to_have_text(BRISA)

    ask(app, page, "<b>zither</b> strings")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Try other words")
    expect(page.locator("h1")).to_have_text("<b>zither</b> strings")
    look("failure")


def test_a_scan_is_screened_by_keys_and_its_queries_are_edited(app, page, look):
    page.goto("/")
    page.get_by_role("button", name="Literature scan").click()
    mission = mission_on(app, page)
    page.locator("#report").wait_for()
    look("scan")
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
    page.locator("#report").wait_for()
    reviewed = {s["title"]: s["score"] for s in mission.read("screen")["scores"] if s["by"] == "reviewer"}
    assert reviewed == dict(zip(titles, (3, 0, 3), strict=False))
    assert line in app.client.get(f"/missions/{mission.id}/screen").text

    stale = {"was:queries": "keyword: an old one", "queries": "semantic: Green roofs cool buildings"}
    app.client.post(f"/missions/{mission.id}/amend/queries", data=stale)
    first = mission.read("queries")["queries"][0]
    apply(page, "Edit the queries", Queries=f"{first['kind']}: {first['text']}\npark shade")
    texts = [query["text"] for query in mission.read("queries")["queries"]]
    assert texts == [first["text"], "park shade", "Green roofs cool buildings"]
    with page.expect_download() as download:
        page.get_by_role("link", name="BibTeX").first.click()
    assert titles[0].split(":")[0] in download.value.path().read_text()
    page.frame_locator("#report").locator(".quote").first.click()
    expect(page.locator("dialog mark")).to_have_text(mission.read("findings")["packets"][0]["key_finding"])


def test_an_answer_and_the_doctor_have_their_pages(app, page, look):
    page.goto("/")
    page.get_by_role("button", name="Question to sources").click()
    page.locator("#report").wait_for()
    look("answer")
    page.frame_locator("#report").locator(".quote").first.click()
    expect(page.locator("dialog h3").first).to_have_text("Passage 1")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Evidence").click()
    page.get_by_role("link", name="Passage 1").first.click()
    expect(page.locator("mark")).to_contain_text("days")

    page.get_by_role("link", name="Doctor").click()
    page.get_by_role("button", name="Run the checks").click()
    expect(page.locator("li", has_text="searxng").first).to_contain_text("A search gave 3 results")
    look("doctor")


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ("quiet kettle", "Shopping"),
        ("What is the best laptop under $900?", "Shopping"),
        ("Does exercise reduce depression in older adults?", "Literature scan"),
        ("papers on urban heat", "Literature scan"),
        ("How do I turn on write-ahead logging?", "Question to sources"),
    ],
)
def test_the_wording_suggests_the_kind(app, query, kind):
    assert f'<option value="">{kind}<' in app.client.post("/read", data={"query": query}).text


def test_a_wrong_correction_is_explained_and_starts_nothing(app):
    form = {"query": "papers on moss", "read": "papers on moss", "config.top": "0", "was:config.top": "20"}
    reply = app.client.post("/start", data=form)
    assert (reply.status_code, "config.top" in reply.text) == (400, True)
    assert not list(app.research.home.glob("runs/papers*"))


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
    (mission.path / "report.html").write_text("<h1>Safe</h1><script>document.body.textContent = 'ran'</script>")
    page.goto(f"/missions/{mission.id}")
    expect(page.frame_locator("#report").locator("body > h1")).to_have_text("Safe")
