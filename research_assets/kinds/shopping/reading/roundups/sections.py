"""Decides which blocks or cells belong to each entry of a series, so that none gets a neighbour's."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from research_assets.kinds.shopping.reading.roundups.proposals import Place, Series, cell_of
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import Box, HtmlBlocks

Cell = tuple[str, Box]
"""The heading of its row or column, and the cell. The one that holds the name has no heading."""

_MAX_LEVELS, _MAX_BLOCKS, _MAX_BLOCKS_ABOVE, _MAX_BADGE = 14, 300, 12, 40
_SUBHEADING = word_pattern("roundups", "subheadings")


def sections_of(entries: Sequence[Place], blocks: HtmlBlocks) -> list[range]:
    """Each entry's blocks: its card if the entries have cards, else all up to the next entry or heading."""
    starts = [entry.block.index for entry in entries]
    climbs = [
        [box for box in entry.block.box.lineage(_MAX_LEVELS) if previous < box.start and box.end <= following]
        for entry, previous, following in zip(entries, [-1, *starts], [*starts[1:], len(blocks)], strict=False)
    ]
    # The first and last entries have a neighbour on one side only, and could climb out of their cards.
    usual = median_low(map(len, climbs[1:-1] or climbs))
    cards = [range(at, at + 1) for at in starts]
    for i, (at, climb) in enumerate(zip(starts, climbs, strict=True)):
        if (own := climb[:usual]) and at - own[-1].start <= _MAX_BLOCKS_ABOVE:
            cards[i] = range(own[-1].start, max(own[-1].end, at + 1))
    # If the cards touch, what lies outside one is not its own.
    are_closed = 2 * sum(b.start - a.stop <= 1 for a, b in pairwise(cards)) >= len(cards) - 1
    if median_low(at - card.start for at, card in zip(starts, cards, strict=True)) == 0:
        # Where titles usually open their cards, anything but a badge before one is the end of the previous entry.
        for i, at in enumerate(starts):
            if any(len(block.text) >= _MAX_BADGE for block in blocks[cards[i].start : at]):
                cards[i], are_closed = range(at, cards[i].stop), False
    sections = []
    for entry, card, limit in zip(entries, cards, [*(card.start for card in cards[1:]), len(blocks)], strict=True):
        is_whole = entry.block.box.tag == "li" or (are_closed and card.stop > entry.block.index + 1)
        sections.append(range(card.start, card.stop if is_whole else _run_on(entry, card, limit, blocks))[:_MAX_BLOCKS])
    # Nothing marks the end of the last section, so it may not be much longer than the others.
    return [*sections[:-1], sections[-1][: max(map(len, sections[:-1])) * 5 // 4 + 1]]


def table_of(place: Place) -> Box:
    return next((box for box in place.block.box.lineage(10) if box.tag == "table"), place.block.box)


def cells_of(place: Place, series: Series, first_pick: Place, blocks: HtmlBlocks) -> list[Cell]:
    """The cells of the name's row if the names form a column, and of its column if they form a row."""
    table, own = table_of(place), cell_of(place.block.box)
    rows = [row for part in table.children for row in (part, *part.children) if row.tag == "tr"]
    if own is None or own.parent not in rows:
        return []
    if series.form == "column":
        heads = _slots(rows[0]) if first_pick.block.index not in range(rows[0].start, rows[0].end) else {}
        pairs = [(heads.get(slot), cell) for slot, cell in _slots(own.parent).items()]
    else:
        slot = next((slot for slot, cell in _slots(own.parent).items() if cell is own), -1)
        pairs = [(row.children[0], cell) for row in rows if (cell := _slots(row).get(slot))]
    return [(blocks.text_in(head) if head and cell not in (head, own) else "", cell) for head, cell in pairs]


def _run_on(entry: Place, card: range, limit: int, blocks: HtmlBlocks) -> int:
    """Where the text after a title ends: with its container, or at the next heading that is not the entry's own."""
    limit = min(limit, next((box.end for box in entry.block.box.lineage(2 * _MAX_LEVELS) if box.end > card.stop), 0))
    for block in blocks[max(card.stop, entry.block.index + 2) : min(limit, card.stop + _MAX_BLOCKS)]:
        is_peer = block.is_content and 0 < block.box.level <= (entry.block.box.level or 6)
        if is_peer and not (entry.name.lower() in block.text.lower() or _SUBHEADING.match(block.text)):
            return block.index
    return max(limit, card.stop)


def _slots(row: Box) -> dict[int, Box]:
    """The cells with text, by their place from the right, as a row may lack its first. Merged cells have none."""
    elements = list(row.node.iter())[::-1]
    slots = {node.mem_id: slot for slot, node in enumerate(elements)}
    is_merged = any((node.attrs.get("colspan") or "1") != "1" for node in elements[:-1])
    return {} if is_merged else {slots[cell.node.mem_id]: cell for cell in row.children}
