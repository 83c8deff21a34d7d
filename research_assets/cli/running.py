"""The verbs that run assets: run, demo and resume; and cancel."""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from research_assets.cli.output import say, say_json, table, tell
from research_assets.cli.progress import progress
from research_assets.cli.results import ranked_table
from research_assets.errors import BadInputError, CancelledError, ResearchError
from research_assets.kinds.shopping.models import Task
from research_assets.kinds.shopping.report.descriptions import describe_query
from research_assets.missions.absorbing import valid_documents
from research_assets.missions.creation import demo_task, run_dir_for, task_for_query, task_from_file
from research_assets.missions.graph import GRAPH, PHASES
from research_assets.missions.holding import Refresh, cancel, check_skippable, create, hold, is_finished, set_skipped
from research_assets.missions.mission import Mission
from research_assets.missions.status import MissionStatus, assess, overall
from research_assets.missions.stored import ledger_of, task_of
from research_assets.settings import Settings, load_settings
from research_assets.store.graph import with_descendants
from research_assets.store.run_dir import TASK_FILE, RunDir, find_mission


@dataclass(frozen=True)
class Ending:
    """How a run ended."""

    run_dir: RunDir
    status: MissionStatus
    ran: Sequence[str] = ()
    error: ResearchError | None = None

    def as_json(self) -> dict[str, object]:
        about = {
            "mission_id": self.run_dir.name,
            "run_dir": str(self.run_dir.path),
            "status": self.status,
            "ran": self.ran,
        }
        return about | ({"error": str(self.error)} if self.error else {})


def run_one(
    query: str | None, task_file: Path | None, assignments: list[str], mission_id: str | None, as_json: bool
) -> None:
    settings = load_settings()
    if task_file:
        task = task_from_file(task_file, settings, assignments, mission_id)
    else:
        task = task_for_query(query or "", settings, assignments, mission_id)
    conclude(start(task, settings, assignments if mission_id or task_file else ()), as_json)


def run_demo(as_json: bool) -> None:
    settings = load_settings()
    tell("The demo researches an invented web. None of its hotels exists.")
    conclude(start(demo_task(settings), settings), as_json)


def resume_mission(wanted: str, only: list[str], skip: list[str], assignments: list[str], as_json: bool) -> None:
    settings = load_settings()
    run_dir = find_mission(settings.runs_dir, wanted)
    if unknown := [name for name in (*only, *skip) if name not in PHASES]:
        raise BadInputError(f"There is no asset {unknown[0][:80]!r}. These exist: {', '.join(PHASES)}.")
    if skip:
        task = valid_documents(run_dir, assignments)[TASK_FILE]
        assert isinstance(task, Task)
        check_skippable(task, skip)
    conclude(advance(run_dir, settings, only=only, skip=skip, assignments=assignments), as_json)


def cancel_mission(wanted: str, as_json: bool) -> None:
    settings = load_settings()
    run_dir = find_mission(settings.runs_dir, wanted)
    unfinished = cancel(run_dir, settings, new_run_id())
    from research_assets.orchestration.instance import open_instance
    from research_assets.orchestration.runs import cancel_queued_runs

    with open_instance(settings) as instance:
        queued = cancel_queued_runs(instance, run_dir.name)
    if as_json:
        say_json({**Ending(run_dir, _status(run_dir, settings)).as_json(), "cancelled": unfinished})
    elif unfinished or queued:
        say(f"Cancelled {', '.join(unfinished) or 'its queued run'}. {_how_to_continue(run_dir)}")
    else:
        say(f"{run_dir.name} is finished; there is nothing to cancel.")


def start(
    task: Task,
    settings: Settings,
    assignments: Sequence[str] = (),
    *,
    paid_call_limit: int | None = None,
    refresh_finished: bool = True,
) -> Ending:
    """Creates the mission, resumes it if it is unfinished, and otherwise researches it afresh."""
    run_dir = run_dir_for(task, settings)
    create(run_dir, task, new_run_id())
    refresh: Refresh | None = "rediscover" if refresh_finished and is_finished(run_dir) else None
    return advance(
        run_dir, settings, refresh=refresh, assignments=assignments, paid_call_limit=paid_call_limit, introduce=True
    )


def advance(
    run_dir: RunDir,
    settings: Settings,
    *,
    refresh: Refresh | None = None,
    only: Collection[str] = (),
    skip: Collection[str] = (),
    assignments: Sequence[str] = (),
    paid_call_limit: int | None = None,
    introduce: bool = False,
) -> Ending:
    """Runs what the mission needs, or only what is asked for."""
    with hold(run_dir, settings, new_run_id(), assignments=assignments, refresh=refresh) as mission:
        if introduce:
            tell(table(None, [("Mission", run_dir.name), *describe_query(task_of(run_dir))]) + "\n")
        if mission.edited:
            tell(f"Kept your changes to {', '.join(PHASES[name].file_name for name in mission.edited)}.")
        set_skipped(mission, skip, only)
        mission.limit_paid_calls(paid_call_limit)
        statuses = assess(run_dir, settings)
        # A refresh leaves the gaps of the phases that it does not cover, so that the candidates stay the same.
        needed = [s.name for s in statuses if s.must_run and not (refresh and s.state == "partial")]
        mission.forced = {*(only or needed), *skip}
        assets = (
            [name for name in PHASES if name in mission.forced] if only else with_descendants(GRAPH, mission.forced)
        )
        error = execute(mission, refresh or "mission", assets) if assets else None
    for notice in mission.notices:
        tell(notice)
    status = "cancelled" if mission.cancelled else "failed" if error else _status(run_dir, settings)
    return Ending(run_dir, status, assets, error)


def conclude(ending: Ending, as_json: bool) -> None:
    run_dir = ending.run_dir
    if not ending.ran:
        tell(f"Nothing to do: {run_dir.name} is up to date. `research refresh` fetches new prices and reviews.")
    if as_json:
        say_json(ending.as_json())
    elif ending.ran and not ending.error:
        if ending.status in ("done", "partial"):
            say(f"\n{ranked_table(run_dir)}\n")
            if ending.status == "partial":
                say("Some evidence is missing; the report says what, and why.")
            say(f"Report: {run_dir.path / 'report.html'}\n        {run_dir.path / 'report.md'}")
        else:
            say(f"Ran {', '.join(ending.ran)}. `research resume {run_dir.name}` runs what is now out of date.")
    if ending.error:
        raise ending.error


def new_run_id() -> str:
    return str(uuid.uuid4())


def execute(mission: Mission, job_name: str, assets: Sequence[str]) -> ResearchError | None:
    from research_assets.orchestration.running import run_assets

    with progress(mission.run_dir, assets):
        succeeded = run_assets(mission, job_name, assets)
    if mission.cancelled:
        return CancelledError(f"Stopped. {_how_to_continue(mission.run_dir)}")
    if succeeded or mission.errors:
        return None if succeeded else mission.errors[0]
    recorded = (
        record.error for name, record in ledger_of(mission.run_dir).phases.items() if record.error and name in assets
    )
    return ResearchError(next(recorded, f"The run failed. `research ui` shows its log, as run {mission.lease.token}."))


def _how_to_continue(run_dir: RunDir) -> str:
    return f"What was finished is kept; `research resume {run_dir.name}` continues."


def _status(run_dir: RunDir, settings: Settings) -> MissionStatus:
    return overall(status.state for status in assess(run_dir, settings))
