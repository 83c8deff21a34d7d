"""Requirements with a number: "under 7 kg", "at least 16 GB RAM", "within 500 m of the beach"."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from research_assets.kinds.shopping.reading.constraints.terms import (
    Tokens,
    Verdict,
    is_doubtful,
    listed,
    meanings,
    phrases_among,
    terms_of,
    tokens_of,
)
from research_assets.kinds.shopping.reading.names import vocabulary as names
from research_assets.kinds.shopping.reading.query.amounts import parse_number
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.word_lists import any_of

# A size named without "under" or "over" is nominal: a 55-inch screen measures 54.6.
NOMINAL_TOLERANCE = 0.03
# A chair "up to 150 kg" must carry that much; a bicycle "up to 12 kg" must weigh no more.
LIGHTEST_LOAD_KG = 80

Bound = Literal["at_most", "at_least"]

_BREAK = re.compile(r"[;|\n]|[,.](?!\d)")
_CHOICE_OF_FIGURES = re.compile(r"\d(?:, | and | or | ?[/-] ?)\d")
_SIZED_BY_DEFAULT = {"time": "battery", "length": "screen"}


@dataclass(frozen=True)
class Quantity:
    dimension: str
    value: float
    """In the dimension's base unit."""
    before: str
    after: str
    """The words of its phrase, up to the quantities on either side."""
    written: str
    number: float
    unit: str

    @property
    def bound(self) -> Bound | None:
        return bound_in(self.before) or bound_in(self.after)

    @property
    def subjects(self) -> set[str]:
        features = set(meanings("features").values())
        return {term.meaning for term in terms_of(tokens_of(f"{self.before} {self.after}"))} & features


@dataclass(frozen=True)
class Limit:
    dimension: str
    least: float
    most: float
    subjects: frozenset[str]
    """What is measured, if the requirement says: `battery`, `width`."""
    place: str = ""
    """What a distance is measured from."""

    def verdicts(self, statement: str) -> Iterator[Verdict]:
        alike = [quantity for quantity in quantities_in(statement) if quantity.dimension == self.dimension]
        if not alike or is_doubtful(statement):
            return
        # In "8 hours of battery, 32 hours with the case", the second figure may be the one that counts.
        has_second_figure = bool(self.subjects) and any(self._holds(other) and not other.subjects for other in alike)
        has_second_figure |= bool(_CHOICE_OF_FIGURES.search(statement))
        for quantity in alike:
            if not self._is_about(quantity, statement) or self._is_left_open(quantity):
                continue
            if self._holds(quantity):
                yield "met"
            elif not has_second_figure:
                yield "not_met"

    def _holds(self, quantity: Quantity) -> bool:
        return self.least * (1 - 1e-9) <= quantity.value <= self.most * (1 + 1e-9)

    def _is_about(self, quantity: Quantity, statement: str) -> bool:
        around = tokens_of(f"{quantity.before} {quantity.after}")
        lead = tokens_of(quantity.before)[-3:]
        if (self.dimension == "time" and phrases_among(lead, "charging")) or _is_no_reading(quantity, lead):
            return False
        if self.place:
            return self.place in tokens_of(quantity.after)
        if self.subjects:
            return self.subjects <= quantity.subjects
        if self.dimension == "mass":
            return is_own_weight(quantity, statement)
        if self.dimension == "stars":
            is_scale = re.search(r"\d ?(?:/|out of|of|von|de|sur) ?$", quantity.before)
            return quantity.value.is_integer() and not (is_scale or phrases_among(around, "rating_words"))
        usual = _SIZED_BY_DEFAULT.get(self.dimension)
        return usual is None or usual in quantity.subjects

    def _is_left_open(self, quantity: Quantity) -> bool:
        """ "Weighs under 8 kg" does not settle "under 7 kg". A maker's "up to 30 hours" is taken at its word."""
        is_within = self._holds(quantity)
        if quantity.bound == "at_most":
            return not is_within and quantity.value > self.most
        if quantity.bound == "at_least":
            return self.most < math.inf if is_within else quantity.value < self.least
        return False


