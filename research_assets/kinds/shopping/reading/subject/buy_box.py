"""The landmarks of a page that sells one thing: its heading, its buy button, and the words on stock and seller."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from itertools import islice

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.money.wording import WORD_END, WORD_START
from research_assets.kinds.shopping.reading.subject.price_marks import is_hidden, path_of
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.word_lists import any_of

_LONGEST_LABEL = 60
_MAX_CONTROLS = 1000
_ABOVE_HEADING, _BELOW_HEADING, _PAGE_REACH = 1500, 4000, 20_000
_BOX_BEFORE, _BOX_AFTER, _BUTTON_REACH = 200, 600, 1500
_CART = 'form[action*="cart"], form[class*="cart"], a[href*="/cart"], a[href*="/basket"], a[href*="/checkout"]'
_CONTROLS = ":is([class*=add i],[id*=add i],[name*=add i],button,input,form)"
_ADDS_TO_CART = re.compile(r"add[-_]?to[-_]?(?:cart|basket|bag)|cart/add", re.IGNORECASE)
_BUTTON_NAME = re.compile(r"buy|cart|basket", re.IGNORECASE)


@dataclass(frozen=True)
class BuyBox:
    """Offsets are into the document's text."""

    heading: LexborNode | None
    start: int
    """Where the heading stands."""
    end: int
    """Where the first heading over other products stands, or the text ends."""
    buy_buttons: list[int]
    labels: list[tuple[int, str]]
    """The short lines around the heading."""

    @property
    def book_buttons(self) -> list[int]:
        return _buttons(self.labels, "book")

    @property
    def buttons_at_heading(self) -> list[int]:
        return [offset for offset in self.buy_buttons if -_BOX_BEFORE <= offset - self.start <= _BUTTON_REACH]

    @property
    def adds_to_cart_at_heading(self) -> bool:
        """A button there does more than say "Buy now", as an article's link to a shop may."""
        labels = dict(self.labels)
        return any(not find_phrase(labels.get(offset, ""), "buy_link") for offset in self.buttons_at_heading)

    @property
    def span(self) -> range:
        """Where the subject's price can stand: around the heading, and on to the first button."""
        if self.heading is None:
            return range(_PAGE_REACH)
        button = min((offset for offset in self.buy_buttons if offset > self.start), default=0)
        return range(max(self.start - _ABOVE_HEADING, 0), max(self.start + _BELOW_HEADING, button + _BOX_AFTER))


def find_buy_box(document: ParsedPage) -> BuyBox:
    heading, start = document.heading, document.heading_offset
    near = range(start - _ABOVE_HEADING, start + (2 * _BELOW_HEADING if heading else _PAGE_REACH))
    lines = document.layout.lines
    around = lines[bisect_left(lines, (near.start, "")) : bisect_left(lines, (near.stop, ""))]
    labels = [(offset, line) for offset, line in around if len(line) <= _LONGEST_LABEL]
    others = (offset for offset, line in labels if offset > start and find_phrase(line, "other_products"))
    buy_buttons = _buttons(labels, "buy") or [offset for offset in _cart_controls(document) if offset in near]
    return BuyBox(heading, start, next(others, len(document.text)), buy_buttons, labels)


def find_phrase(text: str, purpose: str) -> re.Match[str] | None:
    """The first phrase of a list of `data/shops.toml` in the text."""
    return _phrase_pattern(purpose).search(text.lower())


@cache
def _phrase_pattern(purpose: str) -> re.Pattern[str]:
    return re.compile(WORD_START + any_of(words("shops", purpose)) + WORD_END)


def has_cart(box: BuyBox, document: ParsedPage) -> bool:
    """An article has "Buy now" links too, but no cart of its own."""
    return bool(box.buy_buttons) and document.tree.css_first(_CART) is not None


def stock_near(offset: int, box: BuyBox, document: ParsedPage) -> bool | None:
    """What the lines around a price say of stock. Themes hide both answers in the markup, and sizes differ."""
    sold_out = _shown_near(offset, "sold_out", box, document)
    in_stock = [line for line in _shown_near(offset, "in_stock", box, document) if line not in sold_out]
    if not sold_out:
        return True if in_stock else None
    return None if in_stock or _shown_near(offset, "buy", box, document) else False


def seller_near(offset: int, box: BuyBox, document: ParsedPage) -> str | None:
    for line in _shown_near(offset, "sold_by", box, document):
        if label := find_phrase(line, "sold_by"):
            return re.split(r" (?:and|und|et|y) |[|(]", line[label.end() :])[0].strip(" :.") or None
    return None


def _shown_near(offset: int, purpose: str, box: BuyBox, document: ParsedPage) -> list[str]:
    near = range(offset - _BOX_BEFORE, min(offset + _BOX_AFTER, box.end))
    lines = [(start, line) for start, line in box.labels if start in near and find_phrase(line, purpose)]
    return [line for start, line in lines if not any(map(is_hidden, path_of(document.layout.element_at(start))))]


def _buttons(labels: list[tuple[int, str]], purpose: str) -> list[int]:
    """The lines that hold a phrase of the list, and little else."""
    search = _phrase_pattern(purpose).search
    distinct = {line for _, line in labels}
    buttons = {line for line in distinct if (found := search(line.lower())) and len(line) - len(found[0]) <= 15}
    return [at for at, line in labels if line in buttons]


def _cart_controls(document: ParsedPage) -> list[int]:
    """Buttons named for the cart, in any language. One without text of its own takes its place from its parents."""
    offsets = []
    for control in islice(filter(_adds_to_cart, document.tree.css(_CONTROLS)[:_MAX_CONTROLS]), 20):
        found = (document.layout.offset_of(node) for node in path_of(control)[:4])
        if (offset := next(filter(None, found), None)) is not None:
            offsets.append(offset)
    return offsets


def _adds_to_cart(element: LexborNode) -> bool:
    attributes = element.attributes
    if _ADDS_TO_CART.search(" ".join(filter(None, map(attributes.get, ("id", "class", "name", "action"))))):
        return True
    if element.tag == "input" and attributes.get("type") in ("submit", "button", "image"):
        return bool(find_phrase(attributes.get("value") or attributes.get("alt") or "", "buy"))
    is_named = _BUTTON_NAME.search(attributes.get("id") or "") or "buy" in (attributes.get("class") or "").lower()
    return element.tag == "button" and bool(is_named)
