"""Reads the lists of pros and cons that a page gives: under labels, in table columns, by class name or by sign."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, islice, pairwise, takewhile
from typing import NamedTuple

from research_assets.kinds.shopping.reading.elements import column_of, enclosing
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.reading.html_blocks import Box, HtmlBlock
from research_assets.text.word_lists import any_of

_MAX_LABELS, _MAX_POINTS, _MAX_POINT_LENGTH = 40, 20, 400
_REACH = 120
"""How many lines below a label may belong to it."""
_SIGNS = {"pros": "+＋➕✓✔✅☑👍⊕", "cons": "-–−➖✗✘✕✖×❌👎⊖⛔"}
_BULLET = re.compile(rf"(?:[{re.escape(''.join(_SIGNS.values()))}•·*▪►→—]\ufe0f?\s*)+(?!\d+\s?[%°])")
_LABELS = {
    word: (side, bool(weak)) for weak in ("weak_", "") for side in _SIGNS for word in words("pros_cons", weak + side)
}
_STRONG = any_of(word for word, (_, is_weak) in _LABELS.items() if not is_weak)
_LABEL_WITH_NAME = re.compile(rf"({_STRONG}) {any_of(words('pros_cons', 'about'))} .+|(?!.*pros.*cons).+ (pros|cons)")
_RUN_IN_CONS = re.compile(rf"\.? {any_of(words('pros_cons', 'cons'))} ?: ?", re.IGNORECASE)
_WORD_FOLLOWS = re.compile(r"\W{1,3}[^\W\d]")
_CLASS = re.compile(
    r"(?<![a-z])(?:pros[\W_]{0,2}(?:and|n)?[\W_]{0,2}cons|(?P<pros>pros|positives|advantages|(?:pro|plus)-list|vorteile)"
    r"|(?P<cons>cons|negatives|disadvantages|(?:con|minus)-list|nachteile))(?![a-z])"
)


class _Label(NamedTuple):
    side: str
    is_weak: bool
    rest: str
    """What follows the colon in "Pros: light, quiet"."""


def pros_and_cons(lines: Sequence[HtmlBlock], *, by_class: bool = True) -> tuple[list[str], list[str]]:
    """The first pros and the first cons. `by_class` lets a list's class say which side it is."""
    sides = _paired(list(_labelled_lists(lines))) or _paired(list(_marked_lists(lines, by_class)))
    return sides.get("pros", []), sides.get("cons", [])


def _paired(lists: list[tuple[int, _Label, list[str]]]) -> dict[str, list[str]]:
    """The pair that stands together is the page's summary; a lone label may head anything."""
    for (at, label, points), (next_at, next_label, next_points) in pairwise(lists):
        if label.side != next_label.side and next_at - at <= _REACH:
            return {label.side: points, next_label.side: next_points}
    return {label.side: points for _, label, points in reversed(lists) if not label.is_weak}


def _label(line: HtmlBlock) -> _Label | None:
    head, _, rest = line.text[: _MAX_POINT_LENGTH * 2].partition(":")
    name = head.casefold().replace("’", "'").strip() if len(head) <= 70 else ""
    if known := _LABELS.get(name) or _LABELS.get(re.sub(r"^\W+|[\W\d]+$", "", name)):
        return _Label(*known, rest.strip())
    named = not rest and (line.box.level or line.text.endswith(":")) and _LABEL_WITH_NAME.fullmatch(name)
    return _Label(_LABELS[named[1] or named[2]][0], True, "") if named else None


def _labelled_lists(lines: Sequence[HtmlBlock]) -> Iterator[tuple[int, _Label, list[str]]]:
    labels = dict(islice(((at, label) for at, line in enumerate(lines) if (label := _label(line))), _MAX_LABELS))
    for at, label in labels.items():
        rivals = [n for n in (at - 1, at + 1) if n in labels and labels[n].side != label.side and not labels[n].rest]
        is_left = at + 1 in rivals
        start = at + 1 + (is_left and not label.rest)
        below = [lines[n] for n in takewhile(lambda n: n not in labels, range(start, min(start + _REACH, len(lines))))]
        if label.rest:
            # One line may hold both sides: "Pros: light. Cons: dear".
            own, *cons = _RUN_IN_CONS.split(label.rest, maxsplit=1)
            if cons:
                yield at, label, _points(_split_run_in(own))
                label, own = label._replace(side="cons"), cons[0]
            texts = [*_split_run_in(own), *(line.text for line in _bulleted(below))]
        elif rivals:
            texts = [line.text for line in _column(lines[at], below, is_left)]
        else:
            texts = _subheadings(lines[at], below) or [line.text for line in _list_below(lines[at], below)]
            texts = _split_run_in(texts[0]) if len(texts) == 1 and texts[0].count(",") > 2 else texts
        if points := _points(texts):
            yield at, label, points


