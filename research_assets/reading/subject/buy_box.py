"""The landmarks of a page that sells one thing: its heading, its buy button, and the words on stock and seller."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from research_assets.reading.document import Document, text_of
from research_assets.reading.subject.price_tags import is_hidden, path_of
from research_assets.reading.word_lists import word_pattern

_LONGEST_LABEL = 60
_MAX_LABELS = 3000
_BOX_BEFORE, _BOX_AFTER = 200, 600
_CART_CONTROLS = ", ".join(
    [
        *(
            f'[{attribute}*="{name}" i]'
            for attribute in ("id", "class", "name")
            for name in ("add-to-cart", "addtocart", "add_to_cart", "add-to-basket", "addtobasket", "add-to-bag")
        ),
        'form[action*="cart/add"]',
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
    """The short lines of the page."""


def find_buy_box(document: Document) -> BuyBox:
    labels = [(offset, line) for offset, line in document.layout.lines if len(line) <= _LONGEST_LABEL][:_MAX_LABELS]
    heading = _heading(document)
    start = (document.layout.offset_of(heading) if heading else None) or 0
    others = (offset for offset in _labelled(labels, "other_products") if offset > start)
    buy_buttons = _labelled(labels, "buy", slack=12) + _cart_controls(document)
    return BuyBox(heading, start, next(others, len(document.text)), buy_buttons, _labelled(labels, "book", 12), labels)


def names_the_page(name: str, document: Document) -> float:
    """The share of the name's words that stand in the page's title."""
    own = _words(name)
    title = _words(f"{document.title[:300]} {document.meta.get('og:title', '')[:300]}")
    return len(own & title) / len(own) if own else 0.0


def stock_near(offset: int, box: BuyBox, document: Document) -> bool | None:
    """What the lines around a price say of stock. Themes hide both answers in the markup, and sizes differ."""
    said = set()
    for line in _shown_near(offset, box, document):
        if word_pattern("shops", "sold_out").search(line):
            said.add(False)
        elif word_pattern("shops", "in_stock").search(line):
            said.add(True)
    can_buy = any(word_pattern("shops", "buy").search(line) for line in _shown_near(offset, box, document))
    return said.pop() if len(said) == 1 and not (can_buy and False in said) else None


def seller_near(offset: int, box: BuyBox, document: Document) -> str | None:
    for line in _shown_near(offset, box, document):
        if label := word_pattern("shops", "sold_by").search(line):
            return re.split(r" (?:and|und|et|y) |[|(]", line[label.end() :])[0].strip(" :.") or None
    return None


def _shown_near(offset: int, box: BuyBox, document: Document) -> list[str]:
    return [
        line
        for start, line in box.labels
        if offset - _BOX_BEFORE <= start < min(offset + _BOX_AFTER, box.end)
        and not any(
            node.tag == "select" or is_hidden(node) for node in path_of(document.layout.element_at(start), set())
        )
    ]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _heading(document: Document) -> LexborNode | None:
    """The `h1` that shares most with the title, or else the line that does."""
    title = _words(f"{document.title[:300]} {document.meta.get('og:title', '')[:300]}")
    site = _words(document.site_name or "")
    headings = {node: _words(text) for node in document.tree.css("h1")[:10] if (text := text_of(node)[:300])}
    best = max(headings, key=lambda node: len(headings[node] & title - site), default=None)
    if best is not None and len(headings[best] & title - site) >= min(2, len(headings[best])):
        return best
    repeated = [
        (len(line), node.tag in ("h2", "h3"), -offset)
        for offset, line in document.layout.lines[:_MAX_LABELS]
        if len(line) >= 10 and line in document.title[:300] and (node := document.layout.element_at(offset)).tag != "a"
    ]
    return document.layout.element_at(-max(repeated)[2]) if repeated else best


def _labelled(labels: list[tuple[int, str]], purpose: str, slack: int = _LONGEST_LABEL) -> list[int]:
    """The lines that hold a phrase of the list, and at most `slack` other characters."""
    pattern = word_pattern("shops", purpose)
    return [offset for offset, line in labels if (found := pattern.search(line)) and len(line) - len(found[0]) <= slack]


def _cart_controls(document: Document) -> list[int]:
    """Buttons named for the cart, in any language. One without text of its own takes its place from its parents."""
    phrase = word_pattern("shops", "buy")
    inputs = document.tree.css('input[type="submit"], input[type="button"], input[type="image"]')[:50]
    controls = [node for node in inputs if phrase.search(node.attrs.get("value") or node.attrs.get("alt") or "")]
    offsets = []
    for control in (controls + document.tree.css(_CART_CONTROLS))[:20]:
        found = (document.layout.offset_of(node) for node in path_of(control, set())[:4])
        if (offset := next(filter(None, found), None)) is not None:
            offsets.append(offset)
    return offsets
