"""Finds the parts of a page that are about each pick: its sections, its table cells, or else its sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from statistics import median_low

from research_assets.kinds.shopping.reading.elements import column_of, enclosing
from research_assets.kinds.shopping.reading.roundups.proposals import Place, Proposal, Series
from research_assets.kinds.shopping.reading.roundups.spellings import VARIANT, name_key, name_words
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import Box, HtmlBlock, HtmlBlocks
from research_assets.text.sentences import split_sentences

_MAX_SECTIONS, _MAX_SENTENCES = 4, 3
_MAX_SHARING_AN_AWARD = 2
_OPENS_WITH_A_NAME = re.compile(r"\w+ (?:\w+ )?[A-Z]")
Cell = tuple[str, Box]
"""The heading of its row or column, and the cell. The one that holds the name has no heading."""

_MAX_LEVELS, _MAX_BLOCKS, _MAX_BLOCKS_ABOVE = 14, 300, 12
_SUBHEADING = word_pattern("roundups", "subheadings")


@dataclass(slots=True, eq=False)
class RoundupPick:
    """A name, and the parts of the page that are about it."""

    name: str
    words: set[str]
    href: str | None = None
    award: str | None = None
    sections: list[range] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    sentences: list[HtmlBlock] = field(default_factory=list)
    """For a pick that heads no section: the pieces of paragraphs that speak of it."""

    def text(self, blocks: HtmlBlocks) -> str:
        own = [block for section in self.sections for block in blocks[section.start : section.stop]]
        texts = [block.text for block in own + self.sentences if block.is_content]
        return " ".join([self.name, *texts, *(blocks.text_in(box) for _, box in self.cells)])


class Picks:
    """The picks of one page, which the page may call by longer or shorter names in different places."""

    def __init__(self, chosen: Sequence[Proposal], series: Sequence[Series], blocks: HtmlBlocks) -> None:
        """`series` has the page's list first."""
        self._by_key = {name_key(each.name): RoundupPick(each.name, set(name_words(each.name))) for each in chosen}
        self.all, self.called = list(self._by_key.values()), cache(self._called)
        self._uses = Counter(word for pick in self.all for word in pick.words)
        self._locate([each for each in series if each.form != "links"], blocks)
        awarded = [place for each in series for place in each.places if place.award]
        for proposal, pick in zip(chosen, self.all, strict=True):
            pick.href = pick.href or next(filter(None, (place.href for place in proposal.places)), None)
            named = (place for place in awarded if self.called(place.name) is pick)
            pick.award = next((place.award for place in (*proposal.titles, *named) if " " in place.award), None)
            told = [place for place in proposal.places if place.form != "cell" and not pick.sections][:_MAX_SECTIONS]
            pick.sentences = list({b.text: b for place in told for b in self._sentences(pick, place)}.values())
        # What several picks are called, such as "overall rating", is a label on their cards.
        called = Counter(pick.award for pick in self.all)
        for pick in (pick for pick in self.all if called[pick.award] > _MAX_SHARING_AN_AWARD):
            pick.award = None

    def names_only_another(self, own: RoundupPick, text: str) -> bool:
        others = [pick for pick in self.all if pick.name in text]
        spelled = set(name_words.__wrapped__(text)) if others and own not in others else set()
        is_own = any(len(word) > 3 and self._uses[word] == 1 for word in own.words & spelled)
        return not is_own and any(pick.words <= spelled for pick in others)

    def _called(self, name: str) -> RoundupPick | None:
        """The one pick that this name means, if there is just one."""
        words = set(name_words(name))
        related = (pick for pick in self.all if not words.isdisjoint(pick.words))
        fitting = [pick for pick in related if _is_shorter(words, pick.words) or _is_shorter(pick.words, words)]
        return self._by_key.get(name_key(name)) or (fitting[0] if len(fitting) == 1 else None)

    def _locate(self, series: Sequence[Series], blocks: HtmlBlocks) -> None:
        """Every series that goes through the picks gives each a section, or a table's cells."""
        found: list[tuple[RoundupPick, Place, range]] = []
        taken: set[int] = set()
        for each in series:
            entries = zip(each.places, each.sections, strict=True)
            named = [(known, place, section) for place, section in entries if (known := self.called(place.name))]
            if len({pick for pick, _, _ in named}) < 2:
                continue
            if each.form in ("column", "row"):
                table = enclosing(each.places[0].block, "table") or each.places[0].block.box
                taken.update(range(table.start, table.end))
                for pick, place, _ in named:
                    pick.cells += cells_of(place, each, named[0][1], blocks)
            else:
                found += named
        starts = {at: pick for pick, place, section in reversed(found) for at in (section.start, place.block.index)}
        for pick, place, section in found:
            if (at := place.block.index) not in taken and len(pick.sections) < _MAX_SECTIONS:
                foreign = (i for i in section if i > at and (starts.get(i, pick) is not pick or i in taken))
                pick.sections.append(range(section.start, next(foreign, section.stop)))
                taken.update(pick.sections[-1])
                pick.href = pick.href or place.href

    def _sentences(self, pick: RoundupPick, place: Place) -> Iterator[HtmlBlock]:
        """The sentence with the name, and the next ones while they name nothing else."""
        text, end = place.block.text, 0
        own: list[tuple[int, int]] = []
        for sentence in split_sentences(text):
            start = text.find(sentence, end)
            end = start + len(sentence)
            if own and (_OPENS_WITH_A_NAME.match(sentence) or self.names_only_another(pick, sentence)):
                break
            if end > place.span.start and len(own) < _MAX_SENTENCES:
                own.append((start, end))
        if own:
            yield replace(place.block, text=text[own[0][0] : own[-1][1]], marks={})


