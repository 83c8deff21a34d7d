"""refresh, watch and unwatch."""

import os
import shlex
import sys
from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path

from research_assets.cli.environment import settings_for_dagster
from research_assets.cli.output import say, say_json, tell
from research_assets.cli.progress import progress
from research_assets.cli.running import conclude
from research_assets.engine.changes import changes_in_this_round, describe_changes
from research_assets.engine.mission import Mission
from research_assets.engine.watch_settings import settings_file
from research_assets.engine.watches import due_at, due_missions
from research_assets.errors import CancelledError, ResearchError
from research_assets.models.base import now
from research_assets.rendering.wording import money
from research_assets.service import watching
from research_assets.service.reading import results_of
from research_assets.service.running import RunOptions, run
from research_assets.settings import Settings, load_settings
from research_assets.store.documents import as_json as json_of
from research_assets.store.run_dir import find_mission

# What Python and the libraries read. Without the proxies, a scheduled refresh would go around them.
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_PASSED_TO_CRON = (
    *_PROXIES,
    *map(str.lower, _PROXIES),
    *("DDGS_PROXY", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "PYTHONPATH", "HOME", "XDG_STATE_HOME"),
    *("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE", "HF_HUB_OFFLINE"),
)


def refresh_one(wanted: str, rediscover: bool, as_json: bool) -> None:
    settings = settings_for_dagster()
    run_dir = find_mission(settings.runs_dir, wanted)
    ending = run(RunOptions(run_dir, refresh="rediscover" if rediscover else "refresh"), settings, progress)
    results = results_of(run_dir)
    if not (as_json or ending.error) and (changes := changes_in_this_round(results)) is not None:
        say(f"\n{describe_changes(results, changes)}")
    conclude(ending, as_json)


def refresh_due(rediscover: bool, as_json: bool) -> None:
    def announced(mission: Mission, assets: Collection[str]) -> AbstractContextManager[None]:
        tell(f"Refreshing {mission.run_dir.name}")
        return progress(mission, assets)

    settings = settings_for_dagster()
    due, problems = due_missions(settings.runs_dir, now())
    endings = []
    for ending in watching.refresh_each(due, settings, "rediscover" if rediscover else "refresh", announced):
        for notice in ending.notices:
            tell(notice)
        if isinstance(ending.error, CancelledError):
            raise ending.error
        endings.append(ending)
    if as_json:
        say_json([ending.as_json() for ending in endings])
    else:
        say("\n".join(f"{ending.run_dir.name}: {ending.status}" for ending in endings) or "No watched mission is due.")
    if problems := problems + [f"{ending.run_dir.name}: {ending.error}" for ending in endings if ending.error]:
        raise ResearchError("\n".join(problems))


def watch_mission(wanted: str, every: str, below: str | None, as_json: bool) -> None:
    settings = load_settings()
    run_dir = find_mission(settings.runs_dir, wanted)
    watch = watching.watch(run_dir, settings, every, below)
    note = tell if as_json else say
    note(f"Watching {run_dir.name} every {watch.every}; the next refresh is due at {due_at(watch):%Y-%m-%d %H:%M} UTC.")
    if watch.threshold and (unit := watch.threshold[1]):
        note(f"It alerts on an offer under {money(watch.threshold[0], unit)}.")
    if watching.lacks_prices(run_dir):
        note(watching.NO_PRICES)
    note(f"Its refreshes use this shell's providers and keys, which are saved in {settings_file(run_dir)}.")
    note("The daemon of `research ui` does the refreshes. Without it, have cron call `research refresh --due`:")
    note(f"  {_cron_line(settings)}")
    if withheld := [name for name in _PASSED_TO_CRON if _is_secret(name)]:
        note(f"Add {', '.join(withheld)} to that line yourself: a password is never printed.")
    if not settings.notify_urls:
        note(f"RESEARCH_NOTIFY is not set, so alerts show only in the report and in `research show {run_dir.name}`.")
    else:
        services = ", ".join(
            dict.fromkeys(url.partition("://")[0][:12] for url in settings.notify_urls if "://" in url)
        )
        note(f"Alerts go to RESEARCH_NOTIFY ({services}), and stay in the mission.")
    if as_json:
        say_json({**json_of(watch), "due_at": due_at(watch).isoformat()})


def unwatch_mission(wanted: str, as_json: bool) -> None:
    run_dir = find_mission(load_settings().runs_dir, wanted)
    was_watched = watching.unwatch(run_dir)
    if as_json:
        say_json({"mission_id": run_dir.name, "was_watched": was_watched})
    else:
        say(f"{run_dir.name} is no longer watched." if was_watched else f"{run_dir.name} was not watched.")


def _cron_line(settings: Settings) -> str:
    passed = [f"{name}={os.environ[name]}" for name in _PASSED_TO_CRON if name in os.environ and not _is_secret(name)]
    command = [
        "env",
        f"RESEARCH_HOME={settings.home}",
        *passed,
        sys.executable,
        "-m",
        "research_assets",
        "refresh",
        "--due",
    ]
    # To cron, a bare % ends the command.
    return f"*/15 * * * * cd {shlex.quote(str(Path.cwd()))} && {shlex.join(command)}".replace("%", r"\%")


def _is_secret(name: str) -> bool:
    return name.upper().endswith("_PROXY") and "@" in os.environ.get(name, "")
