"""Records each request's reply, so that a round asks nothing twice and can be replayed."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from research_assets.models.base import now
from research_assets.models.evidence import Entry, FailureCode, Round, Status
from research_assets.store.blobs import has_blob, put_blob, read_blob
from research_assets.store.documents import digest
from research_assets.store.lease import Lease
from research_assets.store.rounds import all_rounds, changing_round, index_path
from research_assets.store.run_dir import RunDir

RESUME_LATER = "Run `research resume` later."
NO_RECORDING = "the replayed mission has no recording of this request"
SLOW_IN_A_ROW = 3
_MAX_REASON_CHARS = 400
_FREE_TEXT = ("target", "sent", "content_type", "final_url", "reason", "remedy")


@dataclass(frozen=True)
class Request:
    """Identifies a request. It holds no secret and nothing that depends on the machine."""

    kind: str
    provider: str
    target: str
    params: Mapping[str, object] = field(default_factory=dict)
    endpoint: str = ""
    """A run gives up on each of a provider's endpoints apart. It is no part of the key."""
    sent: str = ""
    """All that it tells the provider, where `target` gives only a part. It is no part of the key."""

    @property
    def key(self) -> str:
        return digest([self.kind, self.provider, self.target, dict(self.params)])


@dataclass(frozen=True)
class Reply:
    """What came back. The fields are those of `Entry`, with the body in place of its hash."""

    status: Status
    body: bytes | None = None
    content_type: str | None = None
    final_url: str | None = None
    code: FailureCode | None = None
    reason: str = ""
    remedy: str = ""
    retryable: bool = False
    stops_provider: bool = False
    credits: float = 0
    tokens: int = 0

    @classmethod
    def later(cls, reason: str, status: Status = "retry", **details: Any) -> Self:
        """A failure that may pass by itself."""
        return cls(status, reason=reason, remedy=RESUME_LATER, retryable=True, **details)

    @classmethod
    def unreadable(cls, who: str) -> Self:
        return cls.later(f"{who} sent a reply that cannot be read")

    @classmethod
    def needs_user(cls, reason: str, remedy: str) -> Self:
        """A failure that stops the provider until the user acts."""
        return cls("needs_user", reason=reason, remedy=remedy, retryable=True, stops_provider=True)

    @classmethod
    def fix_and_resume(cls, reason: str, action: str) -> Self:
        return cls.needs_user(reason, f"{action}, then run `research resume`.")


class Index:
    """A round's entries by key, following the file as other threads and processes append to it."""

    def __init__(self, path: Path, max_lines: int | None = None) -> None:
        self.lines_seen = 0
        self._path = path
        self._max_lines = max_lines
        self._offset = 0
        self._entries: dict[str, Entry] = {}
        self._reading = threading.Lock()

    def get(self, key: str) -> Entry | None:
        if (known := self._entries.get(key)) and known.status == "ok":
            return known  # A success is final, so the file has nothing newer.
        with self._reading:
            self._catch_up()
            return self._entries.get(key)

    def entries(self) -> list[Entry]:
        with self._reading:
            self._catch_up()
            return list(self._entries.values())

    def _catch_up(self) -> None:
        try:
            with self._path.open("rb") as file:
                file.seek(self._offset)
                whole_lines, newline, _ = file.read().rpartition(b"\n")
        except FileNotFoundError:
            return
        self._offset += len(whole_lines + newline)
        for line in whole_lines.splitlines():
            if self.lines_seen == self._max_lines:
                return
            self.lines_seen += 1
            with suppress(ValidationError):  # A crash cut this line short, so its request is made again.
                entry = Entry.model_validate_json(line)
                self._entries[entry.key] = entry


def entries_in(run_dir: RunDir, rounds: Iterable[Round]) -> list[Entry]:
    return [entry for round_ in rounds for entry in Index(index_path(run_dir, round_.number)).entries()]


