"""refresh, watch and unwatch."""

import shlex
import sys
from pathlib import Path

from research_assets.cli.output import say, say_json, tell
from research_assets.cli.running import Ending, advance, conclude
from research_assets.errors import BadInputError, CancelledError, ResearchError
from research_assets.kinds.shopping.report.descriptions import describe_change
from research_assets.missions.alerts import start_watch
from research_assets.missions.comparing import results_of
from research_assets.missions.watching import due_at, due_missions, unwatch
from research_assets.models.base import now
from research_assets.settings import Settings, load_settings
from research_assets.store.documents import as_json as json_of
from research_assets.store.lease import MissionBusyError
from research_assets.store.run_dir import RunDir, find_mission


def refresh_one(wanted: str, rediscover: bool, as_json: bool) -> None:
    settings = load_settings()
    ending = _refresh(find_mission(settings.runs_dir, wanted), settings, rediscover)
    if not (as_json or ending.error) and (changes := results_of(ending.run_dir).changes) is not None:
        say("\n" + ("\n".join(map(describe_change, changes)) or "No change in candidates, prices, ratings or ranks."))
    conclude(ending, as_json)


def refresh_due(rediscover: bool, as_json: bool) -> None:
    """One mission's trouble stops no other."""
    settings = load_settings()
    due, problems = due_missions(settings.runs_dir, now())
    endings = []
    for run_dir in due:
        tell(f"Refreshing {run_dir.name}")
        try:
            endings.append(_refresh(run_dir, settings, rediscover))
        except MissionBusyError:
            endings.append(Ending(run_dir, "running"))
        except ResearchError as error:
            endings.append(Ending(run_dir, "failed", error=error))
        if isinstance(stopped := endings[-1].error, CancelledError):
            raise stopped
    if as_json:
        say_json([ending.as_json() for ending in endings])
    else:
        say("\n".join(f"{ending.run_dir.name}: {ending.status}" for ending in endings) or "No watched mission is due.")
    if problems := problems + [f"{ending.run_dir.name}: {ending.error}" for ending in endings if ending.error]:
        raise ResearchError("\n".join(problems))


def watch_mission(wanted: str, every: str, below: float | None, as_json: bool) -> None:
    settings = load_settings()
    run_dir = find_mission(settings.runs_dir, wanted)
    if run_dir.path.resolve().parent != settings.runs_dir.resolve():
        raise BadInputError(f"Only missions in {settings.runs_dir} are refreshed. Move this one there first.")
    watch = start_watch(run_dir, every, below)
    note = tell if as_json else say
    note(f"Watching {run_dir.name} every {watch.every}; the next refresh is due at {due_at(watch):%Y-%m-%d %H:%M} UTC.")
    note("The daemon of `research ui` does the refreshes. Without it, have cron call `research refresh --due`:")
    command = ["env", f"RESEARCH_HOME={settings.home}", sys.executable, "-m", "research_assets", "refresh", "--due"]
    note(f"  */15 * * * * cd {shlex.quote(str(Path.cwd()))} && {shlex.join(command)}")
    if not settings.notify_urls:
        note("RESEARCH_NOTIFY is not set, so alerts go only to the mission's log.")
    if as_json:
        say_json({**json_of(watch), "due_at": due_at(watch).isoformat()})


def unwatch_mission(wanted: str, as_json: bool) -> None:
    run_dir = find_mission(load_settings().runs_dir, wanted)
    was_watched = unwatch(run_dir)
    if as_json:
        say_json({"mission_id": run_dir.name, "was_watched": was_watched})
    else:
        say(f"{run_dir.name} is no longer watched." if was_watched else f"{run_dir.name} was not watched.")


def _refresh(run_dir: RunDir, settings: Settings, rediscover: bool) -> Ending:
    return advance(run_dir, settings, refresh="rediscover" if rediscover else "refresh")
