"""Reads a mission: where it stands, what it found, and whether its files are valid."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from research_assets.engine.kind import MissionResults
from research_assets.engine.results import MissingArtifactError, Result
from research_assets.engine.status import MissionStatus, PhaseStatus, assess, overall
from research_assets.engine.validation import (
    contracts_of_outputs,
    models_by_file,
    problems_in_file,
    problems_in_outputs,
    read_mission,
)
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.registry import GRAPH_SUFFIXES, all_kinds, kind_in_file, kind_of
from research_assets.settings import Settings
from research_assets.store.lease import is_leased
from research_assets.store.queue import queued
from research_assets.store.rounds import all_rounds
from research_assets.store.run_dir import RunDir


@dataclass(frozen=True)
class State:
    status: MissionStatus
    phases: list[PhaseStatus]
    error: str = ""
    """Why a phase failed, with the remedy."""
    awaited: str = ""
    """The file that a paused mission waits for."""
    found: list[str] = field(default_factory=list)
    """While it runs, the candidates so far."""


def results_of(run_dir: RunDir) -> MissionResults:
    return MissionResults(kind_of(run_dir), run_dir)


def result_so_far(results: MissionResults) -> Result | None:
    """None while a file that it needs is missing or invalid, which the mission's state shows."""
    try:
        return results.kind.result(results)
    except (MissingArtifactError, BadInputError):
        return None


def state_of(run_dir: RunDir, settings: Settings) -> State:
    kind = kind_of(run_dir)
    phases = assess(kind, run_dir, settings)
    if queued(run_dir) and phases[0].state == "done":
        phases[0] = PhaseStatus(phases[0].name, "stale", "a change waits in queue/")
    status = "running" if is_leased(run_dir) else overall(phase.state for phase in phases)
    error = next((phase.note for phase in phases if phase.state.startswith("failed")), "")
    awaited = next((kind.graph[phase.name].file_name for phase in phases if phase.state == "paused"), "")
    return State(status, phases, error, awaited)


def validate_mission(run_dir: RunDir) -> list[str]:
    """The names of its files, or an error that lists every problem."""
    documents, problems = read_mission(kind_of(run_dir), run_dir)
    problems += problems_in_outputs(kind_of(run_dir), run_dir)
    try:
        all_rounds(run_dir)
    except InvalidArtifactError as error:
        problems += [f"evidence/rounds/{problem}" for problem in error.problems]
    if problems:
        raise InvalidArtifactError(problems)
    return list(documents)


def validate_file(path: Path) -> None:
    """As a file of the mission that it lies in, or else of the first kind that has one of that name."""
    if not path.is_file():
        raise BadInputError(f"There is no file {path}.")
    if path.suffix.lower() in GRAPH_SUFFIXES:
        kind_in_file(path)
        return
    # The second folder is the mission of a revision in history/.
    around = next((run_dir for run_dir in map(RunDir, path.resolve().parents[:2]) if run_dir.exists()), None)
    outputs = contracts_of_outputs(kind_of(around)) if around else ()
    if around and any(path.resolve().match(re.sub(r"/\w+", "/*", name)) for name in outputs):
        problems = [each for each in problems_in_outputs(kind_of(around), around) if path.name in each]
    else:
        kinds = [kind_of(around)] if around else all_kinds()
        name = f"{path.name.lower().split('.')[0]}.json"
        problems = problems_in_file(next((kind for kind in kinds if name in models_by_file(kind)), kinds[0]), path)
    if problems:
        raise InvalidArtifactError(problems)
