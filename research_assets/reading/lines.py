"""Flattens elements into lines of text that remember which block they stand in."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from research_assets.reading.layout import Layout
from research_assets.reading.markup import BLOCK_TAGS

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_MOST_CELLS = 12
_CELLS = frozenset({"td", "th"})
_BLOCKS = BLOCK_TAGS | _CELLS
_UNSEEN = frozenset({"head", "script", "style", "noscript", "template", "svg", "select", "iframe", "-comment"})


class Line(NamedTuple):
    """The text between two block boundaries."""

    text: str
    block: LexborNode
    """The nearest block element around the text."""


def placed_lines(nodes: Iterable[LexborNode]) -> list[Line]:
    """The lines of consecutive nodes, in reading order."""
    lines: list[Line] = []
    pieces: list[str] = []
    blocks: list[LexborNode] = []

    def end_line() -> None:
        if text := " ".join("".join(pieces).split()):
            lines.append(Line(text, blocks[-1]))
        pieces.clear()

    pending: list[LexborNode | None] = list(nodes)[::-1]  # None closes the innermost block.
    if pending and pending[-1] is not None:
        blocks.append(pending[-1].parent or pending[-1])
    while pending:
        node = pending.pop()
        if node is None:
            end_line()
            blocks.pop()
        elif (tag := node.tag) == "-text":
            piece = node.text_content or ""
            # Only their elements part a score from its number of voters.
            pieces.append(f" {piece}" if pieces and piece[:1].isdigit() and pieces[-1][-1:].isdigit() else piece)
        elif tag not in _UNSEEN:
            if tag in _BLOCKS:
                end_line()
                blocks.append(node)
                pending.append(None)
            child = node.last_child
            while child is not None:
                pending.append(child)
                child = child.prev
    end_line()
    return lines


def laid_out_lines(layout: Layout, start: int = 0) -> Iterator[Line]:
    """The same for a whole page, from line `start` on. Cheaper, as the page's text has been laid out already."""
    for offset, text in islice(layout.lines, start, None):
        block = layout.element_at(offset)
        while block.tag not in _BLOCKS and (parent := block.parent) is not None:
            block = parent
        # The layout keeps a table's row on one line.
        for cell in islice(_elements_after(block), _MOST_CELLS) if block.tag in _CELLS else ():
            if (cell_offset := layout.offset_of(cell)) is None:
                continue
            if not 0 < (cut := cell_offset - offset) < len(text):
                break
            yield Line(text[:cut].rstrip(), block)
            offset, text, block = cell_offset, text[cut:], cell
        yield Line(text, block)


def ancestors(node: LexborNode, limit: int) -> list[LexborNode]:
    """The node and the elements around it, innermost first, at most `limit` in all."""

    def climb(current: LexborNode | None) -> Iterator[LexborNode]:
        while current is not None and current.tag != "-document":
            yield current
            current = current.parent

    return list(islice(climb(node), limit))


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
    names = ("class", "id", "data-testid", "data-test", "data-hook", "data-cy", "itemprop")
    return " ".join(filter(None, map(attributes.get, names)))
