"""Spaces out requests to one provider or host, across threads, processes and, through Redis, machines."""

import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from research_assets.settings import Settings, reveal
from research_assets.store.atomic import explained
from research_assets.store.documents import digest
from research_assets.store.lease import brief_lock

# A slot further off than this comes from a clock that was set back.
_LONGEST_QUEUE_S = 3600
_SPENT_FOR_S = 300

# Uses Redis's clock, so that the workers' clocks need not agree.
_BOOK_SLOT = """
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local slot = math.max(now, tonumber(redis.call('GET', KEYS[1]) or 0))
redis.call('SET', KEYS[1], slot + ARGV[1], 'PX', slot - now + ARGV[1] + 1000)
return slot - now
"""


@dataclass(frozen=True)
class FilePacer:
    folder: Path

    def book(self, name: str, interval_s: float) -> float:
        """Takes the next free slot for `name`, and returns the seconds until it."""
        path = self.folder / digest(name)
        with brief_lock(self.folder / "lock"), explained(path):
            now = time.time()
            try:
                wait_s = max(float(path.read_text("ascii")) - now, 0)
            except (FileNotFoundError, ValueError):
                wait_s = 0
            wait_s = wait_s if wait_s < _LONGEST_QUEUE_S else 0
            path.write_text(str(now + wait_s + interval_s), "ascii")
        return wait_s

    def mark_spent(self, name: str) -> None:
        """One machine loses only a request by asking again, and then sees at once when there is more."""

    def is_spent(self, name: str) -> bool:
        return False


class RedisPacer:
    def __init__(self, url: str) -> None:
        from redis import Redis

        self._redis = Redis.from_url(url, socket_timeout=10)
        self._book = self._redis.register_script(_BOOK_SLOT)

    def mark_spent(self, name: str) -> None:
        """Tells the other machines that a budget which they share has run out."""
        self._redis.set(f"research:spent:{name}", 1, ex=_SPENT_FOR_S)

    def is_spent(self, name: str) -> bool:
        return bool(self._redis.exists(f"research:spent:{name}"))

    def book(self, name: str, interval_s: float) -> float:
        return float(self._book(keys=[f"research:pace:{name}"], args=[round(interval_s * 1000)])) / 1000


@cache
def pacer_for(settings: Settings) -> FilePacer | RedisPacer:
    if settings.broker_url:
        return RedisPacer(reveal(settings.broker_url))
    return FilePacer(settings.dagster_home / "pacing")
