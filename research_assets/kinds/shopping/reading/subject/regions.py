"""Divides a page into what tells of its subject, what users wrote, and what tells of other things."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from math import inf
from operator import attrgetter

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.elements import ancestors, elements_beside, holding, hooks_of
from research_assets.kinds.shopping.reading.ratings import figures_in
from research_assets.kinds.shopping.reading.ratings.text import Figure
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.markup import HEADINGS, MAX_DEPTH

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


class Regions:
    """The parts of one page."""

    def __init__(self, document: ParsedPage) -> None:
        self.document = document
        self.title, self.heading, self.headline = document.own_title, document.heading, document.headline
        start = max(bisect_left(document.blocks, document.heading_offset, key=attrgetter("offset")) - _LINES_ABOVE, 0)
        self.blocks = document.blocks[start : start + _MAX_BLOCKS]
        """From just above the main heading on."""
        around = ancestors(self.heading, 2 * MAX_DEPTH) if self.heading else []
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
