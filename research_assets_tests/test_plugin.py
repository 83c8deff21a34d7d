"""examples/headlines, registered by its entry point as pip would, gets everything from the engine."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from research_assets_tests.support.dagster_ui import CHECKOUT
from research_assets_tests.support.servers import Response

EXAMPLE = CHECKOUT / "examples/headlines"
QUERY = "kettle http://one.example/ http://two.example/"


def register(folder, entries):
    info = folder / "plug_in-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: plug-in\nVersion: 1\n")
    lines = "".join(f"{name} = {target}\n" for name, target in entries.items())
    (info / "entry_points.txt").write_text(f"[research_assets.kinds]\n{lines}")
    return os.pathsep.join([str(folder), str(EXAMPLE), os.environ["PYTHONPATH"]])


@pytest.fixture
def research(research, web, tmp_path):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    entries = project["entry-points"]["research_assets.kinds"]
    research.environment["PYTHONPATH"] = register(tmp_path / "site", entries | {"broken": "no_such_module:KIND"})
    publish(web, "one.example", "A quiet kettle")
    publish(web, "two.example", "A loud toaster")
    return research


def publish(web, host, headline):
    page = f"<title>News</title><h1>{headline}</h1><p>{'The story goes on. ' * 40}</p>"
    web.faults[host] = lambda request: Response(404, "") if "robots" in request.path else Response(body=page)


def matches(mission):
    return [headline["text"] for headline in mission.read("matches")["headlines"]]


@pytest.mark.slow
def test_it_runs_takes_edits_refreshes_replays_and_verifies(research, web):
    shown = research("run", "--kind", "headlines", QUERY, "--id", "news").stdout
    mission = research.mission("news")
    assert "1 of 2 headlines match." in shown
    assert (mission.read("task")["kind"], "A quiet kettle" in mission.report) == ("headlines", True)

    with mission.editing("matches") as found:
        found["headlines"][0]["text"] = "My own words"
    assert research.json("show", "news")["phases"]["report"]["state"] == "stale"
    assert research.json("resume", "news")["ran"] == ["report"]
    research("watch", "news")

    publish(web, "two.example", "A loud kettle")
    refreshed = research("refresh", "news")
    assert "http://two.example/ joined the list." in refreshed.stdout
    assert "Alert: The result changed. 2 of 2" in refreshed.stderr
    assert matches(mission) == ["My own words", "A loud kettle"]
    assert [change["kind"] for change in research.json("diff", "news")] == ["added"]
    assert [row["Headline"] for row in research.json("export", "news")] == matches(mission)
    assert research.json("verify", "news")["confirmed"] == 2
    assert research.json("replay", "news", "--out", "again")["different"] == []
    assert research.json("resume", "news", "--set", "word=loud")["ran"] == ["matches", "report"]


@pytest.mark.slow
def test_the_evidence_that_its_claims_cite_outlives_the_round(research, web):
    mission = research.run("--kind", "headlines", QUERY)
    # The first round stays whole, as the last to cover the phases that no refresh runs.
    publish(web, "one.example", "A second kettle")
    research("refresh", mission.id)
    cited = mission.read("pages")["headlines"][0]["source"]["evidence"]
    publish(web, "one.example", "A new kettle")
    research("refresh", mission.id)
    assert not (mission.path / f"evidence/blobs/{cited}.gz").exists()
    (excerpt,) = json.loads((mission.path / "evidence/excerpts.json").read_text())["excerpts"][cited]
    assert "A second kettle" in excerpt


@pytest.mark.slow
def test_a_refused_page_is_a_gap_and_a_broken_task_leaves_the_mission_its_kind(research, web):
    web.faults["two.example"] = Response(404, "")
    mission = research.run("--kind", "headlines", QUERY)
    assert [gap["url"] for gap in mission.read("pages")["gaps"]] == ["http://two.example/"]
    assert mission.states == {"task": "done", "pages": "partial", "matches": "done", "report": "done"}
    with mission.editing("task") as task:
        del task["kind"]
    assert research.json("validate", mission.id, code=2)["problems"] == ["task.json: kind: must stay 'headlines'"]


def test_an_unknown_or_broken_kind_is_refused_with_the_cause(research):
    assert "shopping, " in research("run", "--kind", "nothing", QUERY, code=2).stderr
    assert "no_such_module" in research("run", "--kind", "broken", QUERY, code=2).stderr
    assert "Matches" in research.json("schema", "--kind", "headlines")["$defs"]


IN_DAGSTER = """
import json, sys
import dagster as dg
from research_assets.definitions import defs

repository = defs.get_repository_def()
with dg.DagsterInstance.ephemeral() as instance:
    launcher = defs.resolve_job_def("headlines_new_mission")
    launcher.execute_in_process({"query": sys.argv[1]}, instance=instance)
    (key,) = instance.get_dynamic_partitions("headlines_missions")
    run = defs.resolve_job_def("headlines_mission").execute_in_process(instance=instance, partition_key=key)
    instance.add_dynamic_partitions("missions", [key])
    shopping = defs.resolve_job_def("mission")
    wrong = shopping.execute_in_process(instance=instance, partition_key=key, raise_on_error=False)
    print(json.dumps({
        "jobs": {
            name: sorted(key.to_user_string() for key in repository.get_job(name).asset_layer.executable_asset_keys)
            for name in ("refresh", "headlines_refresh")
        },
        "schedules": sorted(schedule.name for schedule in repository.schedule_defs),
        "partitions": instance.get_dynamic_partitions("headlines_missions"),
        "checks": {check.check_name: check.passed for check in run.get_asset_check_evaluations()},
        "as shopping": wrong.success,
    }))
"""


@pytest.mark.slow
def test_it_has_assets_jobs_and_partitions_of_its_own_in_dagster(research):
    done = subprocess.run([sys.executable, "-c", IN_DAGSTER, QUERY], **research.options, capture_output=True)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert seen["jobs"]["headlines_refresh"] == [f"headlines/{name}" for name in ("matches", "pages", "report", "task")]
    assert [key for key in seen["jobs"]["refresh"] if "/" in key] == []
    assert {"headlines_refresh_watched", "refresh_watched"} <= set(seen["schedules"])
    assert seen["checks"] == dict.fromkeys(["searchable", "complete", "inputs_complete", "verified"], True)
    assert not seen["as shopping"]
    assert matches(research.mission(*seen["partitions"])) == ["A quiet kettle"]
    assert "The kind broken cannot be loaded" in done.stderr


def test_the_guide_shows_the_examples_own_code():
    source = (EXAMPLE / "headlines.py").read_text()
    blocks = [
        block.partition("```")[0] for block in Path(CHECKOUT, "docs/add-a-kind.md").read_text().split("```python\n")[1:]
    ]
    assert [block in source for block in blocks] == [True, True]
