"""Reads the numbers of a query that set a limit: its budget, and measures such as "under 7 kg"."""

import re
from dataclasses import dataclass

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.reading.query.draft import Draft

MAX_BUDGET = 1e12
# A bare number below this, before an unknown word, more likely counts that word than money.
SMALLEST_BARE_BUDGET = 50
# "Under 15 pounds" is a weight; "under 150 pounds" is a price.
HEAVIEST_IN_POUNDS = 25

_NUMBER = r"\d{1,3}(?: \d{3})+(?:,\d\d)?(?![.,]?\d)|\d+(?:[.,']\d+)*"
_AMOUNT = (
    rf"(?:(?P<before><=currencies>) ?|(?<![\w.,]))(?P<number>{_NUMBER}|<=numbers>(?= <hundred|thousand>))(?:[.,]-)?"
    r"(?: (?P<hundred><hundred>))?(?: ?(?P<thousand><thousand>))?"
    r"(?: ?(?P<after><=currencies>)(?!\d)|(?![\w]))"
)
_PER = r" ?(?P<per><per>)? ?(?P<unit><=per_units>)"
_SHARED_NAMES = {
    "dollar": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD"),
    "crown": ("SEK", "NOK", "DKK", "ISK", "CZK"),
    "peso": ("MXN", "ARS", "COP", "CLP", "PHP", "UYU"),
}


@dataclass(frozen=True)
class Amount:
    start: int
    end: int
    value: float
    currency: str | None
    """An ISO code, or a name that several currencies share."""
    in_thousands: bool


def parse_number(typed: str) -> float:
    """The last separator is a decimal point unless three digits follow it: 1.200 and 1,200 are the same."""
    *groups, last = re.split(r"[.,' ]", typed)
    separators = re.findall(r"[.,]", typed)
    if groups and (len(last) != 3 or groups == ["0"] or len(set(separators)) > 1):
        return float(f"{''.join(groups)}.{last}")
    return float("".join(groups) + last)


def read_measures(draft: Draft, *, pounds_are_money: bool) -> None:
    """Turns "under 7 kg" and "at least 16 GB RAM" into constraints, before they can pass for a budget."""
    for match in draft.find_all(rf"(?<![\d.,$€£])(?P<number>{_NUMBER})\+? ?(?P<unit><measures>)"):
        start, end = match.span()
        if match["unit"].startswith("pound") and (pounds_are_money or not _is_weight(draft, match)):
            continue
        lower = draft.find(r"(?:<between> )?(?<![\w.,])[\d.,]+ ?(?:<to|and>|-) ?$", 0, start)
        limit = draft.word_before(start, "at_most", "at_least")
        trailing = draft.word_after(end, "or_less", "or_more")
        if trailing is not None and draft.at(r"[.:]? ?(?:[\d$€£]|<=currencies>|<budget_links>)", trailing):
            trailing = None
        if lower and draft.word_after(lower.start(), "between") is not None:
            limit = lower.start()
        elif limit is None or _is_model_suffix(draft, limit):
            if trailing is None and "+" not in match[0]:
                continue
            limit = start
        subject = draft.at(r" (?:<of|from_place> (?:<articles> ?)?[^\W\d]+|<dimensions|parts>(?: life)?)", end)
        draft.require(draft.back_over(limit, "dimensions"), trailing or (subject.end() if subject else end))


def _is_weight(draft: Draft, match: re.Match[str]) -> bool:
    is_rate = draft.at(_PER, match.end())
    weighed = draft.find("<weight_words>", max(match.start() - 25, 0), match.start())
    return not is_rate and (parse_number(match["number"]) <= HEAVIEST_IN_POUNDS or bool(weighed))


def _is_model_suffix(draft: Draft, limit: int) -> bool:
    """The "Max" of "Pro Max 256" sets no limit."""
    return draft.rest.startswith("max ", limit) and draft.word_before(limit, "before_max") is not None


def read_budget(draft: Draft, default_currency: str) -> None:
    amounts = [_amount(draft, match) for match in draft.find_all(_AMOUNT)]
    currencies = []
    for amount, following in zip(amounts, [*amounts[1:], None], strict=False):
        if "budget_max" in draft.fields or draft.rest[amount.start] == "\0":
            continue
        if following and _read_range(draft, amount, following):
            currencies += [amount.currency, following.currency]
        elif _read_limit(draft, amount):
            currencies.append(amount.currency)
    if currencies:
        stated = next(filter(None, reversed(currencies)), None)
        draft.fields["budget_currency"] = _currency(draft, stated, default_currency)


def _amount(draft: Draft, match: re.Match[str]) -> Amount:
    count = draft.number(match["number"]) if match["number"].isalpha() else parse_number(match["number"])
    value = count * (100 if match["hundred"] else 1) * (1000 if match["thousand"] else 1)
    named = [draft.meaning("currencies", sign) for sign in (match["before"], match["after"]) if sign]
    currency = min(named, key=lambda name: name in _SHARED_NAMES, default=None)
    return Amount(*match.span(), round(value, 2), currency, bool(match["thousand"]))


