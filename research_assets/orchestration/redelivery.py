"""Sends a step again if a worker took it from the queue and died before it began.

Celery would leave it for an hour. A worker renews a key in Redis while it has a step, so a step that has no result, no
such key and no place in a queue is lost.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from redis import Redis, RedisError

from research_assets.errors import ResearchError
from research_assets.providers.background import in_background

_RENEW_EVERY_S, _KEY_LASTS_S = 3, 20
_LOOK_EVERY_S, _LOST_AFTER_S = 3, 15
_MOST_TRIES = 3


class Heartbeat:
    """On a worker."""

    def __init__(self, redis: Redis) -> None:
        self._redis, self._over = redis, threading.Event()

    def start(self, task_id: str, **_: object) -> None:
        over = self._over = threading.Event()

        def renew() -> None:
            while not over.is_set():
                with suppress(RedisError):
                    self._redis.set(_key(task_id), 1, ex=_KEY_LASTS_S)
                over.wait(_RENEW_EVERY_S)

        in_background(renew)

    def stop(self, **_: object) -> None:
        self._over.set()


class Delivery:
    """Stands in for Celery's result of a step, in the process that runs the mission."""

    def __init__(self, redis: Redis, submit: Callable[[], Any], errors: list[ResearchError]) -> None:
        self._redis, self._submit, self._errors = redis, submit, errors
        self._result, self._tries = submit(), 1
        self._seen_at = self._looked_at = time.monotonic()

    def ready(self) -> bool:
        if self._result.ready():
            return True
        if (now := time.monotonic()) - self._looked_at >= _LOOK_EVERY_S:
            self._looked_at = now
            self._seen_at = now if self._is_somewhere() else self._seen_at
        if self._looked_at - self._seen_at >= _LOST_AFTER_S:
            if self._tries == _MOST_TRIES:
                self._errors.append(ResearchError(f"{_MOST_TRIES} workers died taking one step. Look at their logs."))
                raise self._errors[-1]
            self._result.revoke()
            self._result, self._tries, self._seen_at = self._submit(), self._tries + 1, now
        return False

    def get(self) -> Any:
        return self._result.get()

    def revoke(self) -> None:
        self._result.revoke()

    def _is_somewhere(self) -> bool:
        redis: Any = self._redis
        # Each priority has a list of its own.
        waiting = (m for queue in redis.scan_iter("dagster*", 1000, "list") for m in redis.lrange(queue, 0, -1))
        return bool(redis.exists(_key(self._result.id))) or any(self._result.id.encode() in m for m in waiting)


def _key(task_id: str) -> str:
    return f"research:working:{task_id}"
