"""The prices that a page shows, each with what its markup says of it: struck out, hidden, another product's."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto
from itertools import islice

from selectolax.lexbor import LexborNode

from research_assets.reading.document import Document
from research_assets.reading.money.amounts import NUMBER, RAISED_CENTS, parse_amount
from research_assets.reading.money.currencies import currency_of_country
from research_assets.reading.money.figures import Figure
from research_assets.reading.money.prices import Mention, as_price, find_mentions
from research_assets.schema.page import Price

MAX_TAGS = 400
_MAX_DEPTH = 60
_NEAR_LEVELS = 3
_HOOKS = ("class", "id", "itemprop", "data-testid", "data-test", "data-test-id", "data-qa", "data-price-type")
_BARE_NUMBER = re.compile(rf"(?<=\n){NUMBER}(?:{RAISED_CENTS.pattern}|[.,][-–])?(?=\n)")
_BARE_NUMBER_REACH = 1000
_NOT_MONEY = re.compile(r"\b(?:qty|quantity|count|rating|reviews?|percent|sku)\b")
_HOOK_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Mark(Flag):
    NONE = 0
    PRICE = auto()
    CURRENT = auto()
    REGULAR = auto()
    """The price before a discount on some shops, and the only price on others."""
    STRUCK = auto()
    SIDE_COST = auto()
    UNSIGNED = auto()
    """A bare number, whose currency is drawn by a style sheet or an icon."""
    HIDDEN = auto()
    CHROME = auto()
    ELSEWHERE = auto()
    """In a carousel, or in a card that leads to another page."""


# Whole words of class names and ids, and the runs of letters that name the same without a break.
_NEAR_SIGNALS = {
    Mark.PRICE: r"price|preis|prix|precio|prezzo|preco|prijs|\bpris|\bcena|\bamount|\bmoney|\bcost\b",
    Mark.CURRENT: r"\b(?:current|final|sale|sales|special|now|new|actual|our|offer|deal|selling|main|promo|discounted)"
    r"(?:price)?\b",
    Mark.REGULAR: r"\b(?:regular|normal|list|retail|standard|base|full|initial|excluding|excl|net)(?:price)?\b",
    Mark.STRUCK: r"\b(?:old|was|original|orig|previous|prev|before|former|compare|rrp|msrp|uvp|mrp)(?:price)?\b"
    r"|strike|striked|crossed|line ?through|streich|barre|tachado",
    Mark.SIDE_COST: r"\b(?:shipping|delivery|postage|saving|savings|save|saved|unit|ppu|installments?|instalments?"
    r"|finance|financing|monthly|klarna|afterpay|affirm|coupon|voucher|warranty|insurance|deposit|subtotal|points)\b",
}
_FAR_SIGNALS = {
    Mark.CHROME: r"\b(?:mini ?(?:cart|basket|bag)|cart (?:drawer|dropdown|preview)|mega ?menu|navbar|footer|newsletter"
    r"|filters?|facets?|announcement|cookie|modal|popup)\b",
    Mark.ELSEWHERE: r"\b(?:related|recommend\w*|similar|up ?sells?|cross ?sells?|recently|sponsored|accessor\w+"
    r"|carousel|bundle|also|suggest\w*)\b",
}
_NEAR_PATTERNS = {mark: re.compile(pattern) for mark, pattern in _NEAR_SIGNALS.items()}
_FAR_PATTERNS = {mark: re.compile(pattern) for mark, pattern in _FAR_SIGNALS.items()}
_TAG_MARKS = dict.fromkeys(("del", "s", "strike"), Mark.STRUCK) | {"ins": Mark.CURRENT}
_TAG_MARKS |= dict.fromkeys(("nav", "footer", "dialog"), Mark.CHROME) | {"select": Mark.HIDDEN}
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden"})


@dataclass(frozen=True)
class PriceTag:
    price: Price
    mention: Mention
    marks: Mark
    path: list[LexborNode]
    """The elements around the amount, innermost first, below the one that also holds the page's heading."""

    @property
    def offset(self) -> int:
        return self.mention.figure.start

    @property
    def is_current(self) -> bool:
        return bool(self.price.amount) and Mark.STRUCK not in self.marks and self.mention.is_current_price


def price_tags(document: Document, heading: LexborNode | None) -> list[PriceTag]:
    """Every amount on the page. What surrounds `heading` as well says nothing about one amount, and is ignored."""
    shared = {node.mem_id for node in path_of(heading, set())}
    mentions = list(islice(find_mentions(document.text, document.currency_hint), MAX_TAGS))
    signed = len(mentions)
    mentions += _bare_numbers(document, heading)
    paths = [path_of(_element_of(mention, document), shared) for mention in mentions]
    marker = _Marker(paths)
    tags = []
    for index, (mention, path) in enumerate(zip(mentions, paths, strict=True)):
        marks = marker.marks(path) | (Mark.UNSIGNED if index >= signed else Mark.NONE)
        tags.append(PriceTag(as_price(mention, document.text), mention, marks, path))
    return sorted(tags, key=lambda tag: tag.offset)


