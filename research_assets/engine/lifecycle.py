"""The start and the end of every run, whether it comes from the command line, the UI or the schedule."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Literal

from research_assets.engine.alerts import raise_alerts
from research_assets.engine.compaction import compact_old_rounds
from research_assets.engine.edits import amend, finish_edit, record_edits, take_in, take_in_queued, valid_documents
from research_assets.engine.kind import Amendment, MissionKind
from research_assets.engine.mission import Mission
from research_assets.engine.status import FINISHED, INTERRUPTED, assess, has_results
from research_assets.engine.stored import ledger_of
from research_assets.errors import BadInputError, InvalidArtifactError, ResearchError
from research_assets.models.base import now
from research_assets.models.state import PhaseState
from research_assets.models.task import BaseTask
from research_assets.settings import Settings
from research_assets.store.lease import hold_lease, revoke_lease
from research_assets.store.queue import queued, serving
from research_assets.store.rounds import all_rounds
from research_assets.store.run_dir import TASK_FILE, RunDir

Refresh = Literal["refresh", "rediscover"]

_CANCEL_WAIT_S = 30
_open: dict[str, Mission] = {}


def mission_open_here(token: str) -> Mission | None:
    return _open.get(token)


@contextmanager
def open_mission(
    kind: MissionKind[Any],
    run_dir: RunDir,
    settings: Settings,
    token: str,
    *,
    assignments: Sequence[str] = (),
    refresh: Refresh | None = None,
    replaying: bool = False,
    amendment: Amendment | None = None,
    ticket: str | None = None,
) -> Iterator[Mission]:
    """Takes the lease, takes in the user's edits and opens a round if one is due."""
    with hold_lease(run_dir, token) as lease:
        mission = _open[token] = Mission(kind, lease, settings, replaying)
        try:
            if ticket and ticket not in queued(run_dir):
                assignments, amendment = (), None  # Another run has taken them in.
            with serving(run_dir, ticket):
                finish_edit(mission)
                mission.note_as_read()
                documents = valid_documents(kind, run_dir, assignments)
                _end_running_phases(mission)
                if first := not all_rounds(run_dir):
                    mission.open_round(kind.graph)
                record_edits(mission, documents)
                if not replaying:
                    kind.outside_edits(mission.results(), partial(take_in, mission))
                if take_in_queued(mission, before=ticket) and assignments:
                    # These came last, so they have the last word.
                    record_edits(mission, valid_documents(kind, run_dir, assignments))
                if amendment:
                    amend(mission, amendment)
            if refresh and not first:
                mission.open_round([name for name, p in kind.graph.items() if p.refreshed or refresh == "rediscover"])
            mission.forced = () if refresh else tuple(kind.graph)
            _mark_stale_phases(mission)
            try:
                yield mission
            finally:
                with suppress(ResearchError):  # After a cancel, or on a full disk, the next run tidies up.
                    _end_running_phases(mission)
                    _mark_stale_phases(mission)
                    compact_old_rounds(mission)
        except ResearchError as error:
            mission.errors.append(error)
            raise
        finally:
            del _open[token]
            if not replaying:
                with suppress(ResearchError):
                    raise_alerts(mission, refreshed=refresh is not None)


def create(run_dir: RunDir, task: BaseTask, token: str) -> None:
    """Writes the task, unless the mission exists."""
    if not run_dir.exists():
        with hold_lease(run_dir, token) as lease:
            if not run_dir.exists():
                lease.write_document(TASK_FILE, task)


def is_finished(kind: MissionKind[Any], run_dir: RunDir) -> bool:
    """Whether running its query again should open a round, since a resume would find nothing new."""
    records = ledger_of(run_dir).phases
    searching = (records[name] for name, phase in kind.graph.items() if phase.failure and name in records)
    found_nothing = any(record.state == "failed_terminal" for record in searching)
    return found_nothing or has_results(run_dir)