@lru_cache(maxsize=256)
def read_limit(constraint: str) -> Limit | None:
    found = quantities_in(constraint)
    if not found:
        return None
    last = found[-1]
    least, most = last.value * (1 - NOMINAL_TOLERANCE), last.value * (1 + NOMINAL_TOLERANCE)
    if span := re.search(r"(\d+(?:[.,]\d+)?) ?(?:[^\W\d]+ )?(?:-|[^\W\d]+) ?(\d+(?:[.,]\d+)?)", constraint):
        least, most = last.value * parse_number(span[1]) / (parse_number(span[2]) or 1), last.value
    elif last.dimension == "mass" and last.value >= LIGHTEST_LOAD_KG and _is_load(last):
        return Limit("mass", last.value, math.inf, frozenset({"capacity"}))
    elif last.bound == "at_most":
        least, most = 0, last.value
    elif last.bound == "at_least" or "+" in constraint or last.dimension in ("data", "time", "charge", "frequency"):
        least, most = last.value, math.inf
    place = re.search(r"\b(?:of|from|to) the (\w+)$", last.after.strip()) if not last.subjects else None
    return Limit(last.dimension, least, most, frozenset(last.subjects), place[1] if place else "")


def is_own_weight(quantity: Quantity, statement: str) -> bool:
    around = tokens_of(f"{quantity.before} {quantity.after}")
    is_weighed = phrases_among(tokens_of(statement), "weight") or not around
    return bool(is_weighed) and not (phrases_among(around, "other_weights") or _names_a_part(quantity.before))


def bound_in(text: str) -> Bound | None:
    found = _bound_pattern().findall(text)
    return None if not found else "at_most" if found[-1] in listed("at_most") else "at_least"


def _is_no_reading(quantity: Quantity, lead: Tokens) -> bool:
    """The figure is denied, or is a difference: "doesn't last 20 hours", "cuts noise by 30 dB"."""
    is_denied = quantity.bound is None and not listed("negations").isdisjoint(lead)
    return is_denied or not listed("differences").isdisjoint(lead[-1:])


def _names_a_part(text: str) -> bool:
    return not names.listed("accessories", "parts").isdisjoint(tokens_of(text))


def _is_load(quantity: Quantity) -> bool:
    return bool(phrases_among(tokens_of(quantity.before), "other_weights"))


@cache
def _units() -> dict[str, tuple[str, float]]:
    rows = map(str.split, words("constraints", "units"))
    return {spelling: (dimension, float(size)) for dimension, size, *spellings in rows for spelling in spellings}


@cache
def _quantity_pattern() -> re.Pattern[str]:
    number = r"(?<![\w.,])(\d{1,9}(?:[.,]\d{1,3}){0,2})"
    return re.compile(rf"{number}\+?[ -]?({any_of(_units())})(?!\w)(?:(?:(?<=lb)|(?<=lbs)) (\d\d?) ?oz)?")


@cache
def _bound_pattern() -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d]){any_of(listed('at_most', 'at_least'))}(?![^\W\d])")


@lru_cache(maxsize=4096)
def quantities_in(text: str) -> tuple[Quantity, ...]:
    text = re.sub(r"\b(over|under|about|lasts?|than|for|to) an? (?=(?:hour|day|week|month)\b)", r"\1 1 ", text)
    matches = list(_quantity_pattern().finditer(text))
    edges = [0, *(edge for match in matches for edge in match.span()), len(text)]
    gaps = [_phrases(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    found = []
    for i, match in enumerate(matches):
        dimension, size = _units()[match[2]]
        number = _number(match[1], dimension, size)
        value = number * size + int(match[3] or 0) * _units()["oz"][1]
        before, after = gaps[i][-1], gaps[i + 1][0]
        # Words between two quantities go with the first if they name a part ("8GB RAM 256GB SSD").
        if i and len(gaps[i]) == 1 and len(before.split()) == 1 and ":" not in before:
            before = ""
        if i + 1 < len(matches) and len(gaps[i + 1]) == 1 and (len(after.split()) > 1 or ":" in after):
            after = after if ":" not in after and not phrases_among(tokens_of(after), "other_weights") else ""
        found.append(Quantity(dimension, value, before, after, match[0], number, match[2]))
    return tuple(found)


def _phrases(text: str) -> list[str]:
    unabbreviated = re.sub(r"\b(max|min|mind|ca|approx)\.", r"\1", text)
    joined = word_pattern("constraints", "conjunctions")
    contrast = word_pattern("constraints", "contrasts")
    return _BREAK.split(contrast.sub(",", joined.sub(",", unabbreviated)))


def _number(typed: str, dimension: str, size: float) -> float:
    """1.250 kg has decimals, where 1.250 g has thousands."""
    if dimension == "mass" and size > 0.1 and typed.count(".") + typed.count(",") == 1:
        return float(typed.replace(",", "."))
    return parse_number(typed)
