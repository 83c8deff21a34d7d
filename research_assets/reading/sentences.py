"""Cuts running text into sentences, and tells which language a sentence is in."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from research_assets.reading.word_lists import data_file, words

_STOP = re.compile(r"[.!?…。！？]+[\"'”’»)\]]*")
_NEXT_WORD = re.compile(r"\s{0,9}[\"'“„‘«(\[¿¡]?(\w{1,2}|\S)")
_LAST_WORD = re.compile(r"[\w.]*\Z")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_LONGEST_ABBREVIATION = 12
# One shared word proves nothing: "La Palma is lovely" is not Spanish.
_MARGIN_OVER_DEFAULT = 2


def split_sentences(text: str) -> list[str]:
    """The sentences of `text`, each a verbatim piece of it. A line break always ends one."""
    pieces = (piece.strip() for line in text.splitlines() for piece in _split_line(line))
    return [piece for piece in pieces if _WORD.search(piece)]


def _split_line(line: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(line):
        if _ends_sentence(line, stop, start):
            yield line[start : stop.end()]
            start = stop.end()
    yield line[start:]


def _ends_sentence(line: str, stop: re.Match[str], start: int) -> bool:
    following = _NEXT_WORD.match(line, stop.end())
    if following is None or stop[0][0] in "。！？":
        return True
    after = following[1]
    reach = max(start, stop.start() - _LONGEST_ABBREVIATION)
    last_word = _LAST_WORD.search(line, reach, stop.start())
    before = last_word[0] if last_word else ""
    if stop[0] == "." and _is_abbreviation(before):
        return False
    if not line[stop.end()].isspace():
        # Hurried reviewers leave out the space: "Great pool.The bar was shut."
        return len(before) > 2 and before.isalpha() and before.islower() and len(after) == 2 and after.istitle()
    if stop[0] == "." and before.isdigit() and len(before) <= 2:
        return not _is_ordinal(line[start : stop.start()] if reach == start else line[reach : stop.start()], before)
    if after[0].islower():
        return stop[0] in (".", "!", "?", "!!", "!!!") and "." not in before and len(before) > 3
    return not (after[0].isdigit() and before.casefold() in words("sentences", "before_numbers"))


def _is_abbreviation(word: str) -> bool:
    return word.casefold() in words("sentences", "abbreviations")


def _is_ordinal(lead: str, number: str) -> bool:
    """A list's "1." or the German "im 3. Stock"."""
    earlier = lead.removesuffix(number).casefold().split()
    return not earlier or earlier[-1] in words("sentences", "before_ordinals")


def guess_language(text: str, default: str = "en") -> str:
    """The language whose function words `text` uses most, or `default` where none is clearly ahead of it."""
    languages_of = _languages_by_word()
    found = set(_WORD.findall(text.lower().replace("’", "'")))
    votes = Counter(language for word in found for language in languages_of.get(word, ()))
    best = max(data_file("sentences"), key=lambda language: votes[language])
    return best if votes[best] - votes[default] >= _MARGIN_OVER_DEFAULT else default


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages_of: dict[str, list[str]] = {}
    for language in data_file("sentences"):
        for word in words("sentences", "function_words", language):
            languages_of.setdefault(word, []).append(language)
    return languages_of
