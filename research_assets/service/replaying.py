"""Rebuilds a mission's artifacts from its evidence, offline."""

from dataclasses import dataclass
from pathlib import Path

from research_assets.engine.lifecycle import open_mission
from research_assets.engine.replay import copy_for_replay, differing_files
from research_assets.engine.status import overall
from research_assets.engine.stored import ledger_of
from research_assets.errors import ResearchError
from research_assets.registry import kind_of
from research_assets.service.running import Ending, Observer, execute, new_run_id, unobserved
from research_assets.settings import Settings
from research_assets.store.run_dir import RunDir


@dataclass(frozen=True)
class Replay:
    ending: Ending
    mission_id: str
    unrecorded: list[str]
    """The requests that the evidence has no recording of."""
    different: list[str]
    """The files that did not come out the same."""


def replay(original: RunDir, out: Path, settings: Settings, observer: Observer = unobserved) -> Replay:
    kind = kind_of(original)
    run_dir, phases = copy_for_replay(kind, original, out), list(kind.graph)
    with open_mission(kind, run_dir, settings, new_run_id(), replaying=True) as mission, observer(mission, phases):
        error = execute(mission, "mission", phases)
    missing = sorted({f"{entry.kind} {entry.provider}: {entry.target}" for entry in mission.unrecorded})
    if missing:
        error = ResearchError("The evidence has no recording of these requests:\n  " + "\n  ".join(missing))
    status = "failed" if error else overall(record.state for record in ledger_of(run_dir).phases.values())
    ending = Ending(run_dir, status, phases, error)
    return Replay(ending, mission.mission_id, missing, differing_files(kind, original, run_dir))
