"""The prices that a page shows, each with what its markup says of it: struck out, hidden, another product's."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import islice
from operator import or_

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.money import wording
from research_assets.kinds.shopping.reading.money.amounts import NUMBER, RAISED_CENTS, parse_amount
from research_assets.kinds.shopping.reading.money.currencies import page_currency
from research_assets.kinds.shopping.reading.money.figures import Figure
from research_assets.kinds.shopping.reading.money.prices import AmountInContext, as_price, find_mentions
from research_assets.kinds.shopping.reading.subject.buy_box import find_phrase
from research_assets.kinds.shopping.reading.subject.price_marks import (
    Attributes,
    Mark,
    far_marks,
    hides,
    names_of,
    near_marks,
    path_of,
)

MAX_TAGS = 400
_NEAR_LEVELS = 3
_OLD_PRICE_REACH = 80
_BARE_NUMBER = re.compile(
    rf"^(?P<label>[^\d\n:]{{2,20}}: ?)?"
    rf"(?P<number>{NUMBER}(?:{RAISED_CENTS.pattern}|(?P<dash>[.,:] ?[-–])| ?[-–])?)"
    r"(?P<sign> ?[^\d\s%]{1,6})?$",
    re.MULTILINE,
)
_SAME_PAGE_LINK = re.compile(r"^(?:[#?]|javascript:)|\.(?:jpe?g|png|webp)(?:\?|$)")
_BARE_NUMBER_REACH = 1000


_TAG_MARKS = dict.fromkeys(("del", "s", "strike"), Mark.STRUCK) | {"ins": Mark.CURRENT, "select": Mark.HIDDEN}
_TAG_MARKS |= dict.fromkeys(("nav", "footer", "dialog"), Mark.CHROME)
_EMPHASIS = frozenset({"b", "strong", "big", "h2", "h3"})


@dataclass(frozen=True)
class PriceTag:
    mention: AmountInContext
    text: str
    """The page's text, which the mention points into."""
    marks: Mark
    path: list[LexborNode]
    """The elements around the amount, innermost first, below the one that also holds the page's heading."""

    @cached_property
    def price(self) -> Price:
        return as_price(self.mention, self.text)

    @property
    def amount(self) -> float:
        return self.mention.figure.amount

    @property
    def offset(self) -> int:
        return self.mention.figure.start

    @property
    def is_current(self) -> bool:
        return bool(self.amount) and Mark.STRUCK not in self.marks and self.mention.is_current_price

    def is_labelled(self, purpose: str) -> bool:
        """Words between two amounts on a line follow the first, unless a colon hands them to the second."""
        before, after = self.mention.before, self.mention.after
        leads = before[-25:] if self.mention.opens_line or ":" in before[-3:] else ""
        follows = "" if after.rstrip().endswith(":") else after[:16]
        return bool(find_phrase(f"{leads} | {follows}", purpose))


def price_tags(document: ParsedPage, heading: LexborNode | None, span: range | None = None) -> list[PriceTag]:
    """The amounts in the text's span. What surrounds `heading` as well describes no one amount, and is ignored."""
    shared = {node.mem_id for node in path_of(heading, set())}
    mentions = list(islice(find_mentions(document.text, document.currency_hint, span), MAX_TAGS))
    mentions = [_with_label_above(mention, document.text) for mention in mentions]
    taken = {mention.figure.start for mention in mentions}
    bare = [each for each in _bare_numbers(document, heading) if each[0].figure.start not in taken]
    signs = [Mark.NONE] * len(mentions) + [mark for _, mark in bare]
    mentions += (mention for mention, _ in bare)
    paths = [path_of(_element_of(mention, document), shared) for mention in mentions]
    marker = _Marker(paths)
    tags = [
        PriceTag(mention, document.text, marker.marks(path) | sign, path)
        for mention, path, sign in zip(mentions, paths, signs, strict=True)
    ]
    tags.sort(key=lambda tag: tag.offset)
    return [_struck_if_undercut(tag, tags[max(index - 3, 0) : index + 4]) for index, tag in enumerate(tags)]


def _with_label_above(mention: AmountInContext, text: str) -> AmountInContext:
    """A label in a block of its own, such as "Shipping:" or "Was", still belongs to the amount under it."""
    if mention.before or not mention.opens_line:
        return mention
    start = mention.figure.start
    label = text[max(start - wording.REACH, 0) : start].rstrip().rpartition("\n")[2]
    is_bare_word = len(label.split()) <= 2 and (wording.is_former_price(label, "") or wording.is_lower_bound(label, ""))
    return replace(mention, before=label) if label.endswith(":") or is_bare_word else mention


def _struck_if_undercut(tag: PriceTag, neighbours: list[PriceTag]) -> PriceTag:
    if Mark.OLD in tag.marks and any(_undercuts(other, tag) for other in neighbours):
        return replace(tag, marks=tag.marks | Mark.STRUCK)
    return tag


