"""One run at a time writes to a mission.

The run holds a lock of the operating system, which dies with its process, and records a token. Every write checks
the token, so a step that has outlived its run cannot write.
"""

import json
import math
import os
import shutil
import socket
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from research_assets.errors import CancelledError, ResearchError
from research_assets.store.atomic import (
    DRAFT_SUFFIX,
    append_line,
    content_of,
    draft_of,
    explained,
    make_private_dir,
    move_into_place,
    write_atomically,
)
from research_assets.store.documents import serialised
from research_assets.store.run_dir import RunDir

_POLL_S = 0.005
# Long enough to outlast a reader that is only probing the lock.
_PATIENCE_S = 1.0
_held_here: set[tuple[Path, str]] = set()


class MissionBusyError(ResearchError):
    """Another run holds the mission."""


class LeaseLostError(CancelledError):
    """This run was cancelled, or another took over."""


@dataclass(frozen=True)
class Lease:
    """The right to write to one run directory."""

    run_dir: RunDir
    token: str
    predecessor: str | None = None
    """The token of a holder that died without letting go."""

    @property
    def valid(self) -> bool:
        if _holder(self.run_dir).get("token") != self.token:
            return False
        return (self.run_dir.path, self.token) in _held_here or is_leased(self.run_dir)

    def check(self) -> None:
        if not self.valid:
            raise LeaseLostError(f"This run no longer holds {self.run_dir.name}: it was cancelled or replaced.")

    def write(self, path: Path, content: bytes, *, durable: bool = True) -> None:
        with draft_of(path, content, durable=durable) as draft, self._fenced():
            move_into_place(draft, path)

    def replace(self, path: Path, seen: bytes | None, content: bytes) -> bool:
        """Writes only if the file still holds what was seen, checked last of all: an editor takes no lock."""
        with draft_of(path, content) as draft, self._fenced():
            if unchanged := content_of(path) == seen:
                move_into_place(draft, path)
            return unchanged

    def write_document(self, file_name: str, document: BaseModel) -> None:
        self.write(self.run_dir.path / file_name, serialised(document, file_name))

    def append(self, path: Path, line: str) -> None:
        with self._fenced():
            append_line(path, line)

    def remove(self, path: Path) -> None:
        with self._fenced(), explained(path):
            path.unlink(missing_ok=True)

    def turn(self, name: str) -> AbstractContextManager[None]:
        """Makes this run's parallel steps take turns at one shared file or one request."""
        return brief_lock(self.run_dir.locks / "turns" / f"{name}.lock")

    @contextmanager
    def attended(self) -> Iterator[None]:
        """Marks this process as at work on the run, so that the holder can tell if it dies."""
        mark = self._marks / uuid.uuid4().hex
        with brief_lock(mark.with_suffix(".lock")):
            mark.touch()
            try:
                yield
            finally:
                mark.unlink(missing_ok=True)

    def lost_a_worker(self) -> bool:
        marks = [mark for mark in self._marks.glob("*") if not mark.suffix]
        return any(not _is_locked(mark.with_suffix(".lock")) and mark.exists() for mark in marks)

    @property
    def _marks(self) -> Path:
        return self.run_dir.locks / "turns" / f"workers-{self.token}"

    @contextmanager
    def _fenced(self) -> Iterator[None]:
        with brief_lock(self.run_dir.locks / "fence"):
            self.check()
            yield


@contextmanager
def hold_lease(run_dir: RunDir, token: str, *, patience_s: float = _PATIENCE_S) -> Iterator[Lease]:
    with ExitStack() as stack:
        if not _acquired(stack, run_dir.locks / "lease", patience_s):
            holder = _holder(run_dir)
            raise MissionBusyError(
                f"{run_dir.name} is already running (process {holder.get('pid', '?')} on {holder.get('host', '?')}). "
                f"Wait for it, or stop it with `research cancel {run_dir.name}`."
            )
        predecessor = str(_holder(run_dir).get("token", "")) or None
        _record_holder(run_dir, token)
        _held_here.add((run_dir.path, token))
        try:
            if predecessor:
                for draft in run_dir.path.rglob(f".*{DRAFT_SUFFIX}"):
                    draft.unlink(missing_ok=True)
            yield Lease(run_dir, token, predecessor)
        finally:
            _held_here.discard((run_dir.path, token))
            shutil.rmtree(run_dir.locks / "turns", ignore_errors=True)
            with suppress(OSError):
                _holder_file(run_dir).unlink()


def is_leased(run_dir: RunDir) -> bool:
    """Whether a living process holds the mission."""
    return _holder_file(run_dir).exists() and _is_locked(run_dir.locks / "lease")


def revoke_lease(run_dir: RunDir) -> None:
    """Stops the holder's writes at once. It notices, and ends."""
    if is_leased(run_dir):
        _record_holder(run_dir, "")


@contextmanager
def brief_lock(path: Path) -> Iterator[None]:
    """Waits for a lock that threads and processes share."""
    with ExitStack() as stack:
        _acquired(stack, path, math.inf)
        yield


def _is_locked(path: Path) -> bool:
    with ExitStack() as stack, suppress(ResearchError):
        return not _acquired(stack, path, 0)
    return False


def _acquired(stack: ExitStack, path: Path, timeout_s: float) -> bool:
    # Imported here, since commands that only read never lock.
    from filelock import lock_descriptor, unlock_descriptor

    # Not `FileLock`, which costs many times as much: a mission takes thousands of locks.
    deadline = time.monotonic() + timeout_s
    with explained(path):
        make_private_dir(path.parent)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o600)
        stack.callback(os.close, descriptor)
        while not lock_descriptor(descriptor, blocking=False):
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_S)
    stack.callback(unlock_descriptor, descriptor)
    return True


def _holder_file(run_dir: RunDir) -> Path:
    return run_dir.locks / "holder"


def _holder(run_dir: RunDir) -> dict[str, object]:
    try:
        return dict(json.loads(_holder_file(run_dir).read_bytes()))
    except (OSError, ValueError):
        return {}


def _record_holder(run_dir: RunDir, token: str) -> None:
    holder = {"token": token, "pid": os.getpid(), "host": socket.gethostname()}
    with brief_lock(run_dir.locks / "fence"):
        write_atomically(_holder_file(run_dir), json.dumps(holder).encode())