def _marked_lists(lines: Sequence[HtmlBlock], by_class: bool) -> Iterator[tuple[int, _Label, list[str]]]:
    """Runs of lines with no label, whose class or sign says which side they are."""

    def side_of(line: HtmlBlock) -> str | None:
        named = (_side_named(box.classes) for box in line.box.lineage(5 * by_class))
        signed = (side for side, signs in _SIGNS.items() if line.text[0] in signs and _WORD_FOLLOWS.match(line.text))
        return next(filter(None, chain(named, signed)), None)

    for at, (side, run) in enumerate(groupby(lines, side_of)):
        if side and (points := _points([line.text for line in run if not _label(line)])):
            # Only runs that follow each other, or nearly, are within reach.
            yield at * _REACH // 2, _Label(side, True, ""), points


@lru_cache(maxsize=4096)
def _side_named(classes: str) -> str | None:
    return next(filter(None, (found.lastgroup for found in _CLASS.finditer(classes))), None)


def _within(box: Box | None, lines: Sequence[HtmlBlock]) -> list[HtmlBlock]:
    return list(takewhile(lambda line: box and box.start <= line.index < box.end, lines))


def _column(label: HtmlBlock, below: list[HtmlBlock], is_left: bool) -> list[HtmlBlock]:
    """The points under one of two labels that stand side by side, as in a table's head."""
    if cell := enclosing(label, "td", "th"):
        return [line for other in column_of(cell) for line in below if other.start <= line.index < other.end]
    first = _one_list(label, below)
    second = _one_list(label, below[len(first) :])
    return (first if second else []) if is_left else second or first


def _one_list(label: HtmlBlock, below: Sequence[HtmlBlock]) -> list[HtmlBlock]:
    """The lines of the list element that `below` starts with, unless they share one entry with the label."""
    if not below or enclosing(below[0], "li") is enclosing(label, "li"):
        return []
    return _within(enclosing(below[0], "ul", "ol"), below)


def _bulleted(below: Sequence[HtmlBlock]) -> list[HtmlBlock]:
    return list(takewhile(lambda line: _BULLET.match(line.text), below))


def _subheadings(label: HtmlBlock, below: Sequence[HtmlBlock]) -> list[str]:
    """An article may give each point a section of its own, under a heading one level down."""
    level = label.box.level
    if not (level and any(line.box.level for line in below[:4])) or enclosing(below[0], "li") or _bulleted(below):
        return []
    section = takewhile(lambda line: not 0 < line.box.level <= level, below)
    titles = [re.sub(r"^#?\d\d?[.):] ", "", line.text) for line in section if line.box.level == level + 1]
    return titles if len(titles) > 1 else []


def _list_below(label: HtmlBlock, below: Sequence[HtmlBlock]) -> list[HtmlBlock]:
    """A list, a run of bullets, or else the lines marked up like the first, in the element that holds the label too."""
    below = [line for line in below if re.search(r"\w", line.text)]
    below = below[len(below) > 1 and below[0].text.endswith(":") :]
    if (found := _one_list(label, below) or _bulleted(below)) or not below or 0 < below[0].box.level <= label.box.level:
        return found
    first = below[0]
    near = _within(next((box for box in label.box.lineage(5) if first.index < box.end), None), below)
    alike = takewhile(
        lambda line: line.box.style == first.box.style and not re.match(r"[^:.,]{2,30}:", line.text), near[1:]
    )
    if len(lines := _within(first.box, near)) > 1 or first.box is label.box:
        return lines
    # Article paragraphs look just like points, except for their length.
    return list(takewhile(lambda line: len(line.text) <= (260 if line is first else 160), [*near[:1], *alike]))


def _split_run_in(text: str) -> list[str]:
    """The points of "Pros: light, quiet, cheap"."""
    for separator in (r"\s?[;•|]\s", r"(?<=[a-z)]{2})\. (?=[A-Z])"):
        if len(parts := re.split(separator, text)) > 1:
            return parts
    parts = re.split(r", (?![^()]{0,80}\))", text)
    return parts if all(len(part.split()) <= 8 for part in parts) and not _BULLET.match(text) else [text]


def _points(texts: Sequence[str]) -> list[str]:
    bare = (text[bullet.end() :] if (bullet := _BULLET.match(text)) else text for text in texts)
    kept = (text.strip() for text in bare if 1 < len(text) <= _MAX_POINT_LENGTH)
    nothing = words("pros_cons", "nothing")
    return list(dict.fromkeys(text for text in kept if text.casefold().rstrip(".!") not in nothing))[:_MAX_POINTS]
