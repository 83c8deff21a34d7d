"""The deadline of each thread's current request, which the sockets of the shared pools read."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

_connect_timeout_s: ContextVar[float] = ContextVar("connect_timeout_s", default=8)


@dataclass
class Deadline:
    """On the clock of `time.monotonic`. Connecting covers the name lookup, a proxy's tunnel and TLS."""

    connect_by: float
    finish_by: float
    connected: bool = False

    @property
    def left_s(self) -> float:
        """Raises `TimeoutError` once there is none."""
        end = self.finish_by if self.connected else min(self.connect_by, self.finish_by)
        if (left_s := end - time.monotonic()) <= 0:
            raise TimeoutError
        return left_s


current_deadline: ContextVar[Deadline] = ContextVar("current_deadline")


def start_deadline(timeout_s: float) -> Deadline:
    now = time.monotonic()
    deadline = Deadline(connect_by=now + connect_timeout_s(), finish_by=now + timeout_s)
    current_deadline.set(deadline)
    return deadline


def connect_timeout_s() -> float:
    return _connect_timeout_s.get()


@contextmanager
def connecting_within(seconds: float) -> Iterator[None]:
    """Sets how long this thread's requests may take to connect."""
    token = _connect_timeout_s.set(seconds)
    try:
        yield
    finally:
        _connect_timeout_s.reset(token)
