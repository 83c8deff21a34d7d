"""The pieces of some documents, found by their words and by their meaning."""

import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property
from posixpath import commonpath, splitext
from typing import NamedTuple
from urllib.parse import unquote

from research_assets.kinds.answers.reading.pieces import Piece
from research_assets.store.cache import Cache
from research_assets.store.documents import digest
from research_assets.text.bm25 import Bm25
from research_assets.text.terms import terms_of, words_of

READER_VERSION = 2
"""Raise it when the same bytes would give other pieces or terms."""
_WORTH_KEEPING = 500


class Text(NamedTuple):
    """A document, as it was read."""

    url: str
    title: str
    sha256: str
    content_type: str | None
    retrieved_at: str
    pieces: list[Piece]
    is_snippet: bool = False
    unread: str = ""
    """The numbers of its pages that have no text."""
    is_private: bool = False
    """Whether it is from a local source."""
    withheld: Sequence[str] = ()
    """The hashes of its pieces, where the run directory keeps these in their place."""

    @property
    def file_name(self) -> str:
        return unquote(self.url.rstrip("/").rpartition("/")[2])


class Index:
    def __init__(self, texts: Sequence[Text], cache: Cache | None = None) -> None:
        """Of pieces with the same words and headings the first counts, so more texts change no piece's place."""
        self.texts, self._cache = texts, cache
        labels = _labels_of(texts)
        self.key = digest([READER_VERSION, [(t.title, t.sha256, len(t.pieces), labels.get(t.url)) for t in texts]])
        self.copies: dict[str, list[tuple[Text, Piece]]] = defaultdict(list)
        """By a piece's words, every place where they stand."""
        distinct: dict[str, tuple[Text, Piece]] = {}
        for text in texts:
            for piece in text.pieces:
                self.copies[piece.text].append((text, piece))
                headings = " / ".join(dict.fromkeys([*piece.headings[:1], *piece.headings[-2:]])) or text.title
                distinct.setdefault(f"{labels.get(text.url, '')}{headings}: {piece.text}", (text, piece))
        self.entries = list(distinct.values())
        self.in_context = list(distinct)
        """Each piece under its headings."""

    def subject(self, place: int) -> str:
        """What the piece is about: its nearest heading."""
        text, piece = self.entries[place]
        return piece.headings[-1] if piece.headings else text.title

    @cached_property
    def words(self) -> Bm25:
        with self._cache if self._cache and len(self.entries) >= _WORTH_KEEPING else nullcontext() as cache:
            if cache and (stored := cache.get(self.key)):
                return Bm25.load(io.BytesIO(stored))
            built = Bm25.of(terms_of(f"{self.subject(place)} {text}") for place, text in enumerate(self.in_context))
            if cache:
                built.save(content := io.BytesIO())
                cache.put({self.key: content.getvalue()})
            return built


def _labels_of(texts: Sequence[Text]) -> dict[str, str]:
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
