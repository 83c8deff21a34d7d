"""How likely a shown amount is to be the subject's price, by its markup, its words and its place."""

import re
from collections.abc import Sequence

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.money import find_prices
from research_assets.kinds.shopping.reading.subject.buy_box import BuyBox, find_phrase
from research_assets.kinds.shopping.reading.subject.price_marks import Mark
from research_assets.kinds.shopping.reading.subject.price_tags import PriceTag, leads_away

_MARK_WEIGHTS = {
    Mark.PRICE: 2.0,
    Mark.CURRENT: 1.0,
    Mark.EMPHASIZED: 0.5,
    Mark.REGULAR: -0.5,
    Mark.OLD: -0.5,
    Mark.UNSIGNED: -2.0,
    Mark.HIDDEN: -2.0,
    Mark.SIDE_COST: -3.0,
    Mark.CHROME: -4.0,
    Mark.ELSEWHERE: -5.0,
}
_PRICE_IN_CODE = re.compile(r"""rice(?:-amount|Amount)?\\?["']?\s?[:=]\s?\\?["']?([0-9]{1,9}(?:\.[0-9]+)?)""")
_ECHO = 1.0
_SIDE_BY_SIDE = 40
_DEEPEST_DISCOUNT = 0.8
_ABOVE_HEADING, _BELOW_HEADING = 200, 800
_SHORTEST_PROSE = 150
_SHORTEST_SERIES = 3


def weight(tag: PriceTag, box: BuyBox, echoed: set[float]) -> float:
    """About 8 for an amount marked as a price between the heading and the button; below 0 for one in a carousel."""
    by_marks = sum(value for mark, value in _MARK_WEIGHTS.items() if mark in tag.marks)
    return by_marks + _weight_of_words(tag) + _weight_of_place(tag.offset, box) + _ECHO * (tag.amount in echoed)


def is_tag_of_heading(tag: PriceTag, box: BuyBox, document: ParsedPage) -> bool:
    """A label close to the heading, with no prose between them. That needs no class name and no known word."""
    if box.heading is None or not -_ABOVE_HEADING <= tag.offset - box.start <= _BELOW_HEADING:
        return False
    between = document.text[box.start : tag.offset].split("\n")[1:]
    is_label = len(tag.mention.before.split()) <= 2 or tag.mention.before.rstrip().endswith(":")
    return is_label and all(len(line) < _SHORTEST_PROSE for line in between)


def is_a_neighbours(tag: PriceTag, box: BuyBox, document: ParsedPage) -> bool:
    """The amount is a shipping threshold, or stands in a box with a link to another product right before it."""
    around = f"{tag.mention.before} {tag.mention.after}"
    if Mark.PRICE not in tag.marks and find_phrase(around, "threshold"):
        return True
    holder = next((node for node in tag.path[1:3] if node.css_first("a[href]")), None)
    links = [link for link in holder.css("a[href]")[:4] if leads_away(link)] if holder else []
    names_another = any(_is_a_name(link.text(strip=True), document.headline) for link in links)
    between = document.text[box.start : tag.offset]
    return names_another and (
        bool(find_phrase(between, "sold_out"))
        or between.rstrip().endswith(tuple(link.text(strip=True) for link in links))
    )


def _is_a_name(text: str, headline: str) -> bool:
    """Of another thing than the headline's. A link to the subject's maker or its reviews is none."""
    found = text.split()
    return len(found) > 1 and all(word[0].isupper() or word[0].isdigit() for word in found[:2]) and text not in headline


def is_one_of_many(tag: PriceTag, others: Sequence[PriceTag]) -> bool:
    """The amount is marked up like several others, as in a list, or is the lower end of a price filter."""
    series = {other.amount for other in others if other.mention.opens_line and _style(other) == _style(tag)}
    beside = (other for other in others if 0 < other.offset - tag.offset <= _SIDE_BY_SIDE)
    is_filter = any(other.amount * (1 - _DEEPEST_DISCOUNT) > tag.amount for other in beside)
    return len(series) >= _SHORTEST_SERIES or is_filter


def _style(tag: PriceTag) -> list[tuple[str | None, list[str]]]:
    return [(node.tag, (node.attrs.get("class") or "").split()[:1]) for node in tag.path[:4]]


def reduced_beside(tag: PriceTag, others: list[PriceTag], *, is_confirmed: bool) -> PriceTag | None:
    """A style sheet may strike a price out. The lower one beside it then gives it away."""
    if Mark.CURRENT in tag.marks and Mark.REGULAR not in tag.marks:
        return None
    for other in others:
        gap = max(other.offset - tag.mention.figure.end, tag.offset - other.mention.figure.end)
        is_regular = Mark.REGULAR in tag.marks and Mark.REGULAR not in other.marks
        is_marked = Mark.CURRENT in other.marks or is_regular or tag.is_labelled("list_price")
        is_in_row = any(node.tag == "td" for node in tag.path[:1])  # of prices by quantity
        is_bare_pair = gap <= 1 and not (is_confirmed or is_in_row or other.mention.after.strip())
        if gap <= _SIDE_BY_SIDE and (is_marked or is_bare_pair) and _could_be_reduced(tag, other):
            return other
    return None


def _could_be_reduced(tag: PriceTag, other: PriceTag) -> bool:
    return (
        (other.price.currency, other.price.per) == (tag.price.currency, tag.price.per)
        and 0 < 1 - other.amount / tag.amount < _DEEPEST_DISCOUNT
        and not other.marks & (Mark.SIDE_COST | Mark.HIDDEN | Mark.ELSEWHERE | Mark.UNSIGNED)
        and not other.is_labelled("conditional_price")
    )


def _weight_of_words(tag: PriceTag) -> float:
    """A shop's price stands alone or behind a label, not in a sentence."""
    words_around = len(tag.mention.before) + len(tag.mention.after)
    total = 1.0 if words_around <= 25 else 0.0 if words_around <= 60 or not tag.mention.before else -1.5
    if tag.is_labelled("conditional_price"):
        total -= 4.5
    elif tag.is_labelled("list_price"):
        total -= 1.0
    elif find_phrase(tag.mention.before[-20:], "current_price"):
        total += 1.0 if Mark.PRICE in tag.marks else 2.0
    return total - (2.5 if tag.price.per in ("month", "week") else 0.0)


def _weight_of_place(offset: int, box: BuyBox) -> float:
    """Prices follow the heading closely, and the button follows them."""
    distance = offset - box.start if offset >= box.start else 4 * (box.start - offset)
    total = 4.0 / (1 + distance / 500) if box.heading else 1.5
    to_button = [abs(button - offset) for button in box.buy_buttons if -100 <= button - offset <= 500]
    if to_button:
        total += 1.0 if box.heading else 1.5 - min(to_button) / 500
    return total - (2.0 if offset > box.end else 0.0)


def amounts_in_code(document: ParsedPage) -> set[float]:
    """What the page's scripts and attributes call a price, and what its description repeats."""
    in_code = {float(amount) for amount in _PRICE_IN_CODE.findall(document.markup)[:500]}
    described = f"{document.title}\n{document.meta.get('description', '')}\n{document.meta.get('og:description', '')}"
    return in_code | {price.amount for price in find_prices(described[:1000], document.currency_hint)}
