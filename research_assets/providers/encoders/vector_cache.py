"""Each text's vector, kept under the home directory so that no text is encoded twice. Deleting it loses only time."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

_CHUNK = 128
_MOST_KEPT = 500_000


def cached(
    path: Path | None,
    model: str,
    texts: Sequence[str],
    compute: Callable[[Sequence[str]], list[bytes]],
    on_progress: Callable[[int, int], None],
) -> list[bytes]:
    keys = {text: hashlib.sha256(f"{model}\n{text}".encode("utf-8", "replace")).digest()[:16] for text in texts}
    known = _read(path, list(keys.values()))
    missing = [text for text, key in keys.items() if key not in known]
    for start in range(0, len(missing), _CHUNK):
        on_progress(start, len(missing))
        chunk = missing[start : start + _CHUNK]
        new = dict(zip((keys[text] for text in chunk), compute(chunk), strict=True))
        _write(path, new)
        known |= new
    return [known[keys[text]] for text in texts]


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=10)
    connection.execute("pragma synchronous = off")
    connection.execute("create table if not exists vectors (key blob unique, vector blob)")
    return connection


def _read(path: Path | None, keys: list[bytes]) -> dict[bytes, bytes]:
    if path:
        with suppress(sqlite3.Error, OSError), closing(_connect(path)) as connection:
            rows = (
                connection.execute("select key, vector from vectors where key = ?", [key]).fetchone() for key in keys
            )
            return dict(filter(None, rows))
    return {}


def _write(path: Path | None, vectors: dict[bytes, bytes]) -> None:
    if path:
        with suppress(sqlite3.Error, OSError), closing(_connect(path)) as connection, connection:
            connection.executemany("insert or ignore into vectors values (?, ?)", vectors.items())
            connection.execute("delete from vectors where rowid < (select max(rowid) from vectors) - ?", [_MOST_KEPT])
