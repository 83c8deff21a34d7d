"""The names that a text may hold. A title such as "2. Best for travel: Nimbus Air ($99)" offers several."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.word_lists import any_of

Cut = Literal["part", "before a comma", "before a word", "tail", "joined"]
"""A part between separators; the start or the end of a part; or two parts with their separator."""

VARIANT = re.compile(r"\d|^(?:plus|pro|max|mini|ultra|lite|air|se|xl|ii|iii|\w)$")
"""A word that makes another model of a model."""
_MAX_PARTS, _MAX_WORDS = 4, 20
_LETTER = re.compile(r"[^\W\d_]|\d{4}")
_WORD = re.compile(r"[^\W_]+")
_RANK = re.compile(
    rf"\W*?(?:(?:{any_of(words('roundups', 'rank_words'))}\.? ?#?|# ?)(\d{{1,3}})(?!\d)\s?[.):–—|-]?"
    r"|\d\.(\d{1,2})\.? (?=[A-Z])"
    r"|(\d{1,3})\s?(?:[.):|/](?!\d)|[–—-]\s|\ufe0f?\u20e3|$)-?(?: platz:?)?|(0[1-9])\s|(\d{1,3}) of \d{1,3}\b)\s*",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"^[^\w#¿$€£&]+|[^\w)+!?'’\"”″*%€]+$")
_SEPARATOR = re.compile(
    r"\s?:\s|:(?=[A-Z])|\s[-–|•·»→/]+\s|\s?[—|]\s?|\s?–\s|(?<=\w)-\s(?=[A-Z])|(?<=\w{3})[.!?]\s(?=[A-Z]\w* [a-z])"
    r"|\s?[(\[]|[)\]]\s?"
)
FIGURE = re.compile(r"[$€£¥₹]\s?\d|\d[\d.,]*\s?(?:[$€£]|EUR|USD|Euro)|\d(?:[.,]\d)?\s?/\s?(?:5|10|100)\b|[★⭐]")
_TAIL = re.compile(
    rf",?\s(?:(?:from|for|at|ab|für|desde|por|dès)\s)?(?:{FIGURE.pattern}|\d[.,]\d\s?/).*"
    r"|,?\s(?:is\s(?:the|our|a)\s|[Bb]est\s(?:[Ff]or|[Oo]verall|[Vv]alue|[Bb]udget)\b).*"
    rf"|\s(?i:{any_of(words('roundups', 'suffixes'))})(?: 20\d\d)?$"
)
_NO_NAME = re.compile(rf"{FIGURE.pattern}|^by |://|www\.|\w@\w|\.\w{{2,3}}/")
_JOINT = re.compile(rf",\s|\s{any_of(words('roundups', 'pairings'))}\s")
_VARIANT_IN_BRACKETS = re.compile(r"\s?\((?!(?i:new|updated)\))(?:[A-Z]\w*|[^()$€£]{0,15}\d[^()$€£]{0,15})\)")
_AWARD = re.compile(
    rf"(?!best western){any_of(words('roundups', 'awards'))}(?![\w'’-])"
    rf"|(?:\S++ ){{0,2}}(?:\w++-)*{any_of(words('roundups', 'award_nouns'))}$",
    re.IGNORECASE,
)
_AFTER_AWARD = re.compile(rf"(?:\w+ ){{1,2}}(?i:{any_of(words('roundups', 'award_adjectives'))}) (?=[A-Z]\S* \S)")
_BARE_NUMBER = re.compile(r"(?:\d{1,2}|20\d\d) (?=[A-Z])")
_CAPITALIZED = r"(?:[A-ZÀ-ÖØ-Þ]|[a-z]{1,4}[A-Z])(?:[\w+]|[&'’.-](?=\w))*+"
_IN_A_NAME = rf"(?:{_CAPITALIZED}|\d[\w+]*+(?:[.-]\w++)*+(?![,:]\d| ?%))"
_PROPER_NAME = re.compile(
    rf"(?<![\w'’.-]){_CAPITALIZED}(?: (?:(?:{any_of(words('roundups', 'links'))}|&) ){{0,2}}{_IN_A_NAME}){{0,8}}"
)


class Spelling(NamedTuple):
    name: str
    start: int
    end: int
    cut: Cut = "part"
    position: int = 0
    """How many parts that are no awards stand before it."""


class Title(NamedTuple):
    spellings: tuple[Spelling, ...]
    rank: int | None
    award: str


@lru_cache(maxsize=8192)
def name_words(name: str) -> tuple[str, ...]:
    """In lower case, and without a leading "the"."""
    found = _WORD.findall(name.casefold().replace("’", "").replace("'", ""))
    return tuple(found[1:] if found[:1] == ["the"] and found[1:] else found)


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    return "".join(name_words(name))


@lru_cache(maxsize=2048)
def read_title(text: str, seams: tuple[int, ...] = ()) -> Title:
    """Every way to cut a name out of a title. `seams` are further places where it may part."""
    ranked = _RANK.match(text)
    rank, start = (int(next(filter(None, ranked.groups()))), ranked.end()) if ranked else (None, 0)
    if rank is None and seams and text[: seams[0]].strip().isdecimal() and seams[0] <= 3:
        rank, start = int(text[: seams[0]]), seams[0]
    found: dict[str, Spelling] = {}
    award = ""
    for cuts in dict.fromkeys([seams, ()]):
        named: list[tuple[int, int]] = []
        for first, last in _parts(text, start, cuts):
            is_aside = named and text.count("(", 0, first) > text.count(")", 0, first)
            if _AWARD.match(text[first:last]):
                award = award or text[first:last]
                if after := _AFTER_AWARD.match(text, first, last):
                    award = after[0].strip()
                    _add(found, text, after.end(), last, "tail", len(named))
            elif _LETTER.search(text, first, last) and not is_aside:
                for begin, end, cut in _cuts(text, first, last):
                    _add(found, text, begin, end, cut, len(named))
                named.append((first, last))
        for position, ((first, end), (begin, last)) in enumerate(pairwise(named[:3])):
            if text[end:begin].strip() in (":", "-", "–"):
                _add(found, text, first, last, "joined", position)
    return Title(tuple(found.values()), rank, award)


def proper_names(text: str, is_common: Callable[[str], bool], is_proper: Callable[[str], object]) -> Iterator[Spelling]:
    """The runs of capitalized words in running text.

    A capital that opens a sentence does not count for a common word, nor for a lone one that never has it elsewhere.
    """
    for run in _PROPER_NAME.finditer(text):
        start, end = run.span()
        if text[max(start - 4, 0) : start].rstrip(' "“”)')[-1:] in ("", ".", "!", "?", ":"):
            first, _, rest = run[0].partition(" ")
            if is_common(first.lower()) or not (rest or is_proper(first.lower()) or text.startswith(" (", end)):
                if not rest[:1].isupper():
                    continue
                start += len(first) + 1
        if end - start > 1:
            yield Spelling(text[start:end], start, end)


def _parts(text: str, start: int, seams: Sequence[int]) -> list[tuple[int, int]]:
    gaps = sorted([gap.span() for gap in _SEPARATOR.finditer(text, start)] + [(at, at) for at in seams if at > start])
    starts, ends = [start, *(end for _, end in gaps)], [*(begin for begin, _ in gaps), len(text)]
    spans = (_undecorated(text, first, last) for first, last in zip(starts, ends, strict=True) if first < last)
    return [(first, last) for first, last in spans if first < last][:_MAX_PARTS]


def _cuts(text: str, start: int, end: int) -> Iterator[tuple[int, int, Cut]]:
    end = tail.start() if (tail := _TAIL.search(text, start, end)) else end
    for joint in islice(_JOINT.finditer(text, start, end), 2):
        yield start, joint.start(), "before a comma" if joint[0][0] == "," else "before a word"
    if number := _BARE_NUMBER.match(text, start, end):
        yield number.end(), end, "tail"
    variant = _VARIANT_IN_BRACKETS.match(text, end)
    yield start, variant.end() if variant and not _AWARD.match(variant[0].strip(" ()")) else end, "part"


def _add(found: dict[str, Spelling], text: str, start: int, end: int, cut: Cut, position: int) -> None:
    start, end = _undecorated(text, start, end)
    name = text[start:end]
    if name[-1:] in "\"”’'" and not re.search("[\"“„‘'].|\\d.$", name):
        name = name[:-1]
    is_question = name.endswith("?") and name.count(" ") > 2
    if len(name) > 1 and name.count(" ") < _MAX_WORDS and not (is_question or _NO_NAME.search(name)):
        found.setdefault(name, Spelling(name, start, end, cut, position))


def _undecorated(text: str, start: int, end: int) -> tuple[int, int]:
    bare = _DECORATION.sub("", text[start:end])
    start = text.find(bare, start) if bare else end
    return start, start + len(bare)
