"""watch.json and what goes with it: when a refresh is due, the alerts so far, and the settings that it was set with."""

import json
import os
import re
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import SecretStr

from research_assets.errors import BadInputError
from research_assets.models.state import Alert, Alerts, Watch
from research_assets.settings import Settings, reveal
from research_assets.store.atomic import content_of, explained, keep_private, write_atomically
from research_assets.store.documents import digest, serialised
from research_assets.store.lease import brief_lock
from research_assets.store.ledger import ALERTS_FILE, WATCH_FILE
from research_assets.store.rounds import all_rounds
from research_assets.store.run_dir import RunDir, is_mission_id

_INTERVAL = re.compile(r"(\d{1,5})\s*([smhdw])", re.IGNORECASE)
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_MAX_KEPT = 200
# These say where a run takes place, not whom it asks.
_OF_THE_MACHINE = {"home", "broker_url", "database_url"}


def next_due(every: str, after: datetime) -> datetime:
    """Counted from the last attempt, so that any amount of downtime makes one refresh due, not many."""
    if (interval := _INTERVAL.fullmatch(every.strip())) and int(interval[1]):
        return after + timedelta(**{_UNITS[interval[2].lower()]: int(interval[1])})
    from cronsim import CronSim, CronSimError

    try:
        return next(CronSim(every, after.astimezone(UTC)))
    except (CronSimError, StopIteration):
        raise BadInputError(
            f"{every[:80]!r} is neither an interval such as 30m, 6h or 1d, nor a cron expression such as '0 7 * * 1'."
        ) from None


def watch_of(run_dir: RunDir, model: type[Watch] = Watch) -> Watch | None:
    return run_dir.read_if_present(WATCH_FILE, model)


def due_at(watch: Watch) -> datetime:
    return next_due(watch.every, watch.last_attempt_at or watch.created_at)


def due_missions(runs_dir: Path, moment: datetime) -> tuple[list[RunDir], list[str]]:
    """The missions that are due, longest overdue first; and what is wrong with any watch.json, which stops no other."""
    due, problems = [], []
    for run_dir in (RunDir(path.parent) for path in runs_dir.glob(f"*/{WATCH_FILE}")):
        try:
            if (watch := watch_of(run_dir)) and (when := due_at(watch)) <= moment and is_mission_id(run_dir.name):
                due.append((when, run_dir.name, run_dir))
        except BadInputError as error:
            problems.append(f"{run_dir.name}: {error}")
    return [run_dir for *_, run_dir in sorted(due, key=lambda item: item[:2])], problems


def watch_lock(run_dir: RunDir) -> AbstractContextManager[None]:
    """The file has its own lock, not the lease, so that a running mission can be watched or unwatched."""
    return brief_lock(run_dir.locks / "watch")


def save_watch(run_dir: RunDir, watch: Watch) -> None:
    write_atomically(run_dir.path / WATCH_FILE, serialised(watch, WATCH_FILE))


def unwatch(run_dir: RunDir) -> bool:
    path = run_dir.path / WATCH_FILE
    with watch_lock(run_dir), explained(path):
        watched = path.exists()
        path.unlink(missing_ok=True)
    return watched


def alerts_of(run_dir: RunDir) -> list[Alert]:
    stored = run_dir.read_if_present(ALERTS_FILE, Alerts)
    return stored.alerts if stored else []


def keep_alerts(run_dir: RunDir, mission_id: str, alerts: list[Alert]) -> None:
    """Only while the watch's lock is held."""
    document = Alerts(mission_id=mission_id, alerts=alerts[-_MAX_KEPT:])
    write_atomically(run_dir.path / ALERTS_FILE, serialised(document, ALERTS_FILE))


def alert_line(alert: Alert) -> str:
    return f"{alert.raised_at:%Y-%m-%d %H:%M} UTC: {alert.text}" + " (not yet delivered)" * alert.pending


def settings_file(run_dir: RunDir) -> Path:
    """It may hold keys, so it is in the user's state directory: a home may be shared, synced or a git checkout."""
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    return state / "research-assets" / "watches" / f"{digest(str(run_dir.path.resolve()))[:32]}.json"


def save_settings(run_dir: RunDir, settings: Settings) -> None:
    """A secret that stands in the home's `.env` is only named, so that removing it there removes it."""
    saved = settings.model_dump(mode="json", exclude_defaults=True, exclude=_OF_THE_MACHINE)
    env_file, path = content_of(settings.home / ".env") or b"", settings_file(run_dir)
    for name in saved:
        if isinstance(secret := getattr(settings, name), SecretStr):
            saved[name] = None if reveal(secret).encode() in env_file else reveal(secret)
    with explained(path):
        keep_private(path.parent)
    write_atomically(path, json.dumps(saved).encode())


def forget_settings(run_dir: RunDir) -> None:
    with explained(path := settings_file(run_dir)):
        path.unlink(missing_ok=True)


def watch_settings(run_dir: RunDir, present: Settings) -> Settings:
    """Those of the mission's watch. A key or alert URL that is set now replaces the saved one: it may be renewed."""
    if (watch := watch_of(run_dir)) is None:
        return present
    with suppress(OSError, ValueError):
        saved = dict(json.loads(settings_file(run_dir).read_bytes()))
        renewed = {name: value for name, value in present if isinstance(value, SecretStr) and name in saved}
        if saved.get("llm_url") != present.llm_url:
            renewed.pop("llm_api_key", None)  # It is another server's.
        own = {name: getattr(present, name) for name in _OF_THE_MACHINE}
        notify = present.notify or saved.get("notify")
        sources = f"{reveal(present.source_urls)} {saved.get('source_urls') or ''}".strip() or None
        return Settings.model_validate(saved | renewed | own | {"notify": notify, "source_urls": sources})
    # The mission was moved, or watched by an earlier release. Better a gap than a provider that it never had.
    recorded = (providers for round_ in reversed(all_rounds(run_dir)) for providers in round_.providers.values())
    if (had := watch.providers or next(recorded, None)) is None:
        return present
    limits: dict[str, object] = {"paper_sources": tuple(had.papers)}
    limits |= {name: False for name, on in had.switches.items() if not on and name not in Settings.model_fields}
    if tuple(had.search) != present.search_chain:
        limits["search_providers"] = tuple(had.search)
    if not had.google:
        limits["serpapi_api_key"] = None
    if (had.synthesis, had.model) != (present.synthesis_provider, present.synthesis_model):
        limits |= {"llm_url": None, "perplexity_api_key": None}
    return present.model_copy(update=limits)
