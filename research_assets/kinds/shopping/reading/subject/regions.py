"""Divides a page into what tells of its subject, what users wrote, and what tells of other things."""

import re
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from typing import Literal

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.elements import ancestors, holding, hooks_of, neighbours
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock, HtmlBlocks
from research_assets.text.markup import HEADINGS, MAX_DEPTH

Zone = Literal["own", "user", "other"]
_LINES_ABOVE = 3
_MAX_CHARS = 150_000
_OTHER_TAGS = frozenset({"nav", "footer", "dialog", "select"})
_BOXES = frozenset({"div", "section", "aside"})
_HEADER_ENDS = HEADINGS | {"a", "p"}
_OTHER_NAMES = re.compile(
    r"related|recommend|similar|carousel|upsell|up-sell|cross-?sell|also-?(?:like|bought|viewed)|recently|sponsor|trending"
    r"|product-?(?:card|tile|grid|list)|teaser|newsletter|cookie|consent|breadcrumb|site-footer|mega-?menu|mini-?cart"
    r"|seller|merchant|trustpilot|trusted-?shops|trustbadge|ekomi|author-?(?:bio|box)|(?:more|popular|latest)-(?:stor|post|art)"
)
_COMMENT_NAMES = frozenset(
    {name + part for name in ("comment", "comments") for part in ("", "-list", "-area", "-section", "-body")}
    | {"commentlist", "disqus_thread"}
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


class Regions:
    """The parts of one page. Each is worked out when first asked for."""

    def __init__(self, document: ParsedPage) -> None:
        self.document = document
        self.title, self.heading, self.headline = document.own_title, document.heading, document.headline
        around = ancestors(self.heading, 2 * MAX_DEPTH) if self.heading else []
        self._spine = {node.mem_id for node in around}
        self._zones: dict[int, Zone] = dict.fromkeys(self._spine, "own")
        self._teasers: dict[int, bool] = {}

    @cached_property
    def blocks(self) -> HtmlBlocks:
        """From just above the main heading on. The site's header before that is a third of a shop's page."""
        text, start = self.document.text, self.document.heading_offset
        for _ in range(_LINES_ABOVE + 1):
            start = max(text.rfind("\n", 0, start), 0)
        return HtmlBlocks(self.document.layout, range(start, start + _MAX_CHARS))

    @cached_property
    def own_blocks(self) -> list[HtmlBlock]:
        return [block for block in self.blocks if self.zone(block.node) == "own"]

    @cached_property
    def review_cards(self) -> list[LexborNode]:
        """The elements that each hold one user's review: named so, and repeated."""
        groups: dict[tuple[str | None, str], list[LexborNode]] = {}
        for element in self.document.tree.css(_CARDS)[:3000]:
            if element.mem_id not in self._spine and (name := _CARD_NAME.search(hooks := hooks_of(element))):
                start = hooks.rfind(" ", 0, name.start()) + 1
                groups.setdefault((element.tag, hooks[start : name.end()].strip()), []).append(element)
        repeated = [group for group in groups.values() if len(group) > 1 and _are_siblings_or_cousins(group)]
        return next((group for group in repeated if all(len(card.text()) > 30 for card in group[:2])), [])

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
                twins = [twin for twin in neighbours(box) if _are_alike(box, twin)]
                self._teasers[box.mem_id] = bool(twins) and _is_linked_picture(box) and _is_linked_picture(twins[0])
            if self._teasers[box.mem_id]:
                return True
        return False

    def zone(self, node: LexborNode) -> Zone:
        unknown: list[LexborNode] = []
        current: LexborNode | None = node
        while current is not None and current.mem_id not in self._zones:
            unknown.append(current)
            current = current.parent
        zone: Zone = "own" if current is None else self._zones[current.mem_id]
        for element in reversed(unknown):
            zone = self._zones[element.mem_id] = self._zone_opened_by(element) if zone == "own" else zone
        return zone

    @cached_property
    def _card_ids(self) -> set[int]:
        return {card.mem_id for card in self.review_cards}

    def _zone_opened_by(self, element: LexborNode) -> Zone:
        tag = element.tag
        if not element.is_element_node or tag in ("html", "body", "main"):
            return "own"
        if element.mem_id in self._card_ids:
            return "user"
        if tag in _OTHER_TAGS or (tag in _BOXES and _is_headed_as_related(element)):
            return "other"
        return _zone_named(hooks_of(element))


@lru_cache(maxsize=1024)
def _zone_named(hooks: str) -> Zone:
    if not _COMMENT_NAMES.isdisjoint(hooks.split()):
        return "user"
    return "other" if _OTHER_NAMES.search(hooks.lower()) else "own"


def _are_siblings_or_cousins(group: list[LexborNode]) -> bool:
    first, second = ({node.mem_id for node in ancestors(card, 3)[1:]} for card in group[:2])
    return bool(first & second) and group[0].mem_id not in second


def _are_alike(one: LexborNode, other: LexborNode) -> bool:
    names = [(each.attributes.get("class") or "").split()[:1] for each in (one, other)]
    return one.tag == other.tag and names[0] == names[1] and (bool(names[0]) or one.tag in ("li", "article"))


def _is_linked_picture(box: LexborNode) -> bool:
    return len(box.text()) < 3000 and bool(box.css_first("img") and box.css_first("a[href*='/']:not([href^='#'])"))


def _is_headed_as_related(element: LexborNode) -> bool:
    """A box that opens with a heading such as "You may also like"."""
    first = next(element.iter(), None)
    if first is not None and first.tag not in HEADINGS:
        inner = list(islice(first.iter(), 3))
        first = inner[0] if 0 < len(inner) < 3 and inner[-1].tag in _HEADER_ENDS else None
    if first is None or first.tag not in HEADINGS:
        return False
    text = first.text().strip()[:80]
    return bool(word_pattern("shops", "other_products").search(text) or word_pattern("subject", "related").search(text))
