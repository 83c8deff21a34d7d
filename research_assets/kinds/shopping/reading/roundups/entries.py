"""Finds the places where a page may be naming a pick, and groups those that are marked up alike."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import pairwise
from typing import Literal

from research_assets.kinds.shopping.reading.roundups.outline import Emphasis, Outline, OutlineLine
from research_assets.kinds.shopping.reading.roundups.titles import Title, TitleReader, name_words, split_rank
from research_assets.kinds.shopping.reading.word_lists import word_pattern

Form = Literal["heading", "line", "row", "column"]

_ASIDE = word_pattern("roundups", "asides")
_PROMISE = word_pattern("roundups", "promises")
_LABEL_END = re.compile(r"\s?[:–—-]$")
_BRAND = re.compile(r"brand|manufacturer|vendor")
_BRAND_OR_PERSON = re.compile(rf"{_BRAND.pattern}|author|byline|profile-name|user-?name")
_OPENING_END = re.compile(r": | [–—-] ")
_ARTICLES = frozenset({"", "the", "der", "die", "das", "el", "la", "le", "les"})
_LEAST_SHAPE = 0.1
_MOST_REPEATS = 3
_MOST_GROUPS = 150


@dataclass(frozen=True, slots=True)
class ListEntry:
    """One mention of a name, in the position of a title."""

    line: OutlineLine
    title: Title
    href: str | None = None
    in_aside: bool = False
    """It stands under a heading such as "How to choose" or "Related articles"."""

    @property
    def name(self) -> str:
        return self.title.name

    @property
    def key(self) -> str:
        return "".join(name_words(self.name))


@dataclass(frozen=True, slots=True)
class Group:
    """Entries that are marked up alike, in the page's order."""

    form: Form
    entries: list[ListEntry]


def entry_groups(outline: Outline, reader: TitleReader, asides: list[bool]) -> list[Group]:
    found: dict[tuple[Form, str], list[ListEntry]] = defaultdict(list)
    for line in outline.lines[_after_headline(outline.lines) :]:
        entries = _heading_entries(line, outline, reader) if line.box.heading else _text_entries(line, reader)
        for form, style, entry in entries:
            if entry.title.shape >= _LEAST_SHAPE:
                entry = _with_brand(entry, outline)
                found[form, style].append(replace(entry, in_aside=True) if asides[line.index] else entry)
    groups = [
        Group(form, _with_ranks(_without_labels(entries), outline, reader)) for (form, _), entries in found.items()
    ]
    distinct = {(group.form, *(entry.line.index for entry in group.entries)): group for group in groups}
    groups = [group for group in distinct.values() if len(group.entries) > 1]
    return groups if len(groups) <= _MOST_GROUPS else nlargest(_MOST_GROUPS, groups, key=lambda g: len(g.entries))


def _after_headline(lines: list[OutlineLine]) -> int:
    """Where the content starts: after the first `h1`, unless most of the prose comes before that."""
    headline = next((line.index for line in lines if line.box.heading == 1), -1)
    prose = [line.index for line in lines if len(line.text) > 150]
    is_late = 2 * bisect(prose, headline) > len(prose) if len(prose) > 3 else 2 * headline > len(lines)
    return 0 if is_late else headline + 1


def lines_in_asides(lines: list[OutlineLine]) -> list[bool]:
    """For each line, whether the heading that it stands under announces something other than picks."""
    inside, level, until = [], 0, 0
    for line in lines:
        heading = line.box.heading
        if level and (0 < heading <= level or line.index >= until):
            level = 0
        if heading > 1 and not level and _opens_aside(line.text[:100]):
            level = heading
            until = next((box.end for box in line.box.lineage(6) if box.end > line.index + 2), len(lines))
        inside.append(bool(level))
    return inside


def _opens_aside(heading: str) -> bool:
    aside = _ASIDE.search(heading)
    return aside is not None and not _PROMISE.search(heading, 0, aside.start()) and split_rank(heading)[0] is None


def _heading_entries(line: OutlineLine, outline: Outline, reader: TitleReader) -> Iterator[tuple[Form, str, ListEntry]]:
    title = _marked_name(line, reader) or reader.read(line.text)
    level = f"h{line.box.heading}"
    if title.name:
        entry = ListEntry(line, title, line.href)
        yield "heading", level, entry
        yield "heading", _style_of(line), entry
        if title.rank is not None:
            yield "heading", "ranked", entry
        if title.has_award:
            yield "heading", "awarded", entry
    elif (title.has_award or title.rank is not None) and (named := _name_under_label(line, outline, reader)):
        labelled = replace(named.title, rank=title.rank, has_award=title.has_award)
        yield "heading", level, replace(named, line=line, title=labelled)


def _marked_name(line: OutlineLine, reader: TitleReader) -> Title | None:
    """The name in a title that sets it apart from its award or tagline by markup alone."""
    whole = reader.read(line.text)
    if len(line.parts) > 1 and (parted := reader.read(" | ".join(line.parts))).shape >= 0.7 and parted.has_award:
        return parted
    for mark in line.marks[:4]:
        title = reader.read(mark.text)
        if title.shape < 0.7 or title.name == whole.name:
            continue
        before = reader.read(mark.before)
        after = reader.read(line.text.partition(mark.text)[2])
        if not (before.shape >= 0.4 or after.shape >= 0.4) and (whole.shape < 0.7 or after.has_award):
            return replace(title, rank=whole.rank, has_award=whole.has_award or after.has_award)
    return None