def set_skipped(mission: Mission, skip: Collection[str], unskip: Collection[str]) -> None:
    for name in (*skip, *unskip):
        with mission.changing_round_of(name) as round_:
            round_.skipped = sorted({*round_.skipped, name} if name in skip else set(round_.skipped) - {name})


def check_skippable(kind: MissionKind[Any], task: BaseTask, names: Collection[str]) -> None:
    skippable = [name for name, phase in kind.graph.items() if phase.skipping]
    if needed := [name for name in names if name not in skippable]:
        raise BadInputError(f"{needed[0]} cannot be skipped. These can: {', '.join(skippable) or 'none'}.")
    if names and not task.config.allow_partial:
        raise BadInputError("Nothing can be skipped while allow_partial is false. Add `--set allow_partial=true`.")


def cancel(kind: MissionKind[Any], run_dir: RunDir, settings: Settings, token: str) -> list[str]:
    """Stops the run, if there is one, and returns the phases left unfinished."""
    revoke_lease(run_dir)
    with hold_lease(run_dir, token, patience_s=_CANCEL_WAIT_S) as lease:
        mission = Mission(kind, lease, settings)
        with mission.ledger() as ledger:
            unfinished = [name for name, record in ledger.phases.items() if record.state not in FINISHED]
            for name in unfinished:
                ledger.phases[name].state = "cancelled"
        mission.log(None, "cancelled", ", ".join(unfinished))
    return unfinished


def record_invalid(
    kind: MissionKind[Any], run_dir: RunDir, settings: Settings, token: str, error: InvalidArtifactError
) -> None:
    """Marks the phase of each invalid artifact, for a run that has no terminal to print to."""
    with suppress(ResearchError), hold_lease(run_dir, token) as lease:
        mission = Mission(kind, lease, settings)
        for phase in kind.graph.values():
            if problems := [problem for problem in error.problems if problem.startswith(phase.file_name)]:
                with mission.record(phase.name) as record:
                    record.state, record.error = "failed_terminal", "; ".join(problems)
                mission.log(phase.name, "failed_terminal", "; ".join(problems))


def _end_running_phases(mission: Mission) -> None:
    state: PhaseState = "cancelled" if mission.cancelled else "failed_retryable"
    error = None if mission.cancelled else INTERRUPTED
    with mission.ledger() as ledger:
        for record in ledger.phases.values():
            if record.state == "running":
                record.state, record.error, record.finished_at = state, error, now()


def _mark_stale_phases(mission: Mission) -> None:
    """So that phase.json says what `research show` does. A phase that only waits for another may yet be spared."""
    statuses = assess(mission.kind, mission.run_dir, mission.settings)
    with mission.ledger() as ledger:
        for status in statuses:
            if status.state == "stale" and not status.inherited:
                ledger.phases[status.name].state = "stale"


def awaited_among(mission: Mission, phases: Sequence[str]) -> str | None:
    """The first judged phase that has neither run nor been waited for."""
    if not getattr(mission.task().config, "pause", False):
        return None
    records = ledger_of(mission.run_dir).phases
    judged = (name for name in phases if mission.kind.graph[name].editing.judged)
    return next((name for name in judged if not records[name].written), None)


def pause_before(mission: Mission, name: str) -> str:
    """What is then written counts as an edit to an empty file, and so is kept. Returns what to tell the user."""
    phase, folder = mission.kind.graph[name], mission.run_dir.name
    assert phase.model is not None
    empty = mission.keep_revision(name, phase.model(mission_id=mission.mission_id))
    with mission.record(name) as record:
        record.state, record.summary = "paused", f"waiting for {phase.file_name}"
        record.written = record.generated = empty
    return (
        f"Paused: write {mission.run_dir.path / phase.file_name}, then run `research resume {folder}`. Its schema: "
        f"`research schema --kind {mission.kind.name} --name {name}`. Without that file, the usual judge writes it."
    )
