"""The landmarks of a page that sells one thing: its heading, its buy button, and the words on stock and seller."""

import re
from dataclasses import dataclass
from functools import cache

from selectolax.lexbor import LexborNode

from research_assets.reading.document import Document, text_of
from research_assets.reading.money.wording import WORD_END, WORD_START
from research_assets.reading.subject.price_marks import is_hidden, path_of
from research_assets.reading.word_lists import any_of, words

_LONGEST_LABEL = 60
_MAX_LABELS = 3000
_ABOVE_HEADING, _BELOW_HEADING, _PAGE_REACH = 1500, 4000, 20_000
_BOX_BEFORE, _BOX_AFTER = 200, 600
_CART_CONTROLS = ", ".join(
    [
        *(
            f'[{attribute}*="{name}" i]'
            for attribute in ("id", "class", "name")
            for name in ("add-to-cart", "addtocart", "add_to_cart", "add-to-basket", "addtobasket", "add-to-bag")
        ),
        'form[action*="cart/add"], button[id*="cart" i], button[id*="basket" i], button[class*="buy" i]',
    ]
)


@dataclass(frozen=True)
class BuyBox:
    """Offsets are into the document's text."""

    heading: LexborNode | None
    start: int
    """Where the heading stands."""
    end: int
    """Where the first heading over other products stands, or the text ends."""
    buy_buttons: list[int]
    book_buttons: list[int]
    labels: list[tuple[int, str]]
    """The short lines around the heading."""

    @property
    def span(self) -> range:
        """Where the subject's price can stand: around the heading, and on to the first button."""
        if self.heading is None:
            return range(_PAGE_REACH)
        button = min((offset for offset in self.buy_buttons if offset > self.start), default=0)
        return range(max(self.start - _ABOVE_HEADING, 0), max(self.start + _BELOW_HEADING, button + _BOX_AFTER))


def find_buy_box(document: Document) -> BuyBox:
    heading = _heading(document)
    start = (document.layout.offset_of(heading) if heading else None) or 0
    near = range(start - _ABOVE_HEADING, start + (2 * _BELOW_HEADING if heading else _PAGE_REACH))
    labels = [
        (offset, line) for offset, line in document.layout.lines if offset in near and len(line) <= _LONGEST_LABEL
    ]
    others = (offset for offset, line in labels if offset > start and find_phrase(line, "other_products"))
    buy_buttons = _buttons(labels, "buy") or [offset for offset in _cart_controls(document) if offset in near]
    return BuyBox(heading, start, next(others, len(document.text)), buy_buttons, _buttons(labels, "book"), labels)


def find_phrase(text: str, purpose: str) -> re.Match[str] | None:
    """The first phrase of a list of `data/shops.toml` in the text."""
    return _phrase_pattern(purpose).search(text.lower())


@cache
def _phrase_pattern(purpose: str) -> re.Pattern[str]:
    return re.compile(WORD_START + any_of(words("shops", purpose)) + WORD_END)


def names_the_page(name: str, document: Document) -> float:
    """The share of the name's words that stand in the page's title."""
    own = _words(name)
    title = _words(f"{document.title[:300]} {document.meta.get('og:title', '')[:300]}")
    return len(own & title) / len(own) if own else 0.0


def stock_near(offset: int, box: BuyBox, document: Document) -> bool | None:
    """What the lines around a price say of stock. Themes hide both answers in the markup, and sizes differ."""
    sold_out = _shown_near(offset, "sold_out", box, document)
    in_stock = [line for line in _shown_near(offset, "in_stock", box, document) if line not in sold_out]
    if not sold_out:
        return True if in_stock else None
    return None if in_stock or _shown_near(offset, "buy", box, document) else False


def seller_near(offset: int, box: BuyBox, document: Document) -> str | None:
    for line in _shown_near(offset, "sold_by", box, document):
        if label := find_phrase(line, "sold_by"):
            return re.split(r" (?:and|und|et|y) |[|(]", line[label.end() :])[0].strip(" :.") or None
    return None


def _shown_near(offset: int, purpose: str, box: BuyBox, document: Document) -> list[str]:
    near = range(offset - _BOX_BEFORE, min(offset + _BOX_AFTER, box.end))
    lines = [(start, line) for start, line in box.labels if start in near and find_phrase(line, purpose)]
    return [line for start, line in lines if not any(map(is_hidden, path_of(document.layout.element_at(start))))]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _heading(document: Document) -> LexborNode | None:
    """The `h1` that shares most with the title, or else the line that does."""
    title = _words(f"{document.title[:300]} {document.meta.get('og:title', '')[:300]}")
    site = _words(document.site_name or "")
    innermost = [node for node in document.tree.css("h1")[:10] if len(node.css("h1")) <= 1]
    headings = {node: _words(text) for node in innermost if (text := text_of(node)[:300])}
    best = max(headings, key=lambda node: len(headings[node] & title - site), default=None)
    if best is not None and len(headings[best] & title - site) >= min(2, len(headings[best])):
        return best
    repeated = [
        (len(line), node.tag in ("h2", "h3"), -offset)
        for offset, line in document.layout.lines[:_MAX_LABELS]
        if len(line) >= 10 and line in document.title[:300] and (node := document.layout.element_at(offset)).tag != "a"
    ]
    return document.layout.element_at(-max(repeated)[2]) if repeated else best


def _buttons(labels: list[tuple[int, str]], purpose: str) -> list[int]:
    """The lines that hold a phrase of the list, and little else."""
    return [at for at, line in labels if (found := find_phrase(line, purpose)) and len(line) - len(found[0]) <= 15]


def _cart_controls(document: Document) -> list[int]:
    """Buttons named for the cart, in any language. One without text of its own takes its place from its parents."""
    inputs = document.tree.css('input[type="submit"], input[type="button"], input[type="image"]')[:50]
    controls = [node for node in inputs if find_phrase(node.attrs.get("value") or node.attrs.get("alt") or "", "buy")]
    offsets = []
    for control in (controls + document.tree.css(_CART_CONTROLS))[:20]:
        found = (document.layout.offset_of(node) for node in path_of(control)[:4])
        if (offset := next(filter(None, found), None)) is not None:
            offsets.append(offset)
    return offsets
