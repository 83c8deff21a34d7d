"""Decides which lines belong to each entry of a group, so that none gets a neighbour's."""

from collections.abc import Sequence
from statistics import median_low

from research_assets.kinds.shopping.reading.roundups.entries import Group, ListEntry
from research_assets.kinds.shopping.reading.roundups.outline import Box, Outline, OutlineLine
from research_assets.kinds.shopping.reading.word_lists import word_pattern

_MOST_LEVELS = 14
_MOST_LINES = 300
_SUBHEADING = word_pattern("roundups", "subheadings")


def sections_of(group: Group, outline: Outline) -> list[range]:
    """Each entry's lines: its card if the entries have cards, else all up to the next entry or heading."""
    entries = group.entries
    positions = [-1, *(entry.line.index for entry in entries), len(outline.lines)]
    climbs = [_own_boxes(entry.line, positions[i], positions[i + 2]) for i, entry in enumerate(entries)]
    # The first and last entries have a neighbour on one side only, and could climb out of their cards.
    usual = median_low(len(climb) for climb in (climbs[1:-1] or climbs))
    cards = [_card(entry, climb[:usual]) for entry, climb in zip(entries, climbs, strict=True)]
    closed = _are_closed(cards, entries)
    if median_low(entry.line.index - card.start for entry, card in zip(entries, cards, strict=True)) == 0:
        trimmed = [_from_title(card, entry, outline.lines) for entry, card in zip(entries, cards, strict=True)]
        closed, cards = closed and trimmed == cards, trimmed
    sections = []
    for i, (entry, card) in enumerate(zip(entries, cards, strict=True)):
        limit = cards[i + 1].start if i + 1 < len(cards) else len(outline.lines)
        if closed and _is_full(card, entry):
            stop = card.stop
        else:
            stop = _run_on(entry, card, min(limit, _container_end(climbs[i][:usual], entry)), outline.lines)
        sections.append(range(card.start, min(stop, card.start + _MOST_LINES)))
    return _last_cut_to_size(sections)


def _own_boxes(line: OutlineLine, previous: int, following: int) -> list[Box]:
    return [box for box in line.box.lineage(_MOST_LEVELS) if previous < box.start and box.end <= following]


def _card(entry: ListEntry, boxes: list[Box]) -> range:
    index = entry.line.index
    if not boxes or index - boxes[-1].start > 12:
        return range(index, index + 1)
    return range(boxes[-1].start, max(boxes[-1].end, index + 1))


def _from_title(card: range, entry: ListEntry, lines: list[OutlineLine]) -> range:
    """Where titles usually open their cards, anything but a badge before one is the end of the previous entry."""
    is_badge = all(len(line.text) < 40 for line in lines[card.start : entry.line.index])
    return card if is_badge else range(entry.line.index, card.stop)


def _is_full(card: range, entry: ListEntry) -> bool:
    return card.stop > entry.line.index + 1 or entry.line.box.tag == "li"


def _are_closed(cards: Sequence[range], entries: Sequence[ListEntry]) -> bool:
    """Whether the cards follow each other with nothing between, so that what lies outside one is not its own."""
    touching = sum(cards[i + 1].start - cards[i].stop <= 1 for i in range(len(cards) - 1))
    return 2 * touching >= len(cards) - 1 or all(entry.line.box.tag == "li" for entry in entries)


def _container_end(boxes: list[Box], entry: ListEntry) -> int:
    inner = boxes[-1] if boxes else entry.line.box
    stop = inner.end if boxes else entry.line.index + 1
    return next((box.end for box in inner.lineage(_MOST_LEVELS) if box.end > stop), stop)


def _run_on(entry: ListEntry, card: range, limit: int, lines: list[OutlineLine]) -> int:
    """Where the text after a title ends: at the next heading that is not one of the entry's own."""
    level = entry.line.box.heading or 6
    for line in lines[card.stop : min(limit, card.stop + _MOST_LINES)]:
        if 0 < line.box.heading <= level and not _is_own_heading(line, entry):
            return line.index
    return max(limit, card.stop)


def _is_own_heading(line: OutlineLine, entry: ListEntry) -> bool:
    is_tagline = line.index == entry.line.index + 1
    return is_tagline or entry.name.lower() in line.text.lower() or bool(_SUBHEADING.match(line.text))


def _last_cut_to_size(sections: list[range]) -> list[range]:
    """Nothing marks the end of the last section, so it may not be much longer than the others."""
    if len(sections) > 1:
        longest = max(map(len, sections[:-1]))
        sections[-1] = sections[-1][: longest + longest // 4 + 1]
    return sections
