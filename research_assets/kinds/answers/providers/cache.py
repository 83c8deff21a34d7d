"""Each document as it was last read, kept under the home directory. Deleting the file loses only time."""

import hashlib
import json
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from research_assets.providers.access import Access
from research_assets.reading.chunks import TextChunk
from research_assets.reading.index import EXTRACTED, READER_VERSION, ChunkedDocument
from research_assets.store.cache import DOCUMENTS, Cache

_KEPT_S = 30 * 86_400


@dataclass(frozen=True)
class Visit:
    """What one address gave."""

    text: ChunkedDocument | None = None
    links: dict[str, str] = field(default_factory=dict)
    """Their words, by address."""
    moved_to: str = ""
    failure: str = ""
    """Why it gave nothing."""
    validators: dict[str, str] = field(default_factory=dict)
    """What tells whether it has changed."""
    checked_at: float = field(default_factory=time.time)


def text_from_json(fields: list[Any]) -> ChunkedDocument:
    text = ChunkedDocument(*fields)
    return text._replace(chunks=[TextChunk(*chunk) for chunk in text.chunks])


@dataclass(frozen=True)
class DocumentCache:
    _cache: Cache

    def get(self, url: str) -> Visit | None:
        if stored := self._cache.get(f"{READER_VERSION} {url}"):
            visit = Visit(**json.loads(stored))
            if visit.text:
                visit = replace(visit, text=(text := text_from_json(list(visit.text))))
                self._cache.note_use(f"body {text.url}")
            return visit
        return None

    def put(self, url: str, visit: Visit, body: bytes | None = None) -> Visit:
        text = visit.text if visit.text and visit.text.content_type != EXTRACTED else None
        bodies = {f"body {text.url}": zlib.compress(body, 1)} if body and text else {}
        self._cache.put({f"{READER_VERSION} {url}": json.dumps(vars(visit)).encode(), **bodies})
        return visit

    def body(self, text: ChunkedDocument) -> bytes | None:
        body = (stored := self._cache.get(f"body {text.url}")) and zlib.decompress(stored)
        return body if body and hashlib.sha256(body).hexdigest() == text.sha256 else None


@contextmanager
def open_cache(access: Access) -> Iterator[DocumentCache]:
    with Cache(access.settings.cache_dir / DOCUMENTS, access.evidence.lease.run_dir, max_age_s=_KEPT_S) as cache:
        yield DocumentCache(cache)
