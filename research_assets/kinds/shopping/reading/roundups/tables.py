"""What a comparison table says of each name, whether its items run down the rows or across the columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from research_assets.kinds.shopping.reading.roundups.proposals import Place, cell_of
from research_assets.reading.html_blocks import Box, HtmlBlocks


@dataclass(frozen=True, slots=True)
class Cell:
    """One thing that a table says of an item."""

    label: str
    box: Box
    holds_name: bool


def table_of(place: Place) -> Box:
    return next((box for box in place.block.box.lineage(10) if box.tag == "table"), place.block.box)


def cells_of(place: Place, picked: Sequence[Place], blocks: HtmlBlocks, *, in_a_column: bool) -> list[Cell]:
    """The other cells of the name's row if the names form a column, and of its column if they form a row."""
    table, own = table_of(place), cell_of(place.block.box)
    rows = [row for part in table.children for row in (part, *part.children) if row.tag == "tr"]
    if own is None or own.parent not in rows:
        return []
    if in_a_column:
        has_head = not any(rows[0].start <= member.block.index < rows[0].end for member in picked)
        heads, cells = _slots(rows[0]) if has_head else {}, _slots(own.parent)
        pairs = [(heads.get(slot), cell) for slot, cell in cells.items()]
    else:
        slot = next((slot for slot, cell in _slots(own.parent).items() if cell is own), -1)
        pairs = [(row.children[0], cell) for row in rows if (cell := _slots(row).get(slot))]
    return [Cell(blocks.text_in(head) if head and head is not cell else "", cell, cell is own) for head, cell in pairs]


def _slots(row: Box) -> dict[int, Box]:
    """The cells with text, by their place from the right, as a row may lack its first. Merged cells have none."""
    elements = list(row.node.iter())[::-1]
    slots = {node.mem_id: slot for slot, node in enumerate(elements)}
    is_merged = any((node.attrs.get("colspan") or "1") != "1" for node in elements[:-1])
    return {} if is_merged else {slots[cell.node.mem_id]: cell for cell in row.children}
