"""The pieces of some documents, found by their words and by their meaning."""

import io
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

from research_assets.kinds.answers.reading.pieces import Piece
from research_assets.store.atomic import StorageError, write_atomically
from research_assets.store.documents import digest
from research_assets.text.bm25 import Bm25
from research_assets.text.terms import terms_of

READER_VERSION = 1
"""Raise it when the same bytes would give other pieces or terms."""
_INDEXES_KEPT = 20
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


class Index:
    def __init__(self, texts: Sequence[Text], cache_dir: Path | None = None) -> None:
        """Of pieces with the same words the first counts, so more texts change no piece's place."""
        self.texts, self._cache_dir = texts, cache_dir
        self.key = digest([READER_VERSION, [(text.title, text.sha256) for text in texts]])
        distinct: dict[str, tuple[Text, Piece]] = {}
        for text in texts:
            for piece in text.pieces:
                distinct.setdefault(piece.text, (text, piece))
        self.entries = list(distinct.values())

    def subject(self, place: int) -> str:
        """What the piece is about: its nearest heading."""
        text, piece = self.entries[place]
        return piece.headings[-1] if piece.headings else text.title

    @cached_property
    def in_context(self) -> list[str]:
        """Each piece under its headings."""
        return [
            f"{' / '.join(dict.fromkeys([*piece.headings[:1], *piece.headings[-2:]])) or text.title}: {piece.text}"
            for text, piece in self.entries
        ]

    @cached_property
    def words(self) -> Bm25:
        path = self._cache_dir and self._cache_dir / "indexes" / f"{self.key}.npz"
        if path:
            with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), path.open("rb") as file:
                return Bm25.load(file)
        built = Bm25.of(terms_of(f"{self.subject(place)} {text}") for place, text in enumerate(self.in_context))
        if path and built.size >= _WORTH_KEEPING:
            built.save(content := io.BytesIO())
            with suppress(StorageError, OSError):
                write_atomically(path, content.getvalue())
                for old in sorted(path.parent.glob("*.npz"), key=lambda each: -each.stat().st_mtime)[_INDEXES_KEPT:]:
                    old.unlink()
        return built
