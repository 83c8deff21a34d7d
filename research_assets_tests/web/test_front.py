"""The front page, uploads, a mission's sources and options, the lists and the doctor, without a browser."""

import os
import stat
from pathlib import Path

import pytest
from huggingface_hub import constants

from research_assets.engine.assignments import assigned
from research_assets.errors import BadInputError
from research_assets.kinds.answers.models import AskTask
from research_assets.models.diagnosis import Diagnosis
from research_assets.providers.encoders.catalog import EMBEDDER
from research_assets.providers.encoders.hub import cached_path
from research_assets.service import downloads
from research_assets.store.lease import hold_lease
from research_assets.store.run_dir import RunDir
from research_assets.store.uploads import MAX_UPLOAD_MB
from research_assets_tests.support.command import wait_for
from research_assets_tests.support.documents import pdf_writer, saved, word
from research_assets_tests.support.library import QUESTION as SCAN
from research_assets_tests.web.front_support import App, problem_on, values_of

QUESTION = "How long is the notice period?"
NOTES = b"# Lease\n\nThe notice period is three months long."
SALES = b"region,amount\nnorth,10\nsouth,32\n"
RIS = b"TY  - JOUR\nTI  - Street trees cool one square in summer\nER  -\n"


def asked(app, name="lease.md", content=NOTES, query=QUESTION):
    return app.post("/start", query=query, sources=[app.upload(name, content).json()])


def uploads_of(app):
    return sorted(path.name for path in app.settings.runs_dir.glob(".uploads/*/*"))


def inputs_of(app, mission):
    return values_of(app.page(f"/missions/{mission.id}").css_first("#inputs"))


@pytest.mark.parametrize(
    ("query", "sources", "kind"),
    [
        ("quiet kettle", [], "Shopping"),
        ("What is the best laptop under $900?", [], "Shopping"),
        ("Does exercise reduce depression in older adults?", [], "Literature scan"),
        ("papers on urban heat", [], "Literature scan"),
        ("How do I turn on write-ahead logging?", [], "Question to sources"),
        ("quiet kettle", ["manual.pdf"], "Question to sources"),
        ("quiet kettle", ["https://docs.example/"], "Question to sources"),
        ("quiet kettle under $50", ["prices.csv"], "Shopping"),
        ("How do trees cool?", ["mine.ris", "paper.pdf"], "Literature scan"),
        ("Does exercise reduce depression in older adults?", ["paper.pdf"], "Question to sources"),
        ("Does exercise reduce depression?\n- older adults", ["paper.pdf"], "Literature scan"),
    ],
)
def test_the_wording_and_the_sources_suggest_the_kind(app, query, sources, kind):
    assert app.read(query=query, sources=sources).css_first("#ask option").text() == f"{kind} (guessed)"


def test_a_correction_is_dropped_with_its_query(app):
    form = values_of(app.read(query="kettle under $500")) | {"parsed.budget_max": "350"}
    assert "up to $350" in app.read(**form).css_first(".read-as").text()
    reworded = app.read(**form | {"query": "toaster under $90"})
    assert "up to $90" in reworded.css_first(".read-as").text()
    assert values_of(reworded)["parsed.budget_max"] == "90"


def test_a_rewording_keeps_the_sources_and_their_sql_even_through_an_empty_box(app):
    form = values_of(app.read(query="What was sold?", sources=[app.upload("sales.csv", SALES).json()]))
    form["config.sql"] = "select sum(amount) from sales"
    for query in ("", "quiet kettle under $50", "What is the total amount?"):
        form = values_of(app.read(**form | {"query": query}))
    assert app.post("/start", **form).read("answer")["results"][0]["rows"] == [[42]]


@pytest.mark.parametrize(
    ("field", "value", "said"),
    [
        ("config.top", "0", "Papers in the list: Input should be greater than or equal to 1."),
        ("config.seeds", "my paper", "Known papers (DOIs): This is not written as expected."),
        ("config.year_to", "1990", "“To year” is before “From year”."),
    ],
)
def test_a_wrong_correction_is_explained_by_its_label_and_starts_nothing(app, field, value, said):
    form = values_of(app.read(query="papers on moss")) | {"config.year_from": "2000", field: value}
    assert problem_on(page := app.post("/start", **form)) == said
    assert values_of(page)[field] == value
    assert not list(app.settings.runs_dir.glob("papers*"))


def test_a_source_that_the_chosen_kind_cannot_use_is_named_and_kept(app):
    sources = [app.upload("lease.md", NOTES).json()]
    page = app.post("/start", query="kettle", kind="shopping", sources=sources)
    assert "cannot use lease.md" in problem_on(page)
    assert sources[0] in values_of(page)["sources"]


