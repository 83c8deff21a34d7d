"""What a reviewer decided outranks every machine score, and outlives every search."""

import json
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from research_assets.cli.inspecting import export
from research_assets.engine.claims import verify
from research_assets.engine.screening import Decision
from research_assets.errors import BadInputError
from research_assets.service.exporting import exported
from research_assets.service.reading import results_of
from research_assets.service.replaying import replay
from research_assets.service.running import RunOptions, run
from research_assets.service.screening import only_kept, screening_of
from research_assets.web import documents
from research_assets.web.visit import WebRequest
from research_assets_tests.kinds.literature.test_scan import scan, titles
from research_assets_tests.support.library import QUESTION, SENSORS
from research_assets_tests.support.servers import Response
from research_assets_tests.support.services import CompatibleModel

pytestmark = pytest.mark.lengthy

ROOTS, SHADE = "Root damage to pavements from street trees", "Shade and radiant load on people walking"


def entries(mission):
    return {entry["title"]: entry for entry in mission.read("screen")["scores"]}


def decide(ending, mission, settings, scores):
    for title, score in scores.items():
        screening_of(ending.run_dir, settings).decide(entries(mission)[title]["paper_id"], Decision(score))


def search_for(text, ending, mission, settings):
    with mission.editing("queries") as plan:
        plan["queries"] = [{"text": text}]
    return run(RunOptions(ending.run_dir), settings)


def own_papers(path, *names):
    path.write_text("".join(f"TY  - JOUR\nTI  - {name}\nER  - \n" for name in names))
    return f"imports={path}"


def in_csl(results):
    return [item["title"] for item in json.loads(exported(results, ".json"))]


def test_every_kept_paper_is_listed_before_the_judges_best(settings):
    ending, mission = scan(settings, "top=2")
    decide(ending, mission, settings, {ROOTS: 2})
    run(RunOptions(ending.run_dir), settings)
    assert titles(mission) == [ROOTS, SENSORS]

    more = [title for title in entries(mission) if title not in (ROOTS, SENSORS)][:3]
    decide(ending, mission, settings, dict.fromkeys(more, 2))
    run(RunOptions(ending.run_dir), settings)
    assert sorted(titles(mission)) == sorted([ROOTS, *more])
    assert (mission.path / "evidence.bib").read_text().count("@article") == 4


def test_exports_hold_saved_decisions_before_any_run(settings):
    ending, mission = scan(settings, "top=3")
    with pytest.raises(BadInputError, match="No paper has been kept"):
        only_kept(results_of(ending.run_dir))
    decide(ending, mission, settings, {ROOTS: 2, SENSORS: 1})
    with mission.editing("screen") as screen:
        next(entry for entry in screen["scores"] if entry["title"] == SHADE)["score"] = 3

    for _ in ("before a run", "after it"):
        results = results_of(ending.run_dir)
        assert (in_csl(results)[:2], len(in_csl(results)), SENSORS in in_csl(results)) == ([SHADE, ROOTS], 3, False)
        assert in_csl(only_kept(results)) == [SHADE, ROOTS]
        assert exported(only_kept(results), ".ris").count(b"TY  - ") == 2
        assert exported(results, ".ris").count(b"TY  - ") == len(entries(mission))
        assert exported(results, ".ris").count(b"by reviewer") == 3
        run(RunOptions(ending.run_dir), settings)


def test_screened_papers_outlive_new_queries_and_empty_refreshes(settings, library, tmp_path):
    ending, mission = scan(settings)
    given = {SENSORS: 3, ROOTS: 0, SHADE: 2}
    decide(ending, mission, settings, given)
    search_for("white roofs", ending, mission, settings)
    assert replay(ending.run_dir, tmp_path / "again", settings).different == []
    library.hidden = {f"W{number}" for number in range(20)}
    for refresh in ("refresh", "rediscover", "refresh"):
        assert run(RunOptions(ending.run_dir, refresh=refresh), settings).status == "done"

    assert {title: each["score"] for title, each in entries(mission).items() if each["by"] == "reviewer"} == given
    assert titles(mission)[:2] == [SENSORS, SHADE]
    checked = verify(results_of(ending.run_dir))
    assert (checked.failed, checked.confirmed > 0) == ([], True)


def test_a_decision_saved_during_a_search_keeps_its_paper(settings, library):
    ending, mission = scan(settings)
    screening, paper_id = screening_of(ending.run_dir, settings), entries(mission)[ROOTS]["paper_id"]
    library.fault = lambda request: screening.decide(paper_id, Decision(3))
    search_for("white roofs", ending, mission, settings)

    assert in_csl(only_kept(results_of(ending.run_dir))) == [ROOTS]


def test_a_score_stays_with_its_paper_when_a_search_finds_another_record_of_it(settings, library):
    library.hidden = {"W5"}
    ending, mission = scan(settings)
    search_for("white roofs", ending, mission, settings)
    assert SENSORS in [paper["title"] for paper in mission.read("expanded")["papers"]]
    decide(ending, mission, settings, {SENSORS: 0})
    library.hidden = {"W1"}
    search_for("afternoon sensor", ending, mission, settings)

    records = [entry for title, entry in entries(mission).items() if title.startswith("Street trees lower")]
    assert [(entry["score"], entry["by"]) for entry in records] == [(0, "reviewer")]


