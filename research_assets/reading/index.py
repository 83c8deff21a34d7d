"""The chunks of some documents, found by their words and by their meaning."""

import hashlib
import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property
from itertools import islice
from posixpath import commonpath, splitext
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from research_assets.models.base import now
from research_assets.providers.encoders.local_models import Cosines
from research_assets.reading.chunks import TextChunk, chunks_of
from research_assets.reading.documents import ParsedDocument
from research_assets.reading.excerpts import Excerpt, context_under, without_markup
from research_assets.store.cache import Cache
from research_assets.store.documents import digest
from research_assets.text.bm25 import Bm25
from research_assets.text.terms import terms_of, words_of

READER_VERSION = 5
"""Raise it when the same bytes would give other chunks or terms."""
EXTRACTED = "application/octet-stream"
"""The content type of a document whose words cannot be looked up in its bytes."""
_MIN_CHUNKS_TO_CACHE = 500
_MIN_DOCUMENTS_IN_COMMON = 8
_ENCODED_IN_TURN = (150, 50, 50, 50)
_GOLDEN_RATIO = 1.618034


class ChunkedDocument(NamedTuple):
    """A document as it was read, in chunks. Missions store its fields in this order."""

    url: str
    title: str
    sha256: str
    content_type: str | None
    retrieved_at: str
    chunks: list[TextChunk]
    is_snippet: bool = False
    unread: str = ""
    """The numbers of its pages that have no text."""
    is_private: bool = False
    """Whether it is from a local source."""
    withheld: Sequence[str] = ()
    """The hashes of its chunks, where the run directory keeps these in their place."""
    date: str = ""

    @property
    def file_name(self) -> str:
        return unquote(self.url.rstrip("/").rpartition("/")[2])


def chunked(url: str, body: bytes, content_type: str | None, parsed: ParsedDocument) -> ChunkedDocument:
    """The document that was just read from `body`, ready to be indexed."""
    return ChunkedDocument(
        url=url,
        title=parsed.title[:300] or unquote(url.rstrip("/").rpartition("/")[2]),
        sha256=hashlib.sha256(body).hexdigest(),
        content_type=EXTRACTED if parsed.is_extracted else content_type,
        retrieved_at=now().isoformat(),
        chunks=list(chunks_of(parsed.blocks)),
        unread=parsed.unread,
        date=parsed.date,
    )


class PassageIndex:
    def __init__(self, texts: Sequence[ChunkedDocument], cache: Cache | None = None) -> None:
        """Indexes the chunks. Of those with the same words and headings the first counts, so places are stable."""
        self.texts, self._cache = texts, cache
        labels = _labels_of(texts)
        self.key = digest([READER_VERSION, [(t.title, t.sha256, len(t.chunks), labels.get(t.url)) for t in texts]])
        self.copies: dict[str, list[tuple[ChunkedDocument, TextChunk]]] = defaultdict(list)
        """By a chunk's words, every place where they stand."""
        distinct: dict[str, tuple[ChunkedDocument, TextChunk]] = {}
        for text in texts:
            for chunk in text.chunks:
                self.copies[chunk.text].append((text, chunk))
                headings = context_under(text.title, chunk.headings)
                # The ranking of web pages was fitted without their tables' headers.
                is_page = "html" in (text.content_type or "html")
                words = chunk.text if is_page else without_markup(f"{chunk.table_header} {chunk.text}")
                distinct.setdefault(f"{labels.get(text.url, '')}{headings}: {words}", (text, chunk))
        self.entries = list(distinct.values())
        self.in_context = list(distinct)
        """Each chunk under its headings."""

    def subject(self, place: int) -> str:
        """What the chunk is about: its nearest heading."""
        text, chunk = self.entries[place]
        return chunk.headings[-1] if chunk.headings else text.title

    def is_common(self, word: str) -> bool:
        """Whether most of many documents have it, as a manual's pages name their product."""
        having = {self.entries[at][0].url for at in self.words.scores(terms_of(word)).nonzero()[0]}
        return len(having) >= max(_MIN_DOCUMENTS_IN_COMMON, 0.7 * len({text.url for text, _ in self.entries}))

    def explore(self, by_words: NDArray[np.float64], cosines_of: Cosines) -> dict[int, float]:
        """The cosines of a few hundred chunks, since encoding all would take minutes.

        The first are the best by words. Each later batch has the words that went with high cosines so far.
        """
        found: dict[int, float] = {}
        # Chunks that score alike are taken from all over the documents.
        spread = np.arange(len(by_words)) * _GOLDEN_RATIO % 1
        for count in _ENCODED_IN_TURN:
            if len(found) < len(by_words):
                order = np.lexsort((spread, -(self.words.predicted(found) if found else by_words)))
                places = list(islice((int(at) for at in order if at not in found), count))
                found |= zip(places, cosines_of([self.in_context[at] for at in places]), strict=True)
        return found

    def excerpt(self, place: int) -> Excerpt:
        text, chunk = self.entries[place]
        return Excerpt(chunk.text, context_under(text.title, chunk.headings), chunk.table_header)

    @cached_property
    def words(self) -> Bm25:
        with self._cache if self._cache and len(self.entries) >= _MIN_CHUNKS_TO_CACHE else nullcontext() as cache:
            if cache and (stored := cache.get(self.key)):
                return Bm25.load(io.BytesIO(stored))
            built = Bm25.of(terms_of(f"{self.subject(place)} {text}") for place, text in enumerate(self.in_context))
            if cache:
                built.save(content := io.BytesIO())
                cache.put({self.key: content.getvalue()})
            return built


def _labels_of(texts: Sequence[ChunkedDocument]) -> dict[str, str]:
    """By address, the words of their paths for files that share a title, since only those tell them apart."""
    namesakes = defaultdict(set)
    for text in (text for text in texts if text.url.startswith("file:")):
        namesakes[text.title].add(text.url)
    labels: dict[str, str] = {}
    for urls in (urls for urls in namesakes.values() if len(urls) > 1):
        paths = {url: unquote(url.removeprefix("file://")) for url in urls}
        shared = commonpath([f"/{path}" for path in paths.values()])
        labels |= {url: f"{' '.join(words_of(splitext(path[len(shared) :])[0]))} / " for url, path in paths.items()}
    return labels
