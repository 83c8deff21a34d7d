"""What the words around an amount say of it. The phrases are in `data/money.toml`."""

import re
from functools import cache

from research_assets.kinds.shopping.models.base import Billing, Per
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.word_lists import any_of, starting_a_word

_SPACED_LETTER = r"(?=\w)[\0-\u0dff]"  # A range takes time to compile in proportion to its size.
WORD_START = f"(?<![a-z])(?<!{_SPACED_LETTER})"  # The first test is the quicker, and settles most places.
WORD_END = f"(?!{_SPACED_LETTER})"
"""Edges of words. Thai and the scripts of East Asia do not mark them, so there a word may start or end anywhere."""
REACH = 60
"""How many characters to either side of an amount can describe it."""
_UNITS: tuple[Per, ...] = ("night", "stay", "month", "year", "week", "day", "hour", "seat", "person", "item")
_BILLING_TERMS: tuple[Billing, ...] = ("annual", "monthly")
_GAP = r"[\s:：(\[*~≈,-]{0,6}"


@cache
def phrases(purpose: str) -> str:
    return any_of(words("money", purpose))


@cache
def _ending_with(purpose: str) -> re.Pattern[str]:
    return re.compile(rf"{WORD_START}{phrases(purpose)}\.?(?:{_GAP}{phrases('filler')}){{0,3}}{_GAP}\Z")


@cache
def _starting_with(purpose: str) -> re.Pattern[str]:
    return re.compile(rf"[\s*)]{{0,3}}{phrases(purpose)}(?!-){WORD_END}")


@cache
def _holding(purpose: str) -> re.Pattern[str]:
    return re.compile(rf"{starting_a_word(words('money', purpose))}(?!\w)")


def ends_with(before: str, purpose: str) -> bool:
    """Whether a phrase of the list leads up to the amount, give or take a word like "about"."""
    return bool(before and _ending_with(purpose).search(before.lower()))


def starts_with(after: str, purpose: str) -> bool:
    return bool(_starting_with(purpose).match(after.lower()))


def mentions(text: str, purpose: str) -> bool:
    return bool(_holding(purpose).search(text.lower()))


def is_not_a_price(before: str, after: str) -> bool:
    """A budget, a saving, a fee, an instalment, a price by weight, or a sum in the millions."""
    return (
        (ends_with(before, "other_before") and not before.lower().rstrip().endswith(words("money", "free_before")))
        or (starts_with(after, "other_after") and not starts_with(after, "new_topic"))
        or bool(re.search(r"(?:^|[\s(])[-−]\Z", before))
        or bool(_measure().match(after.lower()))
        or bool(_instalment().search(before.lower()))
        or bool(re.match(r"[kKmMbB]n?\b", after))
    )


def is_former_price(before: str, after: str) -> bool:
    if ends_with(before, "former_before"):
        return not mentions(f"{before} {after}", "when_written")
    # In "$299 RRP $399" the label is the second amount's.
    return starts_with(after, "former_after") and not after.endswith((" ", ":"))


def is_lower_bound(before: str, after: str) -> bool:
    return ends_with(before, "from_before") or starts_with(after, "from_after") or bool(re.match(r"\+(?!\s?\w)", after))


@cache
def _measure() -> re.Pattern[str]:
    return re.compile(
        rf"[\s*)]{{0,3}}(?:/|{phrases('per')}\s)\s?(?:\d{{1,4}}\s?)?(?:{phrases('measure')}(?!\w)|1[.,]?000|1k)"
    )


@cache
def _instalment() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.,])\d\d?\s?(?:[x×]|{phrases('instalments')})(?:\s{phrases('filler')}){{0,3}}[\s:]*\Z")


@cache
def _unit_phrase(*, is_first: bool) -> re.Pattern[str]:
    """A later unit may be joined by a comma or "and": "per user, per month", "pro Person und Nacht"."""
    nouns = "|".join(f"(?P<{unit}>{phrases(unit)})" for unit in _UNITS)
    adverbs = "|".join(f"(?P<{unit}_adverb>{phrases(f'{unit}_adverb')})" for unit in _UNITS)
    gap = rf"[\s*(]{{0,3}}(?:{phrases('aside')}[\s,]{{0,2}})?" if is_first else r"[\s*,.]{0,3}"
    per = phrases("per") if is_first else f"(?:{phrases('per')}|{phrases('and')}(?! an ))"
    unit = rf"(?:/\s?|{per}\s)(?:1\s)?(?:{nouns})|{adverbs}"
    return re.compile(rf"{gap}(?:{unit})(?![\w-]|\s{phrases('not_a_unit')}(?!\w))")


@cache
def _length_of_stay() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.,])(?:[2-9]|[12]\d|{phrases('several')})[\s-]{phrases('nights')}(?!\w)")


def unit_after(after: str) -> tuple[Per | None, int]:
    """What the amount is per, from a run like "per user/month", and how many characters say so."""
    after, end = after.lower(), 0
    units: set[str] = set()
    while phrase := _unit_phrase(is_first=not units).match(after, end):
        units.add((phrase.lastgroup or "").removesuffix("_adverb"))
        end = phrase.end()
    stay = None if units & {"night", "person"} else _length_of_stay().search(after, end, end + 30)
    if stay and starts_with(after[end:], "for"):
        return "stay", stay.end()
    return _combined(units), end


def unit_before(before: str) -> Per | None:
    """The unit of a label such as "Price per night:" or "Nightly rates from"."""
    clause = re.split(r"[;!?|]|\w{4}\.\s", before.lower())[-1]
    if not clause.strip():
        return None
    labelled: set[str] = {unit for unit in _UNITS if ends_with(clause, f"{unit}_label")}
    if not labelled and (stay := _length_of_stay().search(clause)) and len(clause) - stay.end() < 30:
        return None if mentions(clause, "trial") else "stay"
    return _combined(labelled)


def _combined(units: set[str]) -> Per | None:
    if units & {"seat", "person"} and units & {"month", "year"}:
        return "seat_month" if "month" in units else "seat_year"
    if "person" in units:
        return "person"  # a rate per person and night is not the room's rate
    return next((unit for unit in _UNITS if unit in units), None)


def billing_term(text: str) -> Billing | None:
    """The term that the text names first, as in "billed annually"."""
    return next(iter(billing_terms(text)), None)


def billing_terms(text: str) -> list[Billing]:
    lower = text.lower()
    found = {match.start(): term for term in _BILLING_TERMS if (match := _holding(f"billed_{term}").search(lower))}
    return [found[start] for start in sorted(found)]
