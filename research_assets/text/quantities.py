"""Figures with their units, as intervals that can be compared: "up to 30 hours", "8-16GB", "under 7 kg"."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from research_assets.text.word_lists import COMMON, any_of

COUNT, UNLIMITED = "count", 1e9
_REACH = 30
# A size named without "under" or "over" is nominal: a 55-inch screen measures 54.6.
_NOMINAL = 0.04
_MORE_IS_BETTER = {COUNT, "sealing", "data", "bandwidth", "time", "charge", "energy", "frequency", "suction", "stars"}
_MORE_IS_BETTER |= {"light", "brightness", "pixels", "speed", "torque", "engine", "economy", "power"}
# Nobody asks for a thing that weighs this much, or is this long: it is a load, or a range.
_MIN_CAPACITY = {"mass": 80, "length": 1000}


@dataclass(frozen=True)
class Quantity:
    dimension: str
    low: float
    high: float
    """Both in the dimension's base unit. They are equal unless the text gives a range or a bound."""
    start: int
    end: int
    number: float
    unit: str
    bound: str | None = None
    """`at_most` or `at_least`, where the text says so."""

    def is_within(self, limit: "Quantity") -> bool | None:
        """None where it is so only in part, as "8-16GB" is of "at least 16GB"."""
        low, high = limit.low * (1 - 1e-6), limit.high * (1 + 1e-6)
        if low <= self.low and self.high <= high:
            return True
        return False if self.high < low or high < self.low else None


def parse_number(typed: str) -> float:
    """The last separator is a decimal point unless three digits follow it: 1.200 and 1,200 are the same."""
    *groups, last = re.split(r"[.,' ]", typed)
    separators = re.findall(r"[.,]", typed)
    if groups and (len(last) != 3 or groups == ["0"] or len(set(separators)) > 1):
        return float(f"{''.join(groups)}.{last}")
    return float("".join(groups) + last)


@lru_cache(maxsize=4096)
def quantities_in(text: str) -> tuple[Quantity, ...]:
    """What a source states. "Over 30 hours" is open above, and "up to 30 hours" is taken at its word."""
    return tuple(found if _is_up_to(text, found) else _bounded(found, found.bound) for found in _figures_in(text))


def limits_in(need: str) -> list[Quantity]:
    """The values that would meet each figure of a need. Without a bound, the dimension says which way is better."""
    limits = []
    for found in _figures_in(need):
        is_capacity = found.high >= _MIN_CAPACITY.get(found.dimension, math.inf)
        bound = found.bound
        if found.dimension in ("time", "length") and COMMON.word_pattern("quantities", "distance").search(need):
            bound = bound or "at_most"
        elif _is_up_to(need, found):
            bound = "at_least" if is_capacity or (not bound and found.dimension in _MORE_IS_BETTER) else "at_most"
        elif not bound and (is_capacity or found.dimension in _MORE_IS_BETTER):
            bound = "at_least"
        nominal = replace(found, low=found.low * (1 - _NOMINAL), high=found.high * (1 + _NOMINAL))
        limits.append(_bounded(found, bound) if bound and found.low == found.high else nominal)
    return limits


def _figures_in(text: str) -> Iterator[Quantity]:
    before, after = _edges("at_most", "at_least")
    for found in map(_quantity, _pattern().finditer(text)):
        said = before.search(text, max(found.start - _REACH, 0), found.start) or after.match(text, found.end)
        is_most = said and said[1].lower() in COMMON.words("quantities", "at_most")
        is_least = said or "+" in text[found.start : found.end]
        yield replace(found, bound="at_most" if is_most else "at_least" if is_least else None)


def _is_up_to(text: str, found: Quantity) -> bool:
    return bool(_edges("up_to")[0].search(text, max(found.start - _REACH, 0), found.start))


def _bounded(found: Quantity, bound: str | None) -> Quantity:
    low, high = 0 if bound == "at_most" else found.low, math.inf if bound == "at_least" else found.high
    return replace(found, low=low, high=high)


def _quantity(match: re.Match[str]) -> Quantity:
    if water := match["water"]:
        return Quantity("sealing", int(water), int(water), *match.span(), int(water), "IP")
    unit = (match["unit"] or "").casefold()
    dimension, size = _units().get(unit, (COUNT, 1.0))
    numbers = [_number(typed, dimension, size) for typed in (match["first"] or match["number"], match["number"])]
    if match["first"] and match["first"].isalpha() and numbers[0] > numbers[1]:
        numbers = [sum(numbers)] * 2  # "twenty-four" is no range.
    ounces = int(match["ounces"] or 0) * _units()["oz"][1]
    low, high = min(numbers) * size + ounces, max(numbers) * size + ounces
    return Quantity(dimension, low, high, *match.span(), numbers[1], unit)


def _number(typed: str, dimension: str, size: float) -> float:
    """1.250 kg has decimals, where 1.250 g has thousands."""
    if not typed[0].isdigit():
        return _numbers().get(typed.casefold(), 1)
    has_decimals = dimension == "mass" and size > 0.1 and typed.count(".") == 1 and "," not in typed
    return float(typed) if has_decimals else parse_number(typed)


@cache
def _units() -> dict[str, tuple[str, float]]:
    rows = map(str.split, COMMON.words("quantities", "units"))
    return {spelling: (dimension, float(size)) for dimension, size, *spellings in rows for spelling in spellings}


@cache
def _numbers() -> dict[str, float]:
    return {word: float(value) for value, word in map(str.split, COMMON.words("quantities", "numbers"))}


@cache
def _edges(*purposes: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Patterns for these words where they end before a figure, and where they follow one and its noun."""
    said = any_of(word for purpose in purposes for word in COMMON.words("quantities", purpose))
    before = rf"(?<![^\W\d])({said})\.?(?: of| about| an?| size)? ?$"
    after = rf"(?:(?: [^\W\d]+){{0,2}} (?=or |and up|m[ai]|at |tops)|(?=\+))({said})(?![^\W\d]| ?\d| [^\W\d]+ \d)"
    return re.compile(before, re.IGNORECASE), re.compile(after, re.IGNORECASE)


@cache
def _pattern() -> re.Pattern[str]:
    units, between = any_of(_units()), any_of(COMMON.words("quantities", "between"))
    number = rf"(?:\d{{1,9}}(?:[.,]\d{{1,3}}){{0,2}}|{any_of(_numbers())}\b)"
    return re.compile(
        r"\bIP ?[X\d](?P<water>\d)\b|"
        # Not a price, nor part of a code, a date or a fraction, nor the pronoun "one".
        rf"(?<![\w$€£])(?<!\d[.,/:])(?<!\w-)(?![2-6]G\b|one\b(?![ -]{units}\b))"
        rf"(?:(?:between )?(?P<first>{number}) ?(?:{between}|/(?=\d+ ?[GT]B)|(?<=\d )and) ?)?"
        rf"(?P<number>{number}|(?:(?<=over )|(?<=under ))an?(?= (?:hour|day|week|month|year)\b))"
        rf"(?:\+?[ -]?(?!in \w)(?P<unit>{units})(?:(?:(?<=lb)|(?<=lbs)) (?P<ounces>\d\d?) ?oz)?)?"
        r"(?!\w|[.,/:]\d| ?[$€£°]| (?:hundred|thousand|million|dozen))",
        re.IGNORECASE,
    )
