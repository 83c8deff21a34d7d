"""A query being read. Each reader takes its words out of the text, so that no word is read twice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from research_assets.kinds.shopping.reading.query.lexicon import detect_language, entries, meanings, pattern
from research_assets.text.folding import fold

TAKEN = "\0"
"""Stands for each character that has been read."""


@dataclass
class Draft:
    text: str
    """As typed."""
    rest: str
    """Folded, and without what has been read. Positions are those of `text`."""
    language: str
    fields: dict[str, Any] = field(default_factory=dict)
    constraints: list[tuple[int, str]] = field(default_factory=list)
    """Each with its position, to list them in the order typed."""
    uses: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, text: str) -> "Draft":
        return cls(text, fold(text), detect_language(text, fold(text)))

    def find(self, template: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        return pattern(self.language, template).search(self.rest, start, len(self.rest) if end is None else end)

    def find_all(self, template: str) -> Iterator[re.Match[str]]:
        return pattern(self.language, template).finditer(self.rest)

    def at(self, template: str, start: int, end: int | None = None) -> re.Match[str] | None:
        return pattern(self.language, template).match(self.rest, start, len(self.rest) if end is None else end)

    def word_after(self, position: int, *purposes: str) -> int | None:
        """The end of the longest listed word that comes next."""
        start = len(self.rest) - len(self.rest[position:].lstrip(" "))
        ends = (start + len(word) for word in self.words(*purposes) if self.rest.startswith(word, start))
        return max((end for end in ends if self._is_boundary(end)), default=None)

    def word_before(self, position: int, *purposes: str) -> int | None:
        """The start of the longest listed word that comes just before."""
        head = self.rest[:position].rstrip(" ")
        starts = (len(head) - len(word) for word in self.words(*purposes) if head.endswith(word))
        return min((start for start in starts if self._is_boundary(start)), default=None)

    def back_over(self, position: int, *purposes: str) -> int:
        """The start of the run of listed words that comes just before."""
        while (start := self.word_before(position, *purposes)) is not None:
            position = start
        return position

    def _is_boundary(self, position: int) -> bool:
        pair = self.rest[max(position - 1, 0) : position + 1]
        return len(pair) < 2 or not (pair.isalpha() or re.fullmatch(r"\w-|-[a-z]|\d\d", pair))

    def words(self, *purposes: str) -> tuple[str, ...]:
        return entries(self.language, *purposes)

    def meaning(self, purpose: str, spelling: str) -> str:
        return meanings(self.language, purpose)[spelling]

    def number(self, spelling: str) -> int:
        return int(spelling if spelling.isdecimal() else self.meaning("numbers", spelling))

    def take(self, start: int, end: int) -> str:
        """Marks the span as read, and returns it as typed."""
        self.rest = self.rest[:start] + TAKEN * (end - start) + self.rest[end:]
        return self.text[start:end].strip()

    def require(self, start: int, end: int) -> None:
        self.constraints.append((start, self.take(start, end)))

    @property
    def has_digits(self) -> bool:
        return any(map(str.isdecimal, self.rest))

    def is_capitalised(self, position: int) -> bool:
        """A capital stands here, in a query whose capitals mean something."""
        return self.text[position].isupper() and not (self.text.isupper() or self.text.istitle())
