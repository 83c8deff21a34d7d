"""Missions that earlier code wrote. They are never regenerated."""

import json
import shutil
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
from research_assets.store.hashing import as_stored
from research_assets.store.run_dir import RunDir

STORED = Path(__file__).parent.parent / "stored_missions"


@pytest.fixture(params=["format-1", "format-1-c6b0366"])
def stored(request, tmp_path):
    return RunDir(Path(shutil.copytree(STORED / request.param, tmp_path / "runs/demo")))


def stale(run_dir):
    """Apart from the phases whose code version has been raised since, and those that wait for them."""
    records, statuses = ledger_of(run_dir).phases, assess(KIND, run_dir, Settings(home=run_dir.path))
    raised = {name for name, record in records.items() if record.inputs["code"] != KIND.graph[name].code_version}
    assert raised <= {status.name for status in statuses if status.state == "stale"}
    return {s.name for s in statuses if s.state == "stale" and not s.inherited} - raised


def artifact_files(run_dir):
    return {
        path.name: path.read_bytes()
        for path in run_dir.path.glob("*.*")
        if path.is_file() and path.name not in ("phase.json", "watch.json")
    }


def test_it_opens_with_nothing_stale_and_every_value_as_stored(stored):
    assert (kind_of(stored), stale(stored)) == (KIND, set())
    for name, phase in KIND.graph.items():
        if document := results_of(stored).of_phase(name):
            assert as_stored(document) == json.loads((stored.path / phase.file_name).read_bytes())
    verification = verify(results_of(stored))
    assert (verification.failed, verification.confirmed > 50) == ([], True)


def test_a_run_takes_nothing_in_it_for_an_edit(stored):
    before = artifact_files(stored)
    with open_mission(KIND, stored, Settings(home=stored.path), "run") as mission:
        assert mission.edited == []
    assert (artifact_files(stored), stale(stored)) == (before, set())


def test_editing_its_task_makes_stale_only_the_phases_that_read_the_field(stored):
    with open_mission(KIND, stored, Settings(home=stored.path), "run", assignments=["weights.fit=2"]):
        assert stale(stored) <= {"ranking", "report"}
        assert ledger_of(stored).phases["ranking"].state == "stale"
