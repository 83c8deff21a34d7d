"""refresh, watch and unwatch."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from research_assets.cli.arguments import AsJson, Mission, mission_argument, settings_for_dagster
from research_assets.cli.output import respond, say, say_json, tell
from research_assets.cli.progress import conclude, progress
from research_assets.engine.changes import changes_in_this_round, describe_changes
from research_assets.engine.lifecycle import Refresh
from research_assets.engine.watches import due_at, due_missions, settings_file, watch_settings
from research_assets.errors import BadInputError, CancelledError, ResearchError
from research_assets.models.base import now
from research_assets.rendering.wording import money
from research_assets.service import watching
from research_assets.service.reading import results_of
from research_assets.service.running import Ending, RunOptions, run
from research_assets.settings import Settings, load_settings
from research_assets.store.documents import as_json as json_of
from research_assets.store.lease import MissionBusyError
from research_assets.store.run_dir import RunDir

# What Python and the libraries read. Without the proxies, a scheduled refresh would go around them.
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_PASSED_TO_CRON = (
    *_PROXIES,
    *map(str.lower, _PROXIES),
    *("DDGS_PROXY", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "PYTHONPATH", "HOME", "XDG_STATE_HOME"),
    *("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE", "HF_HUB_OFFLINE"),
)


def refresh(
    mission: Annotated[RunDir | None, mission_argument()] = None,
    due: Annotated[bool, Option("--due", help="Refresh every watched mission that is due.")] = False,
    rediscover: Annotated[bool, Option("--rediscover", help="Search for candidates anew too.")] = False,
    as_json: AsJson = False,
) -> None:
    if due == (mission is not None):
        raise BadInputError("Give either a mission or --due.")
    how: Refresh = "rediscover" if rediscover else "refresh"
    if mission is None:
        _refresh_due(how, settings_for_dagster(), as_json)
        return
    ending = run(RunOptions(mission, refresh=how), settings_for_dagster(), progress)
    results = results_of(mission)
    if not (as_json or ending.error) and (changes := changes_in_this_round(results)) is not None:
        say(f"\n{describe_changes(results, changes)}")
    conclude(ending, as_json)


def _refresh_due(how: Refresh, settings: Settings, as_json: bool) -> None:
    """Each with the settings of its watch. One mission's trouble stops no other."""
    due, problems = due_missions(settings.runs_dir, now())
    endings = []
    for mission in due:
        tell(f"Refreshing {mission.name}")
        try:
            ending = run(RunOptions(mission, refresh=how), watch_settings(mission, settings), progress)
        except MissionBusyError:
            ending = Ending(mission, "running")
        except ResearchError as error:
            ending = Ending(mission, "failed", error=error)
        for notice in ending.notices:
            tell(notice)
        if isinstance(ending.error, CancelledError):
            raise ending.error
        endings.append(ending)
    text = "\n".join(f"{ending.run_dir.name}: {ending.status}" for ending in endings)
    respond(as_json, [ending.as_json() for ending in endings], text or "No watched mission is due.")
    if problems := problems + [f"{ending.run_dir.name}: {ending.error}" for ending in endings if ending.error]:
        raise ResearchError("\n".join(problems))


def watch(
    mission: Mission,
    every: Annotated[str, Option(help="An interval such as 6h, 1d or 2w, or a cron expression in UTC.")] = "1d",
    below: Annotated[
        str | None, Option(metavar="AMOUNT", help="Alert on an offer under this. Default: the budget.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    settings = load_settings()
    watch = watching.watch(mission, settings, every, below)
    note = tell if as_json else say
    note(f"Watching {mission.name} every {watch.every}; the next refresh is due at {due_at(watch):%Y-%m-%d %H:%M} UTC.")
    if watch.threshold and (unit := watch.threshold[1]):
        note(f"It alerts on an offer under {money(watch.threshold[0], unit)}.")
    if watching.lacks_prices(mission):
        note(watching.NO_PRICES)
    note(f"Its refreshes use this shell's providers and keys, which are saved in {settings_file(mission)}.")
    note("The daemon of `research ui` does the refreshes. Without it, have cron call `research refresh --due`:")
    note(f"  {_cron_line(settings)}")
    if withheld := [name for name in _PASSED_TO_CRON if _is_secret(name)]:
        note(f"Add {', '.join(withheld)} to that line yourself: a password is never printed.")
    if not settings.notify_urls:
        note(f"RESEARCH_NOTIFY is not set, so alerts show only in the report and in `research show {mission.name}`.")
    else:
        services = dict.fromkeys(url.partition("://")[0][:12] for url in settings.notify_urls if "://" in url)
        note(f"Alerts go to RESEARCH_NOTIFY ({', '.join(services)}), and stay in the mission.")
    if as_json:
        say_json({**json_of(watch), "due_at": due_at(watch).isoformat()})


def unwatch(mission: Mission, as_json: AsJson = False) -> None:
    was_watched = watching.unwatch(mission)
    text = f"{mission.name} is no longer watched." if was_watched else f"{mission.name} was not watched."
    respond(as_json, {"mission_id": mission.name, "was_watched": was_watched}, text)


def _cron_line(settings: Settings) -> str:
    passed = [f"{name}={os.environ[name]}" for name in _PASSED_TO_CRON if name in os.environ and not _is_secret(name)]
    environment = ["env", f"RESEARCH_HOME={settings.home}", *passed]
    command = [*environment, sys.executable, "-m", "research_assets", "refresh", "--due"]
    # To cron, a bare % ends the command.
    return f"*/15 * * * * cd {shlex.quote(str(Path.cwd()))} && {shlex.join(command)}".replace("%", r"\%")


def _is_secret(name: str) -> bool:
    return name.upper().endswith("_PROXY") and "@" in os.environ.get(name, "")
