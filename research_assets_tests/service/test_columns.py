"""Columns, through the service."""

import json
from contextlib import nullcontext
from unittest.mock import Mock

import pytest

from research_assets.engine.changes import changes_since_last_revision, describe_changes
from research_assets.engine.claims import verify
from research_assets.errors import BadInputError
from research_assets.providers.encoders.catalog import ANSWERER
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.registry import kind_in_file
from research_assets.service.columns import column_change, columns_of, rows_with_cells
from research_assets.service.evidence import excerpts
from research_assets.service.reading import results_of, state_of
from research_assets.service.replaying import replay
from research_assets.service.running import RunOptions, run
from research_assets.settings import Settings
from research_assets.store.blobs import all_blobs, read_blob
from research_assets_tests.support.direct import ask, start, without_dagster
from research_assets_tests.support.figure_reader import FigureReader
from research_assets_tests.support.local_models import real_model

NOTICE, CAR = "How much notice ends it?", "Does it include a car?"
CONTRACTS = {
    "acme.md": "# Acme\n\n## Ending\n\nThe notice period is 30 days.\n\n## Travel\n\nThe consultant has a car.\n\n"
    "## Vault\n\nThe vault's password is marmalade.",
    "birch.md": "# Birch\n\nThe notice period is 60 days.\n\nThe consultant has no car.",
    "cedar.md": "# Cedar\n\nThe notice period is 14 days.\n\nDespite the above, notice takes 90 days.",
    "dune.md": "# Dune\n\nInvoices go to the head office.",
}


@pytest.fixture
def reader(monkeypatch):
    return FigureReader(monkeypatch)


@pytest.fixture
def settings(tmp_path):
    with without_dagster():
        yield Settings(home=tmp_path / "home", search_providers="searxng")


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "contracts").mkdir()
    for name, text in CONTRACTS.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def mission(reader, settings, folder):
    run_dir = ask("Where do invoices go?", settings, folder, also=["passages=1"]).run_dir
    reader.questions.clear()
    return run_dir


def change(run_dir, settings, *arguments):
    ending = run(column_change(run_dir, *arguments), settings)
    assert ending.error is None
    return ending


def values(run_dir, question=NOTICE):
    return {row["label"]: row["cells"][question]["value"] for row in rows_with_cells(columns_of(run_dir))}


def test_each_document_gets_a_value_a_verdict_a_conflict_or_unknown(mission, settings):
    assert change(mission, settings, "add", NOTICE).ran == ["columns", "report"]
    change(mission, settings, "add", CAR)
    assert values(mission) == {
        "acme.md": "30 days",
        "birch.md": "60 days",
        "cedar.md": "conflict: 14 days / 90 days",
        "dune.md": "unknown",
    }
    cells = columns_of(mission).columns[1].cells
    assert sorted((cell.value, cell.status) for cell in cells if cell.quote) == [("no", "not_met"), ("yes", "met")]
    assert "The notice period is 60 days." in (mission.path / "report.html").read_text()
    assert "| birch.md | 60 days | no |" in (mission.path / "report.md").read_text().replace("\N{WORD JOINER}", "")


def test_the_export_has_a_row_for_each_document_headed_by_the_question(mission, settings, folder):
    change(mission, settings, "add", NOTICE)
    headers, rows = results_of(mission).table()
    url = (folder / "acme.md").as_uri()
    assert headers == ["document", "url", NOTICE, f"quote: {NOTICE}", f"source: {NOTICE}"]
    assert (len(rows), ["acme.md", url, "30 days", "The notice period is 30 days.", url] in rows) == (4, True)


def test_only_new_cells_and_changed_documents_are_read(mission, settings, reader, folder):
    change(mission, settings, "add", NOTICE)
    change(mission, settings, "add", CAR)
    change(mission, settings, "add", " how much NOTICE ends it")
    assert reader.questions == [NOTICE] * 4 + [CAR] * 4
    (folder / "birch.md").write_text("# Birch\n\nThe notice period is 75 days.")
    run(RunOptions(mission, "refresh"), settings)
    assert reader.questions.count(NOTICE) == 5
    said = describe_changes(results := results_of(mission), changes_since_last_revision(results))
    assert f"birch.md: “{NOTICE}” went from 60 days to 75 days." in said
    assert verify(results, support=True).faults == 0


def test_a_correction_outlasts_a_refresh_and_a_removal_and_can_be_undone(mission, settings):
    change(mission, settings, "add", NOTICE)
    change(mission, settings, "correct", "notice", "acme", "45 days")
    change(mission, settings, "remove", NOTICE)
    assert (columns_of(mission).columns, results_of(mission).table().headers[0]) == ([], "rank")
    change(mission, settings, "add", NOTICE)
    run(RunOptions(mission, "refresh"), settings)
    assert values(mission)["acme.md"] == "45 days"
    assert verify(results_of(mission)).entered == [f"acme.md, {NOTICE} “45 days”"]
    change(mission, settings, "undo", NOTICE, "acme.md")
    assert (values(mission)["acme.md"], verify(results_of(mission), support=True).faults) == ("30 days", 0)


