"""What an element's names and attributes say of an amount inside it."""

import re
from collections.abc import Container
from enum import Flag, auto
from functools import lru_cache

from selectolax.lexbor import LexborNode

Attributes = dict[str, str | None]

_MAX_DEPTH = 60
_HOOKS = ("class", "id", "itemprop", "data-testid", "data-test", "data-test-id", "data-qa", "data-price-type")
_HOOK_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden"})


class Mark(Flag):
    NONE = 0
    PRICE = auto()
    CURRENT = auto()
    EMPHASIZED = auto()
    REGULAR = auto()
    """The price before a discount on some shops, and the only price on others."""
    OLD = auto()
    """Named like a former price. It counts as struck out only beside a lower one."""
    STRUCK = auto()
    SIDE_COST = auto()
    UNSIGNED = auto()
    """A bare number, whose currency is drawn by a style sheet or an icon."""
    COUNT = auto()
    HIDDEN = auto()
    CHROME = auto()
    ELSEWHERE = auto()
    """In a carousel, or in a card that leads to another page."""


# Matched against the words of class names and ids, which are code, and so mostly English on any page.
_NEAR_SIGNALS = {
    Mark.PRICE: r"price|preis|prix|precio|prezzo|preco|prijs|\bpris|\bcena|\bamount|\bmoney|\bcost\b",
    Mark.CURRENT: r"\b(?:current|final|sale|sales|special|now|new|actual|our|offer|deal|selling|main|promo|discounted)"
    r"(?:price)?\b",
    Mark.REGULAR: r"\b(?:regular|normal|list|retail|standard|base|full|initial|excluding|excl|net)(?:price)?\b",
    Mark.OLD: r"\b(?:old|was|original|orig|previous|prev|before|former|compare|rrp|msrp|uvp|mrp)(?:price)?\b",
    Mark.STRUCK: r"strike|crossed|line ?through|streich|barre|tachado",
    Mark.COUNT: r"\b(?:qty|quantity|count|rating|reviews?|percent|sku)\b",
    Mark.SIDE_COST: r"\b(?:shipping|delivery|postage|saving|savings|save|saved|unit price|price unit|per unit|ppu"
    r"|install?ments?|finance|financing|monthly|klarna|afterpay|affirm"
    r"|coupon|voucher|warranty|insurance|deposit|subtotal|points)\b",
}
_FAR_SIGNALS = {
    Mark.CHROME: r"\b(?:mini ?(?:cart|basket|bag)|cart (?:drawer|dropdown|preview)|mega ?menu|navbar"
    r"|(?:site|page|global|main) footer|^footer$|newsletter"
    r"|filters?|facets?|announcement|cookie|modal|popup)\b",
    Mark.ELSEWHERE: r"\b(?:related|recommend\w*|similar|up ?sells?|cross ?sells?|recently|sponsored|accessor\w+"
    r"|carousel|bundle|also|suggest\w*)\b",
}
_NEAR_PATTERNS = [(mark.value, re.compile(pattern)) for mark, pattern in _NEAR_SIGNALS.items()]
_FAR_PATTERNS = [(mark.value, re.compile(pattern)) for mark, pattern in _FAR_SIGNALS.items()]


def names_of(attributes: Attributes) -> str:
    """An element's class, id and test hooks."""
    return " ".join(filter(None, map(attributes.get, _HOOKS)))[:300]


@lru_cache(maxsize=4096)
def near_marks(names: str) -> Mark:
    """What an element's names say of an amount just inside it."""
    return _marks_matching(_NEAR_PATTERNS, names)


@lru_cache(maxsize=4096)
def far_marks(names: str) -> Mark:
    """What an element's names say of any amount inside it."""
    return _marks_matching(_FAR_PATTERNS, names)


def _marks_matching(patterns: list[tuple[int, re.Pattern[str]]], names: str) -> Mark:
    words = " ".join(_HOOK_WORD.findall(names)).lower()
    return Mark(sum(bit for bit, pattern in patterns if pattern.search(words)))


def path_of(element: LexborNode | None, stop_at: Container[int] = ()) -> list[LexborNode]:
    path: list[LexborNode] = []
    while element is not None and element.tag != "body" and element.mem_id not in stop_at and len(path) < _MAX_DEPTH:
        path.append(element)
        element = element.parent
    return path


def is_hidden(node: LexborNode) -> bool:
    return node.tag == "select" or hides(node.attributes)


def hides(attributes: Attributes) -> bool:
    classes = attributes.get("class") or ""
    # "hidden md:block" shows on a wide screen.
    by_class = not _HIDING_CLASSES.isdisjoint(classes.split()) and not re.search(r"\b(?:sm|md|lg|xl)[:-]", classes)
    return by_class or "hidden" in attributes or "display:none" in (attributes.get("style") or "").replace(" ", "")
