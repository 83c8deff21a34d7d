"""Collects each pick's facts from its own section, and from the summaries and tables that name it again."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.roundups.entries import Group, ListEntry
from research_assets.kinds.shopping.reading.roundups.facts import absolute_url, merged, section_item, table_item
from research_assets.kinds.shopping.reading.roundups.outline import Outline
from research_assets.kinds.shopping.reading.roundups.sections import sections_of
from research_assets.kinds.shopping.reading.roundups.tables import Cell, Table
from research_assets.kinds.shopping.reading.roundups.titles import name_words

_VARIANT = re.compile(r"\d|^(?:plus|pro|max|mini|ultra|lite|air|se|xl|ii|iii|\w)$")
_FEW_PICKS = 30
_MOST_SECTIONS = 4


@dataclass(slots=True, eq=False)
class Pick:
    """A name, and the parts of the page that are about it."""

    name: str
    href: str | None = None
    sections: list[range] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)

    def text(self, outline: Outline) -> str:
        lines = [line.text for section in self.sections for line in outline.lines[section.start : section.stop]]
        return " ".join([self.name, *lines, *(outline.text_in(cell.box) for cell in self.cells)])


class Picks:
    """The picks of one page, which the page may call by longer or shorter names in different places."""

    def __init__(self, names: Sequence[str]) -> None:
        self._by_key: dict[str, Pick] = {}
        self._by_word: dict[str, list[Pick]] = defaultdict(list)
        self._words: dict[Pick, tuple[str, ...]] = {}
        for name in names:
            spelled = name_words(name)
            if "".join(spelled) not in self._by_key:
                pick = self._by_key["".join(spelled)] = Pick(name)
                self._words[pick] = spelled
                for word in set(spelled):
                    self._by_word[word].append(pick)
        self.all = list(self._by_key.values())

    def called(self, name: str) -> Pick | None:
        """The one pick that this name means, if there is just one."""
        spelled = name_words(name)
        if exact := self._by_key.get("".join(spelled)):
            return exact
        near = {pick for word in spelled[:3] for pick in self._by_word.get(word, ())[:30]}
        fitting = [pick for pick in near if _is_longer_or_shorter(spelled, self._words[pick])]
        return fitting[0] if len(fitting) == 1 else None

    def names_only_another(self, own: Pick, text: str) -> bool:
        if len(self.all) <= _FEW_PICKS and not any(pick.name[:3] in text for pick in self.all if pick is not own):
            return False
        spelled = name_words(text)
        named = {
            pick
            for at, word in enumerate(spelled)
            for pick in self._by_word.get(word, ())[:30]
            if spelled[at : at + len(self._words[pick])] == self._words[pick] and pick.name[:3] in text
        }
        return bool(named) and own not in named and not self._has_telling_word(own, set(spelled))

    def _has_telling_word(self, pick: Pick, found: set[str]) -> bool:
        return any(word in found and len(word) > 3 and len(self._by_word[word]) == 1 for word in self._words[pick])


def locate(
    picks: Picks, chosen: Group | None, groups: Sequence[Group], tables: Sequence[Table], outline: Outline
) -> None:
    """Gives each pick its sections and table cells, the chosen group's first."""
    starts: dict[int, Pick] = {}
    for table in tables:
        _add_cells(picks, table)
    found: list[tuple[Pick, ListEntry, range]] = []
    for group in [*([chosen] if chosen else []), *groups]:
        if group.form not in ("row", "column"):
            found += _sections_in(picks, group, outline)
    for pick, entry, section in found:
        starts.setdefault(section.start, pick)
        starts.setdefault(entry.line.index, pick)
    shared = {
        index for table in tables if _lists_several(picks, table) for index in range(table.box.start, table.box.end)
    }
    taken: set[int] = set()
    for pick, entry, section in found:
        if entry.line.index in taken or entry.line.index in shared or len(pick.sections) == _MOST_SECTIONS:
            continue
        foreign = (
            i
            for i in section
            if i > entry.line.index and (starts.get(i, pick) is not pick or i in shared or i in taken)
        )
        section = range(section.start, next(foreign, section.stop))
        taken.update(section)
        pick.sections.append(section)
        pick.href = pick.href or _link_away(entry)


def item_of(pick: Pick, picks: Picks, outline: Outline, document: ParsedPage, listed: bool) -> Item:
    is_foreign = partial(picks.names_only_another, pick)
    parts = [section_item(pick.name, section, outline, document, is_foreign, listed) for section in pick.sections]
    parts.append(table_item(pick.name, pick.cells, outline, document))
    return merged(pick.name, [*parts, Item(name=pick.name, url=absolute_url(pick.href, document.url))])


def _sections_in(picks: Picks, group: Group, outline: Outline) -> list[tuple[Pick, ListEntry, range]]:
    """The sections of a group that goes through the picks again."""
    named = [picks.called(entry.name) for entry in group.entries]
    if len(set(named) - {None}) < 2:
        return []
    sections = sections_of(group, outline)
    return [(pick, entry, section) for pick, entry, section in zip(named, group.entries, sections, strict=True) if pick]


def _lists_several(picks: Picks, table: Table) -> bool:
    return len({picks.called(entry.name) for entry in table.group.entries} - {None}) > 1


def _add_cells(picks: Picks, table: Table) -> None:
    for entry in table.group.entries:
        if pick := picks.called(entry.name):
            pick.cells += table.cells[entry.line.index]
            pick.href = pick.href or _link_away(entry)


def _link_away(entry: ListEntry) -> str | None:
    return None if (entry.href or "").startswith("#") else entry.href


def _is_longer_or_shorter(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """One name is the other plus a brand or a description, but no word that marks another model."""
    short, long = sorted((set(a), set(b)), key=len)
    return short <= long and 3 * len(short) > len(long) and not any(_VARIANT.search(word) for word in long - short)
