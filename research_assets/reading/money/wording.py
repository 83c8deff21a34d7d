"""What the words around an amount say of it. The phrases are in `data/money.toml`."""

import re
from functools import cache

from research_assets.reading.word_lists import any_of, words
from research_assets.schema.base import Billing, Per

REACH = 60
"""How many characters to either side of an amount can describe it."""
_UNITS: tuple[Per, ...] = ("night", "stay", "month", "year", "week", "day", "hour", "seat", "person", "item")
_BILLING_TERMS: tuple[Billing, ...] = ("annual", "monthly")
_GAP = r"[\s:(\[*~≈,-]{0,6}"


@cache
def _phrases(purpose: str) -> str:
    return any_of(words("money", purpose))


@cache
def _ending_with(purpose: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){_phrases(purpose)}\.?(?:{_GAP}{_phrases('filler')}){{0,3}}{_GAP}\Z")


@cache
def _starting_with(purpose: str) -> re.Pattern[str]:
    return re.compile(rf"[\s*)]{{0,3}}{_phrases(purpose)}(?![\w-])")


@cache
def _holding(purpose: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){_phrases(purpose)}(?!\w)")


def ends_with(before: str, purpose: str) -> bool:
    """Whether a phrase of the list leads up to the amount, give or take a word like "about"."""
    return bool(_ending_with(purpose).search(before.lower()))


def starts_with(after: str, purpose: str) -> bool:
    return bool(_starting_with(purpose).match(after.lower()))


def mentions(text: str, purpose: str) -> bool:
    return bool(_holding(purpose).search(text.lower()))


def is_not_a_price(before: str, after: str) -> bool:
    """A budget, a saving, a fee, an instalment, a price by weight, or a sum in the millions."""
    return (
        ends_with(before, "other_before")
        or starts_with(after, "other_after")
        or bool(_measure().match(after.lower()))
        or bool(_instalment().search(before.lower()))
        or bool(re.match(r"[kKmMbB]n?\b", after))
    )


def is_former_price(before: str, after: str) -> bool:
    return ends_with(before, "former_before") or starts_with(after, "former_after")


def is_lower_bound(before: str, after: str) -> bool:
    return ends_with(before, "from_before") or starts_with(after, "from_after") or bool(re.match(r"\+(?!\s?\w)", after))


@cache
def _measure() -> re.Pattern[str]:
    return re.compile(rf"[\s*)]{{0,3}}(?:/|{_phrases('per')}\s)\s?(?:\d{{1,4}}\s?)?{_phrases('measure')}(?!\w)")


@cache
def _instalment() -> re.Pattern[str]:
    return re.compile(
        rf"(?<![\w.,])\d\d?\s?(?:[x×]|{_phrases('instalments')})(?:\s{_phrases('filler')}){{0,3}}[\s:]*\Z"
    )


@cache
def _unit_phrase() -> re.Pattern[str]:
    nouns = "|".join(f"(?P<{unit}>{_phrases(unit)})" for unit in _UNITS)
    adverbs = "|".join(f"(?P<{unit}_adverb>{_phrases(f'{unit}_adverb')})" for unit in _UNITS)
    aside = rf"(?:{_phrases('aside')}[\s,]{{0,2}})?"
    return re.compile(rf"[\s*,(]{{0,3}}{aside}(?:(?:/\s?|{_phrases('per')}\s)(?:1\s)?(?:{nouns})|{adverbs})(?!\w)\.?")


@cache
def _length_of_stay() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.,])(?:[2-9]|[12]\d|{_phrases('several')})[\s-]{_phrases('nights')}(?!\w)")


def unit_after(after: str) -> tuple[Per | None, int]:
    """What the amount is per, from a run like "per user/month", and how many characters say so."""
    after, units, end = after.lower(), set(), 0
    while phrase := _unit_phrase().match(after, end):
        units.add((phrase.lastgroup or "").removesuffix("_adverb"))
        end = phrase.end()
    if not units & {"night", "day"} and (stay := _length_of_stay().search(after, 0, end + 30)):
        if starts_with(after[end:], "for"):
            return "stay", stay.end()
    return _combined(units), end


def unit_before(before: str) -> Per | None:
    """The unit of a label such as "Price per night:" or "Nightly rates from"."""
    clause = re.split(r"[.;!?|]\s", before.lower())[-1]
    labelled = {unit for unit in _UNITS if ends_with(clause, f"{unit}_label")}
    if not labelled and (stay := _length_of_stay().search(clause)) and len(clause) - stay.end() < 30:
        return "stay"
    return _combined(set(labelled))


def _combined(units: set[str]) -> Per | None:
    if units & {"seat", "person"} and units & {"month", "year"}:
        return "seat_month" if "month" in units else "seat_year"
    if "person" in units:
        return "person"  # a rate per person and night is not the room's rate
    return next((unit for unit in _UNITS if unit in units), None)


def billing_term(text: str) -> Billing | None:
    """The term that the text names first, as in "billed annually"."""
    found = {
        match.start(): term for term in _BILLING_TERMS if (match := _holding(f"billed_{term}").search(text.lower()))
    }
    return found[min(found)] if found else None
