"""The start and the end of every run, whether it comes from the command line, the UI or the schedule."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal

from research_assets.errors import BadInputError, InvalidArtifactError, ResearchError
from research_assets.kinds.shopping.models import Task
from research_assets.missions.absorbing import absorb_edits, valid_documents
from research_assets.missions.alerts import raise_alerts
from research_assets.missions.graph import GRAPH, PHASES, REFRESHED, SKIPPABLE
from research_assets.missions.mission import Mission
from research_assets.missions.shrinking import shrink_old_rounds
from research_assets.missions.status import FINISHED, INTERRUPTED, assess
from research_assets.missions.stored import ledger_of, task_of
from research_assets.models.base import now
from research_assets.models.state import PhaseState
from research_assets.settings import Settings
from research_assets.store.lease import hold_lease, revoke_lease
from research_assets.store.rounds import all_rounds
from research_assets.store.run_dir import TASK_FILE, RunDir

Refresh = Literal["refresh", "rediscover"]

_CANCEL_PATIENCE_S = 30
_held: dict[str, Mission] = {}


def held_mission(token: str) -> Mission | None:
    return _held.get(token)


@contextmanager
def hold(
    run_dir: RunDir,
    settings: Settings,
    token: str,
    *,
    assignments: Sequence[str] = (),
    refresh: Refresh | None = None,
    replaying: bool = False,
) -> Iterator[Mission]:
    """Takes the lease, takes in the user's edits and opens a round if one is due."""
    with hold_lease(run_dir, token) as lease:
        mission = _held[token] = Mission(lease, settings, _id_of(run_dir), replaying)
        try:
            documents = valid_documents(run_dir, assignments)
            _end_running_phases(mission)
            if first := not all_rounds(run_dir):
                mission.open_round(PHASES)
            absorb_edits(mission, documents)
            if refresh and not first:
                mission.open_round(REFRESHED if refresh == "refresh" else PHASES)
            if refresh:
                mission.forced = ()
            _mark_stale_phases(mission)
            try:
                yield mission
            finally:
                with suppress(ResearchError):  # After a cancel, or on a full disk, the next run tidies up.
                    _end_running_phases(mission)
                    _mark_stale_phases(mission)
                    shrink_old_rounds(mission)
        except ResearchError as error:
            mission.errors.append(error)
            raise
        finally:
            del _held[token]
            if not replaying:
                with suppress(ResearchError):
                    raise_alerts(mission, refreshed=refresh is not None)


def create(run_dir: RunDir, task: Task, token: str) -> None:
    """Writes the task, unless the mission exists."""
    if not run_dir.exists():
        with hold_lease(run_dir, token) as lease:
            if not run_dir.exists():
                lease.write_document(TASK_FILE, task)


def is_finished(run_dir: RunDir) -> bool:
    """Whether running its query again should open a round, since a resume would find nothing new."""
    records = ledger_of(run_dir).phases
    found_nothing = "candidates" in records and records["candidates"].state == "failed_terminal"
    return found_nothing or (bool(records) and all(record.state in FINISHED for record in records.values()))


def set_skipped(mission: Mission, skip: Collection[str], unskip: Collection[str]) -> None:
    for name in (*skip, *unskip):
        with mission.changing_round_of(name) as round_:
            round_.skipped = sorted({*round_.skipped, name} if name in skip else set(round_.skipped) - {name})


def check_skippable(task: Task, names: Collection[str]) -> None:
    if needed := [name for name in names if name not in SKIPPABLE]:
        raise BadInputError(f"{needed[0]} cannot be skipped. These can: {', '.join(SKIPPABLE)}.")
    if names and not task.config.allow_partial:
        raise BadInputError("Nothing can be skipped while allow_partial is false. Add `--set allow_partial=true`.")


def cancel(run_dir: RunDir, settings: Settings, token: str) -> list[str]:
    """Stops the run, if there is one, and returns the phases left unfinished."""
    revoke_lease(run_dir)
    with hold_lease(run_dir, token, patience_s=_CANCEL_PATIENCE_S) as lease:
        mission = Mission(lease, settings, _id_of(run_dir))
        with mission.ledger() as ledger:
            unfinished = [name for name, record in ledger.phases.items() if record.state not in FINISHED]
            for name in unfinished:
                ledger.phases[name].state = "cancelled"
        mission.log(None, "cancelled", ", ".join(unfinished))
    return unfinished


def record_invalid(run_dir: RunDir, settings: Settings, token: str, error: InvalidArtifactError) -> None:
    """Marks the phase of each invalid artifact, for a run that has no terminal to print to."""
    with suppress(ResearchError), hold_lease(run_dir, token) as lease:
        mission = Mission(lease, settings, _id_of(run_dir))
        for phase in GRAPH:
            if problems := [problem for problem in error.problems if problem.startswith(phase.file_name)]:
                with mission.record(phase.name) as record:
                    record.state, record.error = "failed_terminal", "; ".join(problems)
                mission.log(phase.name, "failed_terminal", "; ".join(problems))


def _id_of(run_dir: RunDir) -> str:
    """A copy of a run directory keeps its id, whatever it is called."""
    try:
        return task_of(run_dir).mission_id
    except InvalidArtifactError:
        return run_dir.name


def _end_running_phases(mission: Mission) -> None:
    state: PhaseState = "cancelled" if mission.cancelled else "failed_retryable"
    error = None if mission.cancelled else INTERRUPTED
    with mission.ledger() as ledger:
        for record in ledger.phases.values():
            if record.state == "running":
                record.state, record.error, record.finished_at = state, error, now()


def _mark_stale_phases(mission: Mission) -> None:
    """So that phase.json says what `research show` does. A phase that only waits for another may yet be spared."""
    statuses = assess(mission.run_dir, mission.settings)
    with mission.ledger() as ledger:
        for status in statuses:
            if status.state == "stale" and not status.inherited:
                ledger.phases[status.name].state = "stale"
