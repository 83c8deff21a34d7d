"""The landmarks of a page that sells one thing: its buttons, and the words on stock and seller."""

import re
from functools import cache, cached_property
from itertools import islice

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.elements import ancestors, hooks_of
from research_assets.kinds.shopping.reading.money.wording import WORD_END, WORD_START
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.word_lists import any_of

_CART = 'form[action*="cart"], form[class*="cart"], a[href*="/cart"], a[href*="/basket"], a[href*="/checkout"]'
_CONTROLS = ":is([class*=add i],[id*=add i],button,input,form)"
_ADDS_TO_CART = re.compile(r"add[-_]?to[-_]?(?:cart|basket|bag)|cart/add|^button .*buy", re.IGNORECASE)
_HIDING_CLASS = re.compile(r"^(?!.*\b(?:sm|md|lg|xl)[:-])(?:.* )?(?:hidden|hide|d-none|is-hidden)(?: |$)")


class BuyBox:
    """Offsets are into the document's text."""

    def __init__(self, document: ParsedPage) -> None:
        self.document, self.start = document, document.heading_offset
        self.reach = range(max(self.start - 1500, 0), self.start + (8000 if document.heading else 20_000))
        self._labels = {at: line for at, line in document.layout.lines if at in self.reach and len(line) <= 60}

    @cached_property
    def end(self) -> int:
        """Where the first heading over other products stands, or the text ends."""
        below = range(self.start + 1, self.reach.stop)
        return min(self.labelled("other_products", below), default=len(self.document.text))

    @cached_property
    def buttons(self) -> list[int]:
        """Those that buy, by their words or, in any language, by their names in the markup."""
        if worded := [at for at, line in self.labelled("buy").items() if len(line) <= 35]:
            return worded
        controls = islice(filter(_adds_to_cart, self.document.tree.css(_CONTROLS)[:1000]), 20)
        offsets = (next(filter(None, map(self.document.layout.offset_of, ancestors(each, 4))), -1) for each in controls)
        return [at for at in offsets if at in self.reach]

    @cached_property
    def subheadings(self) -> list[int]:
        return [self.document.layout.offset_of(node) or 0 for node in self.document.tree.css("h2, h3")[:100]]

    @cached_property
    def has_cart(self) -> bool:
        """An article has "Buy now" links too, but no cart of its own."""
        return bool(self.buttons) and self.document.tree.css_first(_CART) is not None

    @property
    def has_cart_at_heading(self) -> bool:
        """A button there does more than say "Buy now", as an article's link to a shop may."""
        near = (at for at in self.buttons if -200 <= at - self.start <= 1500)
        return any(not find_phrase(self._labels.get(at, ""), "buy_link") for at in near)

    def labelled(self, purpose: str, span: range | None = None) -> dict[int, str]:
        """The short lines that hold a phrase of the list, by offset."""
        reach = self.reach if span is None else span
        return {at: line for at, line in self._labels.items() if at in reach and find_phrase(line, purpose)}

    def stock_near(self, offset: int) -> bool | None:
        """What the lines around a price say of stock. Themes hide both answers in the markup, and sizes differ."""
        sold_out = self._shown_near(offset, "sold_out")
        in_stock = [line for line in self._shown_near(offset, "in_stock") if line not in sold_out]
        if not sold_out:
            return True if in_stock else None
        return None if in_stock or self._shown_near(offset, "buy") else False

    def seller_near(self, offset: int) -> str | None:
        for line in self._shown_near(offset, "sold_by"):
            if label := find_phrase(line, "sold_by"):
                return re.split(r" (?:and|und|et|y) |[|(]", line[label.end() :])[0].strip(" :.") or None
        return None

    def _shown_near(self, offset: int, purpose: str) -> list[str]:
        lines = self.labelled(purpose, range(offset - 200, min(offset + 600, self.end)))
        element_at = self.document.layout.element_at
        return [line for at, line in lines.items() if not any(map(is_hidden, ancestors(element_at(at), 12)))]


def find_phrase(text: str, purpose: str) -> re.Match[str] | None:
    """The first phrase of a list of `data/shops.toml` in the text."""
    return _phrase_pattern(purpose).search(text.lower())


@cache
def _phrase_pattern(purpose: str) -> re.Pattern[str]:
    return re.compile(WORD_START + any_of(words("shops", purpose)) + WORD_END)


def is_hidden(node: LexborNode) -> bool:
    """A class such as "hidden md:block" shows on a wide screen."""
    attributes = node.attributes
    is_styled = "display:none" in (attributes.get("style") or "").replace(" ", "")
    is_named = _HIDING_CLASS.match((attributes.get("class") or "")[:300])
    return node.tag != "body" and bool(node.tag == "select" or "hidden" in attributes or is_styled or is_named)


def _adds_to_cart(node: LexborNode) -> bool:
    attributes = node.attributes
    names = f"{node.tag} {hooks_of(node)[:300]} {attributes.get('name')} {attributes.get('action')}"
    return bool(_ADDS_TO_CART.search(names) or find_phrase((attributes.get("value") or "")[:60], "buy"))
