"""Screening in a real browser. It leaves screenshots at both widths in its temporary folder."""

import pytest
from playwright.sync_api import expect

from research_assets.settings import Settings
from research_assets_tests.kinds.literature.test_scan import scan
from research_assets_tests.support.app import serving_app
from research_assets_tests.support.browser import DESKTOP, chromium
from research_assets_tests.support.direct import without_dagster
from research_assets_tests.support.library import QUESTION, Library
from research_assets_tests.support.servers import Server

pytestmark = pytest.mark.slow

QUOTE = "We measured air temperature on <b>212</b> streets."
ABSTRACT = f"BACKGROUND: Cities are hot in summer. METHODS: {QUOTE} RESULTS: Street trees cooled them by 2 degrees."
SMALL_TARGETS = """[...document.querySelectorAll("#screening :is(a, button, input, select, textarea, summary)")]
  .filter((e) => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44).map((e) => e.outerHTML)"""


@pytest.fixture
def scanned(tmp_path):
    """A scan whose every paper has a structured abstract, and a finding in it."""
    with Server() as server, without_dagster():
        settings = Settings(home=tmp_path, **Library(server).settings)
        _, mission = scan(settings, question=f"{QUESTION}\n- Air temperature was measured\n\nExclude:\n- Simulations")
    for name in ("candidates", "expanded"):
        with mission.editing(name) as pool:
            for paper in pool["papers"]:
                paper["abstract"] = f"{ABSTRACT} CONCLUSIONS: {paper['abstract']}"
    with mission.editing("screen") as screen:
        for entry in screen["scores"]:
            entry["findings"] = [{"criterion": "c1", "status": "met", "quote": {"text": QUOTE, "source_id": "s"}}]
    return settings, f"/missions/{mission.id}/screen"


def test_two_reviewers_screen_by_keys_through_two_tabs_and_a_restart(scanned, tmp_path):
    settings, path = scanned

    def look(name):
        for size in ({"width": 390, "height": 844}, DESKTOP):
            page.set_viewport_size(size)
            page.screenshot(path=tmp_path / f"{name}-{size['width']}.png", full_page=True)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            assert page.evaluate(SMALL_TARGETS) == []

    def press(key):
        title = page.locator("h1").inner_text()
        page.keyboard.press(key)
        expect(page.locator("#saved")).to_contain_text(title)
        return title

    def name_is(name, label="Your name"):
        if not page.get_by_label(label).is_visible():
            page.locator("#reviewers summary").click()
        page.get_by_label(label).fill(name)
        page.keyboard.press("Enter")
        expect(page.locator("#reviewers summary")).to_have_text(f"Screening as {name}")
        page.wait_for_load_state()

    with chromium() as browser:
        context = browser.new_context(viewport=DESKTOP)
        page, other = context.new_page(), context.new_page()
        with serving_app(settings) as url:
            page.goto(url + path)
            other.goto(url + path)
            expect(page.locator("mark")).to_contain_text(QUOTE)
            expect(page.get_by_role("heading", name="METHODS")).to_be_visible()
            first = press("3")
            other.keyboard.press("0")
            expect(other.locator("#trouble")).to_contain_text("That decision stands")
            page.keyboard.type("n2 streets only")
            page.keyboard.press("Escape")
            second, third = press("2"), press("0")
            page.keyboard.press("u")
            expect(page.locator("h1")).to_have_text(third)
            look("paper")
        page.keyboard.press("0")
        expect(page.locator("#trouble")).to_contain_text("does not answer, so this was not saved")

        with serving_app(settings, port=int(url.rpartition(":")[2])):
            press("0")
            expect(page.locator("#trouble")).to_be_empty()
            name_is("Ana", "Who made the decisions so far?")
            name_is("Ben")
            assert [press(key) for key in "300"] == [first, second, third]
            expect(page.locator("aside")).to_contain_text("disagreed on 1. Cohen's kappa is 0.40")

            page.get_by_role("link", name="Conflicts (1)").click()
            page.get_by_role("link", name=second).click()
            page.get_by_label("Reason").select_option(label="Ruled out: Simulations")
            look("conflict")
            page.get_by_role("button", name="Does not belong").click()
            expect(page.locator(".papers")).to_have_text("No conflict is open.")
            page.get_by_role("link", name="All papers").click()
            expect(page.locator("h1")).to_have_text("Papers and decisions")
            look("list")
            page.get_by_label("Words, author or note").fill("streets only ana")
            page.keyboard.press("Enter")
            expect(page.locator(".papers li")).to_have_count(1)
            expect(page.locator(".papers li")).to_contain_text("Agreed: 0 of 3 · Ruled out: Simulations")
