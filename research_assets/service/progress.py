"""How far a mission has come, for a caller that asks again and again."""

from contextlib import suppress
from dataclasses import dataclass

from research_assets.engine.status import MissionStatus, PhaseStatus
from research_assets.engine.step import found_so_far
from research_assets.engine.stored import ledger_of
from research_assets.errors import ResearchError
from research_assets.models import PhaseRecord
from research_assets.service.background import Runner
from research_assets.service.reading import results_of, state_of
from research_assets.store.run_dir import RunDir

_MAX_NAMES = 30


@dataclass(frozen=True)
class Progress:
    status: MissionStatus
    phases: list[PhaseStatus]
    found: list[str]
    """While it runs, the candidates so far."""
    error: str = ""
    """The sentence and its remedy."""
    awaited: str = ""


def progress_of(run_dir: RunDir, runner: Runner) -> Progress:
    results = results_of(run_dir)
    if not runner.is_busy(run_dir):
        state = state_of(run_dir, runner.settings)
        errors = (phase.note for phase in state.phases if phase.state.startswith("failed"))
        awaited = (results.kind.graph[phase.name].file_name for phase in state.phases if phase.state == "paused")
        return Progress(state.status, state.phases, [], next(errors, ""), next(awaited, ""))
    # From the ledger alone: validating every file at each look would slow the run.
    ledger = ledger_of(run_dir).phases
    records = {name: ledger.get(name, PhaseRecord()) for name in results.kind.graph}
    phases = [PhaseStatus(name, record.state, record.summary) for name, record in records.items()]
    found = found_so_far(run_dir)
    for phase in (phase for phase in results.kind.phases if phase.failure and phase.display.preview):
        with suppress(ResearchError):
            if phase.display.preview and records[phase.name].state in ("done", "partial"):
                found = [str(row[0]) for row in phase.display.preview(results.of_phase(phase.name), results).rows]
    return Progress("running", phases, found[:_MAX_NAMES])