def _bare_numbers(document: Document, heading: LexborNode | None) -> Iterator[Mention]:
    """Lines under the heading that are only a number, in an element named for a price."""
    start = document.layout.offset_of(heading) if heading else None
    if start is None:
        return
    hint = document.currency_hint
    for line in _BARE_NUMBER.finditer(document.text, start, start + _BARE_NUMBER_REACH):
        hooks = " ".join(map(_hook_words, path_of(document.layout.element_at(line.start()), set())[:2]))
        amount = parse_amount(line[0])
        if amount and _NEAR_PATTERNS[Mark.PRICE].search(hooks) and not _NOT_MONEY.search(hooks):
            figure = Figure(amount, hint.currency or currency_of_country(hint.country), *line.span())
            yield Mention(figure, "", "", opens_line=True)


def _hook_words(node: LexborNode) -> str:
    """What the page's own code calls the element: "product price" for `class="productPrice"`."""
    hooks = " ".join(filter(None, map(node.attributes.get, _HOOKS)))
    return " ".join(_HOOK_WORD.findall(hooks[:300])).lower()


def path_of(element: LexborNode | None, stop_at: set[int]) -> list[LexborNode]:
    path: list[LexborNode] = []
    while element is not None and element.tag != "body" and element.mem_id not in stop_at and len(path) < _MAX_DEPTH:
        path.append(element)
        element = element.parent
    return path


def is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    classes = attributes.get("class") or ""
    # "hidden md:block" shows on a wide screen.
    by_class = not _HIDING_CLASSES.isdisjoint(classes.split()) and not re.search(r"\b(?:sm|md|lg|xl)[:-]", classes)
    return by_class or "hidden" in attributes or "display:none" in (attributes.get("style") or "").replace(" ", "")


def _element_of(mention: Mention, document: Document) -> LexborNode:
    """The element of the digits, since the sign may stand outside a strike-through."""
    span = range(mention.figure.start, mention.figure.end)
    return document.layout.element_at(next(offset for offset in span if document.text[offset].isdecimal()))


class _Marker:
    """Reads each element once, however many amounts it holds."""

    def __init__(self, paths: list[list[LexborNode]]) -> None:
        self._amounts_in = Counter(node.mem_id for path in paths for node in path)
        holders = {node.mem_id: node for path in paths for node in path}
        self._priced_siblings = Counter(map(_kinship, holders.values()))
        self._read = {mem_id: self._read_element(node) for mem_id, node in holders.items()}

    def marks(self, path: list[LexborNode]) -> Mark:
        marks = Mark.NONE
        for level, node in enumerate(path):
            near, far = self._read[node.mem_id]
            marks |= far
            if level < _NEAR_LEVELS:
                # A box around two amounts, such as "price--compare", describes neither.
                marks |= near if self._amounts_in[node.mem_id] == 1 else near & Mark.PRICE
        return marks

    def _read_element(self, node: LexborNode) -> tuple[Mark, Mark]:
        """What the element says of an amount just inside it, and of any amount inside it."""
        hooks = _hook_words(node)
        far = _matching(_FAR_PATTERNS, hooks) | _TAG_MARKS.get(node.tag or "", Mark.NONE)
        if "line-through" in (node.attrs.get("style") or ""):
            far |= Mark.STRUCK
        if is_hidden(node):
            far |= Mark.HIDDEN
        if _leads_away(node) or self._is_repeated_card(node):
            far |= Mark.ELSEWHERE
        return _matching(_NEAR_PATTERNS, hooks), far

    def _is_repeated_card(self, node: LexborNode) -> bool:
        if self._priced_siblings[_kinship(node)] < 2 or self._amounts_in[node.mem_id] > 4:
            return False
        is_row = self._priced_siblings[_kinship(node)] >= 3 or bool(node.attrs.get("class"))
        return (
            is_row and node.css_first("img, h2, h3, h4") is not None and any(map(_leads_away, node.css("a[href]")[:5]))
        )


def _matching(patterns: dict[Mark, re.Pattern[str]], hooks: str) -> Mark:
    marks = Mark.NONE
    for mark, pattern in patterns.items() if hooks else ():
        if pattern.search(hooks):
            marks |= mark
    return marks


def _kinship(node: LexborNode) -> tuple[int, str | None, tuple[str, ...]]:
    parent = node.parent
    return (parent.mem_id if parent else 0), node.tag, tuple((node.attrs.get("class") or "").split()[:1])


def _leads_away(node: LexborNode) -> bool:
    return node.tag == "a" and not (node.attrs.get("href") or "#").startswith(("#", "javascript:", "?"))
