"""Proposes names generously: from headings, short lines, cells, emphasis, sentences and structured data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from research_assets.kinds.shopping.reading.elements import enclosing, slot_of
from research_assets.kinds.shopping.reading.roundups.setting import LONGEST_LINE, Setting
from research_assets.kinds.shopping.reading.roundups.spellings import Spelling, name_key, proper_names, read_title
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.reading.html_blocks import Box, HtmlBlock

Form = Literal["heading", "line", "cell", "lead", "mark", "prose"]
"""`lead`: the words that open a paragraph and are set apart from it. `mark`: emphasis further on."""

_MAX_HEADING, _MIN_SENTENCE, _MAX_LEAD_IN, _MAX_PER_BLOCK = 220, 60, 40, 40
_OPENING_END = re.compile(r": | [–—-] ")
_BRAND = re.compile(r"brand|manufacturer|vendor")
_LEAD_IN = re.compile(r"(?:\w{2,3} |\W*|.*[:–—.)-]\W*)", re.DOTALL)


@dataclass(slots=True, eq=False)
class Place:
    """A stretch of a block that may hold one name."""

    block: HtmlBlock
    form: Form
    start: int
    spellings: Sequence[Spelling]
    """The rival readings of it, with offsets from `start`. The scorer puts the best first."""
    href: str | None = None
    mark: Box | None = None
    rank: int | None = None
    award: str = ""
    section: range | None = None
    """The blocks that it heads, if it is in a series."""

    @property
    def name(self) -> str:
        return self.spellings[0].name

    @property
    def is_title(self) -> bool:
        return self.form not in ("mark", "prose")

    @property
    def key(self) -> str:
        return name_key(self.spellings[0].name)

    @property
    def span(self) -> range:
        """Where the name stands in the block's text."""
        return range(self.start + self.spellings[0].start, self.start + self.spellings[0].end)


@dataclass(slots=True, eq=False)
class Series:
    """Places that are marked up alike, in the page's order."""

    form: Literal["heading", "line", "list", "column", "row", "labelled", "links"]
    places: list[Place] = field(default_factory=list)
    sections: list[range] = field(default_factory=list)
    members: list["Proposal"] = field(default_factory=list)
    signals: Signals = field(default_factory=dict)
    score: float = 0.0


@dataclass(slots=True, eq=False)
class Proposal:
    """A name, and every place where the page has it."""

    name: str
    is_hinted: bool = False
    places: list[Place] = field(default_factory=list)
    titles: list[Place] = field(default_factory=list)
    """The places where it heads something."""
    is_declared: bool = False
    signals: Signals = field(default_factory=dict)
    score: float = 0.0
    """Of the name by itself, from `signals`."""
    verdict: Signals = field(default_factory=dict)
    chance: float = 0.0
    """Of being a pick, from `verdict`, which weighs `score` with the page's list and what is known from outside."""


def find_places(setting: Setting) -> tuple[list[Place], list[Series]]:
    places: list[Place] = []
    series: dict[tuple[object, ...], Series] = {}
    for before, block in zip([None, *setting.content], setting.content, strict=False):
        is_told = block.box.role != "control" and block.text not in setting.headlines
        for place in _places_in(block, before, setting) if is_told else ():
            if place.form != "heading" and "." in (name := place.spellings[-1].name) and name in (place.href or ""):
                continue  # A link that shows its address.
            place.href = None if (place.href or "").startswith("#") else place.href
            places.append(place)
            for form, *style in _styles(place, setting):
                series.setdefault((form, *style), Series(form)).places.append(place)
    return places, list({tuple(each.places): each for each in reversed(series.values())}.values())[::-1]


def gather(places: list[Place], declared: Sequence[str], hinted: Sequence[str], page: Setting) -> dict[str, Proposal]:
    """One proposal for each name, by its key, in the spelling of its first title."""
    known, hinted_keys = {place.key for place in places}, set(map(name_key, hinted))
    for name in (name for name in hinted if name_key(name) not in known):
        uses = ((b, re.search(rf"(?<!\w){re.escape(name)}(?!\w)", b.text)) for b in page.content if name in b.text)
        places = places + [Place(block, "prose", 0, [Spelling(name, *use.span())]) for block, use in uses if use]
    found: dict[str, Proposal] = {}
    for place in places:
        proposal = found.get(key := place.key) or found.setdefault(key, Proposal(place.name, key in hinted_keys))
        proposal.places.append(place)
        if place.is_title:
            if not (proposal.titles or place.name.isupper()) or proposal.name.isupper():
                proposal.name = place.name
            proposal.titles.append(place)
    for name in declared:
        found.setdefault(name_key(name), Proposal(name)).is_declared = True
    return found


