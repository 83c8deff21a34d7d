"""The prices that a piece of running text states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.money import wording
from research_assets.kinds.shopping.reading.money.amounts import NUMBER, number_value
from research_assets.kinds.shopping.reading.money.currencies import CurrencyHint
from research_assets.kinds.shopping.reading.money.figures import Figure, find_figures
from research_assets.kinds.shopping.reading.money.seats import seats_after

_MAX_FIGURES = 2000
_RANGE_GAP = re.compile(r"\s?(?:[-–—~]|to|bis|à|a|hasta)\s?")
_BARE_UPPER_END = re.compile(rf"(?:[-–—]|\sto\s)({NUMBER})(?![\w%])")
_BARE_LOWER_END = re.compile(
    rf"(?<![\w.,-])({NUMBER})(?:[-–—]|(?<=[.,]\d\d)\s[-–—]\s|\s(?:bis|à|a|to|und|et|y|and)\s)\Z"
)


@dataclass(frozen=True)
class AmountInContext:
    """An amount with the words around it, as far as the next amount or the end of the line."""

    figure: Figure
    before: str
    after: str
    opens_line: bool
    """No other amount stands before it on its line, so `before` is its own."""

    @property
    def is_current_price(self) -> bool:
        return not (wording.is_not_a_price(self.before, self.after) or wording.is_former_price(self.before, self.after))


def find_prices(text: str, hint: CurrencyHint | None = None) -> list[Price]:
    """The current prices in the text, in order. A range gives its lower end, as a `from` price.

    Former prices, budgets, savings, shipping, instalments, prices by weight and amounts of zero are left out.
    """
    mentions = list(find_mentions(text, hint or CurrencyHint()))
    return [
        as_price(mention, text)
        for mention, following in zip_longest(mentions, mentions[1:])
        if mention.figure.amount and mention.is_current_price and not _falls_to(mention, following)
    ]


def _falls_to(mention: AmountInContext, following: AmountInContext | None) -> bool:
    """As in "cut from $399 to $299", or "$399 $299" where only a style sheet strikes the first out."""
    if following is None or following.opens_line or following.figure.amount >= mention.figure.amount:
        return False
    is_beside = not mention.after.strip() and following.figure.amount > mention.figure.amount / 2
    is_cut = wording.starts_with(mention.after, "falls_to") and len(mention.after) <= 12
    return is_cut or (is_beside and following.is_current_price and following.figure.currency == mention.figure.currency)


def find_mentions(text: str, hint: CurrencyHint, span: range | None = None) -> Iterator[AmountInContext]:
    """Every amount of money in the text, or in a span of it."""
    figures: list[Figure] = []
    for figure in islice(find_figures(text, hint, span), _MAX_FIGURES):
        if figures and _is_range(text, figures[-1], figure):
            figures[-1] = figures[-1]._replace(end=figure.end, is_range=True)
        else:
            figures.append(_with_bare_end(text, figure, figures[-1].end if figures else 0))
    for index, figure in enumerate(figures):
        floor = figures[index - 1].end if index else 0
        ceiling = figures[index + 1].start if index + 1 < len(figures) else len(text)
        before = text[max(floor, figure.start - wording.REACH) : figure.start].rpartition("\n")[2]
        after = text[figure.end : min(ceiling, figure.end + wording.REACH)].partition("\n")[0]
        yield AmountInContext(figure, before, after, not index or figure.start - len(before) > floor)


def as_price(mention: AmountInContext, text: str) -> Price:
    figure = mention.figure
    # The users may stand before the period, as in "/ 25 users/month", or after it.
    seats, skipped = seats_after(mention.after)
    seats, skipped = (None, 0) if seats == 1 else (seats, skipped)
    per, unit_length = wording.unit_after(mention.after[skipped:])
    unit_length += skipped
    if per in ("month", "year") and not seats:
        seats, skipped = seats_after(mention.after[unit_length:])
        unit_length += skipped
    has_label = mention.opens_line or ":" in mention.before
    per = per or (wording.unit_before(mention.before) if has_label else None) or "item"
    is_lower_bound = figure.is_range or wording.is_lower_bound(mention.before, mention.after[unit_length:])
    return Price(
        amount=figure.amount,
        currency=figure.currency,
        per=per,
        quote=text[figure.start : figure.end + unit_length].strip(),
        kind="from" if is_lower_bound else "mention",
        billing=wording.billing_term(mention.after) if per.endswith(("month", "year", "seat")) else None,
        seats=None if per.startswith("seat") else seats,
    )


def _is_range(text: str, low: Figure, high: Figure) -> bool:
    if low.currency != high.currency or low.amount >= high.amount:
        return False
    is_between = wording.ends_with(text[max(low.start - 12, 0) : low.start], "between")
    return bool(_RANGE_GAP.fullmatch(text, low.end, high.start)) or (is_between and high.start - low.end <= 5)


def _with_bare_end(text: str, figure: Figure, floor: int) -> Figure:
    """In "$100-150" and "100 bis 150 €" one sign serves both ends."""
    if text[figure.start].isdigit():
        low = _BARE_LOWER_END.search(text, max(floor, figure.start - 20), figure.start)
        if low and (amount := number_value(low[1])) and figure.amount / 5 <= amount < figure.amount:
            return figure._replace(amount=amount, start=low.start(), is_range=True)
    elif (high := _BARE_UPPER_END.match(text, figure.end)) and figure.amount < (number_value(high[1]) or 0):
        return figure._replace(end=high.end(), is_range=True)
    return figure
