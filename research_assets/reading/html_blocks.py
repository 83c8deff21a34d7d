"""Divides a page's text into blocks, each with its role, its links and its place in the DOM."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from research_assets.text.layout import Layout
from research_assets.text.markup import BLOCK_TAGS, HEADINGS

Role = Literal["heading", "text", "item", "cell", "caption", "control", "struck"]

_ROLES: dict[str, Role] = {
    **dict.fromkeys(HEADINGS, "heading"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("figcaption", "caption"), "caption"),
    **dict.fromkeys(("button", "label", "option"), "control"),
    **dict.fromkeys(("del", "s", "strike"), "struck"),
    "li": "item",
}
_PARTS_OF_A_LINE = frozenset({"td", "th", "label", "del", "s", "strike"})
_EMPHASES = frozenset({"a", "b", "strong", "em", "i", "cite"})
_NEVER_CONTENT = frozenset({"nav", "noscript", "svg", "select", "dialog"})
_OPENS_A_BLOCK = BLOCK_TAGS | _NEVER_CONTENT
_FURNITURE_TAGS = _NEVER_CONTENT | {"aside", "footer"}
_LEVELS = {tag: int(tag[1]) for tag in HEADINGS}
_FURNITURE_ROLES = frozenset({"navigation", "contentinfo", "banner", "dialog", "search", "menu"})
_FURNITURE = re.compile(
    r"(?<![a-z])(?<!has-)(?<!no-)(?<!with-)"
    r"(?:related|sidebar|(?:site|page|global|main)[-_]?footer|comments|comment-list|breadcrumbs?|(?:sub|mega)-?menu|"
    r"menu-item|navbar|newsletter|cookie|consent|recirc\w*|trending|upsells?|cross-?sells?|recently[-_]?viewed|"
    r"(?:recent|latest|popular)[-_]posts|author[-_](?:bio|box|name)|(?:customer|user)[-_]reviews?|"
    r"review(?:s?[-_]list|er)|testimonials?|mini-?cart|outbrain|taboola)(?![a-z])"
)
_FORMER_PRICE = re.compile(
    r"^(?!.*(?<![a-z-])(?:sales?|current)(?![a-z-])).*?"
    r"(?:(?:old|was|former|original|compare(?:-at)?)[-_]*price"
    r"|price[-_]*(?:old|was|before|compare)|line-through|strike)"
)
_TITLE = re.compile(r"title|name|heading|headline")
_SERIAL = re.compile(r"\d")
# A layout's wrapper is often named after the sidebar that it makes room for, but holds this share of the text.
_WRAPPER_SHARE = 0.4
_MAX_WRAPPERS = 12
_MAX_NESTED_MARKS = 3


class _Naming(NamedTuple):
    """What an element's class or id says of it."""

    first: str
    is_furniture: bool
    is_former_price: bool
    is_title: bool


@lru_cache(maxsize=4096)
def _naming(names: str) -> _Naming:
    first = _SERIAL.sub("", names.partition(" ")[0])
    return _Naming(first, *(bool(pattern.search(names)) for pattern in (_FURNITURE, _FORMER_PRICE, _TITLE)))


@dataclass(slots=True, eq=False)
class Box:
    """An element with text in it, and the blocks `start` to `end` (exclusive) that hold that text."""

    node: LexborNode
    tag: str
    classes: str
    parent: "Box | None"
    start: int = -1
    end: int = 0
    role: Role = "text"
    level: int = 0
    """That of the heading which this is or lies in; 0 for none."""
    href: str | None = None
    is_furniture: bool = False
    """It lies in a menu, a sidebar, the comments or the like."""
    holder: "Box | None" = None
    """For an inline element, the box of the block that it lies in."""
    divider: "Box | None" = None
    """The nearest element that has a block to itself within a line of the layout, as a table's cell has."""
    emphases: tuple["Box", ...] = ()
    children: list["Box"] = field(default_factory=list)
    is_menu: bool = False
    """Half of a page can be menus. Nothing reads them, so they get no blocks."""

    @property
    def style(self) -> str:
        """The tag and first class, which the elements of one template share."""
        return f"{self.tag}.{_naming(self.classes).first}"

    @property
    def is_titled(self) -> bool:
        return _naming(self.classes).is_title

    def lineage(self, limit: int) -> Iterator["Box"]:
        """This box and its ancestors, innermost first."""
        box: Box | None = self
        while box and limit:
            yield box
            box, limit = box.parent, limit - 1


@dataclass(slots=True, eq=False)
class HtmlBlock:
    """The text between two block boundaries."""

    index: int
    text: str
    box: Box
    marks: dict[Box, tuple[int, int]] = field(default_factory=dict)
    """The bold, italic, linked or title-classed stretches of the text."""
    seams: list[int] = field(default_factory=list)
    """Where two styled elements meet. A style sheet may set them apart, though the text runs on."""
    offset: int = 0
    """Where it starts in the layout's text."""

    @property
    def node(self) -> LexborNode:
        return self.box.node

    @property
    def href(self) -> str | None:
        return self.box.href or next((mark.href for mark in self.marks if mark.href), None)

    @property
    def is_content(self) -> bool:
        return not self.box.is_furniture and self.box.role != "struck"