def _undercuts(other: PriceTag, tag: PriceTag) -> bool:
    is_lower = other.amount < tag.amount and abs(other.offset - tag.offset) <= _OLD_PRICE_REACH
    return is_lower and other.is_current and not other.is_labelled("conditional_price")


def _bare_numbers(document: ParsedPage, heading: LexborNode | None) -> Iterator[tuple[AmountInContext, Mark]]:
    """Lines by the heading that are a number with no known currency, and yet are named or written as a price."""
    start = document.layout.offset_of(heading) if heading else None
    if start is None:
        return
    end = document.text.find("\n", start + _BARE_NUMBER_REACH)
    for line in _BARE_NUMBER.finditer(document.text, max(start - 100, 0), end if end > 0 else len(document.text)):
        named = [
            near_marks(names_of(node.attributes))
            for node in path_of(document.layout.element_at(line.start("number")))[:2]
        ]
        label = line["label"] or ""
        is_labelled = find_phrase(label, "current_price") or find_phrase(label, "list_price")
        is_price = line["dash"] or is_labelled or any(Mark.PRICE in marks for marks in named)
        # "12 sold" and "Size: 12" are no prices, whatever box they stand in.
        is_count = any(Mark.COUNT in marks for marks in named) or (line["number"].isdecimal() and line["sign"])
        amount = parse_amount(line["number"])
        if amount and is_price and not is_count and (is_labelled or not label):
            currency = None if line["sign"] else page_currency(document.currency_hint)
            mention = AmountInContext(
                Figure(amount, currency, *line.span("number")), label, line["sign"] or "", opens_line=True
            )
            yield mention, Mark.NONE if line["dash"] or is_labelled else Mark.UNSIGNED


def _element_of(mention: AmountInContext, document: ParsedPage) -> LexborNode:
    """The element of the digits, since the sign may stand outside a strike-through."""
    span = range(mention.figure.start, mention.figure.end)
    return document.layout.element_at(next(offset for offset in span if document.text[offset].isdecimal()))


class _Marker:
    """Reads each element once, however many amounts it holds."""

    def __init__(self, paths: list[list[LexborNode]]) -> None:
        self._amounts_in = Counter(node.mem_id for path in paths for node in path)
        holders = {node.mem_id: node for path in paths for node in path}
        self._attributes = {mem_id: node.attributes for mem_id, node in holders.items()}
        kinships = {mem_id: _kinship(node, self._attributes[mem_id]) for mem_id, node in holders.items()}
        sizes = Counter(kinships.values())
        self._priced_siblings = {mem_id: sizes[kinship] for mem_id, kinship in kinships.items()}
        self._marking = {mem_id: marks for mem_id, node in holders.items() if (marks := self._read_element(node))}

    def marks(self, path: list[LexborNode]) -> Mark:
        marks = reduce(or_, [self._marking[node.mem_id] for node in path if node.mem_id in self._marking], Mark.NONE)
        for node in path[:_NEAR_LEVELS]:
            near = near_marks(names_of(self._attributes[node.mem_id]))
            if self._amounts_in[node.mem_id] > 1:
                # A box around two amounts, such as "price--compare", describes neither.
                near &= Mark.PRICE
            elif node.tag in _EMPHASIS:
                near |= Mark.EMPHASIZED
            if near:
                marks |= near
        return marks

    def _read_element(self, node: LexborNode) -> Mark:
        """What the element says of any amount inside it."""
        attributes = self._attributes[node.mem_id]
        far = far_marks(names_of(attributes))
        if (tag := node.tag or "") in _TAG_MARKS:
            far |= _TAG_MARKS[tag]
        if "line-through" in (attributes.get("style") or ""):
            far |= Mark.STRUCK
        if hides(attributes):
            far |= Mark.HIDDEN
        if leads_away(node) or self._is_repeated_card(node):
            far |= Mark.ELSEWHERE
        return far

    def _is_repeated_card(self, node: LexborNode) -> bool:
        if self._priced_siblings[node.mem_id] < 2 or self._amounts_in[node.mem_id] > 4:
            return False
        links = [link for link in node.css("a[href]")[:8] if leads_away(link)]
        if any(map(_is_title_or_picture, links)):
            return True
        return bool(links) and self._priced_siblings[node.mem_id] >= 4 and node.css_first("img") is not None


def _kinship(node: LexborNode, attributes: Attributes) -> tuple[int, str | None, tuple[str, ...]]:
    parent = node.parent
    return (parent.mem_id if parent else 0), node.tag, tuple((attributes.get("class") or "").split(maxsplit=1)[:1])


def leads_away(node: LexborNode) -> bool:
    return node.tag == "a" and not _SAME_PAGE_LINK.search((node.attrs.get("href") or "#")[:500])


def _is_title_or_picture(link: LexborNode) -> bool:
    is_in_heading = link.parent is not None and link.parent.tag in ("h2", "h3", "h4", "h5")
    return is_in_heading or link.css_first("img, h2, h3, h4, h5") is not None
