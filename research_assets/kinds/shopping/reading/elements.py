"""Small questions about an element, and about its place in a table."""

from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from research_assets.reading.html_blocks import Box, HtmlBlock

_HOOKS = ("class", "id", "data-testid", "data-test", "data-hook", "data-cy", "itemprop")
_MAX_ROWS, _MAX_COLUMNS = 400, 40


def holding(attribute: str, *parts: str) -> str:
    """A selector for the elements whose attribute holds any of the parts. It is quick on those without it."""
    return f"[{attribute}]:is(" + ",".join(f"[{attribute}*='{part}' i]" for part in parts) + ")"


def hooks_of(node: LexborNode) -> str:
    """What the page's own code calls an element: its classes, id and test hooks."""
    attributes = node.attributes
    return " ".join(filter(None, map(attributes.get, _HOOKS))) if attributes else ""


def elements_beside(node: LexborNode, side: str) -> Iterator[LexborNode]:
    """Those to the `prev` or `next` side, the nearest first."""
    while (node := getattr(node, side)) is not None:
        if node.is_element_node:
            yield node


def enclosing(block: HtmlBlock, *tags: str) -> Box | None:
    return next((box for box in block.box.lineage(8) if box.tag in tags), None)


def slot_of(cell: Box) -> int:
    """A cell's place from the right, as a row may lack its first."""
    return len(list(islice(elements_beside(cell.node, "next"), _MAX_COLUMNS)))


def column_of(cell: Box) -> list[Box]:
    """The cells with text above and below one, and itself. A row with merged cells is left out."""
    table = next((box for box in cell.lineage(4) if box.tag == "table"), cell)
    rows = [row for part in table.children for row in (part, *part.children) if row.tag == "tr"][:_MAX_ROWS]
    plain = (row for row in rows if all((c.node.attrs.get("colspan") or "1") == "1" for c in row.children[1:]))
    slot = slot_of(cell)
    return [other for row in plain for other in row.children[:_MAX_COLUMNS] if slot_of(other) == slot]