def _read_range(draft: Draft, low: Amount, high: Amount) -> bool:
    between = draft.word_before(low.start, "between")
    link = draft.rest[low.end : high.start].strip()
    if link not in draft.words("to") and not (link in draft.words("and") and between is not None):
        return False
    announced = between is not None or _budget_word_before(draft, low.start) is not None
    least = low.value * (1000 if high.in_thousands and low.value * 1000 <= high.value else 1)
    if not (low.currency or high.currency or ((announced or least >= SMALLEST_BARE_BUDGET) and _ends(draft, high))):
        return False
    if not (low.currency or announced or link == "-") and draft.word_before(high.start, "at_most") is not None:
        return False  # "iPhone 15 bis 800 Euro"
    if least > high.value or (
        link == "-" and not low.currency and draft.rest[low.end] == " " and least < high.value / 5
    ):
        return False
    _take_budget(draft, low.start if between is None else between, high.end, budget_min=least, budget_max=high.value)
    return True


def _read_limit(draft: Draft, amount: Amount) -> bool:
    about = draft.word_before(amount.start, "about")
    start = amount.start if about is None else about
    upper, lower = draft.word_before(start, "at_most"), draft.word_before(start, "at_least")
    if upper is not None and _is_model_suffix(draft, upper) and not amount.currency:
        upper = None
    trailing = draft.word_after(amount.end, "or_less")
    announced = _budget_word_before(draft, start) is not None or about is not None or trailing is not None
    if not amount.currency:
        is_sure = _ends(draft, amount) or (upper is not None and amount.value >= SMALLEST_BARE_BUDGET)
        is_rate = bool((rate := draft.at(_PER, amount.end)) and rate["per"] and amount.value >= 5)
        is_marked = upper is not None or announced or is_rate or (lower is not None and amount.value >= 100)
        if not (is_sure and is_marked) or _is_age(draft, amount, upper) or _is_model_number(draft, amount, upper):
            return False
    if lower is not None and (upper is None or lower < upper):
        _take_budget(draft, lower, amount.end, budget_min=amount.value)
        return True
    if upper is None and about is not None:
        draft.assumptions.append(f'"{draft.text[start : amount.end]}" is taken as the most to pay.')
    _take_budget(draft, start if upper is None else upper, amount.end, budget_max=amount.value)
    return True


def _budget_word_before(draft: Draft, position: int) -> int | None:
    return draft.word_before(draft.back_over(position, "budget_links", "at_most", "about"), "budget")


def _ends(draft: Draft, amount: Amount) -> bool:
    """No noun follows for the number to count."""
    return bool(draft.at(r" ?(?:$|[\0,.;?!)/]|<links|per|or_less|without|near|closers|per_adverbs>)", amount.end))


def _is_age(draft: Draft, amount: Amount, limit: int | None) -> bool:
    about_children = limit is not None and draft.word_before(limit, "children") is not None and amount.value <= 18
    return about_children or draft.word_after(amount.end, "years", "months_old", "people", "seats") is not None


def _is_model_number(draft: Draft, amount: Amount, limit: int | None) -> bool:
    """ "iPhone 11 Max" has the shape of "300 max"."""
    return limit is None and amount.value < SMALLEST_BARE_BUDGET and bool(draft.at(" max", amount.end))


def _take_budget(draft: Draft, start: int, end: int, **limits: float) -> None:
    if max(limits.values()) > MAX_BUDGET or not max(limits.values()):
        raise BadInputError(
            f'"{draft.text[start:end][:60]}" cannot be a budget. Give one such as "under 200 EUR". '
            "In a shell, put a query with $ in single quotes."
        )
    end = _read_unit(draft, draft.word_after(end, "or_less") or end)
    end = draft.word_after(end, "or_less") or end
    if (budget_word := _budget_word_before(draft, start)) is not None:
        start = budget_word
    draft.take(draft.back_over(start, "at_most"), end)
    draft.fields.update(limits)


def _read_unit(draft: Draft, end: int) -> int:
    """Reads "a night" or "per user per month", and returns where it ends."""
    units = []
    while (match := draft.at(_PER, end)) and (match["per"] or match["unit"] in draft.words("per_adverbs")):
        units.append(draft.meaning("per_units", match["unit"]))
        end = match.end()
    term = next((unit for unit in units if unit in ("month", "year")), None)
    if term and {"seat", "person"} & set(units):
        draft.fields["budget_per"] = f"seat_{term}"
    elif units:
        draft.fields["budget_per"] = "person" if "person" in units else units[0]
    return end


def _currency(draft: Draft, stated: str | None, default: str) -> str:
    if stated is None:
        draft.assumptions.append(f"The budget has no currency, so {default} is assumed.")
        return default
    if stated not in _SHARED_NAMES:
        return stated
    chosen = default if default in _SHARED_NAMES[stated] else _SHARED_NAMES[stated][0]
    draft.assumptions.append(f"The budget's {stated}s are taken to be {chosen}.")
    return chosen