def test_a_question_that_was_asked_before_is_offered_and_can_start_afresh(app):
    first = asked(app)
    offer = asked(app, query=QUESTION.lower())
    assert offer.css_first("#verdict a").attributes["href"] == f"/missions/{first.id}"
    second = app.post("/start", **values_of(offer.css_first("#ask")), afresh="yes")
    assert len({first.id, second.id, asked(app, "other.md").id}) == 3


def test_a_failed_question_comes_back_as_it_was_asked(app):
    broken, sql = app.upload("sales.sqlite", b"no database").json(), "select 1"
    form = values_of(app.read(query=QUESTION, sources=[broken])) | {"config.sql": sql}
    failed = app.post("/start", **form)
    link = app.page("/missions").css_first("a[href*=again]").attributes["href"]
    form = values_of(app.page(link).css_first("#ask"))
    assert (form["query"], form["config.sql"], broken in form["sources"]) == (QUESTION, sql, True)
    again = app.post("/start", **form | {"sources": [app.upload("sales.csv", SALES).json()]})
    assert (again.id != failed.id, again.read("answer")["results"][0]["rows"]) == (True, [[1]])


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("../../up.md", "up.md"),
        ("C:\\Users\\me\\a, b.md", "a, b.md"),
        ("<b>x\u202e\0:?.md", "_b_x__.md"),
        (".hidden.md", "hidden.md"),
        ("nul.md", "_nul.md"),
        ("é" * 300 + ".md", "é" * 75 + ".md"),
    ],
)
def test_an_uploads_name_is_only_a_name_and_its_file_is_private(app, name, kept):
    path = Path(app.upload(name, NOTES).json())
    assert (path.name, path.parent.parent, path.read_bytes()) == (kept, app.settings.runs_dir / ".uploads", NOTES)
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]


def test_an_upload_past_the_limits_is_refused_with_its_cause(app):
    assert "photo.png is of a kind that cannot be read" in app.upload("photo.png", b"x").text
    assert "a.pdf is empty" in app.upload("a.pdf", b"").text
    large = app.client.post("/uploads?name=a.pdf", headers={"content-length": str(MAX_UPLOAD_MB * 2**20 + 1)})
    assert (large.status_code, "at most 50 MB" in large.text) == (413, True)
    assert "at most 100 sources" in problem_on(app.read(query="x", sources=[f"{n}.pdf" for n in range(101)]))
    assert uploads_of(app) == []


def test_uploads_of_two_tabs_are_both_read_and_outlast_a_restart_and_a_refresh(app):
    mission = asked(app)
    form, sources = inputs_of(app, mission), mission.read("task")["config"]["sources"]
    files = {"a, b.pdf": pdf_writer([(50, 700, "The notice period of the garage.")]), "c.docx": word("Shed", "Notice.")}
    for name, document in files.items():
        added = app.upload(name, saved(document)).json()
        app.post(f"/missions/{mission.id}/inputs", **form | {"sources": [*sources, added]})
    for path in app.settings.runs_dir.glob(".uploads/*"):
        os.utime(path, (0, 0))
    App(app.settings).post(f"/missions/{mission.id}/refresh")
    assert mission.read("answer")["documents"] == 3

    app.post(f"/missions/{mission.id}/inputs", **form | {"sources": []})
    assert [Path(each).name for each in mission.read("task")["config"]["sources"]] == list(files)
    assert (mission.read("answer")["documents"], mission.read("task")["config"]["share_local"]) == (2, False)


def test_uploads_go_with_the_last_mission_that_names_them_and_unused_ones_after_a_day(app):
    first, second = asked(app), asked(app, query="Who may give notice?")
    extra = app.upload("extra.md", b"Notice is given in writing.").json()
    app.post(f"/missions/{first.id}/inputs", **inputs_of(app, first) | {"sources": [extra]})
    app.upload("waiting.md", NOTES)
    os.utime(Path(app.upload("forgotten.md", NOTES).json()).parent, (0, 0))

    app.post(f"/missions/{second.id}/delete")
    assert uploads_of(app) == ["extra.md", "waiting.md"]
    third, fourth = asked(app), asked(app, query="Who may give notice?")
    app.post(f"/missions/{third.id}/delete")
    assert "lease.md" in uploads_of(app)
    for mission in (first, fourth):
        app.post(f"/missions/{mission.id}/delete")
    assert uploads_of(app) == ["waiting.md"]


def test_sql_is_changed_beside_the_tables_columns_and_a_wrong_source_is_refused_at_once(app):
    mission = asked(app, "sales.csv", SALES, "What is the total amount?")
    form = inputs_of(app, mission)
    assert problem_on(app.post(f"/missions/{mission.id}/inputs", **form)) == "Nothing was changed."
    wrong = app.post(f"/missions/{mission.id}/inputs", **form | {"sources:new": "/no/such/folder"})
    assert "'/no/such/folder' is no file, folder or mission" in problem_on(wrong)

    app.post(f"/missions/{mission.id}/inputs", **form | {"config.sql": "select max(amount) from sales"})
    assert mission.read("answer")["results"][0]["rows"] == [[32]]
    tables = app.page(f"/missions/{mission.id}/tables").body.text(separator=" ").split()
    assert tables == ["sales.csv", "sales", "region", "varchar", "amount", "bigint"]


