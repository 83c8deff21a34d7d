"""Reads a budget's amounts, currency and unit."""

import re
from typing import Any

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.reading.query.lexicon import meanings, pattern
from research_assets.text.folding import fold
from research_assets.text.quantities import parse_number
from research_assets.text.word_lists import COMMON, any_of

MAX_BUDGET = 1e12

_NUMBER = r"\d{1,3}(?: \d{3})+(?:,\d\d)?(?![.,]?\d)|\d+(?:[.,']\d+)*"
_AMOUNT = (
    rf"(?:(?P<before><=currencies>) ?)?(?P<number>{_NUMBER}|<=numbers>(?= (?:<=scales>|<=currencies>)))(?:[.,/]-)?"
    r"(?: ?(?P<scale><=scales>))?(?: ?(?P<after><=currencies>)(?!\d))?"
)
_SHARED_NAMES = {
    "dollar": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD"),
    "crown": ("SEK", "NOK", "DKK", "ISK", "CZK"),
    "peso": ("MXN", "ARS", "COP", "CLP", "PHP", "UYU"),
}


def read_budget(typed: str, default_currency: str, assumptions: list[str]) -> dict[str, Any]:
    """The fields that words such as "100-150 euros a night" set."""
    text = fold(typed)
    if not (amounts := list(pattern(_AMOUNT).finditer(text))):
        return {}
    first, last = amounts[0], amounts[-1]
    if len(amounts) == 2 and pattern(" ?<to> ?").fullmatch(text, first.end(), last.start()):
        scaled = _value(first) * _scale(last)  # "2-3k"
        least, most = sorted([scaled if scaled <= _value(last) else _value(first), _value(last)])
        limits = {"budget_min": least, "budget_max": most}
    else:
        priced = [amount for amount in amounts if amount["before"] or amount["after"]] or amounts
        limits = {_bound(text, amount): _value(amount) for amount in sorted(priced, key=_value)}
    if not 0 < max(limits.values()) <= MAX_BUDGET:
        raise BadInputError(
            f'"{typed[:60]}" cannot be a budget. Give one such as "under 200 EUR". '
            "In a shell, put a query with $ in single quotes."
        )
    if limits.get("budget_min", 0) > limits.get("budget_max", MAX_BUDGET):
        raise BadInputError("The budget's lower end is above its upper end. Write it like 100-200 EUR.")
    if list(limits) == ["budget_max"] and pattern("<about>").search(text):
        assumptions.append(f'"{typed}" is taken as the most to pay.')
    return {**limits, "budget_currency": _currency(amounts, default_currency, assumptions), **_unit(text)}


def is_a_price_limit(typed: str) -> bool:
    """Whether the words are only a bound and a sum of money. Pounds may be a weight."""
    said = pattern(rf"{any_of(COMMON.words('quantities', 'at_most'))} ?{_AMOUNT}").fullmatch(fold(typed))
    return bool(said and (said["before"] or said["after"]) and "pound" not in said[0])


def _scale(amount: re.Match[str]) -> int:
    return int(meanings("scales").get(amount["scale"], 1))


def _value(amount: re.Match[str]) -> float:
    return round(parse_number(meanings("numbers").get(amount["number"], amount["number"])) * _scale(amount), 2)


def _bound(text: str, amount: re.Match[str]) -> str:
    """ "Over 200" is a lower end, and "nothing over 200" an upper one."""
    lower = pattern(r"(?P<negation><negations>[^\d,]*)?<at_least> ?$").search(text, 0, amount.start())
    is_lower = not lower["negation"] if lower else pattern(" ?<or_more>").match(text, amount.end())
    return "budget_min" if is_lower else "budget_max"


def _unit(text: str) -> dict[str, str]:
    units = [meanings("per_units")[unit] for unit in pattern("<=per_units>").findall(text)]
    term = next((unit for unit in units if unit in ("month", "year")), None)
    if term and {"seat", "person"} & set(units):
        return {"budget_per": f"seat_{term}"}
    return {"budget_per": "person" if "person" in units else units[0]} if units else {}


def _currency(amounts: list[re.Match[str]], default: str, assumptions: list[str]) -> str:
    named = [meanings("currencies")[sign] for amount in amounts for sign in amount.group("before", "after") if sign]
    stated = min(named, key=lambda name: name in _SHARED_NAMES, default=None)
    if stated is None:
        assumptions.append(f"The budget has no currency, so {default} is assumed.")
    elif stated in _SHARED_NAMES:
        chosen = default if default in _SHARED_NAMES[stated] else _SHARED_NAMES[stated][0]
        assumptions.append(f"The budget's {stated}s are taken to be {chosen}.")
        return chosen
    return stated or default