def test_a_cell_edited_in_the_file_becomes_the_users_own(mission, settings):
    change(mission, settings, "add", NOTICE)
    path = mission.path / "columns.json"
    path.write_text(path.read_text().replace('"text": "30 days"', '"text": "one month"', 1))
    run(RunOptions(mission, "refresh"), settings)
    (cell,) = (cell for cell in columns_of(mission).columns[0].cells if cell.by == "user")
    assert (cell.text, cell.quote) == ("one month", None)
    change(mission, settings, "correct", NOTICE, "acme", "31 days")
    assert values(mission)["acme.md"] == "31 days"


def test_a_quote_opens_by_its_claim_and_verify_reads_it_again(mission, settings, reader, monkeypatch):
    change(mission, settings, "add", NOTICE)
    (row,) = (row for row in rows_with_cells(columns_of(mission)) if row["label"] == "acme.md")
    (opened,) = excerpts(results_of(mission), row["cells"][NOTICE]["quotes"][0]["claim"])
    assert (opened.quote, opened.problem) == ("The notice period is 30 days.", None)
    monkeypatch.setattr(reader, "_answer", lambda text, _: FigureReader._answer(reader, text, CAR))
    assert (
        f"acme.md, {NOTICE} “30 days” (read by a local model)" in verify(results_of(mission), support=True).unsupported
    )


def test_a_replay_needs_neither_the_files_nor_the_model(mission, settings, reader, folder, tmp_path):
    change(mission, settings, "add", NOTICE)
    change(mission, settings, "correct", NOTICE, "dune", "no")
    folder.rename(tmp_path / "moved")
    reader.questions.clear()
    replayed = replay(mission, tmp_path / "replayed", settings)
    assert (replayed.different, NOTICE in reader.questions) == ([], False)


def test_a_column_stores_only_the_passages_that_it_quotes(mission, settings):
    def stored():
        return {blob for blob in (read_blob(mission, sha) for sha in all_blobs(mission)) if b"marmalade" in blob}

    before = stored()
    change(mission, settings, "add", NOTICE)
    assert stored() == before


def test_the_cells_show_while_they_are_read(mission, settings, reader, monkeypatch):
    # With several rows at once, the order in which they are shown depends on the threads.
    monkeypatch.setattr("research_assets.engine.columns.ThreadPoolExecutor", lambda _: nullcontext(Mock(map=map)))
    counts = []
    reader.before_reading = lambda: counts.append(len(columns_of(mission).columns[0].cells))
    change(mission, settings, "add", NOTICE)
    assert counts == [0, 1, 2, 3]


def test_a_missing_model_is_a_gap_that_a_resume_fills(mission, settings, reader, monkeypatch):
    monkeypatch.setattr(LocalModels, "answers", lambda models, _: models.on_missing("It is not downloaded."))
    assert change(mission, settings, "add", NOTICE).status == "partial"
    assert set(values(mission).values()) == {"unknown"}
    monkeypatch.setattr(LocalModels, "answers", reader.answers)
    run(RunOptions(mission), settings)
    assert (values(mission)["acme.md"], state_of(mission, settings).status) == ("30 days", "done")


def test_documents_past_the_limit_are_a_gap(mission, settings, monkeypatch):
    monkeypatch.setattr("research_assets.kinds.answers.steps.columns.MAX_ROWS", 1)
    change(mission, settings, "add", NOTICE)
    assert (list(values(mission)), columns_of(mission).gaps[0].what) == (["dune.md"], "The cells of 3 documents")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", " ? "], "Give the question in words"),
        (["add", "why " * 100], "at most 300 characters"),
        (["remove", "colour"], "fits no column"),
        (["correct", NOTICE, ".md", "5 days"], "fits several rows"),
        (["correct", NOTICE, "acme", ""], "Give the value in words"),
        (["undo", NOTICE, "acme"], "no correction to undo"),
    ],
)
def test_bad_input_is_refused_before_anything_changes(mission, settings, arguments, message):
    change(mission, settings, "add", NOTICE)
    with pytest.raises(BadInputError, match=message):
        column_change(mission, *arguments)
    assert len(json.loads((mission.path / "task.json").read_bytes())["asked_columns"]) == 1


def test_the_real_model_reads_a_plain_value(settings, tmp_path):
    real_model(ANSWERER)
    (path := tmp_path / "lease.md").write_text("# Lease\n\nThe notice period is 30 days.")
    run_dir = ask("What is the lease about?", settings, path).run_dir
    change(run_dir, settings, "add", question := "How long is the notice period?")
    assert values(run_dir, question) == {"lease.md": "30 days"}


@pytest.mark.parametrize("step", ["", "  table: {step: columns, needs: [papers]}"])
def test_a_graph_file_has_columns_if_it_has_the_step(reader, settings, folder, tmp_path, step):
    phases = "  papers: {step: files, path: contracts}\n  answer: {step: answer, needs: papers}"
    (graph := tmp_path / "graph.yaml").write_text(f"name: mine\nphases:\n{phases}\n{step}")
    run_dir = start(kind_in_file(graph), "Where do invoices go?", settings).run_dir
    if step:
        change(run_dir, settings, "add", NOTICE)
        assert values(run_dir)["birch.md"] == "60 days"
    else:
        with pytest.raises(BadInputError, match="the step `columns`"):
            column_change(run_dir, "add", NOTICE)