def _is_shorter(short: set[str], long: set[str]) -> bool:
    """The longer name adds a brand or a description, but no word that marks another model."""
    return short <= long and 3 * len(short) >= len(long) and not any(VARIANT.search(word) for word in long - short)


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
            # A page builder's box may open in the middle of the last entry's text.
            is_shared = i and any(entries[i - 1].name in block.text for block in blocks[own[-1].start : at])
            cards[i] = range(at if is_shared else own[-1].start, max(own[-1].end, at + 1))
    # If the cards touch, what lies outside one is not its own.
    are_closed = 2 * sum(b.start - a.stop <= 1 for a, b in pairwise(cards)) >= len(cards) - 1
    sections = []
    for entry, card, limit in zip(entries, cards, [*(card.start for card in cards[1:]), len(blocks)], strict=True):
        is_whole = entry.block.box.tag == "li" or (are_closed and card.stop > entry.block.index + 1)
        sections.append(range(card.start, card.stop if is_whole else _run_on(entry, card, limit, blocks))[:_MAX_BLOCKS])
    # Nothing marks the end of the last section, so it may not be much longer than the others.
    return [*sections[:-1], sections[-1][: max(map(len, sections[:-1])) * 5 // 4 + 1]]


def cells_of(place: Place, series: Series, first_pick: Place, blocks: HtmlBlocks) -> list[Cell]:
    """The cells of the name's row if the names form a column, and of its column if they form a row."""
    if not ((own := enclosing(place.block, "td", "th")) and own.parent):
        return []
    if series.form == "row":
        pairs = [(cell.parent.children[0], cell) for cell in column_of(own) if cell.parent]
    else:
        tops = [(top, cell) for cell in own.parent.children for top in column_of(cell)[:1]]
        pairs = [(top if top.parent and top.parent.end <= first_pick.block.index else cell, cell) for top, cell in tops]
    return [("" if cell in (head, own) else blocks.text_in(head), cell) for head, cell in pairs]


def _run_on(entry: Place, card: range, limit: int, blocks: HtmlBlocks) -> int:
    """Where the text after a title ends: with its container, or at the next heading that is not the entry's own."""
    limit = min(limit, next((box.end for box in entry.block.box.lineage(2 * _MAX_LEVELS) if box.end > card.stop), 0))
    for block in blocks[max(card.stop, entry.block.index + 2) : min(limit, card.stop + _MAX_BLOCKS)]:
        is_peer = block.is_content and 0 < block.box.level <= (entry.block.box.level or 6)
        if is_peer and not (entry.name.lower() in block.text.lower() or _SUBHEADING.match(block.text)):
            return block.index
    return max(limit, card.stop)
