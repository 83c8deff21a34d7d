"""Every request goes through here. It is recorded, paced, and held to the deadline and the cap on paid calls."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Generic, TypeVar

from research_assets.models.evidence import Entry
from research_assets.models.sources import Gap
from research_assets.models.task import DEFAULT_REGION
from research_assets.providers.background import in_background
from research_assets.providers.encoders.hub import download_time_s
from research_assets.providers.pacing import pacer_for
from research_assets.settings import Settings
from research_assets.store.evidence import Evidence, Reply, Request

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")
R = TypeVar("R")

PHASE_DEADLINE_S = 600
_LEASE_POLL_S = 0.25


@dataclass(frozen=True)
class ProviderResult(Generic[T]):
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
    own_host: str | None = None
    """A host on the user's machine or network that they named. It may be asked, and is not paced."""
    connect_timeout_s: float = 8
    carries_over: bool = True
    """Whether a request that fails gives the last answer to it, which keeps its own time."""
    carried: dict[str, Gap] = field(default_factory=dict)
    """By request, a gap for each answer that was carried over."""
    answered: set[str] = field(default_factory=set)
    """The requests that this round got an answer to."""
    downloaded_before_s: float = field(default_factory=download_time_s)

    def ask(self, request: Request, fetch: Callable[[], Reply], *, interval_s: float = 0, paid: bool = False) -> Entry:
        """The recorded answer, or else `fetch`'s, at least `interval_s` after the provider was last asked."""

        def guarded() -> Reply:
            if interval_s and not self._refusal(request):
                self.pace(request.provider, interval_s)
            if refusal := self._refusal(request):
                return refusal
            if paid and not self.evidence.reserve_paid_call(self.max_paid_calls):
                remedy = "Raise it with `research resume --set max_paid_calls=N`."
                return Reply("not_sent", reason="the cap on paid calls was reached", remedy=remedy)
            return fetch()

        entry = self.evidence.recorded(request, guarded)
        if not entry.failed and _has_content(entry):
            self.answered.add(entry.key)
        return self.carry_over(entry, entry.earlier)

    def carry_over(self, entry: Entry, earlier: Entry | None) -> Entry:
        """`earlier` in the place of an entry that failed, with a gap that says so. Otherwise the entry."""
        if not (self.carries_over and entry.failed and earlier):
            return entry
        if _has_content(earlier):
            is_page = earlier.kind == "page"
            self.carried[earlier.key] = Gap(
                what="A page" if is_page else f"{earlier.provider}: {earlier.target[:120]}",
                reason=f"{entry.reason}, so the reply of {earlier.retrieved_at:%Y-%m-%d %H:%M} UTC is used",
                remedy=entry.remedy,
                retryable=entry.retryable,
                url=earlier.target if is_page else None,
            )
        return earlier

    @property
    def live(self) -> "Access":
        """The same access, carrying nothing over: for a caller that has something better to try first."""
        return replace(self, carries_over=False)

    @property
    def remaining_s(self) -> float:
        """The time left, which a model's download does not shorten."""
        return max(self.deadline + download_time_s() - self.downloaded_before_s - time.monotonic(), 0)

    def is_public_only(self, host: str) -> bool:
        """Whether a request to the host is refused if it leads to a private address."""
        return not self.settings.allow_private_hosts and host != self.own_host

    def pace(self, name: str, interval_s: float) -> None:
        if self.transport is None and name != self.own_host:
            self.wait(pacer_for(self.settings).book(name, interval_s))

    def wait(self, seconds: float) -> None:
        """Sleeps, but not past the deadline. Raises if the run is cancelled meanwhile."""
        self._wait_for(Future(), seconds)

    def finish_within(self, timeout_s: float, work: Callable[[], T]) -> T | None:
        """`work`'s result, or None after `timeout_s`. Raises if the run is cancelled meanwhile."""
        self._wait_for(outcome := in_background(work), timeout_s)
        return outcome.result() if outcome.done() else None

    def _wait_for(self, outcome: Future[T], seconds: float) -> None:
        until = time.monotonic() + min(seconds, self.remaining_s)
        while not outcome.done() and (left_s := until - time.monotonic()) > 0:
            wait([outcome], min(left_s, _LEASE_POLL_S))
            self.evidence.lease.check()

    def _refusal(self, request: Request) -> Reply | None:
        if stop := self.evidence.stopped_by(request.provider, request.kind, request.endpoint):
            return Reply("not_sent", code=stop.code, reason=stop.reason, remedy=stop.remedy, retryable=stop.retryable)
        if not self.remaining_s:
            return Reply.later("the phase ran out of time", "not_sent")
        return None


def _has_content(entry: Entry) -> bool:
    """False for robots.txt, a redirect and a page's empty shell, which only lead to it."""
    return entry.kind != "robots" and not entry.final_url and entry.code != "shell"


def concurrently(work: Callable[[T], R], items: Iterable[T], *, at_once: int = 16) -> list[R]:
    """`work` on each item, in threads. The results keep the items' order."""
    with ThreadPoolExecutor(at_once) as pool:
        return list(pool.map(work, items))