@pytest.mark.parametrize("first_query", ["white roofs", "afternoon sensor"])
@pytest.mark.parametrize("dois", [("10.5555/first", "10.5555/second"), (None, None)])
def test_a_score_does_not_move_to_a_namesake(settings, library, tmp_path, dois, first_query):
    library.hidden, library.changed = {"W5"}, {"W1": {"doi": dois[0], "publication_year": 2012}}
    ending, mission = scan(settings)
    search_for(first_query, ending, mission, settings)
    decide(ending, mission, settings, {SENSORS: 3})
    library.changed = {"W1": {"id": "W99", "doi": dois[1], "publication_year": 2020}}

    for query in ("sensor study", "radiant load"):
        search_for(query, ending, mission, settings)
        [kept] = json.loads(exported(only_kept(results_of(ending.run_dir)), ".json"))
        assert (kept.get("DOI"), kept["issued"]["date-parts"]) == (dois[0], [[2012]])
        assert verify(results_of(ending.run_dir)).failed == []
    assert replay(ending.run_dir, tmp_path / "again", settings).different == []


def test_a_refresh_while_the_source_is_down_keeps_the_pool_and_the_retractions(settings, library):
    ending, mission = scan(settings)
    before = set(entries(mission))
    decide(ending, mission, settings, {ROOTS: 3})
    library.fault = lambda _request: Response(400)

    assert run(RunOptions(ending.run_dir, refresh="refresh"), settings).status == "partial"
    assert set(entries(mission)) == before
    assert mission.read("evidence")[-1]["verification"]["retracted"]


def test_a_paper_that_the_brief_leaves_out_is_not_listed(settings):
    _, mission = scan(settings, question=f"{QUESTION}\n- Do not include 10.5555/invented.1")

    assert (entries(mission)[SENSORS]["score"], SENSORS in titles(mission)) == (0, False)


def test_a_query_added_to_a_quick_scan_is_sent(settings, library):
    ending, mission = scan(settings, "profile=quick")
    with mission.editing("queries") as plan:
        plan["queries"].append({"text": "radiant load"})

    assert run(RunOptions(ending.run_dir), settings).status == "done"
    assert "radiant load" in str([request.query for request in library.server.requests])


@pytest.mark.parametrize("names", [["Quokka diets"], ["Quokka diets", "Wombat burrows"]])
def test_a_scan_of_a_few_imported_papers_finishes(settings, tmp_path, names):
    ending, mission = scan(settings, own_papers(tmp_path / "own.ris", *names), question="Do quokkas juggle?")

    assert (ending.status, sorted(entries(mission))) == ("done", names)


def test_no_word_of_an_imported_record_is_searched_for(settings, library, tmp_path):
    names = [f"Street trees cool Zanthor in summer: {part}" for part in ("north", "south", "harbour", "old town")]
    _, mission = scan(settings, own_papers(tmp_path / "own.ris", *names))

    assert names[0] in entries(mission)
    assert "zanthor" not in str([request.query for request in library.server.requests]).lower()


def test_a_model_on_another_machine_reads_no_imported_record(settings, library, tmp_path):
    model = CompatibleModel(library.server, lambda _text: {"queries": [], "scores": [], "papers": []})
    settings = settings.model_copy(update={"llm_url": model.url, "llm_model": model.MODEL})
    name = "Street trees cool Zanthor in summer"
    with patch("research_assets.engine.status._is_model_remote", return_value=True):
        _, mission = scan(settings, own_papers(tmp_path / "own.ris", name))

    sent = str([request.body for request in library.server.requests])
    assert ("Root damage" in sent, "Zanthor" in sent, name in titles(mission)) == (True, False, True)


def test_the_app_and_the_command_export_just_the_kept_papers(settings, monkeypatch, tmp_path):
    ending, mission = scan(settings)
    decide(ending, mission, settings, {ROOTS: 2, SENSORS: 0})
    path = {"mission": ending.run_dir.name, "suffix": "ris"}
    download = documents.export(WebRequest(SimpleNamespace(settings=settings), None, path, {"kept": "1"})).body
    monkeypatch.setenv("RESEARCH_HOME", str(settings.home))
    export(ending.run_dir, out=tmp_path / "kept.ris", kept=True)

    assert (tmp_path / "kept.ris").read_bytes() == download
    assert (download.count(b"TY  - "), ROOTS.encode() in download, b"KW  - included" in download) == (1, True, True)


@pytest.mark.parametrize("is_allowed", [False, True])
def test_an_imported_doi_goes_to_no_search_provider_unasked_and_is_listed(settings, library, tmp_path, is_allowed):
    dois = ["10.5555/zanthor.1", "10.5555/zanthor.2"]
    (path := tmp_path / "own.ris").write_text(
        "".join(f"TY  - JOUR\nTI  - {QUESTION} {doi[-1]}\nDO  - {doi}\nER  - \n" for doi in dois)
    )
    ending, mission = scan(settings, f"imports={path}", f"share_local={is_allowed}")
    decide(ending, mission, settings, {f"{QUESTION} {n}": 3 for n in "12"})
    run(RunOptions(ending.run_dir), settings)

    followed = {entries(mission)[f"{QUESTION} {n}"]["paper_id"] for n in "12"} & {
        *mission.read("expanded")["expanded_from"]
    }
    assert bool(followed) == is_allowed
    assert all(doi in (mission.path / "evidence.md").read_text().partition("Sent to crossref")[2] for doi in dois)


def test_the_report_lists_the_searches_of_a_round_that_was_replaced(settings, tmp_path):
    ending, mission = scan(settings)
    run(RunOptions(ending.run_dir, refresh="refresh"), settings)
    search_for("quokka shade trees", ending, mission, settings)
    search_for("street trees", ending, mission, settings)
    for _ in range(2):
        run(RunOptions(ending.run_dir, refresh="refresh"), settings)

    assert not (ending.run_dir.evidence / "rounds/0002.jsonl").exists()
    assert "quokka shade trees" in (mission.path / "evidence.md").read_text().partition("What left this machine")[2]
