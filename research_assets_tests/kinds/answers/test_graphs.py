import shutil
from pathlib import Path

import pytest

from research_assets.errors import InvalidArtifactError
from research_assets.orchestration.code_location import build_definitions
from research_assets.registry import all_kinds, kind_in_file
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import start
from research_assets_tests.support.servers import Response

EXAMPLES = Path(__file__).parents[3] / "examples/graphs"
PLUG_IN = """
from research_assets.plugins import GraphStep, Model
from research_assets.schema import Rows, RowSet

class Options(Model):
    times: int

def repeat(step, task, options, inputs):
    rows = [[task.raw_query]] * options.times
    return Rows(mission_id=task.mission_id, results=[RowSet(database="echo", sql="", columns=["said"], rows=rows)])

STEP = GraphStep(run=repeat, output=Rows, options=Options)
"""


def test_the_documentation_example(research, web):
    web.proxy.routes["sqlite.org/docs.html"] = Response(body="<h1 id=sync>Sync</h1><p>Make writes durable so.</p>")
    mission = research.run("--graph", EXAMPLES / "manual.yaml", "How do I make writes durable?")

    assert mission.read("answer")["passages"][0]["url"] == "https://sqlite.org/docs.html#sync"


def test_the_database_example_still_opens_when_its_file_has_gone(research, tmp_path):
    folder = shutil.copytree(EXAMPLES, tmp_path / "graphs")
    mission = research.run("--graph", folder / "incidents.yaml", "Corvane")
    assert "| network | 2 | 55 |\n| power | 1 | 8 |" in mission.report

    (folder / "incidents.yaml").unlink()
    shutil.rmtree(research.home / ".cache")
    (folder / "incidents.csv").write_text("vendor,cause,minutes\nCorvane,network,60\n")
    assert "network: minutes went from 55 to 60" in research("refresh", mission.id).stdout


def test_the_example_that_joins_a_manual_a_database_and_a_search(research, web):
    web.proxy.routes["docs.corvane.example/"] = Response(body="<p>Corvane promises four nines.</p>")
    research.environment["INCIDENTS_URL"] = "incidents.csv"
    mission = research.run("--graph", EXAMPLES / "vendor_check.yaml", "Corvane", "--in", "https://docs.corvane.example")

    assert "Corvane promises four nines." in mission.report
    assert mission.report.count("| Corvane | 2041-02-03 | network | 42 |") == 1
    assert "Corvane outage" in [search["query"] for search in mission.read("manifest")["searches"]]


def test_a_graph_in_the_home_has_lineage_in_dagster(tmp_path, monkeypatch):
    monkeypatch.setenv("RESEARCH_HOME", str(tmp_path))
    shutil.copytree(EXAMPLES, tmp_path / "graphs")
    (tmp_path / "graphs/broken.yaml").write_text("name: [")
    graph = build_definitions(all_kinds()).resolve_asset_graph()

    (answer,) = (key for key in graph.get_all_asset_keys() if key.path == ["vendor_check", "answer"])
    assert {key.path[1] for key in graph.get(answer).parent_keys} == {"task", "manual", "incidents", "news"}


def test_every_problem_is_listed_with_its_line(tmp_path):
    (path := tmp_path / "g.yaml").write_text(
        "name: g\nphases:\n"
        "  a: {step: crawler}\n"
        "  b: {step: hops, needs: [c]}\n"
        "  c: {step: hops, needs: [b]}\n"
        "  d: {step: sql, database: 'postgresql://me:hunter22@db/x', limit: 1}\n"
        "  e: {step: files}\n"
        "  f: {step: report, needs: [e, z]}\n"
    )
    with pytest.raises(InvalidArtifactError) as raised:
        kind_in_file(path)

    expected = [
        "3: a: there is no step",
        "4: a cycle",
        "6: d: database",
        "6: d: limit",
        "8: f: e gives Doc",
        "8: f: there",
    ]
    for problem, start_of_it in zip(raised.value.problems, expected, strict=True):
        assert problem.startswith(f"g.yaml: line {start_of_it}")
    assert "hunter22" not in str(raised.value)


def test_a_graph_file_runs_no_code(tmp_path):
    (path := tmp_path / "g.yaml").write_text(f"name: !!python/object/apply:os.mkdir ['{tmp_path}/made']")

    with pytest.raises(InvalidArtifactError, match="line 1"):
        kind_in_file(path)
    assert not (tmp_path / "made").exists()


def test_a_plug_in_adds_a_step(settings, tmp_path, monkeypatch):
    (tmp_path / "echo_step.py").write_text(PLUG_IN)
    (info := tmp_path / "echo_step-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: echo-step\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[research_assets.steps]\necho = echo_step:STEP\n")
    monkeypatch.syspath_prepend(tmp_path)
    (path := tmp_path / "g.yaml").write_text(
        "name: g\nphases: {a: {step: echo, times: 2}, report: {step: report, needs: a}}"
    )

    assert Mission(start(kind_in_file(path), "hello", settings).run_dir.path).report.count("| hello |") == 2
