"""Finds the parts of a page that are about each pick: its sections, its table cells, or else its sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from research_assets.kinds.shopping.reading.roundups.proposals import Place, Proposal, Series
from research_assets.kinds.shopping.reading.roundups.sections import sections_of
from research_assets.kinds.shopping.reading.roundups.spellings import VARIANT, name_key, name_words
from research_assets.kinds.shopping.reading.roundups.tables import Cell, cells_of, table_of
from research_assets.reading.html_blocks import HtmlBlock, HtmlBlocks
from research_assets.text.sentences import split_sentences

_FEW_PICKS = 30
_MAX_SECTIONS = 4
_MAX_ALIKE = 30
_SENTENCES_AFTER = 2
_OPENS_WITH_A_NAME = re.compile(r"\w+ (?:\w+ )?[A-Z]")


@dataclass(slots=True, eq=False)
class RoundupPick:
    """A name, and the parts of the page that are about it."""

    name: str
    href: str | None = None
    award: str | None = None
    sections: list[range] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    sentences: list[HtmlBlock] = field(default_factory=list)
    """For a pick that heads no section: the pieces of paragraphs that speak of it."""

    def text(self, blocks: HtmlBlocks) -> str:
        own = [block for section in self.sections for block in blocks[section.start : section.stop]]
        texts = [block.text for block in own + self.sentences if block.is_content]
        return " ".join([self.name, *texts, *(blocks.text_in(cell.box) for cell in self.cells)])


class Picks:
    """The picks of one page, which the page may call by longer or shorter names in different places."""

    def __init__(self, chosen: Sequence[Proposal], series: Sequence[Series], blocks: HtmlBlocks) -> None:
        """`series` has the page's list first."""
        self._by_key = {name_key(proposal.name): RoundupPick(proposal.name) for proposal in chosen}
        self._by_word: dict[str, list[RoundupPick]] = defaultdict(list)
        self._called: dict[str, RoundupPick | None] = {}
        self.all = list(self._by_key.values())
        for pick in self.all:
            for word in set(name_words(pick.name)):
                self._by_word[word].append(pick)
        self._locate([each for each in series if each.form != "mark"], blocks)
        awarded = [place for each in series for place in each.places if place.award]
        for proposal, pick in zip(chosen, self.all, strict=True):
            pick.href = pick.href or next(filter(None, map(_link_away, proposal.places)), None)
            named = (place for place in awarded if self.called(place.name) is pick)
            pick.award = next((place.award for place in (*proposal.titles, *named) if " " in place.award), None)
            if not pick.sections:
                told = [place for place in proposal.places if place.form != "cell"][:_MAX_SECTIONS]
                pick.sentences = list({b.text: b for place in told for b in self._sentences(pick, place)}.values())

    def called(self, name: str) -> RoundupPick | None:
        """The one pick that this name means, if there is just one."""
        if name not in self._called:
            spelled = name_words(name)
            near = {pick for word in spelled[:3] for pick in self._by_word.get(word, ())[:_MAX_ALIKE]}
            fitting = [pick for pick in near if _is_longer_or_shorter(spelled, name_words(pick.name))]
            self._called[name] = self._by_key.get(name_key(name)) or (fitting[0] if len(fitting) == 1 else None)
        return self._called[name]

    def names_only_another(self, own: RoundupPick, text: str) -> bool:
        if len(self.all) <= _FEW_PICKS and not any(pick.name[:3] in text for pick in self.all if pick is not own):
            return False
        spelled = name_words.__wrapped__(text)
        named = {
            pick
            for at, word in enumerate(spelled)
            for pick in self._by_word.get(word, ())[:_MAX_ALIKE]
            if spelled[at : at + len(name_words(pick.name))] == name_words(pick.name) and pick.name[:3] in text
        }
        telling = (word for word in name_words(own.name) if len(word) > 3 and len(self._by_word[word]) == 1)
        return bool(named) and own not in named and set(spelled).isdisjoint(telling)

    def _locate(self, series: Sequence[Series], blocks: HtmlBlocks) -> None:
        """Every series that goes through the picks gives each a section, or a table's cells."""
        found: list[tuple[RoundupPick, Place, range]] = []
        shared: set[int] = set()
        for each in series:
            named = [self.called(place.name) for place in each.places]
            if len(set(named) - {None}) < 2:
                continue
            picked = [place for pick, place in zip(named, each.places, strict=True) if pick]
            is_table = each.form in ("column", "row")
            sections = [range(0)] * len(named) if is_table else sections_of(each.places, blocks)
            for pick, place, section in zip(named, each.places, sections, strict=True):
                if pick and is_table:
                    pick.cells += cells_of(place, picked, blocks, in_a_column=each.form == "column")
                elif pick:
                    found.append((pick, place, section))
            if is_table:
                table = table_of(each.places[0])
                shared.update(range(table.start, table.end))
        starts: dict[int, RoundupPick] = {}
        for pick, place, section in found:
            starts.setdefault(section.start, pick)
            starts.setdefault(place.block.index, pick)
        for pick, place, section in found:
            at = place.block.index
            if at not in shared and len(pick.sections) < _MAX_SECTIONS:
                foreign = (i for i in section if i > at and (starts.get(i, pick) is not pick or i in shared))
                pick.sections.append(range(section.start, next(foreign, section.stop)))
                shared.update(pick.sections[-1])
                pick.href = pick.href or _link_away(place)

    def _sentences(self, pick: RoundupPick, place: Place) -> Iterator[HtmlBlock]:
        """The sentence with the name, and the next ones while they name nothing else."""
        text, end = place.block.text, 0
        own: list[tuple[int, int]] = []
        for sentence in split_sentences(text):
            start = text.find(sentence, end)
            end = start + len(sentence)
            if own and (_OPENS_WITH_A_NAME.match(sentence) or self.names_only_another(pick, sentence)):
                break
            if end > place.span.start and len(own) <= _SENTENCES_AFTER:
                own.append((start, end))
        if own:
            yield replace(place.block, text=text[own[0][0] : own[-1][1]], marks={})


def _link_away(place: Place) -> str | None:
    return None if (place.href or "").startswith("#") else place.href


def _is_longer_or_shorter(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """One name is the other plus a brand or a description, but no word that marks another model."""
    short, long = sorted((set(a), set(b)), key=len)
    return short <= long and 3 * len(short) >= len(long) and not any(VARIANT.search(word) for word in long - short)