def _name_under_label(label: OutlineLine, outline: Outline, reader: TitleReader) -> ListEntry | None:
    """Under "Best for travel", the name is the next short line, or else the first one marked in the text."""
    for line in outline.lines[label.index + 1 : label.index + 4]:
        if line.box.heading:
            break
        if line.box.tag in ("figcaption", "td", "th", "li"):
            continue
        if len(line.text) < 100 and (title := reader.read(line.text)).shape >= 0.7:
            return ListEntry(line, title, line.href)
        for mark in line.marks[:3]:
            if (title := reader.read(mark.text)).shape >= 0.7 and len(title.name.split()) > 1:
                return ListEntry(line, title, mark.box.href)
    return None


def _text_entries(line: OutlineLine, reader: TitleReader) -> Iterator[tuple[Form, str, ListEntry]]:
    if line.box.tag in ("td", "th", "button", "label") or _BRAND_OR_PERSON.search(line.box.classes):
        return
    if lead := _leading_mark(line, reader):
        mark, title = lead
        style, entry = _style_of(line), ListEntry(line, title, mark.box.href or line.href)
        yield "line", f"{style} {mark.box.style}", entry
    elif (opening := _unmarked_title(line, reader)) and opening.shape >= _LEAST_SHAPE:
        style, entry = _style_of(line), ListEntry(line, opening, line.href)
        if line.box.tag == "li" or len(line.text) < 160:
            yield "line", f"{style} {min(line.index - line.box.start, 3)}", entry
    else:
        return
    if entry.title.rank is not None or entry.title.has_award:
        yield "line", f"{style} labelled", entry
    if entry.title.rank is not None:
        yield "line", "ranked", entry


def _unmarked_title(line: OutlineLine, reader: TitleReader) -> Title | None:
    """A short line that is a title, or the words before the colon or dash that open a long one."""
    if len(line.text) < 160 and not (line.text[-1] == "." and len(line.text) > 60):
        title = reader.read(line.text)
        return title if title.rank is not None or title.has_award or line.text.startswith(title.name) else None
    opening = _OPENING_END.split(line.text[:80], maxsplit=1)
    return reader.read(opening[0]) if len(opening) > 1 else None


def _leading_mark(line: OutlineLine, reader: TitleReader) -> tuple[Emphasis, Title] | None:
    """The bold or linked name that opens a line, after at most a rank, an award or an article."""
    for mark in line.marks[:4]:
        if not _is_short_label(mark.before):
            continue
        title = reader.read(mark.text)
        if not title.name or _BRAND.search(mark.box.classes):
            continue
        before = reader.read(mark.before)
        is_label = not before.name and (before.rank is not None or before.has_award)
        if mark.before.lower() in _ARTICLES or is_label:
            rank = title.rank if before.rank is None else before.rank
            return mark, replace(title, rank=rank, has_award=title.has_award or before.has_award)
    return None


def _is_short_label(text: str) -> bool:
    return len(text.split()) <= 3 or bool(_LABEL_END.search(text))


def _with_brand(entry: ListEntry, outline: Outline) -> ListEntry:
    """Shops put the brand on a line of its own, above the model."""
    above = outline.lines[entry.line.index - 1]
    if not _BRAND.search(above.box.classes) or len(above.text) > 30 or above.text.lower() in entry.name.lower():
        return entry
    return replace(entry, title=replace(entry.title, name=f"{above.text} {entry.name}"))


def _without_labels(entries: list[ListEntry]) -> list[ListEntry]:
    """What recurs under every pick, such as "Standout Features", is a label."""
    counts = Counter(entry.name for entry in entries)
    most = _MOST_REPEATS if len(counts) > 3 else 2
    return [entry for entry in entries if counts[entry.name] <= most or (entry.title.shape >= 0.9 and len(counts) > 1)]


def _style_of(line: OutlineLine) -> str:
    return "<".join(box.style for box in line.box.lineage(2))


def _with_ranks(entries: list[ListEntry], outline: Outline, reader: TitleReader) -> list[ListEntry]:
    """Takes bare numbers as ranks where they count up or down, whether they open the title or stand above it."""
    numbers = [_bare_number(entry, outline) for entry in entries]
    steps = sum(a is not None and b is not None and abs(a - b) == 1 for a, b in pairwise(numbers))
    if steps and 2 * steps >= sum(number is not None for number in numbers):
        entries = [_ranked(entry, number, reader) for entry, number in zip(entries, numbers, strict=True)]
    return [entry for entry in entries if entry.title.shape >= _LEAST_SHAPE]


def _bare_number(entry: ListEntry, outline: Outline) -> int | None:
    if entry.title.number is not None or entry.title.rank is not None:
        return entry.title.number
    above = outline.lines[max(entry.line.index - 2, 0) : entry.line.index]
    ranks = (split_rank(line.text) for line in reversed(above) if len(line.text) < 10)
    return next((rank for rank, rest in ranks if not rest), None)


def _ranked(entry: ListEntry, number: int | None, reader: TitleReader) -> ListEntry:
    if number is None:
        return entry
    title = reader.read(entry.name.removeprefix(f"{number} ")) if entry.title.number else entry.title
    return replace(entry, title=replace(title, rank=number, has_award=entry.title.has_award))
