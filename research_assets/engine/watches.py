"""watch.json: a mission's cadence, and whether a refresh is due."""

import re
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.models.state import Watch
from research_assets.store.atomic import explained, write_atomically
from research_assets.store.documents import serialised
from research_assets.store.lease import brief_lock
from research_assets.store.ledger import WATCH_FILE
from research_assets.store.run_dir import RunDir, is_mission_id

_INTERVAL = re.compile(r"(\d{1,5})\s*([smhdw])", re.IGNORECASE)
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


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
