"""File writes that happen whole or not at all."""

import errno
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from research_assets.errors import ResearchError

DRAFT_SUFFIX = ".draft"
_TRIES_WHILE_READ = 25


class StorageError(ResearchError):
    """The disk refused a write."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns the system's refusal to write `path` into a sentence with its remedy."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "Free some disk space" if full else "Make the directory writable, or set RESEARCH_HOME to one that is"
        raise StorageError(f"Cannot write {path}: {error.strerror}. {remedy}, then try again.") from error


def make_private_dir(path: Path) -> None:
    """Creates the directory, and any that is missing above it, for its owner alone."""
    if not path.is_dir():
        make_private_dir(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def keep_private(path: Path) -> None:
    """As `make_private_dir`, and closes one that exists to other users, where the file system allows."""
    make_private_dir(path)
    with suppress(OSError):
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def _opener(path: str, flags: int) -> int:
    """A new file is as private as its directory, so that an export stays readable where the user put it."""
    return os.open(path, flags, 0o666 if Path(path).parent.stat().st_mode & 0o077 else 0o600)


@contextmanager
def draft_of(path: Path, content: bytes, *, durable: bool = True) -> Iterator[Path]:
    """A complete file beside `path`, for the caller to move into place. Removed if it is not moved."""
    draft = path.with_name(f".{uuid.uuid4().hex}{DRAFT_SUFFIX}")
    with explained(path):
        make_private_dir(path.parent)
        try:
            with open(draft, "wb", opener=_opener) as file:
                file.write(content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            yield draft
        finally:
            draft.unlink(missing_ok=True)


def move_into_place(draft: Path, path: Path) -> None:
    """Windows refuses to replace a file while a reader has it open, so a refusal is given a moment to pass."""
    for _ in range(_TRIES_WHILE_READ):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.02)
    draft.replace(path)


def content_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write_atomically(path: Path, content: bytes) -> None:
    with draft_of(path, content) as draft:
        move_into_place(draft, path)


def append_line(path: Path, line: str) -> None:
    """Appends a line, first ending one that a crash left torn. The caller keeps other writers out."""
    with explained(path):
        make_private_dir(path.parent)
        with open(path, "a+b", opener=_opener) as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * torn + line.encode("utf-8", "replace") + b"\n")
