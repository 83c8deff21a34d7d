"""Finds the amounts in a text that have a currency beside them, whatever they are the price of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from research_assets.kinds.shopping.reading.money.amounts import (
    RAISED_CENTS,
    SPACES,
    WHOLE_NUMBER,
    in_thousandths,
    parse_amount,
)
from research_assets.kinds.shopping.reading.money.currencies import (
    CurrencyHint,
    currencies_by_sign,
    currency_code,
    has_three_decimals,
    is_plausible_sign,
    resolve_currency,
)

_NO_CENTS = re.compile(r"[.,] ?[-–—]{1,2}(?!\d)")
_CENTS_AFTER_SIGN = re.compile(r"€(\d\d)(?![\d.,]*\d|\s?[€%])")
_CODE_AFTER = re.compile(rf"[{SPACES}]?\(?([A-Z]{{3}})\b\)?(?![{SPACES}]?[$\d])")
_CODE_BEFORE = re.compile(rf"\b([A-Z]{{3}})[{SPACES}]?\Z")
_MAX_NUMBERS = 100_000
_LONGEST_SIGN = 18
_PADDING = SPACES + "\u200e\u200f\u061c"
_AFTER_NAME_OR_SIGN = re.compile(r"[$£]\Z|[a-z]{2} \Z")
_NO_SPACED_THOUSANDS = ("en", "de", "it", "nl")


@dataclass(frozen=True)
class Figure:
    """An amount of money, and where it stands with its sign."""

    amount: float
    currency: str | None
    start: int
    end: int


def find_figures(text: str, hint: CurrencyHint, span: range | None = None) -> Iterator[Figure]:
    span = range(len(text)) if span is None else span
    taken_to = 0
    for number in islice(WHOLE_NUMBER.finditer(text, span.start), _MAX_NUMBERS):
        if number.start() >= span.stop:
            return
        if number.start() >= taken_to and (figure := _figure_at(text, number, taken_to, hint)):
            taken_to = figure.end
            yield figure


def _figure_at(text: str, number: re.Match[str], taken_to: int, hint: CurrencyHint) -> Figure | None:
    start, end = number.span()
    if _is_two_numbers(text, number, hint):
        return _figure_in_spaced_run(text, number, taken_to, hint)
    if no_cents := _NO_CENTS.match(text, end):
        end = no_cents.end()
    elif raised := RAISED_CENTS.match(text, end):
        end = raised.end()
    before = _sign_before(text, start, taken_to, hint)
    after = None if before else _sign_after(text, start, end, hint)
    if not (before or after) or (amount := parse_amount(text[start:end])) is None:
        return None
    if before:
        sign, start = before
    elif after:
        cents = _CENTS_AFTER_SIGN.match(text, end) if amount.is_integer() else None
        sign, end = after
        if cents:
            amount, end = round(amount + int(cents[1]) / 100, 2), cents.end()
    currency = resolve_currency(sign, hint)
    if has_three_decimals(currency):
        amount = in_thousandths(number[0]) or amount
    # "$25 CAD" and "AUD $25"
    for code in (_CODE_AFTER.match(text, end), _CODE_BEFORE.search(text, max(start - 4, taken_to), start)):
        if code and (named := currency_code(code[1])) in currencies_by_sign().get(sign.lower(), ()):
            return Figure(amount, named, min(start, code.start()), max(end, code.end()))
    return Figure(amount, currency, start, end)


def _is_two_numbers(text: str, number: re.Match[str], hint: CurrencyHint) -> bool:
    """Thousands are seldom spaced in some languages: "$20 100 ml" and "Galaxy 24 799 €" each hold two numbers."""
    if " " not in number[0] or hint.language not in _NO_SPACED_THOUSANDS or " 0" in number[0]:
        return False
    return bool(_AFTER_NAME_OR_SIGN.search(text, max(number.start() - 3, 0), number.start())) and hint.country != "ZA"


def _figure_in_spaced_run(text: str, run: re.Match[str], taken_to: int, hint: CurrencyHint) -> Figure | None:
    first = WHOLE_NUMBER.match(text, run.start(), run.start() + run[0].index(" "))
    last = WHOLE_NUMBER.match(text, run.start() + run[0].rindex(" ") + 1)
    # After a single digit the space may yet be a careless separator, and no value is better than a wrong one.
    if not first or not last or len(first[0]) == 1:
        return None
    return _figure_at(text, first, taken_to, hint) or _figure_at(text, last, taken_to, hint)


def _sign_before(text: str, start: int, taken_to: int, hint: CurrencyHint) -> tuple[str, int] | None:
    """The sign that ends at `start`, and where it begins."""
    offset = max(start - _LONGEST_SIGN, taken_to)
    lead = text[offset:start].rstrip(_PADDING)
    for sign in _signs_by_edge(-1).get(lead.rstrip(".")[-1:].lower(), ()):
        written = lead[-len(sign) - (lead.endswith(".") and sign[-1].isalpha()) :]
        begin = offset + len(lead) - len(written)
        is_whole = written.lower().rstrip(".") == sign.rstrip(".") and not _runs_on(text[begin - 1 : begin], written[0])
        if is_whole and not _is_word(written) and is_plausible_sign(written, hint):
            return sign, begin
    return None


def _sign_after(text: str, start: int, end: int, hint: CurrencyHint) -> tuple[str, int] | None:
    """The sign that follows the number, and where it ends."""
    tail = text[end : end + _LONGEST_SIGN]
    rest = tail.lstrip(_PADDING)
    for sign in _signs_by_edge(0).get(rest[:1].lower(), ()):
        size = len(sign)
        if rest[:size].lower() != sign or _runs_on(rest[size - 1 : size], rest[size : size + 1]):
            continue
        stop = end + len(tail) - len(rest) + size
        if (
            is_plausible_sign(rest[:size], hint)
            and not _is_model_number(text, start)
            and not _leads_next(text, end, stop)
        ):
            return sign, stop
    return None


def _is_word(sign: str) -> bool:
    """A currency's name follows its amount: "Euro 2024" is no price."""
    name = sign.rstrip(".")
    return name.isalpha() and (len(name) > 3 or name == "yen")


def _runs_on(left: str, right: str) -> bool:
    """Whether two characters are in one word. A capital may begin another element's text, and Thai has no spaces."""
    is_new_word = left.islower() and right.isupper()
    return left.isalpha() and right.isalpha() and not is_new_word and max(left, right) < "\u0e00"


def _is_model_number(text: str, start: int) -> bool:
    return start > 0 and text[start - 1].isascii() and text[start - 1].isupper()


def _leads_next(text: str, number_end: int, sign_end: int) -> bool:
    """In "iPhone 15 $799" the sign belongs to the second number; in "15 € 20 €" and "15€99" to the first."""
    following = WHOLE_NUMBER.match(text, sign_end + text.startswith(tuple(SPACES), sign_end))
    if not following or _CENTS_AFTER_SIGN.match(text, number_end):
        return False
    sign = text[number_end:sign_end].strip()
    if text[following.end() : following.end() + _LONGEST_SIGN].lstrip().startswith(sign):
        return following.start() == sign_end and text[number_end].isspace()
    has_cents = following[0][-3:-2] in (".", ",")
    return following.start() == sign_end or sign in ("$", "£") or has_cents


@cache
def _signs_by_edge(edge: int) -> dict[str, list[str]]:
    """Signs, longest first, by their first or last character."""
    table: dict[str, list[str]] = {}
    for sign in sorted(currencies_by_sign(), key=len, reverse=True):
        table.setdefault(sign.rstrip(".")[edge], []).append(sign)
    return table
