"""Every request goes through here. It is recorded, paced, and held to the deadline and the cap on paid calls."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

from research_assets.models.evidence import Entry
from research_assets.models.task import DEFAULT_REGION
from research_assets.providers.pacing import pacer_for
from research_assets.settings import Settings
from research_assets.store.evidence import Evidence, Reply, Request

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")
R = TypeVar("R")

PHASE_DEADLINE_S = 600
RESUME_LATER = "Run `research resume` later."
_LEASE_POLL_S = 0.25


@dataclass(frozen=True)
class Answer(Generic[T]):
    """What a provider gave. `entry` says how it went; `value` is empty or None unless that was `ok`."""

    entry: Entry
    value: T


@dataclass(frozen=True)
class Access:
    """One phase's access to the network. Safe to share between threads."""

    settings: Settings
    evidence: Evidence
    max_paid_calls: int
    deadline: float = field(default_factory=lambda: time.monotonic() + PHASE_DEADLINE_S)
    """On the clock of `time.monotonic`."""
    transport: "httpx.BaseTransport | None" = None
    """Stands in for the network: the demo's invented web."""
    region: str = DEFAULT_REGION
    """Whose language is asked for."""

    def ask(self, request: Request, fetch: Callable[[], Reply], *, interval_s: float = 0, paid: bool = False) -> Entry:
        """The recorded answer, or else `fetch`'s, at least `interval_s` after the provider was last asked."""

        def guarded() -> Reply:
            if interval_s and not self._refusal(request):
                self.pace(request.provider, interval_s)
            if refusal := self._refusal(request):
                return refusal
            if paid and not self.evidence.reserve_paid_call(self.max_paid_calls):
                return Reply(
                    "not_sent",
                    reason="the cap on paid calls was reached",
                    remedy="Raise it with `research resume --set max_paid_calls=N`.",
                )
            return fetch()

        return self.evidence.recorded(request, guarded)

    @property
    def remaining_s(self) -> float:
        return max(self.deadline - time.monotonic(), 0)

    def pace(self, name: str, interval_s: float) -> None:
        if self.transport is None:
            self.wait(pacer_for(self.settings).book(name, interval_s))

    def wait(self, seconds: float) -> None:
        """Sleeps, but not past the deadline. Raises if the run is cancelled meanwhile."""
        until = time.monotonic() + min(seconds, self.remaining_s)
        while (left_s := until - time.monotonic()) > 0:
            time.sleep(min(left_s, _LEASE_POLL_S))
            self.evidence.lease.check()

    def _refusal(self, request: Request) -> Reply | None:
        if stop := self.evidence.stopped_by(request.provider, request.kind):
            return Reply("not_sent", code=stop.code, reason=stop.reason, remedy=stop.remedy, retryable=stop.retryable)
        if not self.remaining_s:
            return Reply("not_sent", reason="the phase ran out of time", remedy=RESUME_LATER, retryable=True)
        return None


def concurrently(work: Callable[[T], R], items: Iterable[T], *, at_once: int = 16) -> list[R]:
    """`work` on each item, in threads. The results keep the items' order."""
    with ThreadPoolExecutor(at_once) as pool:
        return list(pool.map(work, items))
