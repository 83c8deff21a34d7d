"""Flattens elements into lines of text that remember which block they stand in."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from research_assets.text.layout import Layout
from research_assets.text.markup import BLOCK_TAGS

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_MOST_CELLS = 12
_CELLS = frozenset({"td", "th"})
_BLOCKS = BLOCK_TAGS | _CELLS
_HOOKS = ("class", "id", "data-testid", "data-test", "data-hook", "data-cy", "itemprop")


class Line(NamedTuple):
    """The text between two block boundaries."""

    text: str
    block: LexborNode
    """The nearest block element around the text."""


def placed_lines(nodes: Iterable[LexborNode]) -> list[Line]:
    """The lines of consecutive nodes, in reading order."""
    return list(laid_out_lines(Layout(*nodes)))


def laid_out_lines(layout: Layout, start: int = 0) -> Iterator[Line]:
    """The lines from number `start` on, with each cell of a table on its own."""
    for offset, text in islice(layout.lines, start, None):
        block = layout.element_at(offset)
        while (tag := block.tag) not in _BLOCKS and (parent := block.parent) is not None:
            block = parent
        # The layout keeps a table's row on one line.
        for cell in islice(_elements_after(block), _MOST_CELLS) if tag in _CELLS else ():
            if (cell_offset := layout.offset_of(cell)) is None:
                continue
            if not 0 < (cut := cell_offset - offset) < len(text):
                break
            yield Line(text[:cut].rstrip(), block)
            offset, text, block = cell_offset, text[cut:], cell
        yield Line(text, block)


def ancestors(node: LexborNode, limit: int) -> list[LexborNode]:
    """The node and the elements around it, innermost first, at most `limit` in all."""
    found: list[LexborNode] = []
    current: LexborNode | None = node
    while current is not None and len(found) < limit and not current.is_document_node:
        found.append(current)
        current = current.parent
    return found


def _elements_after(node: LexborNode) -> Iterator[LexborNode]:
    following = node.next
    while following is not None:
        if following.is_element_node:
            yield following
        following = following.next


def element_after(node: LexborNode) -> LexborNode | None:
    return next(_elements_after(node), None)


def neighbours(node: LexborNode) -> list[LexborNode]:
    """The elements just before and just after the node."""
    earlier = node.prev
    while earlier is not None and not earlier.is_element_node:
        earlier = earlier.prev
    return [each for each in (earlier, element_after(node)) if each is not None]


def holding(attribute: str, *parts: str) -> str:
    """A selector for the elements whose attribute holds any of the parts. It is quick on those without it."""
    return f"[{attribute}]:is(" + ",".join(f"[{attribute}*='{part}' i]" for part in parts) + ")"


def hooks_of(node: LexborNode) -> str:
    """What the page's own code calls an element: its classes, id and test hooks."""
    attributes = node.attributes
    return " ".join(filter(None, map(attributes.get, _HOOKS))) if attributes else ""
