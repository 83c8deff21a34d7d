import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from research_assets.engine.claims import verify
from research_assets.engine.watches import alerts_of
from research_assets.errors import InvalidArtifactError
from research_assets.service.reading import results_of, validate_mission
from research_assets.service.running import RunOptions, run
from research_assets.service.watching import watch
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import start
from research_assets_tests.support.library import QUESTION, SENSORS
from research_assets_tests.support.servers import Response
from research_assets_tests.support.services import CompatibleModel


def scan(settings, *assignments, question=QUESTION):
    ending = start("literature", question, settings, *assignments)
    return ending, Mission(ending.run_dir.path)


def titles(mission):
    return [packet["title"] for packet in mission.read("evidence")]


def test_a_scan_merges_a_preprint_marks_a_retraction_and_leaves_out_other_subjects(settings):
    ending, mission = scan(settings)

    assert (ending.status, titles(mission)[0]) == ("done", SENSORS)
    assert sum(title.startswith("Street trees lower") for title in titles(mission)) == 1
    assert not [title for title in titles(mission) if "ice cream" in title]
    last = mission.read("evidence")[-1]
    assert (last["title"][:15], last["verification"]["retracted"]) == ("One street tree", True)
    assert "RETRACTED" in (mission.path / "evidence.md").read_text()
    assert all(entry["reason"] for entry in mission.read("screen")["scores"])
    checked = verify(results_of(ending.run_dir))
    assert checked.confirmed >= 4
    assert not checked.failed
    assert "screen.json" in validate_mission(ending.run_dir)


def test_a_reviewers_score_is_kept_for_good_and_repeats_no_request(settings, library):
    ending, mission = scan(settings)
    asked = [request.query for request in library.server.requests]
    with mission.editing("screen") as screen:
        next(entry for entry in screen["scores"] if entry["title"] == SENSORS)["score"] = 0

    assert run(RunOptions(ending.run_dir), settings).ran[0] == "candidates"
    assert not [r for r in library.server.requests[len(asked) :] if r.query in asked]
    run(RunOptions(ending.run_dir, refresh="rediscover"), settings)
    entry = next(entry for entry in mission.read("screen")["scores"] if entry["title"] == SENSORS)
    assert (entry["score"], entry["by"]) == (0, "reviewer")
    assert SENSORS not in titles(mission)


def test_every_fault_in_a_screening_is_named_and_none_of_it_is_lost(settings):
    ending, mission = scan(settings)
    with mission.editing("screen") as screen:
        screen["scores"][0]["score"] = 7
        screen["scores"][1]["paper_id"] = "nobody"
        screen["scores"][2]["stars"] = 1
    typed = mission.files()["screen.json"]

    with pytest.raises(InvalidArtifactError) as raised:
        run(RunOptions(ending.run_dir), settings)
    paths = [problem.split(": ")[1] for problem in raised.value.problems]
    assert sorted(paths) == ["scores[0].score", "scores[1].paper_id", "scores[2].stars"]
    assert mission.files()["screen.json"] == typed


def test_an_edited_plan_or_brief_is_searched(settings, library):
    ending, mission = scan(settings)
    with mission.editing("queries") as plan:
        plan["queries"] = [{"text": "white roofs"}]
    assert run(RunOptions(ending.run_dir), settings).ran[0] == "candidates"
    assert [paper["title"][:11] for paper in mission.read("candidates")["papers"]] == ["White roofs"]

    (mission.path / "brief.md").write_text(f"{QUESTION}\n\n- Night temperatures")
    run(RunOptions(ending.run_dir), settings)
    assert [criterion["text"] for criterion in mission.read("task")["criteria"]] == ["Night temperatures"]


def test_seeds_and_imports_are_screened_with_the_rest(settings, tmp_path):
    (own := tmp_path / "own.ris").write_text("TY  - JOUR\nTI  - Street trees cool my town in summer\nER  - \n")
    _, mission = scan(settings, f"imports={own}", question=f"{QUESTION}\n\nhttps://doi.org/10.5555/invented.9")

    assert {"Shade and radiant load on people walking", "Street trees cool my town in summer"} <= set(titles(mission))