def _places_in(block: HtmlBlock, before: HtmlBlock | None, setting: Setting) -> Iterator[Place]:
    text, box = block.text, block.box
    is_sentence = text[-1] in ".!?" and len(text) > _MIN_SENTENCE
    is_title = len(text) <= _MAX_HEADING if box.level else len(text) <= LONGEST_LINE and not is_sentence
    marks = [(mark, *span) for mark, span in block.marks.items() if span[1] - span[0] <= LONGEST_LINE][:_MAX_PER_BLOCK]
    if is_title:
        title = read_title(text, _seams(block, marks))
        form: Form = "heading" if box.level else "cell" if box.role == "cell" else "line"
        opening = marks[0][0] if marks and not marks[0][1] else None
        place = Place(block, form, 0, title.spellings, block.href, opening, title.rank, title.award)
    else:
        place = _lead(block, marks)
    if place.spellings:
        yield _labelled(place, before)
    if len(text) > _MIN_SENTENCE and not box.level:
        taken = [place.span] if place.spellings and place.form == "lead" else []
        for mark, start, end in marks:
            if (spellings := read_title(text[start:end].rstrip()).spellings) and mark is not place.mark:
                taken.append(range(start, end))
                yield Place(block, "mark", start, spellings, mark.href, mark)
        for spelling in proper_names(text, setting.vocabulary.is_common, setting.vocabulary.capitalized.get):
            is_noun = setting.document.language == "de" and spelling.name.isalpha() and spelling.name.istitle()
            if not (is_noun or any(spelling.start in s and abs(len(s) - len(spelling.name)) < 3 for s in taken)):
                yield Place(block, "prose", 0, [spelling])


def _seams(block: HtmlBlock, marks: Sequence[tuple[Box, int, int]]) -> tuple[int, ...]:
    """Where markup alone may part a name from its label. Two styled spans with a space between are often one name."""
    text = block.text
    edges = {edge for mark, *span in marks[:2] for edge in span if 0 < edge < len(text) and mark.tag != "span"}
    for at in block.seams[:3]:
        if text[at - 1] != " " or any(not read_title(side).spellings for side in (text[:at], text[at:])):
            edges.add(at)
    return tuple(sorted(edges))


def _labelled(place: Place, before: HtmlBlock | None) -> Place:
    """A rank, an award or a brand may stand before the name, or on the line above it."""
    for label in (place.block.text[: place.start], before.text if before else ""):
        longest = LONGEST_LINE if before and before.box.level and label == before.text else _MIN_SENTENCE
        if 0 < len(label) <= longest and not (above := read_title(label, ())).spellings:
            place.rank = above.rank if place.rank is None else place.rank
            place.award = place.award or above.award
    if before and len(brand := before.text) <= _MAX_LEAD_IN and _BRAND.search(before.box.classes):
        place.spellings = [s if brand in s.name else s._replace(name=f"{brand} {s.name}") for s in place.spellings]
    return place


def _lead(block: HtmlBlock, marks: Sequence[tuple[Box, int, int]]) -> Place:
    """The emphasis that opens a paragraph, after at most a label or an article; or the words before a colon."""
    for mark, start, end in marks[:3]:
        is_first = start <= _MAX_LEAD_IN and _LEAD_IN.fullmatch(block.text, 0, start)
        if is_first and (title := read_title(block.text[start:end].rstrip())).spellings:
            href = mark.href or next((other.href for other, at, _ in marks if start <= at < end), None)
            return Place(block, "lead", start, title.spellings, href, mark, title.rank, title.award)
    opening = _OPENING_END.search(block.text, 4, LONGEST_LINE // 2)
    title = read_title(block.text[: opening.start() if opening else 0])
    return Place(block, "lead", 0, title.spellings, None, None, title.rank, title.award)


def _styles(place: Place, setting: Setting) -> Iterator[tuple[Any, ...]]:
    """The keys of the series that the place belongs to. Each opens with the series' form."""
    box, index = place.block.box, place.block.index
    if not place.is_title:
        yield from [("links",)] if setting.leads_away(place.href) else []
        return
    if place.form == "cell" and (cell := enclosing(place.block, "td", "th")) and (row := cell.parent):
        yield "column", row.parent, slot_of(cell), index - cell.start
        yield "row", row, index - cell.start
        return
    style = (box.style, box.parent.style if box.parent else "")
    if place.form == "heading":
        yield "heading", box.level
        yield "heading", *style
    else:
        yield "line", *style, place.mark.style if place.mark else min(index - box.start, 2)
        if box.tag == "li":
            yield "list", box.parent
    if place.rank is not None:
        yield "labelled", "rank", box.tag
    if place.award:
        yield "labelled", "award", box.tag
