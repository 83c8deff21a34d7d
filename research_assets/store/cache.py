"""The caches under the home's `.cache`. They are private, and deleting or damaging one loses only time."""

import hashlib
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Self, TypeVar

from research_assets.store.atomic import StorageError, content_of, keep_private, write_atomically
from research_assets.store.lease import brief_lock
from research_assets.store.run_dir import RunDir

T = TypeVar("T")

DOCUMENTS, INDEXES, VECTORS = "documents.sqlite", "indexes.sqlite", "vectors.sqlite"
_KEY_BYTES = 16
_NOT_DAMAGE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
# The other tables are those of earlier releases, whose text would never expire.
_SCHEMA = """
pragma synchronous = off;
pragma secure_delete = on;
create table if not exists entries (key blob unique, written_at real, value blob);
create index if not exists by_age on entries (written_at);
drop table if exists visits; drop table if exists bodies; drop table if exists vectors;
"""


class Cache:
    """Checksummed bytes by name, in one SQLite file. Safe to share between threads.

    On leaving its `with` block, the keys that were used are noted in the mission's directory, for `forget_cached`.
    """

    def __init__(
        self, path: Path, mission: RunDir | None = None, *, max_entries: int = 500_000, max_age_s: float = float("inf")
    ) -> None:
        self._path, self._mission = path, mission
        self._max_entries, self._max_age_s = max_entries, max_age_s
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()
        self._used: set[bytes] = set()

    def __enter__(self) -> Self:
        self._run(self._expire)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        if self._mission and self._used:
            with suppress(StorageError), brief_lock(self._mission.locks / "cached.lock"):
                if not self._used <= (noted := _keys_used_by(self._mission)):
                    write_atomically(self._mission.locks / "cached", b"".join(noted | self._used))

    def get(self, name: str) -> bytes | None:
        key, sql = self.note_use(name), "select cast(value as blob) from entries where key = ?"
        row = self._run(lambda connection: connection.execute(sql, [key]).fetchone())
        stored: bytes = (row and row[0]) or b""
        return stored[4:] if stored[:4] == _checksum(key, stored[4:]) else None

    def put(self, values: Mapping[str, bytes]) -> None:
        keyed = {self.note_use(name): value for name, value in values.items()}
        rows = [(key, time.time(), _checksum(key, value) + value) for key, value in keyed.items()]
        self._run(lambda connection: connection.executemany("replace into entries values (?, ?, ?)", rows))

    def remove(self, keys: Iterable[bytes]) -> None:
        rows = [[key] for key in keys]
        self._run(lambda connection: connection.executemany("delete from entries where key = ?", rows))

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def note_use(self, name: str) -> bytes:
        """Counts the entry as one that the mission uses, and returns its key."""
        self._used.add(key := hashlib.sha256(name.encode("utf-8", "replace")).digest()[:_KEY_BYTES])
        return key

    def _expire(self, connection: sqlite3.Connection) -> None:
        connection.execute("delete from entries where written_at < ?", [time.time() - self._max_age_s])
        connection.execute(
            "delete from entries where rowid <= (select max(rowid) from entries) - ?", [self._max_entries]
        )

    def _run(self, transaction: Callable[[sqlite3.Connection], T]) -> T | None:
        """None if the file cannot be used. A damaged one is removed, so that the next call starts a new one."""
        with self._lock, suppress(OSError):
            try:
                if self._connection is None:
                    keep_private(self._path.parent)
                    self._path.touch(0o600)
                    self._connection = sqlite3.connect(self._path, timeout=10, check_same_thread=False)
                    self._connection.executescript(_SCHEMA)
                with self._connection:
                    return transaction(self._connection)
            # Damage can also garble SQLite's own message, or a size that it allocates.
            except (sqlite3.Error, UnicodeDecodeError, MemoryError) as error:
                self.close()
                if not getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
                    self._path.unlink()
        return None


def forget_cached(mission: RunDir, others: Iterable[RunDir], cache_dir: Path) -> None:
    """Erases from every cache what the mission used and none of the others did."""
    keys = _keys_used_by(mission)
    for other in others:
        keys -= _keys_used_by(other)
    for path in filter(Path.exists, (cache_dir / name for name in (DOCUMENTS, INDEXES, VECTORS))):
        with closing(Cache(path)) as cache:
            cache.remove(keys)


def _keys_used_by(mission: RunDir) -> set[bytes]:
    keys = content_of(mission.locks / "cached") or b""
    return {keys[start : start + _KEY_BYTES] for start in range(0, len(keys), _KEY_BYTES)}


def _checksum(key: bytes, value: bytes) -> bytes:
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(4)
