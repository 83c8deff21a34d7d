"""Chooses, among the groups of similarly marked-up entries, the one that holds the page's picks."""

import math
import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from statistics import fmean, median_low

from research_assets.kinds.shopping.reading.roundups.entries import Form, Group, ListEntry
from research_assets.kinds.shopping.reading.roundups.outline import Outline
from research_assets.kinds.shopping.reading.roundups.sections import sections_of
from research_assets.kinds.shopping.reading.roundups.titles import name_words
from research_assets.kinds.shopping.reading.word_lists import word_pattern

_FIGURE = re.compile(
    r"[$€£¥₹]\s?\d|\d\s?(?:[€$£★]|EUR|USD|CHF|Euro|euros|kr\b|zł)|\d\s?(?:/|out of|von|sur|de)\s?(?:5|10)\b"
)
_DIGIT = re.compile(r"\d")
_PROMISE = word_pattern("roundups", "promises")
_PHONE = re.compile(r"(?:\+\d\d|\(\d{3}\)|\b0\d\d|\b\d{3}[-.]\d{3}[-.])[\d ./()-]{4,14}\d{3}\b")
_PRIOR: dict[Form, float] = {"heading": 1.0, "row": 0.75, "column": 0.7, "line": 0.7}
_MOST_ENTRIES = 500
_LEAST_STANDING = 0.55


@dataclass(frozen=True, slots=True)
class Choice:
    """A group without its stray members, and what speaks for it."""

    group: Group
    score: float
    standing: float
    """How much the entries look like picks, from 0 to 1."""
    with_figures: float
    """The share of the entries that have a price, a rating or a phone number."""
    coverage: float
    """The share of the page's text that the entries' sections hold."""
    rest: tuple[str, ...] = ()
    """Further picks, which the page marks up in another way."""


