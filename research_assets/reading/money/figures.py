"""Finds the amounts in a text that have a currency beside them, whatever they are the price of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from research_assets.reading.money.amounts import NUMBER, RAISED_CENTS, SPACES, parse_amount
from research_assets.reading.money.currencies import (
    CurrencyHint,
    currencies_by_sign,
    currency_code,
    is_plausible_sign,
    resolve_currency,
)

_NUMBER = re.compile(rf"(?<!\d){NUMBER}")
_NO_CENTS = re.compile(r"[.,] ?[-–—]{1,2}(?!\d)")
_CENTS_AFTER_SIGN = re.compile(r"€(\d\d)(?![\d.,]*\d|\s?[€%])")
_CODE_AFTER = re.compile(rf"[{SPACES}]?\(?([A-Z]{{3}})\b\)?(?![{SPACES}]?[$\d])")
_CODE_BEFORE = re.compile(rf"\b([A-Z]{{3}})[{SPACES}]?\Z")
_LONGEST_SIGN = 16


@dataclass(frozen=True)
class Figure:
    """An amount of money, and where it stands with its sign."""

    amount: float
    currency: str | None
    start: int
    end: int


def find_figures(text: str, hint: CurrencyHint) -> Iterator[Figure]:
    taken_to = 0
    for number in _NUMBER.finditer(text):
        if number.start() >= taken_to and (figure := _figure_at(text, number, taken_to, hint)):
            taken_to = figure.end
            yield figure


def _figure_at(text: str, number: re.Match[str], taken_to: int, hint: CurrencyHint) -> Figure | None:
    start, end = number.span()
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
    # "$25 CAD" and "AUD $25"
    for code in (_CODE_AFTER.match(text, end), _CODE_BEFORE.search(text, max(start - 4, taken_to), start)):
        if code and (named := currency_code(code[1])) in currencies_by_sign().get(sign.lower(), ()):
            return Figure(amount, named, min(start, code.start()), max(end, code.end()))
    return Figure(amount, currency, start, end)


def _sign_before(text: str, start: int, taken_to: int, hint: CurrencyHint) -> tuple[str, int] | None:
    """The sign that ends at `start`, and where it begins."""
    lead = text[max(start - _LONGEST_SIGN, taken_to) : start].rstrip(SPACES + "\u200e\u200f")
    offset = max(start - _LONGEST_SIGN, taken_to)
    for sign in _signs_by_edge(-1).get(lead.rstrip(".")[-1:].lower(), ()):
        written = lead[-len(sign) - (lead.endswith(".") and sign[-1].isalpha()) :]
        begin = offset + len(lead) - len(written)
        if (
            written.lower().rstrip(".") != sign.rstrip(".")
            or _is_word(written)
            or _joins(text[begin - 1 : begin], sign[0])
        ):
            continue
        if is_plausible_sign(sign, hint):
            return sign, begin
    return None


def _sign_after(text: str, start: int, end: int, hint: CurrencyHint) -> tuple[str, int] | None:
    """The sign that follows the number, and where it ends."""
    tail = text[end : end + _LONGEST_SIGN]
    rest = tail.lstrip(SPACES + "\u200e\u200f").lower()
    for sign in _signs_by_edge(0).get(rest[:1], ()):
        if not rest.startswith(sign) or _joins(rest[len(sign) : len(sign) + 1], sign[-1]):
            continue
        stop = end + len(tail) - len(rest) + len(sign)
        if is_plausible_sign(sign, hint) and not _is_model_number(text, start) and not _leads_next(text, end, stop):
            return sign, stop
    return None


def _is_word(sign: str) -> bool:
    """A currency's name follows its amount: "Euro 2024" is no price, and nor is "5 euros. 20 people came"."""
    return len(sign) > 3 and sign.rstrip(".").isalpha() and len(sign.rstrip(".")) > 3


def _joins(neighbour: str, edge: str) -> bool:
    """Whether a sign's letter runs on into a longer word. Scripts of the Far East have no spaces to tell by."""
    return neighbour.isalpha() and edge.isalpha() and max(neighbour, edge) < "\u0e00"


def _is_model_number(text: str, start: int) -> bool:
    return start > 0 and text[start - 1].isascii() and text[start - 1].isupper()


def _leads_next(text: str, number_end: int, sign_end: int) -> bool:
    """In "iPhone 15 $799" the sign belongs to the second number; in "15 € 20 €" and "15€99" to the first."""
    following = _NUMBER.match(text, sign_end + text.startswith(tuple(SPACES), sign_end))
    if not following or _CENTS_AFTER_SIGN.match(text, number_end):
        return False
    sign = text[number_end:sign_end].strip()
    if text[following.end() : following.end() + _LONGEST_SIGN].lstrip().startswith(sign):
        return following.start() == sign_end and text[number_end].isspace()
    return following.start() == sign_end or sign in ("$", "£")


@cache
def _signs_by_edge(edge: int) -> dict[str, list[str]]:
    """Signs, longest first, by their first or last character."""
    table: dict[str, list[str]] = {}
    for sign in sorted(currencies_by_sign(), key=len, reverse=True):
        table.setdefault(sign.rstrip(".")[edge], []).append(sign)
    return table
