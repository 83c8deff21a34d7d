"""Every asset of every kind has a check, and those that come by default can fail."""

import runpy
import shutil

import dagster as dg
import pytest

from research_assets.models.sources import Gap
from research_assets.orchestration.code_location import build_definitions
from research_assets.plugins import BaseTask, Document, Files, Gathered, MissionKind, Phase, Result, Table
from research_assets.registry import all_kinds
from research_assets_tests.support.dagster_ui import CHECKOUT

pytestmark = pytest.mark.dagster


def test_every_asset_of_every_kind_is_described_versioned_checked_and_partitioned(tmp_path, monkeypatch):
    monkeypatch.setenv("RESEARCH_HOME", str(tmp_path))
    shutil.copytree(CHECKOUT / "examples/graphs", tmp_path / "graphs")
    plug_in = runpy.run_path(str(CHECKOUT / "examples/headlines/headlines.py"))["KIND"]
    kinds = [*all_kinds(), plug_in]
    assert {"shopping", "literature", "answers", "vendor_check", "headlines"} <= {kind.name for kind in kinds}

    for asset in build_definitions(kinds).assets:
        (spec,) = asset.specs
        assert all([spec.description, spec.code_version, asset.check_keys]), spec.key
        assert spec.partitions_def.name == "_".join([*spec.key.path[:-1], "missions"])


class Words(Document):
    words: list[str]


class Fetched(Gathered):
    pass


def words(task):
    return Words(mission_id=task.mission_id, words=task.raw_query.split()[3:])


def note(words):
    return {"note.md": " ".join(words.words) + "\n"}


def fetched(task, words):
    gaps = [] if words.words else [Gap(what="a page", reason="it was refused", remedy="Try later.")]
    return Fetched(mission_id=task.mission_id, partial=bool(gaps), gaps=gaps)


def report(fetched):
    return {"report.md": "Done.\n"}


KIND = MissionKind(
    name="plain",
    task_model=BaseTask,
    plan=lambda draft: draft.task(),
    phases=[
        Phase(name="words", output=Words, run=words),
        Phase(name="note", output=Files("note.md"), run=note),
        Phase(name="fetched", output=Fetched, run=fetched),
        Phase(name="report", output=Files("report.md"), run=report),
    ],
    result=lambda _results: Result("Done.", Table([], [])),
)


@pytest.mark.parametrize(("query", "passed"), [("what-is-the-best-kettle", True), ("what-is-it", False)])
def test_a_kind_that_declares_no_check_gets_ones_that_can_fail(tmp_path, monkeypatch, query, passed):
    monkeypatch.setenv("RESEARCH_HOME", str(tmp_path))
    for name in ("kind_named", "kind_of"):
        monkeypatch.setattr(f"research_assets.orchestration.runs.{name}", lambda _: KIND)
    with dg.DagsterInstance.ephemeral() as instance:
        instance.add_dynamic_partitions("plain_missions", [query])
        job = build_definitions([KIND]).resolve_job_def("plain_mission")
        result = job.execute_in_process(instance=instance, partition_key=query, tags=job.run_tags)

    assert {(c.asset_key.path[-1], c.check_name): c.passed for c in result.get_asset_check_evaluations()} == {
        ("task", "searchable"): passed,
        ("words", "not_empty"): passed,
        ("note", "not_empty"): passed,
        ("fetched", "complete"): passed,
        ("report", "inputs_complete"): passed,
    }
