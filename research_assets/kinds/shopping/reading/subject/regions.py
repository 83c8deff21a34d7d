"""Divides a page into what tells of its subject, what users wrote, and what tells of other things."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from math import inf
from operator import attrgetter

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.reading.declared import main_entity
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.elements import elements_beside, holding, hooks_of
from research_assets.kinds.shopping.reading.money import wording
from research_assets.kinds.shopping.reading.ratings.text import Figure
from research_assets.kinds.shopping.reading.ratings.weighing import figures_in
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.markup import HEADINGS, MAX_DEPTH, ancestors

_LINES_ABOVE, _MAX_BLOCKS = 3, 4000
_LINK = "a[href*='/']:not([href^='#'])"
_RELATED = word_pattern("shops", "other_products"), word_pattern("subject", "related")
_HEADER_ENDS = HEADINGS | {"a", "p"}
_OTHER_NAMES = re.compile(
    r"related|recommend|similar|carousel|upsell|up-sell|cross-?sell|also-?(?:like|bought|viewed)|recently|sponsor|trending"
    r"|product-?(?:card|tile|grid|list)|teaser|newsletter|cookie|consent|breadcrumb|site-footer|mega-?menu|mini-?cart"
    r"|seller|merchant|trustpilot|trusted-?shops|trustbadge|ekomi|author-?(?:bio|box)|(?:more|popular|latest)-(?:stor|post|art)"
    r"|(?<!\S)(?:comments?(?:-(?:list|area|section|body))?|commentlist|disqus_thread)(?!\S)"
)
_CARDS = (
    ":is(div,li,article,section,blockquote,tr,dl)"
    f":is({holding('class', 'review', 'comment', 'avis', 'opinion', 'bewertung')},"
    "[itemprop=review],[data-hook=review],[data-testid*=review i])"
)
_CARD_NAME = re.compile(
    r"(?:review|comment|avis|opinion|bewertung)(?:s?[-_]{0,2}(?:list)?[-_]{0,2}(?:item|card|entry|container|block|row|wrapper|box))?"
    r"(?:[-_]{1,3}\w{5,8}\d\w*)?(?:\s|$)",
    re.IGNORECASE,
)
_CART = 'form[action*="cart"], form[class*="cart"], a[href*="/cart"], a[href*="/basket"], a[href*="/checkout"]'
_CONTROLS = ":is([class*=add i],[id*=add i],button,input,form)"
_ADDS_TO_CART = re.compile(r"add[-_]?to[-_]?(?:cart|basket|bag)|cart/add|^button .*buy", re.IGNORECASE)
_HIDING_CLASS = re.compile(r"^(?!.*\b(?:sm|md|lg|xl)[:-])(?:.* )?(?:hidden|hide|d-none|is-hidden)(?: |$)")


class Regions:
    def __init__(self, document: ParsedPage) -> None:
        self.document, self.headline, self.buy_box = document, document.headline, BuyBox(document)
        self.entity = main_entity(document)
        """The subject in the page's structured data, or an empty entity."""
        start = max(bisect_left(document.blocks, document.heading_offset, key=attrgetter("offset")) - _LINES_ABOVE, 0)
        self.blocks = document.blocks[start : start + _MAX_BLOCKS]
        """From just above the main heading on."""
        around = ancestors(document.heading, 2 * MAX_DEPTH) if document.heading else []
        self._spine = {node.mem_id for node in around}
        self._teasers: dict[int, bool] = {}

    @cached_property
    def first_subheading(self) -> float:
        """Its offset in the text."""
        return next((b.offset for b in self.blocks if b.box.level and b.offset > self.document.heading_offset), inf)

    @cached_property
    def own_blocks(self) -> list[HtmlBlock]:
        return [block for block in self.blocks if self.is_own(block.node)]

    @cached_property
    def figures(self) -> list[Figure]:
        """What may be the subject's scores."""
        return figures_in(filter(None, [self.document.tree.body]), self.own_blocks, self.is_own)

    @cached_property
    def review_cards(self) -> list[LexborNode]:
        """The elements that each hold one user's review: named so, and repeated."""
        groups: dict[tuple[str | None, str], list[LexborNode]] = {}
        for element in self.document.tree.css(_CARDS)[:3000]:
            if element.mem_id not in self._spine and (name := _CARD_NAME.search(hooks := hooks_of(element))):
                start = hooks.rfind(" ", 0, name.start()) + 1
                groups.setdefault((element.tag, hooks[start : name.end()].strip()), []).append(element)
        for group in (group for group in groups.values() if len(group) > 1):
            first, second = ({node.mem_id for node in ancestors(card, 3)[1:]} for card in group[:2])
            if first & second and group[0].mem_id not in second and all(len(card.text()) > 30 for card in group[:2]):
                return group
        return []

    @cached_property
    def prose(self) -> str:
        """The sentences of the page, without the headline."""
        lines = self.document.text[:80_000].split("\n")
        long = (line for line in lines if len(line) > (50 if line.endswith(".") else 110) and line != self.headline)
        return "\n".join(long)[:30_000]

    def is_in_teaser(self, element: LexborNode) -> bool:
        """The element stands in one of several like boxes, each with a picture and a link to another page."""
        for box in takewhile(lambda node: node.mem_id not in self._spine, ancestors(element, 8)):
            if box.mem_id not in self._teasers:
                beside = (twin for side in ("prev", "next") for twin in islice(elements_beside(box, side), 1))
                self._teasers[box.mem_id] = bool(style := _teaser_style(box)) and style in map(_teaser_style, beside)
            if self._teasers[box.mem_id]:
                return True
        return False

    def is_own(self, node: LexborNode) -> bool:
        """Whether it tells of the subject: it lies in no menu, user's review or box of other things."""
        unknown = []
        while node.mem_id not in self._own and node.parent is not None:
            unknown.append(node)
            node = node.parent
        is_own = self._own.get(node.mem_id, True)
        for element in reversed(unknown):
            is_own = self._own[element.mem_id] = is_own and not _opens_another_part(element)
        return is_own

    @cached_property
    def _own(self) -> dict[int, bool]:
        return dict.fromkeys(self._spine, True) | {card.mem_id: False for card in self.review_cards}


