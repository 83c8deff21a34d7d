"""Each document as it was last read, kept under the home directory. Deleting the file loses only time."""

import hashlib
import json
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from research_assets.kinds.answers.reading.index import READER_VERSION, Text
from research_assets.kinds.answers.reading.pieces import Parsed, Piece
from research_assets.models.base import now

_KEPT_S = 30 * 86_400


@dataclass(frozen=True)
class Visit:
    """What one address gave."""

    text: Text | None = None
    links: dict[str, str] = field(default_factory=dict)
    """Their words, by address."""
    moved_to: str = ""
    validators: dict[str, str] = field(default_factory=dict)
    """What tells whether it has changed."""
    checked_at: float = field(default_factory=time.time)


def text_of(url: str, body: bytes, content_type: str | None, parsed: Parsed) -> Text:
    title = parsed.title[:300] or url.rstrip("/").rpartition("/")[2]
    return Text(url, title, hashlib.sha256(body).hexdigest(), content_type, now().isoformat(), parsed.pieces)


def text_from_json(fields: list[Any]) -> Text:
    text = Text(*fields)
    return text._replace(pieces=[Piece(*piece) for piece in text.pieces])


class DocumentCache:
    def __init__(self, connection: sqlite3.Connection | None) -> None:
        self._connection, self._lock = connection, threading.Lock()

    def get(self, url: str) -> Visit | None:
        if row := self._run("select visit from visits where url = ? and version = ?", url, READER_VERSION):
            visit = Visit(**json.loads(row[0]))
            return replace(visit, text=visit.text and text_from_json(list(visit.text)))
        return None

    def put(self, url: str, visit: Visit, body: bytes | None = None) -> Visit:
        stored = json.dumps(vars(visit))
        self._run("replace into visits values (?, ?, ?, ?)", url, READER_VERSION, visit.checked_at, stored)
        if body and visit.text:
            self._run("replace into bodies values (?, ?, ?)", url, visit.text.sha256, zlib.compress(body, 1))
        return visit

    def body(self, text: Text) -> bytes | None:
        row = self._run("select body from bodies where sha256 = ?", text.sha256)
        return zlib.decompress(row[0]) if row else None

    def _run(self, sql: str, *values: object) -> Any:
        with self._lock, suppress(sqlite3.Error):
            return self._connection and self._connection.execute(sql, values).fetchone()
        return None


@contextmanager
def open_cache(folder: Path) -> Iterator[DocumentCache]:
    """One that cannot be opened holds nothing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(folder / "documents.sqlite", isolation_level=None, check_same_thread=False)
        connection.executescript(
            "pragma synchronous = off;"
            "create table if not exists visits (url primary key, version, checked_at, visit);"
            "create table if not exists bodies (url primary key, sha256, body);"
            "create index if not exists by_content on bodies (sha256);"
        )
        if connection.execute("delete from visits where checked_at < ?", [time.time() - _KEPT_S]).rowcount:
            connection.execute("delete from bodies where url not in (select url from visits)")
    except (sqlite3.Error, OSError):
        yield DocumentCache(None)
    else:
        with closing(connection):
            yield DocumentCache(connection)
