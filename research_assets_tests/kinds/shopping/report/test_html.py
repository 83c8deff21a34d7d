"""The HTML report, in a real browser."""

import pytest

from research_assets.kinds.shopping.report.layout import render_html
from research_assets.models.columns import AnsweredColumn, ColumnCell, Columns
from research_assets_tests.support import artifacts as build
from research_assets_tests.support.browser import DESKTOP, PHONE, chromium
from research_assets_tests.support.hostile_report import HOSTILE, inputs_full_of

pytestmark = pytest.mark.slow

both_widths = pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page(offline=True)


@pytest.fixture
def open_report(tab, tmp_path):
    def show(inputs, viewport=DESKTOP):
        path = tmp_path / "report.html"
        path.write_text(render_html(inputs), "utf-8")
        tab.set_viewport_size(viewport)
        tab.emulate_media(media="screen", color_scheme="light")
        tab.goto(path.as_uri())
        return tab

    return show


def names(page):
    return page.locator("#ranking .comparison tbody th a").all_inner_texts()


@both_widths
def test_the_whole_verdict_is_on_the_first_screen_and_the_rest_is_folded(open_report, viewport):
    page = open_report(build.report_inputs(), viewport)
    box = page.locator("#answer").bounding_box()
    assert box["y"] + box["height"] < viewport["height"]
    assert page.locator("details[open], article:visible").count() == 0


@both_widths
def test_the_page_never_scrolls_sideways(open_report, viewport):
    for inputs in (build.report_inputs(), inputs_full_of("W" * 200)):
        page = open_report(inputs, viewport)
        page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


@both_widths
def test_the_table_sorts_by_mouse_and_keyboard_with_unknowns_last(open_report, viewport):
    prices = build.prices(build.series("brisa", build.snapshot(190)), build.series("cedro", build.snapshot(95)))
    page = open_report(build.report_inputs(prices=prices), viewport)
    page.get_by_text("All candidates").click()
    page.get_by_role("button", name="Price").click()
    assert names(page) == ["Cedro", "Brisa", "Alba"]
    page.keyboard.press("Enter")
    assert names(page) == ["Brisa", "Cedro", "Alba"]
    page.get_by_role("button", name="Rating").focus()
    page.keyboard.press("Space")
    assert names(page) == ["Brisa", "Alba", "Cedro"]
    assert page.locator("[aria-sort=ascending]").text_content() == "Rating"


def test_a_column_of_words_sorts_too(open_report):
    answers = {"alba": "110 m", "brisa": "95 m", "cedro": "100 m"}
    asked = AnsweredColumn(id="c1", question="How far?", cells=[ColumnCell.entered(*each) for each in answers.items()])
    page = open_report(build.report_inputs(columns=Columns(**build.HEADER, columns=[asked])))
    page.get_by_text("All candidates").click()
    page.get_by_role("button", name="How far").click()
    assert names(page) == ["Brisa", "Cedro", "Alba"]


def test_scraped_text_stays_text_and_nothing_is_loaded(tab, open_report):
    requests, complaints = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", lambda message: complaints.append(message.text))
    page = open_report(inputs_full_of(HOSTILE))
    assert (requests, complaints) == ([page.url], [])
    assert page.title().startswith("=1+1 </title><script>")
    assert page.locator("script").count() == 1
    assert page.locator("img, a:not([href^='#']):not([href^='https://duckduckgo.com/?q='])").count() == 0
    assert not {"\u202e", "\x1b"} & set(page.content())


def test_the_policy_stops_any_script_but_the_reports_own(open_report):
    ran = open_report(build.report_inputs()).evaluate("""() => {
        document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"}));
        return window.ran === true;
    }""")
    assert not ran


def test_the_charts_are_drawn_and_a_citation_leads_to_its_source(open_report):
    prices = build.prices(
        build.series("alba", build.snapshot(170, state="ended", observed_at=build.days_ago(9)), build.snapshot(150)),
        build.series("brisa", build.snapshot(190)),
    )
    page = open_report(build.report_inputs(prices=prices))
    assert page.locator("figure h3").all_text_contents() == [
        "Price against rating",
        "Topics by candidate",
        "Price history",
    ]
    assert page.locator("text.budget").text_content() == "Budget €200"
    page.locator(".pick .cite").first.click()
    assert page.locator(":target").is_visible()
    assert page.locator(":target a").get_attribute("href") == "https://shop.example/page"


def test_dark_mode_is_dark_on_screen_and_white_in_print(open_report):
    page = open_report(build.report_inputs())
    backgrounds = []
    for media in ("screen", "print"):
        page.emulate_media(media=media, color_scheme="dark")
        backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert backgrounds == ["rgb(21, 26, 25)", "rgb(255, 255, 255)"]
