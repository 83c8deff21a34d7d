"""Missions that earlier code wrote. They are never regenerated."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from research_assets.engine.claims import verify
from research_assets.engine.lifecycle import open_mission
from research_assets.engine.status import assess
from research_assets.engine.stored import ledger_of
from research_assets.kinds.shopping.kind import KIND
from research_assets.registry import kind_of
from research_assets.service.reading import results_of
from research_assets.settings import Settings
from research_assets.store.documents import as_stored
from research_assets.store.run_dir import RunDir

STORED = Path(__file__).parent.parent / "stored_missions"
SHOPPING = ["format-1", "format-1-c6b0366", "format-1-1de1b5c/demo"]
every_kind = pytest.mark.parametrize(
    "stored", [*SHOPPING, "format-1-1de1b5c/demo-literature", "format-1-1de1b5c/demo-answers"], indirect=True
)


@pytest.fixture
def stored(request, tmp_path):
    name = json.loads((STORED / request.param / "task.json").read_bytes())["mission_id"]
    return RunDir(Path(shutil.copytree(STORED / request.param, tmp_path / "runs" / name)))


def stale(run_dir):
    """Apart from the phases that have been added or given a new code version since, and those that wait for them."""
    kind = kind_of(run_dir)
    records, statuses = ledger_of(run_dir).phases, assess(kind, run_dir, Settings(home=run_dir.path))
    versions = {name: record.inputs.get("code") for name, record in records.items()}
    raised = {name for name, phase in kind.graph.items() if versions.get(name) != phase.code_version}
    assert raised <= {status.name for status in statuses if status.state == "stale"}
    return {s.name for s in statuses if s.state == "stale" and not s.inherited} - raised


def artifact_files(run_dir):
    return {
        path.name: path.read_bytes()
        for path in run_dir.path.glob("*.*")
        if path.is_file() and path.name not in ("phase.json", "watch.json")
    }


@every_kind
def test_it_opens_with_nothing_stale_and_every_value_as_stored(stored):
    assert stale(stored) == set()
    for name, phase in kind_of(stored).graph.items():
        if phase.model and (stored.path / phase.file_name).exists():
            document = results_of(stored).of_phase(name)
            assert as_stored(document) == json.loads((stored.path / phase.file_name).read_bytes())
    verification = verify(results_of(stored))
    assert (verification.failed, verification.confirmed >= 3) == ([], True)


@every_kind
def test_a_run_takes_nothing_in_it_for_an_edit(stored):
    before = artifact_files(stored)
    with open_mission(kind_of(stored), stored, Settings(home=stored.path), "run") as mission:
        assert mission.edited == []
    assert (artifact_files(stored), stale(stored)) == (before, set())


@pytest.mark.parametrize(
    "stored", [f"format-1-1de1b5c/demo{kind}" for kind in ("", "-literature", "-answers")], indirect=True
)
@pytest.mark.slow
def test_it_resumes_refreshes_and_still_verifies(stored, research):
    for verb in ("resume", "refresh"):
        assert research.json(verb, stored.path)["status"] in ("done", "partial")
        assert research.json("verify", stored.path)["failed"] == []


@pytest.mark.parametrize("stored", SHOPPING, indirect=True)
def test_editing_its_task_makes_stale_only_the_phases_that_read_the_field(stored):
    # With the code versions that wrote the mission, so that only the edit can make a phase stale.
    records = ledger_of(stored).phases
    phases = [
        replace(p, code_version=records[p.name].inputs["code"], reads=tuple(n for n in p.reads if n in records))
        for p in KIND.phases
        if p.name in records
    ]
    kind = replace(KIND, phases=phases)

    def stale_by_itself():
        statuses = assess(kind, stored, Settings(home=stored.path))
        return {status.name for status in statuses if status.state == "stale" and not status.inherited}

    before = stale_by_itself()
    with open_mission(kind, stored, Settings(home=stored.path), "run", assignments=["weights.fit=2"]):
        assert stale_by_itself() - before == {"ranking", "report"}
