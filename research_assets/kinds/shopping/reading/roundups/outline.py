"""A page flattened, in one walk, into lines of text that remember the elements around them."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.lines import HEADINGS
from research_assets.text.markup import BLOCK_TAGS


def _matcher(pattern: str) -> Callable[[str], bool]:
    """Remembers its answers, as a page repeats a few class names thousands of times."""
    search = re.compile(pattern).search
    return lru_cache(maxsize=2048)(lambda classes: bool(search(classes)))


_HEADINGS = {tag: int(tag[1]) for tag in HEADINGS}
_BLOCKS = BLOCK_TAGS | {"label", "tbody", "td", "tfoot", "th", "thead"}
_UNSEEN = frozenset({"script", "style", "template", "noscript", "svg", "select", "textarea", "iframe", "dialog"})
_STRUCK = frozenset({"del", "s", "strike"})
_MARKS = frozenset({"a", "b", "strong"})
_FURNITURE_ROLES = frozenset({"navigation", "contentinfo", "banner", "dialog", "search", "menu"})
_names_furniture = _matcher(
    r"(?<![a-z])(?<!has-)(?<!no-)(?<!with-)"
    r"(?:related|sidebar|(?:site|page|global|main)[-_]?footer|comments|comment-list|breadcrumbs?|(?:sub|mega)-?menu|"
    r"menu-item|navbar|newsletter|cookie|consent|recirc\w*|trending|upsells?|cross-?sells?|recently[-_]?viewed|"
    r"(?:recent|latest|popular)[-_]posts|author[-_](?:bio|box|name)|(?:customer|user)[-_]reviews?|review(?:s?[-_]list|er)|testimonials?|facets?|mini-?cart|outbrain|taboola)(?![a-z])"
)
_is_former_price = _matcher(
    r"(?:old|was|former|original|compare(?:-at)?)[-_]*price|price[-_]*(?:old|was|before|compare)|line-through|strike"
)
_names_title = _matcher(r"title|name|heading|headline")
_SERIAL = re.compile(r"\d")
_GAP = "\x1f"  # White space to `str.split`, but none that a page holds.
_PAGE_SHARE = 0.4
_MOST_WRAPPERS = 12


@dataclass(slots=True, eq=False)
class Box:
    """An element, and the lines `start` to `end` (exclusive) that lie in it."""

    node: LexborNode
    tag: str
    classes: str
    parent: "Box | None"
    start: int
    end: int = 0
    heading: int = 0
    """The level of the heading that this is or lies in; 0 for none."""
    href: str | None = None
    """The target of the link that this is or lies in."""
    children: list["Box"] = field(default_factory=list)

    @property
    def style(self) -> str:
        """The tag and first class, which elements of one template share."""
        return _style(self.tag, self.classes)

    @property
    def is_titled(self) -> bool:
        return _names_title(self.classes)

    def lineage(self, most: int) -> Iterator["Box"]:
        """This box and its ancestors, innermost first."""
        box: Box | None = self
        while box and most:
            yield box
            box, most = box.parent, most - 1


@dataclass(slots=True)
class Emphasis:
    """A bold, linked or title-classed stretch of a line."""

    box: Box
    before: str
    """The line's text before it, cut to a few words."""
    text: str


@dataclass(slots=True, eq=False)
class OutlineLine:
    """The text between two block boundaries."""

    index: int
    text: str
    box: Box
    marks: list[Emphasis]
    parts: list[str]
    """In a heading, the stretches that a break or a styled span sets apart."""

    @property
    def href(self) -> str | None:
        return self.box.href or next((mark.box.href for mark in self.marks if mark.box.href), None)


@dataclass(slots=True)
class Outline:
    """The content of a page, without its menus, sidebars and comments."""

    root: Box
    lines: list[OutlineLine]
    tables: list[Box]

    def text_in(self, box: Box) -> str:
        return " ".join(line.text for line in self.lines[box.start : box.end])

    def nodes_between(self, start: int, end: int) -> list[LexborNode]:
        """The outermost elements that lie wholly within these lines, in the page's order."""
        nodes, pending = [], [self.root]
        while pending:
            box = pending.pop()
            if start <= box.start and box.end <= end:
                nodes.append(box.node)
                continue
            first = bisect_left(box.children, start + 1, key=lambda child: child.end)
            # An element without text, such as a row of stars, may close a section but never opens one.
            last = bisect_left(box.children, (end, end + 1), key=lambda child: (child.start, child.end))
            pending.extend(reversed(box.children[first:last]))
        return nodes


def outline_of(document: ParsedPage) -> Outline | None:
    body = document.tree.body
    return _Walk(body, len(document.text)).run() if body else None