def test_a_question_with_no_results_says_what_was_searched(settings):
    ending, _ = scan(settings, question="Do quokkas juggle?")

    assert re.match("No papers were found. Searched openalex for: .*“Do quokkas juggle”", str(ending.error))


def test_a_watch_tells_of_a_new_paper_once(settings, library):
    library.hidden = {"W7"}
    ending, _ = scan(settings)
    watch(ending.run_dir, settings, "1d", None)
    library.hidden = set()
    for _ in range(2):
        run(RunOptions(ending.run_dir, refresh="refresh"), settings)

    (alert,) = alerts_of(ending.run_dir)
    assert "Which species cool best?" in alert.text


def test_papers_that_crossref_could_not_check_are_unverified(settings, library):
    library.fault = lambda request: "crossref" in request.path and Response(400)
    ending, mission = scan(settings)

    assert ending.status == "partial"
    assert not any(packet["verification"]["verified"] for packet in mission.read("evidence"))


def test_a_language_model_judges_and_an_invented_quote_is_refused(settings, library):
    def judge(text):
        data = json.loads(text)
        if "at_most" in data:
            return {"queries": [{"text": "street trees", "kind": "keyword", "criterion": None}]}
        if "criteria" not in data:
            return {"sentences": []}
        ids = [paper["paper_id"] for paper in data["papers"]]
        reasons = ["It was run in Oslo.", *(paper["title"] for paper in data["papers"][1:])]
        return {
            "scores": [
                {"paper_id": each, "score": 3, "reason": reason, "criteria": []}
                for each, reason in zip(ids, reasons, strict=True)
            ],
            "papers": [
                {"paper_id": each, "relation": "direct", "key_finding": "Ice!", "why": "It took 99 years."}
                for each in ids
            ],
        }

    model = CompatibleModel(library.server, judge)
    ending, mission = scan(settings.model_copy(update={"llm_url": model.url, "llm_model": model.MODEL}))

    assert [query["text"] for query in mission.read("queries")["queries"]] == ["street trees"]
    scores = mission.read("screen")["scores"]
    assert {entry["by"] for entry in scores} == {"model"}
    assert {entry["reason"].replace(entry["title"], "its own words") for entry in scores} == {"", "its own words"}
    assert ending.status == "partial"
    assert "quoted what the abstract lacks" in mission.read("ranked")["gaps"][0]["reason"]
    assert all(packet["why"] in ("", packet["title"]) for packet in mission.read("evidence"))
    assert "Ice!" not in (mission.path / "evidence.md").read_text()
    readers = {packet["key_finding_by"] for packet in mission.read("evidence") if packet["key_finding"]}
    assert set() < readers <= {"local_model", "rules"}


@pytest.mark.slow
def test_the_manuals_script_judges_a_paused_scan_which_then_replays(research, library, tmp_path):
    page = (Path(__file__).parents[3] / "docs/literature.md").read_text("utf-8")
    script = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert len(script.splitlines()) < 50
    assert "research_assets" not in script
    research.environment |= library.environment
    research.environment["PATH"] = str(Path(research.executable).parent)
    subprocess.run([sys.executable, "-c", script], **research.options, check=True, capture_output=True)

    mission = research.mission("trees")
    assert {entry["by"] for entry in mission.read("screen")["scores"]} == {"agent"}
    years = [packet["year"] for packet in mission.read("evidence")]
    assert len(years) >= 3
    assert years == sorted(years, reverse=True)
    assert research.json("replay", "trees", "--out", tmp_path / "again")["different"] == []
    research("export", "trees", "--out", "all.ris")
    assert "by agent: It measures air temperature." in (research.home / "all.ris").read_text()


def test_the_demo_runs_offline_and_an_empty_brief_is_refused(research, web):
    assert research.json("demo", "--kind", "literature")["status"] == "done"
    assert not web.proxy.requests
    (research.home / "brief.md").write_text("\n")
    assert "asks nothing" in research("scan", "--brief", "brief.md", code=2).stderr