class HtmlBlocks(list[HtmlBlock]):
    """A page's blocks, in reading order."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self._boxes: dict[int, Box] = {}
        self._length = len(layout.text)
        self._wrappers = 0
        self._divide(layout)
        for box in reversed(self._boxes.values()):
            if box.parent and box.end > box.parent.end:
                box.parent.end = box.end

    def within(self, node: LexborNode) -> list[HtmlBlock]:
        box = self._boxes.get(node.mem_id)
        return self[box.start : box.end] if box and not box.is_menu else []

    def text_in(self, box: Box) -> str:
        return " ".join(block.text for block in self[box.start : box.end] if block.is_content)

    def nodes_in(self, span: range) -> list[LexborNode]:
        """The outermost elements that lie wholly within these blocks, in the page's order."""
        nodes, pending = [], list(islice(self._boxes.values(), 1))
        while pending:
            box = pending.pop()
            if span.start > box.start or box.end > span.stop:
                first = bisect_left(box.children, span.start + 1, key=lambda child: child.end)
                last = bisect_left(box.children, span.stop, key=lambda child: child.start)
                pending.extend(reversed(box.children[first:last]))
            elif not box.is_furniture:
                nodes += [box.node, *self._textless_after(box.node)]
        return nodes

    def _textless_after(self, node: LexborNode) -> Iterator[LexborNode]:
        """Such as a row of stars, which may close a section but never opens one."""
        following = node.next
        while following is not None and following.mem_id not in self._boxes:
            if following.is_element_node:
                yield following
            following = following.next

    def _divide(self, layout: Layout) -> None:
        text, offset, end, last, block = layout.text, 0, 0, None, None
        for start, end, node in layout.runs():
            box = self._box_of(node.parent or node)
            if box.is_menu:
                if block:
                    block.text, block = text[offset:start].rstrip(), None
                continue
            if last is None or block is None or text[start - 1] == "\n" or box.divider is not last.divider:
                if block:
                    block.text = text[offset:start].rstrip()
                block, offset = HtmlBlock(len(self), "", box.holder or box, offset=start), start
                self.append(block)
            elif box is not last and _are_set_apart(last, box, text[start - 1 : start + 1]):
                block.seams.append(start - offset)
            opened: Box | None = box
            while opened and opened.start < 0:
                if opened.parent:
                    opened.parent.children.append(opened)
                opened.start, opened = block.index, opened.parent
            for mark in box.emphases:
                block.marks[mark] = (block.marks[mark][0] if mark in block.marks else start - offset, end - offset)
            box.end, last = block.index + 1, box
        if block:
            block.text = text[offset:end].rstrip()

    def _box_of(self, element: LexborNode) -> Box:
        """Makes the boxes of the element and its ancestors, where they have none yet."""
        boxes, unknown = self._boxes, []
        node: LexborNode | None = element
        box = None
        while node is not None and (box := boxes.get(key := node.mem_id)) is None:
            unknown.append((key, node))
            node = node.parent
        for key, node in reversed(unknown):
            if box is None:
                box = Box(node, "", "", None)
            elif not box.is_menu:
                box = self._new_box(node, box)
            boxes[key] = box
        assert box is not None
        return box

    def _new_box(self, node: LexborNode, parent: Box) -> Box:
        tag = node.tag or ""
        attributes = node.attributes
        classes = (attributes.get("class") or "").strip().lower()
        naming = _naming(classes)
        box = Box(node, tag, classes, parent, is_furniture=parent.is_furniture, divider=parent.divider)
        box.role = "struck" if naming.is_former_price else _ROLES.get(tag, parent.role)
        box.level = _LEVELS.get(tag, parent.level)
        box.href = (attributes.get("href") if tag == "a" else None) or parent.href
        if tag in _PARTS_OF_A_LINE or naming.is_former_price:
            box.divider = box
        elif tag not in _OPENS_A_BLOCK:
            if not (classes and (tag == "a" or naming.is_title) and _stands_alone(box, parent)):
                box.holder, box.emphases = parent.holder or parent, parent.emphases
                if (tag in _EMPHASES or naming.is_title) and len(box.emphases) < _MAX_NESTED_MARKS:
                    box.emphases += (box,)
                return box
            box.divider = box
        may_be_furniture = naming.is_furniture or tag in _FURNITURE_TAGS or "id" in attributes or "role" in attributes
        if may_be_furniture and not box.is_furniture:
            box.is_furniture = self._opens_furniture(box, attributes)
        box.is_menu = box.is_furniture and (tag in ("nav", "select") or "menu" in classes or "navbar" in classes)
        return box

    def _opens_furniture(self, box: Box, attributes: dict[str, str | None]) -> bool:
        if box.tag in ("body", "html"):
            return False
        if box.tag in _NEVER_CONTENT:
            return True
        if box.tag in ("aside", "footer"):
            is_marked = not any(outer.tag in ("article", "li") for outer in box.lineage(9))
        else:
            is_marked = attributes.get("role") in _FURNITURE_ROLES
        own_id = attributes.get("id") or ""
        if not (is_marked or _naming(box.classes).is_furniture or (own_id and _FURNITURE.search(own_id))):
            return False
        if self._wrappers >= _MAX_WRAPPERS:
            return True
        is_wrapper = box.node.css_first("h1, main") is not None or (
            "comment" not in box.classes + own_id and len(box.node.text(strip=True)) > _WRAPPER_SHARE * self._length
        )
        self._wrappers += is_wrapper
        return not is_wrapper


def _stands_alone(box: Box, parent: Box) -> bool:
    """A styled link or title with no text beside it is a card, or a line of one, whatever its tag."""
    holder = parent.holder or parent
    if holder.level or holder.tag == "p" or (holder.is_titled and box.tag != "a"):
        return False
    return not any(side and side.is_text_node and side.text(strip=True) for side in (box.node.prev, box.node.next))


def _are_set_apart(before: Box, after: Box, meeting: str) -> bool:
    """`meeting` is the last character of one element's text and the first of the next."""
    is_glued = meeting[0].isalnum() and meeting[1].isupper() and not meeting[0].isupper()
    return is_glued or any(box.holder and box.classes and box.tag == "span" for box in (before, after))