class Evidence:
    """One phase's view of one round. Safe to share between threads."""

    def __init__(
        self,
        lease: Lease,
        round_number: int,
        *,
        replaying: bool = False,
        secrets: Sequence[str] = (),
        lines: int | None = None,
    ) -> None:
        self.lease = lease
        self.replaying = replaying
        self._round_number = round_number
        self._secrets = secrets
        self._path = index_path(lease.run_dir, round_number)
        self._index = Index(self._path, lines)
        self._used: dict[str, Entry] = {}

    def recorded(self, request: Request, fetch: Callable[[], Reply], *, offline: bool = False) -> Entry:
        """The recorded entry, or else `fetch`'s reply, now recorded. A replay calls `fetch` only if `offline`."""
        entry = self.peek(request)
        if entry is None and self.replaying and not offline:
            entry = self.entry_for(request, Reply("give_up", code="unrecorded", reason=NO_RECORDING), None)
        elif entry is None:
            with self.lease.turn(request.key):
                entry = self.peek(request) or self._record(request, fetch)
        self._used[entry.key] = entry
        return entry

    def peek(self, request: Request) -> Entry | None:
        """The recorded entry. None if an earlier run's failure should be retried, or its blob is lost."""
        entry = self._index.get(request.key)
        if entry is None or entry.run == self.lease.token:
            return entry
        if not self.replaying and (entry.retryable or entry.status == "not_sent"):
            return None
        return entry if entry.sha256 is None or has_blob(self.lease.run_dir, entry.sha256) else None

    def earlier(self, request: Request) -> Entry | None:
        """The last answer to the request, in this round or one before, however many failures came after it."""
        last = next(filter(None, (index.get(request.key) for index in self._newest_first)), None)
        answer = last.earlier if last and last.failed else last
        return answer if answer and (not answer.sha256 or has_blob(self.lease.run_dir, answer.sha256)) else None

    def is_current(self, entry: Entry) -> bool:
        """False for an earlier answer that stands in for a failure."""
        return not self._used.get(entry.key, entry).failed

    def body(self, entry: Entry) -> bytes:
        return read_blob(self.lease.run_dir, entry.sha256) if entry.sha256 else b""

    def stopped_by(self, provider: str, kind: str | None = None, endpoint: str = "") -> Entry | None:
        """The failure at which this run gave up on the provider, or on its slow engine for one kind of request."""
        own = [e for e in self._index.entries() if e.provider == provider and e.run == self.lease.token]
        own = [entry for entry in own if entry.endpoint == endpoint or entry.code == "unreachable"]
        latest = [entry for entry in own if entry.kind == kind and entry.status != "not_sent"][-SLOW_IN_A_ROW:]
        is_too_slow = [entry.code for entry in latest] == ["slow"] * SLOW_IN_A_ROW
        return next((entry for entry in own if entry.stops_provider), latest[-1] if is_too_slow else None)

    def reserve_paid_call(self, cap: int) -> bool:
        """Counts a call before it is made, so that neither a race nor a crash can pass the cap."""
        with changing_round(self.lease, self._round_number) as round_:
            limit = cap if round_.paid_call_limit is None else min(cap, round_.paid_call_limit)
            allowed = round_.paid_calls < limit
            round_.paid_calls += allowed
        return allowed

    @property
    def lines_seen(self) -> int:
        self._index.entries()
        return self._index.lines_seen

    @property
    def used(self) -> list[Entry]:
        """What this phase asked for, in an order that does not depend on timing."""
        return sorted(self._used.values(), key=lambda entry: (entry.kind, entry.target, entry.provider, entry.key))

    @cached_property
    def _newest_first(self) -> list[Index]:
        before = [round_.number for round_ in all_rounds(self.lease.run_dir) if round_.number < self._round_number]
        return [self._index, *(Index(index_path(self.lease.run_dir, number)) for number in reversed(before))]

    def _record(self, request: Request, fetch: Callable[[], Reply]) -> Entry:
        self.lease.check()
        reply = fetch()
        sha256 = None
        if (body := reply.body) is not None:
            for secret in self._secrets:
                body = body.replace(secret.encode(), b"***")
            sha256 = put_blob(self.lease, body)
        entry = self.entry_for(request, reply, sha256)
        # Copied into this round, so that neither a replay nor the next failure needs the old one.
        if entry.failed and entry.code != "gone":
            entry.earlier = self.earlier(request)
        elif entry.final_url and (before := self.earlier(request)) and before.status == "ok":
            entry.earlier = before.earlier if before.final_url else before
        self.lease.append(self._path, entry.model_dump_json(exclude_defaults=True))
        self._index.entries()  # Reads the new line, which may replace a success whose blob was lost.
        return entry

    def entry_for(self, request: Request, reply: Reply, sha256: str | None) -> Entry:
        """Describes a reply, without recording it."""
        described = {name: value for name, value in (vars(request) | vars(reply)).items() if name in Entry.model_fields}
        described |= {name: self._storable(described[name]) for name in _FREE_TEXT if described[name]}
        described["reason"] = described["reason"][:_MAX_REASON_CHARS]
        return Entry(key=request.key, retrieved_at=now(), run=self.lease.token, sha256=sha256, **described)

    def _storable(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text.encode("utf-8", "replace").decode()
