"""What the words around an amount say of it. The phrases are in `data/money.toml`."""

import re
from functools import cache

from research_assets.kinds.shopping.models.base import Billing, Per
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.word_lists import any_of

_SPACED_LETTER = r"(?=\w)[\0-\u0dff]"  # A range takes time to compile in proportion to its size.
WORD_START = f"(?<![a-z])(?<!{_SPACED_LETTER})"  # The first test is the quicker, and settles most places.
WORD_END = f"(?!{_SPACED_LETTER})"
"""Edges of words. Thai and the scripts of East Asia do not mark them, so there a word may start or end anywhere."""
REACH = 60
"""How many characters to either side of an amount can describe it."""
_UNITS: tuple[Per, ...] = ("night", "stay", "month", "year", "week", "day", "hour", "seat", "person", "item")
BILLING_TERMS: tuple[Billing, ...] = ("annual", "monthly")
_GAP = r"[\s:：(\[*~≈,-]{0,6}"
_MEASURE = r"[\s*)]{0,3}(?:/|<per>\s)\s?(?:\d{1,4}\s?)?(?:<measure>(?!\w)|1[.,]?000|1k)|[kmb]n?\b"
_INSTALMENT = r"(?<![\w.,])\d\d?\s?(?:[x×]|<instalments>)(?:\s<filler>){0,3}[\s:]*\Z|(?:^|[\s(])[-−]\Z"
_STAY = r"(?<![\w.,])(?:[2-9]|[12]\d|<several>)[\s-]<nights>(?!\w)"
_NOUN, _ADVERB = ("|".join(f"(?P<{unit}{kind}><{unit}{kind}>)" for unit in _UNITS) for kind in ("", "_adverb"))
_UNIT = rf"(?:1\s)?(?:{_NOUN})|{_ADVERB}|(?P<night_alone>night$))(?![\w-]|\s<not_a_unit>(?!\w))"
_FIRST_UNIT = r"[\s*(]{0,3}(?:<aside>[\s,]{0,2})?(?:(?:/\s?|<per>\s)" + _UNIT
# A later unit may be joined by a comma or "and": "per user, per month", "pro Person und Nacht".
_LATER_UNIT = r"[\s*,.]{0,3}(?:(?:/\s?|(?:<per>|<and>(?! an ))\s)" + _UNIT


@cache
def pattern(template: str, file: str = "money") -> re.Pattern[str]:
    """Compiles a template for text in lower case, in which `<list>` is any phrase of that list."""
    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", lambda slot: any_of(words(file, slot[1])), template))


def ends_with(before: str, purpose: str) -> bool:
    """Whether a phrase of the list leads up to the amount, give or take a word like "about"."""
    ending = rf"{WORD_START}<{purpose}>\.?(?:{_GAP}<filler>){{0,3}}{_GAP}\Z"
    return bool(before.strip() and pattern(ending).search(before.lower()))


def starts_with(after: str, purpose: str) -> bool:
    return bool(pattern(rf"[\s*)]{{0,3}}<{purpose}>(?!-){WORD_END}").match(after.lower()))


def mentions(text: str, purpose: str) -> re.Match[str] | None:
    return word_pattern("money", purpose).search(text)


def is_not_a_price(before: str, after: str) -> bool:
    """A budget, a saving, a fee, an instalment, a price by weight, or a sum in the millions."""
    return (
        (ends_with(before, "other_before") and not before.lower().rstrip().endswith(words("money", "free_before")))
        or (starts_with(after, "other_after") and not starts_with(after, "new_topic"))
        or bool(pattern(_MEASURE).match(after.lower()) or pattern(_INSTALMENT).search(before.lower()))
    )


def is_former_price(before: str, after: str) -> bool:
    if ends_with(before, "former_before"):
        return not mentions(f"{before} {after}", "when_written")
    # In "$299 RRP $399" the label is the second amount's.
    return starts_with(after, "former_after") and not after.endswith((" ", ":"))


def is_lower_bound(before: str, after: str) -> bool:
    return ends_with(before, "from_before") or starts_with(after, "from_after") or bool(re.match(r"\+(?!\s?\w)", after))


def unit_after(after: str) -> tuple[Per | None, int]:
    """What the amount is per, from a run like "per user/month", and how many characters say so."""
    after, end = after.lower(), 0
    units: set[str] = set()
    while phrase := pattern(_LATER_UNIT if units else _FIRST_UNIT).match(after, end):
        units.add((phrase.lastgroup or "").partition("_")[0])
        end = phrase.end()
    stay = None if units & {"night", "person"} else pattern(_STAY).search(after, end, end + 30)
    if stay and starts_with(after[end:], "for"):
        return "stay", stay.end()
    return _combined(units), end


def unit_before(before: str) -> Per | None:
    """The unit of a label such as "Price per night:" or "Nightly rates from"."""
    clause = re.split(r"[;!?|]|\w{4}\.\s", before.lower())[-1]
    labelled: set[str] = {unit for unit in _UNITS if ends_with(clause, f"{unit}_label")}
    if not labelled and (stay := pattern(_STAY).search(clause)) and len(clause) - stay.end() < 30:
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
    found = ((match.start(), term) for term in BILLING_TERMS if (match := mentions(text, f"billed_{term}")))
    return min(found, default=(0, None))[1]
