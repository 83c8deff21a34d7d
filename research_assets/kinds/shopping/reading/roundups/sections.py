"""Decides which blocks belong to each entry of a series, so that none gets a neighbour's."""

from collections.abc import Sequence
from statistics import median_low

from research_assets.kinds.shopping.reading.roundups.proposals import Place
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import Box, HtmlBlock, HtmlBlocks

_MAX_LEVELS = 14
_MAX_BLOCKS = 300
_SUBHEADING = word_pattern("roundups", "subheadings")


def sections_of(entries: Sequence[Place], blocks: HtmlBlocks) -> list[range]:
    """Each entry's blocks: its card if the entries have cards, else all up to the next entry or heading."""
    positions = [-1, *(entry.block.index for entry in entries), len(blocks)]
    climbs = [_own_boxes(entry.block, positions[i], positions[i + 2]) for i, entry in enumerate(entries)]
    # The first and last entries have a neighbour on one side only, and could climb out of their cards.
    usual = median_low(len(climb) for climb in (climbs[1:-1] or climbs))
    cards = [_card(entry, climb[:usual]) for entry, climb in zip(entries, climbs, strict=True)]
    closed = _are_closed(cards, entries)
    if median_low(entry.block.index - card.start for entry, card in zip(entries, cards, strict=True)) == 0:
        trimmed = [_from_title(card, entry, blocks) for entry, card in zip(entries, cards, strict=True)]
        closed, cards = closed and trimmed == cards, trimmed
    sections = []
    for i, (entry, card) in enumerate(zip(entries, cards, strict=True)):
        limit = cards[i + 1].start if i + 1 < len(cards) else len(blocks)
        if closed and _is_full(card, entry):
            stop = card.stop
        else:
            stop = _run_on(entry, card, min(limit, _container_end(climbs[i][:usual], entry)), blocks)
        sections.append(range(card.start, min(stop, card.start + _MAX_BLOCKS)))
    return _last_cut_to_size(sections)


def _own_boxes(block: HtmlBlock, previous: int, following: int) -> list[Box]:
    return [box for box in block.box.lineage(_MAX_LEVELS) if previous < box.start and box.end <= following]


def _card(entry: Place, boxes: list[Box]) -> range:
    index = entry.block.index
    if not boxes or index - boxes[-1].start > 12:
        return range(index, index + 1)
    return range(boxes[-1].start, max(boxes[-1].end, index + 1))


def _from_title(card: range, entry: Place, blocks: list[HtmlBlock]) -> range:
    """Where titles usually open their cards, anything but a badge before one is the end of the previous entry."""
    is_badge = all(len(block.text) < 40 for block in blocks[card.start : entry.block.index])
    return card if is_badge else range(entry.block.index, card.stop)


def _is_full(card: range, entry: Place) -> bool:
    return card.stop > entry.block.index + 1 or entry.block.box.tag == "li"


def _are_closed(cards: Sequence[range], entries: Sequence[Place]) -> bool:
    """Whether the cards follow each other with nothing between, so that what lies outside one is not its own."""
    touching = sum(cards[i + 1].start - cards[i].stop <= 1 for i in range(len(cards) - 1))
    return 2 * touching >= len(cards) - 1 or all(entry.block.box.tag == "li" for entry in entries)


def _container_end(boxes: list[Box], entry: Place) -> int:
    inner = boxes[-1] if boxes else entry.block.box
    stop = inner.end if boxes else entry.block.index + 1
    return next((box.end for box in inner.lineage(_MAX_LEVELS) if box.end > stop), stop)


def _run_on(entry: Place, card: range, limit: int, blocks: list[HtmlBlock]) -> int:
    """Where the text after a title ends: at the next heading that is not one of the entry's own."""
    level = entry.block.box.level or 6
    for block in blocks[card.stop : min(limit, card.stop + _MAX_BLOCKS)]:
        if block.is_content and 0 < block.box.level <= level and not _is_own_heading(block, entry):
            return block.index
    return max(limit, card.stop)


def _is_own_heading(block: HtmlBlock, entry: Place) -> bool:
    is_tagline = block.index == entry.block.index + 1
    return is_tagline or entry.name.lower() in block.text.lower() or bool(_SUBHEADING.match(block.text))


def _last_cut_to_size(sections: list[range]) -> list[range]:
    """Nothing marks the end of the last section, so it may not be much longer than the others."""
    if len(sections) > 1:
        longest = max(map(len, sections[:-1]))
        sections[-1] = sections[-1][: longest + longest // 4 + 1]
    return sections