def test_a_scans_effort_length_seeds_criteria_and_references_change_after_its_start(app):
    mission = app.post(
        "/start", query=f"{SCAN}\n- Air temperature was measured\n- Heat illness\n- Parks", kind="literature"
    )
    seed = next(paper["doi"] for paper in reversed(mission.read("candidates")["papers"]) if paper["doi"])
    changes = {"config.profile": "quick", "config.top": "3", "config.seeds": seed}
    pdf = app.upload("paper.pdf", saved(pdf_writer([(50, 700, "Street trees cool one square in summer")]))).json()
    changes |= {"brief": f"{SCAN}\r\nExclude: models", "sources": [app.upload("mine.ris", RIS).json(), pdf]}
    app.post(f"/missions/{mission.id}/inputs", **inputs_of(app, mission) | changes)

    task = mission.read("task")
    assert [task["config"][key] for key in ("profile", "top", "seeds", "pdfs")] == ["quick", 3, [seed], [pdf]]
    assert [each["text"] for each in task["criteria"] if each["excludes"]] == ["models"]
    assert "Street trees cool one square in summer" in [
        paper["title"] for paper in mission.read("candidates")["papers"]
    ]
    assert len(mission.read("findings")["packets"]) == 3


def test_an_assignment_adds_to_a_list_or_takes_from_it():
    changed = assigned(AskTask, {"config": {"sources": ["a", "b"]}}, ["sources+=c, b", "sources-=a"])
    assert changed["config"]["sources"] == ["c", "b"]
    with pytest.raises(BadInputError, match="is for lists"):
        assigned(AskTask, {}, ["max_rows+=1"])


def test_missions_are_renamed_found_by_name_kind_or_source_and_deleted_with_their_follow_ups(app):
    lease, demo = asked(app), app.post("/demo", kind="answers")
    app.post("/start", query="Who signed?", sources=[str(lease.path)])
    app.post(f"/missions/{lease.id}/rename", title=" <i>Flat</i>\n lease ")

    def found(search):
        return [title.text() for title in app.page(f"/missions?q={search}").css(".missions .title")]

    assert found("flat") == found("LEASE.md") == found("notice") == found("signed") == ["<i>Flat</i> lease"]
    assert (len(found("question to sources")), found("shopping"), found("uploads")) == (2, [], [])
    with hold_lease(RunDir(lease.path), "a run"):
        assert "still running" in problem_on(app.post(f"/missions/{lease.id}/delete"))
    app.post(f"/missions/{lease.id}/delete")
    assert [path.name for path in app.settings.runs_dir.glob("[!.]*")] == [demo.id]


def test_a_watch_keeps_an_interval_that_is_not_in_the_list(app):
    app.post(f"/missions/{asked(app).id}/watch", every="0 7 * * 1")
    assert values_of(app.page("/watches").css_first("article form"))["every"] == "0 7 * * 1"


@pytest.mark.parametrize(
    ("down", "expected"),
    [
        ((), ["Ready", "Ready", "Ready"]),
        (("duckduckgo", "tavily"), ["Will not work", "Ready", "Works, with gaps"]),
        (("openalex",), ["Ready", "Will not work", "Ready"]),
        (("pages", "crossref"), ["Works, with gaps", "Works, with gaps", "Ready"]),
    ],
)
def test_the_doctor_gives_a_verdict_for_each_kind(app, monkeypatch, down, expected):
    subjects = ("duckduckgo", "tavily", "pages", "openalex", "crossref")
    found = [Diagnosis(name, "warning" if name in down else "ok", "") for name in subjects]
    monkeypatch.setattr("research_assets.web.lists.diagnose", lambda _settings: found)
    page = app.post("/doctor")
    assert [each.text() for each in page.css(".verdicts .status")] == expected
    assert "RESEARCH_LLM_URL" in page.body.text()


def test_the_models_download_is_offered_followed_and_explained_when_it_fails(app, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "no models"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(downloads, "_started", [])
    assert app.page("/models?offer=yes").css_first("button").text() == "Download now"
    assert not app.page("/models").body.text().strip()

    partial = Path(f"{cached_path(EMBEDDER, EMBEDDER.tensors)}.partial")
    partial.parent.mkdir(parents=True)
    partial.write_bytes(bytes(2_000_000))
    assert "2 of 24 MB" in app.page("/models").body.text()

    app.client.post("/models")
    wait_for(downloads.download_error)
    assert "could not be downloaded" in problem_on(app.page("/models?offer=yes"))
