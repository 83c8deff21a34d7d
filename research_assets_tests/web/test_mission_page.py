"""A mission's box, its files and its remedies, without a browser."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from research_assets.web.remedies import with_buttons
from research_assets_tests.support.documents import pdf_writer, saved
from research_assets_tests.support.library import QUESTION as SCAN
from research_assets_tests.web.front_support import values_of


def understood(app, mission, words):
    return app.post(f"/missions/{mission.id}/go-on", words=words)


def go_on(app, mission, words):
    form = values_of(page := understood(app, mission, words)) | {"way": page.css_first("[checked]").attributes["value"]}
    return app.post(f"/missions/{mission.id}/go-on", **form)


def test_the_box_says_how_it_understood_the_words_and_does_nothing_yet(app):
    mission = app.post("/demo", kind="shopping")
    task = mission.read("task")
    for words, way, said in [
        ("under €150", "refine", "up to €150"),
        ("add Lumo Pico 4", "refine", "“Lumo Pico 4” is researched"),
        ("water tank size", "column", "“water tank size”"),
        ("Add a column for weight", "column", "“weight”"),
        ("How loud is each one?", "column", "every row"),
        ("how long is the warranty?", "question", "all that this mission has read"),
    ]:
        page = understood(app, mission, words)
        assert page.css_first("[checked]").attributes["value"] == way, words
        assert said in page.css_first("#understanding p").text()
    assert (mission.read("task"), len(list(app.settings.runs_dir.glob("[!.]*")))) == (task, 1)


def test_a_scans_refinement_outlasts_a_change_to_its_brief_and_falls_under_none_of_its_headings(app):
    mission = app.post("/start", query=f"{SCAN}\nExclude:\n- models", kind="literature")
    go_on(app, mission, "only field studies")
    form = values_of(app.page(f"/missions/{mission.id}").css_first("#inputs"))
    app.post(f"/missions/{mission.id}/inputs", **form | {"brief": form["brief"].replace("models", "reviews")})
    criteria = {each["text"]: each["excludes"] for each in mission.read("task")["criteria"]}
    assert criteria == {"reviews": True, "only field studies": False}


def test_a_cited_file_opens_at_its_page_and_no_other_file_is_served(app, tmp_path):
    (folder := tmp_path / "papers").mkdir()
    pages = [(50, 700, "Between two parties.")], [(50, 700, "The notice period is a month.")]
    (folder / "lease.pdf").write_bytes(saved(pdf_writer(*pages)))
    (folder / "keys.bin").write_text("secret")
    mission = app.post("/start", query="How long is the notice period?", sources=[str(folder)])
    link = app.page(f"/missions/{mission.id}").css_first("a[href*='/source?']").attributes["href"]
    page = app.page(link)
    assert (page.css_first("h2").text(), "a month" in page.css_first("mark").text()) == ("lease.pdf, page 2", True)
    assert app.client.get(page.css_first("a[href*=original]").attributes["href"]).content.startswith(b"%PDF")
    others = [(folder / "keys.bin").as_uri(), f"{(folder / 'lease.pdf').as_uri()}/../keys.bin", folder.as_uri(), ""]
    for route, url in ((route, url) for route in ("source", "original") for url in others):
        assert app.client.get(f"/missions/{mission.id}/{route}", params={"url": url}).status_code == 404


def test_an_upload_is_shown_by_its_name_and_a_change_of_sources_is_confirmed_and_undone(app):
    first, second = (app.upload(name, b"region,amount\nnorth,10\n").json() for name in ("a.csv", "b.csv"))
    mission = app.post("/start", query="What is in the tables?", kind="answers", sources=[first])
    app.post(f"/missions/{mission.id}/inputs", **{"was:sources": [first], "sources": [second]})
    ticket = app.runner._recent[-1].options.ticket
    page = app.page(f"/missions/{mission.id}?run={ticket}&did=amend")
    assert page.css_first("#outcome span").text() == "Added “b.csv”. Removed “a.csv”."
    assert ".uploads" not in page.text()
    app.post(f"/missions/{mission.id}/undo", run=page.css_first("#outcome [name=run]").attributes["value"])
    assert mission.read("task")["config"]["sources"] == [first]


@pytest.mark.parametrize(
    ("message", "words", "buttons"),
    [
        ("It timed out. Run `research resume m` later.", "It timed out. Resume later.", ["Resume"]),
        ("Too many. Raise it with `research resume m --set max_pages=N`.", "Too many.", ["Double the limit"]),
        ("Try “A vs B”, or add one with `research add m NAME`.", "Try “A vs B”.", ["Add one by name"]),
        ("Widen the years, or edit queries.json and resume.", "Widen the years.", ["Edit the queries"]),
        ("It says “<b>run `research cancel`”.", "It says “<b>run `research cancel`”.", []),
    ],
)
def test_a_remedy_is_a_button_and_a_quote_stays_text(message, words, buttons):
    body = LexborHTMLParser(with_buttons(message, "/missions/m")).body
    assert (body.text(deep=False).strip(), [each.text() for each in body.css(".remedy")]) == (words, buttons)