class _Walk:
    def __init__(self, body: LexborNode, page_length: int) -> None:
        self.outline = Outline(Box(body, "body", "", None, 0), [], [])
        self.page_length = page_length
        self.wrappers = 0
        self.pieces: list[str] = []
        self.marks: list[Emphasis] = []
        self.open_marks: dict[Box, int] = {}
        self.blocks = [self.outline.root]

    def run(self) -> Outline:
        box = self.outline.root
        node = box.node.first_child
        while True:
            if node is None:
                self._leave(box)
                if box.parent is None:
                    return self.outline
                node, box = box.node.next, box.parent
            elif node.is_text_node:
                text = node.text_content or ""
                if self.pieces or not text.isspace():
                    self.pieces.append(text)
                node = node.next
            elif inner := self._enter(node, node.tag or "-", box):
                node, box = node.first_child, inner
            else:
                node = node.next

    def _enter(self, node: LexborNode, tag: str, parent: Box) -> Box | None:
        if tag[0] == "-" or tag in _UNSEEN:
            return None
        if tag == "br":
            if parent.heading and self.pieces:
                self.pieces.append(_GAP)
            else:
                self._end_line()
            return None
        attributes = node.attributes
        classes = (attributes.get("class") or "").strip().lower()
        if tag in _STRUCK or (classes and _is_former_price(classes)):
            self._end_line()
            return None
        is_block = tag in _BLOCKS or (bool(classes) and self._stands_alone(node, tag, classes))
        if is_block:
            self._end_line()
            if self._is_furniture(node, tag, classes, attributes, parent):
                return None
        href = (attributes.get("href") if tag == "a" else None) or parent.href
        level = _HEADINGS.get(tag, parent.heading)
        box = Box(node, tag, classes, parent, len(self.outline.lines), heading=level, href=href)
        parent.children.append(box)
        if is_block:
            self.blocks.append(box)
            if tag == "table":
                self.outline.tables.append(box)
            return box
        # Spans that touch are set apart by a style sheet: a rank and a name, or an award and a name.
        if classes and self.pieces and parent.heading:
            self.pieces.append(_GAP)
        if (tag in _MARKS or (classes and box.is_titled)) and len(self.open_marks) < 4:
            self.open_marks[box] = len(self.pieces)
        return box

    def _stands_alone(self, node: LexborNode, tag: str, classes: str) -> bool:
        """A styled link or title with no text beside it is a card, or a line of one, whatever its tag."""
        block = self.blocks[-1]
        if (
            block.heading
            or block.tag == "p"
            or (block.is_titled and tag != "a")
            or not (tag == "a" or _names_title(classes))
        ):
            return False
        return not any(side and side.is_text_node and side.text(strip=True) for side in (node.prev, node.next))

    def _leave(self, box: Box) -> None:
        if box is self.blocks[-1]:
            self._end_line()
            self.blocks.pop()
        elif box in self.open_marks:
            self._add_mark(box, self.open_marks.pop(box))
        if box.heading and box.classes and self.pieces:
            self.pieces.append(_GAP)
        box.end = len(self.outline.lines) + bool(self.pieces)

    def _add_mark(self, box: Box, first: int) -> None:
        if text := _tidy(self.pieces[first:]):
            self.marks.append(Emphasis(box, _tidy(self.pieces[: min(first, 20)])[:120], text))

    def _end_line(self) -> None:
        if not self.pieces:
            return
        if text := _tidy(self.pieces):
            for box, first in self.open_marks.items():
                self._add_mark(box, first)
            block = self.blocks[-1]
            parts = _parts(self.pieces) if block.heading else []
            self.outline.lines.append(OutlineLine(len(self.outline.lines), text, block, self.marks, parts))
        self.pieces, self.marks = [], []
        if self.open_marks:
            self.open_marks = dict.fromkeys(self.open_marks, 0)

    def _is_furniture(
        self, node: LexborNode, tag: str, classes: str, attributes: dict[str, str | None], parent: Box
    ) -> bool:
        if tag in ("aside", "footer"):
            marked = not any(box.tag in ("article", "li") for box in parent.lineage(8))
        else:
            marked = tag == "nav" or attributes.get("role") in _FURNITURE_ROLES
        if not (marked or _names_furniture(classes) or _names_furniture(attributes.get("id") or "")):
            return False
        # A layout's wrapper is often named after the sidebar that it makes room for.
        is_wrapper = tag != "nav" and self.wrappers < _MOST_WRAPPERS and self._holds_content(node)
        self.wrappers += is_wrapper
        return not is_wrapper

    def _holds_content(self, node: LexborNode) -> bool:
        if node.css_first("h1, main"):
            return True
        return "comment" not in (node.attributes.get("class") or node.id or "") and (
            len(node.text(strip=True)) > _PAGE_SHARE * self.page_length
        )


@lru_cache(maxsize=2048)
def _style(tag: str, classes: str) -> str:
    return f"{tag}.{_SERIAL.sub('', classes.partition(' ')[0])}"


def _parts(pieces: list[str]) -> list[str]:
    return [text for part in "".join(pieces).split(_GAP) if (text := _tidy([part]))]


def _tidy(pieces: list[str]) -> str:
    text = "".join(pieces).strip()
    if text.isprintable() and "  " not in text:
        return text
    return " ".join(text.replace("\u200b", "").replace("\xad", "").split())
