"""Flattens elements into lines of text that remember which block they stand in."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from research_assets.reading.markup import BLOCK_TAGS

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = BLOCK_TAGS | {"td", "th"}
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


def ancestors(node: LexborNode, limit: int) -> list[LexborNode]:
    """The node and the elements around it, innermost first, at most `limit` in all."""

    def climb(current: LexborNode | None) -> Iterator[LexborNode]:
        while current is not None and current.tag != "-document":
            yield current
            current = current.parent

    return list(islice(climb(node), limit))


def element_after(node: LexborNode) -> LexborNode | None:
    following = node.next
    while following is not None and not following.is_element_node:
        following = following.next
    return following


def neighbours(node: LexborNode) -> list[LexborNode]:
    """The elements just before and just after the node."""
    earlier = node.prev
    while earlier is not None and not earlier.is_element_node:
        earlier = earlier.prev
    return [each for each in (earlier, element_after(node)) if each is not None]


def hooks_of(node: LexborNode) -> str:
    """What the page's own code calls an element: its classes, id and test hooks."""
    attributes = node.attributes
    names = ("class", "id", "data-testid", "data-test", "data-hook", "data-cy", "itemprop")
    return " ".join(filter(None, map(attributes.get, names)))
