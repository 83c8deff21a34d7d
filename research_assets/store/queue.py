"""queue/: changes that were accepted while they could not be made yet. The next run takes them in, oldest first.

It needs no lease, since a change is accepted while another run holds that.
"""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from research_assets.errors import CancelledError
from research_assets.models.base import Model
from research_assets.store.atomic import StorageError, explained, write_atomically
from research_assets.store.run_dir import RunDir


class QueuedChange(Model):
    assignments: list[str]
    amendment: tuple[str, str] | None
    """Its verb and words."""


def new_ticket() -> str:
    """A place in the queue. A later one sorts after it."""
    return f"{time.time_ns():020}-{uuid.uuid4().hex[:6]}"


def enqueue(run_dir: RunDir, ticket: str, change: QueuedChange) -> None:
    write_atomically(run_dir.path / _name(ticket), change.model_dump_json().encode())


def queued(run_dir: RunDir) -> list[str]:
    """The tickets that wait."""
    return sorted(path.stem for path in run_dir.path.glob(_name("*")))


def read_queued(run_dir: RunDir, ticket: str) -> QueuedChange:
    return run_dir.read(_name(ticket), QueuedChange)


@contextmanager
def serving(run_dir: RunDir, ticket: str | None) -> Iterator[None]:
    """The change leaves the queue once the block has made or refused it. It stays if the block was stopped."""
    try:
        yield
    except (CancelledError, StorageError, KeyboardInterrupt, SystemExit):
        ticket = None
        raise
    finally:
        if ticket:
            with explained(path := run_dir.path / _name(ticket)):
                path.unlink(missing_ok=True)


def _name(ticket: str) -> str:
    return f"queue/{ticket}.json"
