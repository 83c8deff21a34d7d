"""Runs work in a thread that the caller can stop waiting for."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from research_assets.store.evidence import Evidence

T = TypeVar("T")

_LEASE_POLL_S = 0.25


class TimeLimited(Protocol):
    """The part of `Access` that bounds a wait."""

    @property
    def remaining_s(self) -> float: ...

    @property
    def evidence(self) -> "Evidence": ...


def in_background(work: Callable[[], T]) -> Future[T]:
    """Runs `work` in a daemon thread. Unlike an executor's thread, it does not delay the exit of the process."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


def finish_within(access: TimeLimited, timeout_s: float, work: Callable[[], T]) -> T | None:
    """`work`'s result, or None after `timeout_s`. Raises if the run is cancelled meanwhile."""
    until = time.monotonic() + min(timeout_s, access.remaining_s)
    outcome = in_background(work)
    while not outcome.done() and (left_s := until - time.monotonic()) > 0:
        wait([outcome], min(left_s, _LEASE_POLL_S))
        access.evidence.lease.check()
    return outcome.result() if outcome.done() else None
