"""Starts, resumes, refreshes and cancels missions, in this process. `background` does the same in a child."""

import uuid
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from research_assets.engine import lifecycle
from research_assets.engine.creation import run_dir_for
from research_assets.engine.edits import valid_documents
from research_assets.engine.execution import require_fresh
from research_assets.engine.kind import Amendment, MissionKind
from research_assets.engine.lifecycle import Refresh, awaited_among, pause_before
from research_assets.engine.mission import Mission
from research_assets.engine.status import FINISHED, MissionStatus, assess, overall
from research_assets.engine.stored import recorded_error
from research_assets.errors import BadInputError, CancelledError, ResearchError
from research_assets.models.task import BaseTask
from research_assets.registry import kind_of
from research_assets.settings import Settings
from research_assets.store.lease import LeaseLostError
from research_assets.store.run_dir import TASK_FILE, RunDir

Observer = Callable[[Mission, Sequence[str]], AbstractContextManager[object]]
"""Entered with the mission and the phases that are about to run, and left when they have."""


@dataclass(frozen=True)
class RunOptions:
    """What to run. By default: whatever is missing, failed or stale."""

    run_dir: RunDir
    refresh: Refresh | None = None
    only: Collection[str] = ()
    skip: Collection[str] = ()
    assignments: Sequence[str] = ()
    paid_call_limit: int | None = None
    amendment: Amendment | None = None
    ticket: str | None = None
    """Its place in the mission's queue, where its assignments and amendment wait too."""
    retries_gaps: bool = True


@dataclass(frozen=True)
class Ending:
    """How a run ended."""

    run_dir: RunDir
    status: MissionStatus
    ran: Sequence[str] = ()
    error: ResearchError | None = None
    notices: Sequence[str] = ()
    """The alerts that it raised, and any trouble in sending them."""
    understood: str = ""
    awaited: str = ""
    """The file that a paused mission waits for."""
    undo: Amendment | None = None

    def as_json(self) -> dict[str, object]:
        about = {"mission_id": self.run_dir.name, "run_dir": str(self.run_dir.path), "status": self.status}
        extras = {"error": str(self.error or ""), "understood": self.understood, "awaited": self.awaited}
        return about | {"ran": self.ran} | {key: text for key, text in extras.items() if text}


@dataclass(frozen=True)
class Cancellation:
    phases: list[str]
    """Those left unfinished."""
    queued_runs: int


def unobserved(_mission: Mission, _phases: Sequence[str]) -> AbstractContextManager[object]:
    return nullcontext()


def create(task: BaseTask, settings: Settings, assignments: Sequence[str] = ()) -> RunOptions:
    """Writes the task if it is new. The options resume the mission if unfinished, and else research it afresh."""
    run_dir = run_dir_for(task, settings)
    lifecycle.create(run_dir, task, new_run_id())
    finished = lifecycle.is_finished(kind_of(run_dir), run_dir)
    return RunOptions(run_dir, refresh="rediscover" if finished else None, assignments=assignments)


def run(options: RunOptions, settings: Settings, observer: Observer = unobserved) -> Ending:
    """Takes in the user's edits, and runs the phases. Raises for bad input; a phase's failure is in the ending."""
    run_dir, kind = options.run_dir, kind_of(options.run_dir)
    _check_phase_names(kind, options)
    with lifecycle.open_mission(
        kind,
        run_dir,
        settings,
        new_run_id(),
        assignments=options.assignments,
        refresh=options.refresh,
        amendment=options.amendment,
        ticket=options.ticket,
    ) as mission:
        phases = _select_phases(mission, options)
        if awaited := None if options.only else awaited_among(mission, phases):
            phases = phases[: phases.index(awaited)]
        with observer(mission, phases):
            error = execute(mission, options.refresh or "mission", phases) if phases else None
        if awaited and not error:
            mission.notices.append(pause_before(mission, awaited))
    status = "cancelled" if mission.cancelled else "failed" if error else status_of(run_dir, settings)
    awaited_file = kind.graph[awaited].file_name if awaited and not error else ""
    undo = mission.undo if options.amendment or options.assignments else None
    return Ending(run_dir, status, phases, error, mission.notices, mission.understood, awaited_file, undo)


def _select_phases(mission: Mission, options: RunOptions) -> list[str]:
    """Applies the options to the mission, and returns the phases to run."""
    kind = mission.kind
    statuses = assess(kind, mission.run_dir, mission.settings)
    if options.only:
        chosen = {*options.only, *options.skip}
        stale = [status.name for status in statuses if status.state not in FINISHED and not status.inherited]
        for name in reversed(kind.graph):
            if name in chosen:
                require_fresh(mission, name, stale, running_too=chosen)
    lifecycle.set_skipped(mission, options.skip, options.only)
    mission.limit_paid_calls(options.paid_call_limit)
    # A refresh does not retry the gaps of the phases that it does not cover, so that their results stay the same.
    retries = options.retries_gaps and not options.refresh
    needed = [s.name for s in statuses if s.must_run and (retries or s.state != "partial")]
    mission.forced = {*(options.only or needed), *options.skip}
    if options.only:
        return [name for name in kind.graph if name in mission.forced]
    return kind.with_descendants(mission.forced)


def execute(mission: Mission, job_name: str, phases: Sequence[str]) -> ResearchError | None:
    # Imported here: Dagster is slow to load, and a mission that is up to date does not need it.
    from research_assets.orchestration.running import run_assets

    succeeded = run_assets(mission, job_name, phases)
    # A step may notice that the lease is gone before the executor does.
    mission.cancelled |= any(isinstance(error, LeaseLostError) for error in mission.errors)
    if mission.cancelled:
        return CancelledError(f"Stopped. {how_to_continue(mission.run_dir)}")
    if mission.errors:
        return mission.errors[0]
    # A run in which a phase found nothing has succeeded for Dagster.
    if recorded := recorded_error(mission.run_dir, phases):
        return ResearchError(recorded)
    unexplained = f"The run failed. `research ui` shows its log, as run {mission.lease.token}."
    return None if succeeded else ResearchError(unexplained)


def cancel(run_dir: RunDir, settings: Settings) -> Cancellation:
    """Stops the mission's run, in whichever process it is, and those that wait in Dagster's queue."""
    unfinished = lifecycle.cancel(kind_of(run_dir), run_dir, settings, new_run_id())
    from research_assets.orchestration.instance import open_instance
    from research_assets.orchestration.runs import cancel_queued_runs

    with open_instance(settings) as instance:
        return Cancellation(unfinished, cancel_queued_runs(instance, run_dir.name))


def status_of(run_dir: RunDir, settings: Settings) -> MissionStatus:
    return overall(status.state for status in assess(kind_of(run_dir), run_dir, settings))


def how_to_continue(run_dir: RunDir) -> str:
    return f"What was finished is kept; `research resume {run_dir.name}` continues."


def new_run_id() -> str:
    return str(uuid.uuid4())


def _check_phase_names(kind: MissionKind[Any], options: RunOptions) -> None:
    if unknown := [name for name in (*options.only, *options.skip) if name not in kind.graph]:
        raise BadInputError(f"There is no asset {unknown[0][:80]!r}. These exist: {', '.join(kind.graph)}.")
    if options.skip:
        task = valid_documents(kind, options.run_dir, options.assignments)[TASK_FILE]
        assert isinstance(task, BaseTask)
        lifecycle.check_skippable(kind, task, options.skip)