class BuyBox:
    """The buttons and the words on stock around a shop's heading. Offsets are into the document's text."""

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
    return wording.pattern(f"{wording.WORD_START}<{purpose}>{wording.WORD_END}", "shops").search(text.lower())


def is_hidden(node: LexborNode) -> bool:
    """A class such as "hidden md:block" shows on a wide screen."""
    attributes = node.attributes
    is_styled = "display:none" in (attributes.get("style") or "").replace(" ", "")
    is_named = _HIDING_CLASS.match((attributes.get("class") or "")[:300])
    return node.tag != "body" and bool(node.tag == "select" or "hidden" in attributes or is_styled or is_named)


def _adds_to_cart(node: LexborNode) -> bool:
    names = f"{node.tag} {hooks_of(node)[:300]} {node.attrs.get('name')} {node.attrs.get('action')}"
    return bool(_ADDS_TO_CART.search(names) or find_phrase((node.attrs.get("value") or "")[:60], "buy"))


def _opens_another_part(element: LexborNode) -> bool:
    """By its tag, its names, or an opening heading such as "You may also like"."""
    if element.tag in ("html", "body", "main"):
        return False
    if element.tag in ("nav", "footer", "dialog", "select") or _is_named_other(hooks_of(element)):
        return True
    first = next(element.iter(), None) if element.tag in ("div", "section", "aside") else None
    if first is not None and first.tag not in HEADINGS:
        inner = list(islice(first.iter(), 3))
        first = inner[0] if 0 < len(inner) < 3 and inner[-1].tag in _HEADER_ENDS else None
    text = first.text().strip()[:80] if first is not None and first.tag in HEADINGS else ""
    return bool(text) and any(pattern.search(text) for pattern in _RELATED)


@lru_cache(maxsize=4096)
def _is_named_other(hooks: str) -> bool:
    return bool(_OTHER_NAMES.search(hooks.lower()))


def _teaser_style(box: LexborNode) -> tuple[str | None, ...] | None:
    """The tag and first class of a box that has a picture and a link to another page."""
    names = (box.attrs.get("class") or "").split()[:1]
    has_both = (names or box.tag in ("li", "article")) and box.css_first("img") and box.css_first(_LINK)
    return (box.tag, *names) if has_both and len(box.text()) < 3000 else None