class GroupScorer:
    """Weighs the groups of one page."""

    def __init__(self, outline: Outline, groups: list[Group], asides: list[bool], promised: int | None) -> None:
        self._outline = outline
        self._promised = promised
        self._headings = [line for line in outline.lines if line.box.heading]
        self._length_before = [0, *accumulate(len(line.text) for line in outline.lines)]
        self._main_length = 1 + sum(len(line.text) for line in outline.lines if not asides[line.index])
        self._figures_before = [0, *accumulate(_states_figure(line.text) for line in outline.lines)]
        self._listings = Counter(key for key, _ in {(e.key, e.line.index) for g in groups for e in g.entries})

    def weigh(self, group: Group) -> Choice | None:
        entries = _ranked_ones(self._promised_chapter(group.entries[:_MOST_ENTRIES]))
        if len({entry.key for entry in entries}) < max(2, len(entries) / 3.5):
            return None
        sections = self._sections(Group(group.form, entries))
        standings = [self._standing(entry, section) for entry, section in zip(entries, sections, strict=True)]
        standings = self._with_template(entries, sections, standings)
        kept = _members(entries, standings)
        best_of = {entries[i].key: standings[i] for i in sorted(kept, key=standings.__getitem__)}
        if len(best_of) < 2:
            return None
        standing = min(fmean(best_of.values()), 1.3) / 1.3
        lengths = [self._length_before[sections[i].stop] - self._length_before[sections[i].start] for i in kept]
        # One entry that happens to stand before a long text says nothing for the group.
        usual = median_low(lengths)
        is_announced = self._is_announced(entries[kept[0]])
        if group.form == "line" and not is_announced and _is_menu([entries[i] for i in kept], usual):
            return None
        coverage = min(sum(min(length, 3 * usual) for length in lengths) / self._main_length, 1)
        score = (
            _PRIOR[group.form]
            * standing**2
            * (math.log2(1 + min(len(best_of), 24)) + len(best_of) / 1000)
            * (1.2 if is_announced else 1)
            * (0.15 + math.sqrt(coverage))
            * (len(kept) / len(entries)) ** 0.25
            * (1.5 if len(best_of) == self._promised else 1)
        )
        with_figures = fmean(self._has_figure(sections[i]) for i in kept)
        return Choice(Group(group.form, [entries[i] for i in kept]), score, standing, with_figures, coverage)

    def _promised_chapter(self, entries: list[ListEntry]) -> list[ListEntry]:
        """The entries under one higher heading, if they are just as many as the title promises."""
        level = entries[0].line.box.heading if entries else 0
        if not level or not self._promised or not 2 < self._promised < len(entries):
            return entries
        starts = [line.index for line in self._headings if line.box.heading < level]
        chapters = [list(run) for _, run in groupby(entries, key=lambda entry: bisect(starts, entry.line.index))]
        fitting = [run for run in chapters if len(run) == self._promised and _mean_shape(run) >= _mean_shape(entries)]
        return fitting[0] if len(fitting) == 1 else entries

    def _is_announced(self, first: ListEntry) -> bool:
        above = self._outline.lines[max(first.line.index - 3, 0) : first.line.index]
        return any(line.box.heading > 1 and _PROMISE.search(line.text) for line in above)

    def _sections(self, group: Group) -> list[range]:
        if group.form == "column":
            return [range(entry.line.index, entry.line.index + 1) for entry in group.entries]
        return sections_of(group, self._outline)

    def _standing(self, entry: ListEntry, section: range) -> float:
        """The name's shape, plus each sign that the page treats it as a pick."""
        title = entry.title
        is_echoed = self._is_echoed(entry, section)
        signs = (
            0.2 * (title.rank is not None)
            + 0.2 * title.has_award
            + 0.15 * self._has_figure(section)
            + 0.1 * bool(entry.href and not entry.href.startswith("#"))
            + 0.1 * (self._listings[entry.key] > 1)
            + 0.2 * is_echoed
        )
        # Sloppy heading levels can put the picks under "How we tested".
        is_sure = title.shape >= 0.9 and (title.has_award or (title.rank is not None and is_echoed))
        shape = max(title.shape, 0.65) if is_echoed and " " in entry.name and title.shape >= 0.4 else title.shape
        return (shape + signs) * (0.4 if entry.in_aside and not is_sure else 1)

    def _with_template(self, entries: list[ListEntry], sections: list[range], standings: list[float]) -> list[float]:
        """Picks are built from the same parts, such as an address or a button, which a stray heading lacks."""
        if len(entries) < 4 or not (entries[0].line.box.heading or entries[0].line.box.is_titled):
            return standings
        lines = self._outline.lines
        parts = [
            {lines[i].box.style for i in section[:30] if lines[i].box.tag != "p" and i != entry.line.index}
            for entry, section in zip(entries, sections, strict=True)
        ]
        strongest = sorted(range(len(entries)), key=standings.__getitem__)[len(entries) // 3 :]
        counts = Counter(style for i in strongest for style in parts[i])
        template = {style for style, count in counts.items() if count >= 0.75 * len(strongest)} - {"li."}
        if not template:
            return standings
        fits = [len(own & template) / len(template) for own in parts]
        # A card that has every part of a rich template is a pick, however odd its name.
        floor = standings[strongest[0]] if len(template) > 2 and len(entries) > 7 else 0
        return [
            max(standing, floor * (fit == 1 and not entry.in_aside)) + 0.35 * fit - 0.2
            for entry, standing, fit in zip(entries, standings, fits, strict=True)
        ]

    def _has_figure(self, section: range) -> bool:
        return self._figures_before[section.stop] > self._figures_before[section.start]

    def _is_echoed(self, entry: ListEntry, section: range) -> bool:
        """Whether the prose under a title calls the thing by the start of its name, capitals and all."""
        start = " ".join(entry.name.removeprefix("The ").split()[:2])
        lines = self._outline.lines[entry.line.index + 1 : min(section.stop, entry.line.index + 25)]
        return any(start in line.text for line in lines if len(line.text) > len(entry.name) + 30)


def completed(choices: list[Choice], promised: int | None) -> Choice:
    """The best choice, joined by a second kind of entry if the two make up exactly the count that the title gives."""
    best = choices[0]
    known = {entry.key for entry in best.group.entries}
    for other in choices[1:]:
        new = [entry for entry in other.group.entries if entry.key not in known]
        follows = bool(new) and new[0].line.index > best.group.entries[-1].line.index
        if follows and other.standing >= 0.9 and len(known) + len({entry.key for entry in new}) == promised:
            return replace(best, rest=tuple(entry.name for entry in new))
    return best


def _is_menu(entries: list[ListEntry], section_length: int) -> bool:
    """Links and nothing else: no rank, no award, and not a word about any of them."""
    bare = sum(bool(e.href) and e.title.rank is None and not e.title.has_award for e in entries)
    return bare >= 0.8 * len(entries) and section_length <= median_low(len(entry.line.text) for entry in entries)


def _states_figure(text: str) -> bool:
    return bool(_DIGIT.search(text) and (_FIGURE.search(text) or (len(text) < 120 and _PHONE.search(text))))


def _ranked_ones(entries: list[ListEntry]) -> list[ListEntry]:
    """Where picks are numbered, an unnumbered heading is one only if it has an award, or fills a gap in the count."""
    runs = _numbered_runs(entries)
    if not runs:
        return entries
    best = max(map(_mean_shape, runs))
    ranked = {entry.line.index for run in runs if _mean_shape(run) >= 0.8 * best for entry in run}
    unranked = [entry for entry in entries if entry.title.rank is None]
    if len(ranked) < 3 or sum(entry.title.shape >= 0.85 for entry in unranked) > len(ranked):
        return [entry for entry in entries if entry.line.index in ranked or entry.title.rank is None]
    ranked |= {
        entry.line.index
        for before, entry, after in zip(entries, entries[1:], entries[2:], strict=False)
        if before.title.rank and after.title.rank and abs(after.title.rank - before.title.rank) == 2
    }
    return [entry for entry in entries if entry.line.index in ranked or entry.title.has_award]


def _numbered_runs(entries: list[ListEntry]) -> list[list[ListEntry]]:
    """The numbered entries, split wherever the count drops and then rises again."""
    numbered = [entry for entry in entries if entry.title.rank is not None]
    ranks = [entry.title.rank or 0 for entry in numbered]
    runs: list[list[ListEntry]] = []
    for i, entry in enumerate(numbered):
        if not runs or (ranks[i] <= ranks[i - 1] and ranks[i + 1 : i + 2] == [ranks[i] + 1]):
            runs.append([])
        runs[-1].append(entry)
    return runs


def _mean_shape(run: list[ListEntry]) -> float:
    return fmean(entry.title.shape * (0.6 if entry.in_aside else 1) for entry in run)


def _members(entries: list[ListEntry], standings: list[float]) -> list[int]:
    """The positions of the real picks. One between two others gets the benefit of the doubt."""
    typical = sorted(standings)[len(standings) * 2 // 3]
    sure = [i for i, standing in enumerate(standings) if standing >= max(_LEAST_STANDING, 0.72 * typical)]
    if not sure:
        return []
    certain = set(sure)
    return [
        i
        for i, (entry, standing) in enumerate(zip(entries, standings, strict=True))
        if i in certain
        or (entry.title.rank is not None and not entry.in_aside and entry.title.shape >= 0.2)
        or (sure[0] < i < sure[-1] and standing >= 0.45 and len(name_words(entry.name)) <= 6)
    ]
