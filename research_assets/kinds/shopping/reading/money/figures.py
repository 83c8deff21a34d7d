"""Finds the amounts in a text that have a currency beside them, whatever they are the price of."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from research_assets.kinds.shopping.reading.money import amounts, currencies
from research_assets.kinds.shopping.reading.money.amounts import SPACES, WHOLE_NUMBER
from research_assets.kinds.shopping.reading.money.currencies import CurrencyHint
from research_assets.text.word_lists import any_of

_CENTS = re.compile(rf"[.,] ?[-–—]{{1,2}}(?!\d)|{amounts.RAISED_CENTS.pattern}|")
_CENTS_AFTER_SIGN = re.compile(r"€(\d\d)(?![\d.,]*\d|\s?[€%])")
_CODE_AFTER = re.compile(rf"[{SPACES}]?\(?([A-Z]{{3}})\b\)?(?![{SPACES}]?[$\d])")
_CODE_BEFORE = re.compile(rf"\b([A-Z]{{3}})[{SPACES}]?\Z")
_AFTER_NAME_OR_SIGN = re.compile(r"(?<=[$£])|(?<=[a-z]{2} )")
_LETTER = r"(?=[^\W\d])[\0-\u0dff]"  # of a script that parts its words
_MAX_NUMBERS, _LONGEST_SIGN = 100_000, 18


class Figure(NamedTuple):
    """An amount of money, and where it stands with its sign."""

    amount: float
    currency: str | None
    start: int
    end: int
    is_range: bool = False
    """It then spans the range, and its amount is the lower end."""


def find_figures(text: str, hint: CurrencyHint, span: range | None = None) -> Iterator[Figure]:
    span, taken_to = range(len(text)) if span is None else span, 0
    for run in islice(WHOLE_NUMBER.finditer(text, span.start), _MAX_NUMBERS):
        if run.start() >= span.stop:
            return
        for number in _numbers_in(run, hint) if " " in run[0] else [run]:
            if number.start() >= taken_to and (figure := _figure_at(text, number, taken_to, hint)):
                taken_to = figure.end
                yield figure


def _numbers_in(run: re.Match[str], hint: CurrencyHint) -> list[re.Match[str]]:
    """Thousands are seldom spaced in some languages: "$20 100 ml" and "Galaxy 24 799 €" each hold two numbers."""
    is_spaced = hint.language not in ("en", "de", "it", "nl") or hint.country == "ZA" or " 0" in run[0]
    if is_spaced or not _AFTER_NAME_OR_SIGN.match(run.string, run.start()):
        return [run]
    # After a single digit the space may yet be a careless separator, and no value is better than a wrong one.
    return [] if run[0][1] == " " else list(amounts.UNSPACED_NUMBER.finditer(run.string, *run.span()))


def _figure_at(text: str, number: re.Match[str], taken_to: int, hint: CurrencyHint) -> Figure | None:
    start, end = number.start(), (_CENTS.match(text, number.end()) or number).end()
    before = _sign(backwards=True).match(text[max(start - _LONGEST_SIGN, taken_to) : start][::-1])
    if before and currencies.is_plausible_sign(sign := before[1][::-1], hint):
        amount, start = amounts.parse_amount(text[start:end]), start - before.end()
    elif (after := _sign(backwards=False).match(text, end)) and currencies.is_plausible_sign(sign := after[1], hint):
        cents = _CENTS_AFTER_SIGN.match(text, end) if number[0][-3:-2] not in (".", ",") else None
        if re.fullmatch("[A-Z]", text[start - 1 : start]) or (not cents and _leads_next(number[0], after)):
            return None
        amount, end = amounts.parse_amount(text[start:end]), (cents or after).end()
        amount = round(amount + int(cents[1]) / 100, 2) if cents and amount is not None else amount
    else:
        return None
    if amount is None:
        return None
    currency = currencies.resolve_currency(sign, hint)
    if currencies.has_three_decimals(currency):
        amount = amounts.in_thousandths(number[0]) or amount
    # "$25 CAD" and "AUD $25"
    for code in (_CODE_AFTER.match(text, end), _CODE_BEFORE.search(text, max(start - 4, taken_to), start)):
        if code and code[1] in currencies.meanings(sign):
            return Figure(amount, code[1], min(start, code.start()), max(end, code.end()))
    return Figure(amount, currency, start, end)


def _leads_next(number: str, sign: re.Match[str]) -> bool:
    """In "iPhone 15 $799" the sign belongs to the second number; in "15 € 20 €" and "15,00 €20 €" to the first."""
    text, end = sign.string, sign.end()
    if not (following := WHOLE_NUMBER.match(text, end + text.startswith(tuple(SPACES), end))):
        return False
    if text[following.end() : following.end() + _LONGEST_SIGN].lstrip().startswith(sign[1]):
        return following.start() == end and sign[0] != sign[1] and number[-3:-2] != ","
    has_cents = following[0][-3:-2] in (".", ",") or text.startswith(",-", following.end())
    return following.start() == end or sign[1] in ("$", "£") or has_cents


@cache
def _sign(*, backwards: bool) -> re.Pattern[str]:
    """Matches from a number outwards. A currency's name only follows its amount: "Euro 2024" is no price."""
    signs, dot, new_word = list(currencies.currencies_by_sign()), "", "(?<=[a-z])(?=[A-Z])"
    if backwards:
        signs = [sign[::-1] for sign in signs if not re.fullmatch(r"yen|[^\W\d]{4,}\.?", sign)]
        dot, new_word = r"(?:\.(?=[^\W\d]))?", "(?<=[A-Z])(?=[a-z])"
    end = f"(?:(?<!{_LETTER})|(?!{_LETTER})|{new_word})"
    return re.compile(f"[{SPACES}\u200e\u200f\u061c]*+({dot}(?i:{any_of(signs)})){end}")
