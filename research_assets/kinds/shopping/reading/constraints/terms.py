"""Reads text as terms, so that "swimming pools" and "piscina" are both the feature `pool`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.folding import fold

MAX_STATEMENT_CHARS = 2000
MAX_TERM_WORDS = 4

Verdict = Literal["met", "not_met", "disputed"]
"""What one statement says. "disputed" proves nothing, but stops another statement from proving "met"."""
Tokens = tuple[str, ...]

_OPENING_CONTRAST = re.compile(r"^(?:compared (?:to|with)|unlike) [^,]{3,80}, (?=the |it |this )", re.IGNORECASE)
_TOKEN = re.compile(r"[^\W_]+|[,:()€$£?✗✘❌]")


@dataclass(frozen=True, slots=True)
class Term:
    meaning: str
    """A feature's name, or else the word in the singular."""
    start: int
    end: int
    """Its place among the tokens."""
    is_opposite: bool = False
    """It denies its meaning, as "noisy" does `quiet`."""


def plain(text: str) -> str:
    return fold(text[:MAX_STATEMENT_CHARS]).replace("'", "").replace("ß", "ss")


def tokens_of(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text))


@cache
def listed(*purposes: str) -> frozenset[str]:
    return frozenset(entry for purpose in purposes for entry in words("constraints", purpose))


@cache
def meanings(purpose: str) -> dict[str, str]:
    """Each spelling in a list, to its meaning."""
    rows = [entry.split() for entry in words("constraints", purpose)]
    first = purpose == "opposites"
    return {_singular(spelling.split("_")): row[0] for row in rows for spelling in row[first:]}


def _singular(tokens: Sequence[str]) -> str:
    return " ".join(re.sub(r"(?<=...)ies$", "y", word).removesuffix("s") if len(word) > 2 else word for word in tokens)


@lru_cache(maxsize=4096)
def terms_of(tokens: tuple[str, ...]) -> tuple[Term, ...]:
    """The longest listed phrase at each place. A lookalike such as "pool table" is a term of its own."""
    singular = [_singular([token]) for token in tokens]
    if tokens and singular[-1] in meanings("labels") and listed("negations").issuperset(tokens[:-1]):
        singular[-1] = meanings("labels")[singular[-1]]
    found, start = [], 0
    while start < len(tokens):
        ends = range(min(start + MAX_TERM_WORDS, len(tokens)), start, -1)
        known = ((end, _known_phrases().get(" ".join(singular[start:end]))) for end in ends)
        end, (meaning, is_opposite) = next(((e, k) for e, k in known if k), (start + 1, (singular[start], False)))
        found.append(Term(meaning, start, end, is_opposite))
        start = end
    return tuple(found)


@cache
def _known_phrases() -> dict[str, tuple[str, bool]]:
    known = {_singular(phrase.split()): (phrase, False) for phrase in listed("lookalikes")}
    for purpose in ("modifiers", "features", "opposites"):
        known |= {spelling: (meaning, purpose == "opposites") for spelling, meaning in meanings(purpose).items()}
    return known


def phrases_among(tokens: Sequence[str], *purposes: str) -> list[str]:
    """The listed phrases in these tokens, each the longest at its place: "no charge", not also "charge"."""
    found, start = [], 0
    while start < len(tokens):
        runs = (" ".join(tokens[start:end]) for end in range(min(start + MAX_TERM_WORDS, len(tokens)), start, -1))
        phrase = next((run for run in runs if run in listed(*purposes)), "")
        found += [phrase] if phrase else []
        start += phrase.count(" ") + 1
    return found


def main_clause(sentence: str) -> str:
    """Without an opening that speaks of others: "Unlike its rivals, it has a grinder"."""
    return _OPENING_CONTRAST.sub("", sentence)


def is_doubtful(sentence: str) -> bool:
    """It asks, supposes, or speaks of another product or time."""
    return "?" in sentence or bool(phrases_among(tokens_of(sentence), "doubts"))
