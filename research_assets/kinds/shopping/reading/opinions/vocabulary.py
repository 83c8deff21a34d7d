"""Finds the entries of word lists in a sentence, whatever their case, accents and endings."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from research_assets.kinds.shopping.reading.word_lists import data_file, words
from research_assets.text.caching import once

_ACCENT = re.compile("[\u0300-\u036f]")
_ELISION = re.compile(r"\b(?:[cdjlmns]|qu)'|'s\b")
_TOKEN = re.compile(r"[\w*]+|[,;:.!?()]")
_SHORTEST_STEM = 3
_LONGEST_STEM = 20


def tokens_of(text: str) -> list[str]:
    """Lower-case words without accents or apostrophes, and the marks that end a clause."""
    return _tokens(text.replace("*", " "))


def _tokens(text: str) -> list[str]:
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold())).replace("’", "'")
    return _TOKEN.findall(_ELISION.sub(" ", plain).replace("'", ""))


class Vocabulary:
    """Phrases, each with the purposes it is listed under. `clean*` takes any ending and `*zimmer` any beginning."""

    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        self._purposes: dict[tuple[str, ...], list[str]] = {}
        for phrase, purpose in entries:
            self._purposes.setdefault(tuple(_tokens(phrase)), []).append(purpose)
        self._openings = {phrase[:length] for phrase in self._purposes for length in range(1, len(phrase))}

    def scan(self, tokens: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
        """Each longest phrase with its purposes, and each token in between with none, in order."""
        start = 0
        while start < len(tokens):
            length, purposes = self._longest_phrase(tokens, start)
            yield " ".join(tokens[start : start + length]), purposes
            start += length

    def _longest_phrase(self, tokens: Sequence[str], start: int) -> tuple[int, Sequence[str]]:
        longest = 1
        while start + longest < len(tokens) and tuple(tokens[start : start + longest]) in self._openings:
            longest += 1
        for length in range(longest, 0, -1):
            *opening, last = tokens[start : start + length]
            for form in _forms(last):
                if purposes := self._purposes.get((*opening, form)):
                    return length, purposes
        return 1, ()


def _forms(word: str) -> Iterator[str]:
    """The entries that would match `word`, the most exact first."""
    yield word
    for length in range(min(len(word), _LONGEST_STEM), _SHORTEST_STEM - 1, -1):
        yield f"{word[:length]}*"
        yield f"*{word[-length:]}"


@once
def vocabulary(name: str, purposes: tuple[str, ...], language: str) -> Vocabulary:
    """The lists `purposes` of `data/<name>.toml` in one language, or in all if the file lacks that one."""
    chosen = language if language in data_file(name) else None
    return Vocabulary((phrase, purpose) for purpose in purposes for phrase in words(name, purpose, chosen))
