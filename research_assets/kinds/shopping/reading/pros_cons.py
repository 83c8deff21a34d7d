"""Reads the lists of pros and cons that a page gives: under labels, in table columns, by class name or by sign."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise, takewhile
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.reading.elements import ancestors, holding, hooks_of
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.markup import HEADINGS
from research_assets.text.word_lists import any_of

Side = Literal["pros", "cons"]
Sides = dict[Side, list[str]]
_SIDES: tuple[Side, Side] = ("pros", "cons")
_MAX_LABELS = 40
_MAX_POINTS = 20
_LONGEST_POINT = 400
_REACH = 120
"""How many lines below a label may belong to it."""
_SIGNS: dict[Side, str] = {"pros": "+＋➕✓✔✅☑👍⊕", "cons": "-–−➖✗✘✕✖×❌👎⊖⛔"}
_SIDE_OF_SIGN = {sign: side for side, signs in _SIGNS.items() for sign in signs}
_BULLET = re.compile(rf"(?:[{re.escape(''.join(_SIGNS.values()))}•·*▪►→—]\ufe0f?\s*)+(?!\d+\s?[%°])")
_UNDECORATED = re.compile(r"\W*+(.*[^\W\d])", re.DOTALL)
_OTHER_LABEL = re.compile(r"[^:.,]{2,30}:")
_CLASS_NAMES: dict[Side, re.Pattern[str]] = {
    "pros": re.compile(r"(?<![a-z])(?:pros|positives|advantages|pro-list|plus-list|vorteile)(?![a-z])", re.IGNORECASE),
    "cons": re.compile(r"(?<![a-z])(?:cons|negatives|disadvantages|con-list|minus-list|nachteile)(?![a-z])", re.I),
}
_NAMED_LISTS = holding("class", "pros", "cons", "tives", "advantages", "pro-list", "con-list", "us-list", "teile")


class _Label(NamedTuple):
    side: Side
    is_weak: bool
    rest: str
    """What follows the colon in "Pros: light, quiet"."""


def pros_and_cons(nodes: Sequence[LexborNode], lines: Sequence[HtmlBlock]) -> tuple[list[str], list[str]]:
    """The first pros and the first cons in consecutive nodes, whose blocks are `lines`."""
    sides = _under_labels(lines) or _in_named_lists(nodes, lines) or _by_signs(lines)
    return sides.get("pros", []), sides.get("cons", [])


@cache
def _label_words() -> dict[str, tuple[Side, bool]]:
    return {
        word: (side, bool(prefix))
        for prefix in ("weak_", "")
        for side in _SIDES
        for word in words("pros_cons", prefix + side)
    }


@cache
def _label_with_name() -> re.Pattern[str]:
    """Matches "Pros of the Alto 3" and "Alto 3 cons"."""
    label = any_of(word for side in _SIDES for word in words("pros_cons", side))
    return re.compile(rf"({label}) {any_of(words('pros_cons', 'about'))} .+|.+(?<!\band)(?<!&) (pros|cons)")


def _label(line: HtmlBlock) -> _Label | None:
    head, _, rest = line.text[: _LONGEST_POINT * 2].partition(":")
    if len(head) > 70:
        return None
    name = head.casefold().replace("’", "'")
    label_words = _label_words()
    known = label_words.get(name.strip()) or label_words.get(_undecorated(name))
    if known:
        return _Label(*known, rest.strip())
    if not rest and (line.node.tag in HEADINGS or line.text.endswith(":")):
        named = _label_with_name().fullmatch(name.strip())
        if named and not (named[2] and "pros" in name and "cons" in name):
            return _Label(label_words[named[1] or named[2]][0], True, "")
    return None


def _undecorated(name: str) -> str:
    if name[:1].isalpha() and name[-1].isalpha():
        return name
    core = _UNDECORATED.match(name)
    return core[1] if core else ""


def _under_labels(lines: Sequence[HtmlBlock]) -> Sides:
    lines = [part for line in lines for part in _parted(line)]
    labels = dict(islice(((n, label) for n, line in enumerate(lines) if (label := _label(line))), _MAX_LABELS))
    lists = list(_labelled_lists(lines, labels))
    for (index, label, points), (next_index, next_label, next_points) in pairwise(lists):
        # The pair that stands together is the page's summary; a lone label may head anything.
        if label.side != next_label.side and next_index - index <= _REACH:
            return {label.side: points, next_label.side: next_points}
    return {label.side: points for _, label, points in reversed(lists) if not label.is_weak}


def _parted(line: HtmlBlock) -> list[HtmlBlock]:
    """Gives each side of "Pros: light. Cons: dear" a line of its own."""
    if line.text.count(":") < 2 or not _label(line):
        return [line]
    return [HtmlBlock(line.index, text, line.box) for text in _run_in_cons().split(line.text, maxsplit=1)]


@cache
def _run_in_cons() -> re.Pattern[str]:
    return re.compile(rf"\.? (?={any_of(words('pros_cons', 'cons'))} ?:)", re.IGNORECASE)


def _labelled_lists(lines: Sequence[HtmlBlock], labels: dict[int, _Label]) -> Iterator[tuple[int, _Label, list[str]]]:
    columns: dict[int, list[HtmlBlock]] = {}
    for index, label in labels.items():
        neighbour = labels.get(index + 1)
        if neighbour and neighbour.side != label.side and not label.rest and not neighbour.rest:
            columns[index], columns[index + 1] = _columns(lines, index, labels)
        if label.rest:
            texts = _split_run_in(label.rest) if not _BULLET.match(label.rest) else [label.rest]
            texts += [line.text for line in _bulleted(_until_label(lines, index + 1, labels))]
        elif index in columns:
            texts = [line.text for line in columns[index]]
        else:
            below = _until_label(lines, index + 1, labels)
            texts = _subheadings(lines[index], below) or [line.text for line in _list_below(lines[index], below)]
            texts = _split_run_in(texts[0]) if len(texts) == 1 and texts[0].count(",") > 2 else texts
        if points := _points(texts):
            yield index, label, points


def _until_label(lines: Sequence[HtmlBlock], start: int, labels: dict[int, _Label]) -> list[HtmlBlock]:
    indexes = range(start, min(start + _REACH, len(lines)))
    return [lines[index] for index in takewhile(lambda index: index not in labels, indexes)]


def _enclosing(line: HtmlBlock, *tags: str) -> LexborNode | None:
    return next((node for node in ancestors(line.node, 5) if node.tag in tags), None)


def _is_within(line: HtmlBlock, container: LexborNode) -> bool:
    return any(node.mem_id == container.mem_id for node in ancestors(line.node, 8))


def _columns(
    lines: Sequence[HtmlBlock], index: int, labels: dict[int, _Label]
) -> tuple[list[HtmlBlock], list[HtmlBlock]]:
    """The points under two labels that stand side by side, as a table's head does."""
    below = _until_label(lines, index + 2, labels)
    head = _enclosing(lines[index], "td", "th")
    if head and (table := next((node for node in ancestors(head, 4) if node.tag == "table"), None)):
        rows = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in table.css("tr")[:_MAX_POINTS]]
        column = next((n for row in rows for n, cell in enumerate(row) if cell.mem_id == head.mem_id), 0)
        full = [row for row in rows[1:] if len(row) > column + 1]
        left, right = (
            [line for row in full for line in below if _is_within(line, row[n])] for n in (column, column + 1)
        )
        return left, right
    first = _one_list(lines[index + 1], below)
    second = _one_list(lines[index + 1], below[len(first) :])
    return (first, second) if second else ([], first)


def _one_list(label: HtmlBlock, below: Sequence[HtmlBlock]) -> list[HtmlBlock]:
    """The lines of the list element that `below` starts with."""
    holder = _enclosing(below[0], "ul", "ol") if below else None
    if holder is None:
        return []
    if _is_within(label, holder) and _enclosing(below[0], "li", "ul", "ol") == _enclosing(label, "li"):
        return []
    return list(takewhile(lambda line: _is_within(line, holder), below))


def _bulleted(below: Sequence[HtmlBlock]) -> list[HtmlBlock]:
    return list(takewhile(lambda line: _BULLET.match(line.text), below))


def _subheadings(label: HtmlBlock, below: Sequence[HtmlBlock]) -> list[str]:
    """An article may give each point a section of its own, under a heading one level down."""
    level = label.node.tag or ""
    if level not in HEADINGS or not below or _enclosing(below[0], "li") or _BULLET.match(below[0].text):
        return []
    headings = takewhile(lambda line: str(line.node.tag) > level, (x for x in below if x.node.tag in HEADINGS))
    titles = [re.sub(r"^#?\d\d?[.):] ", "", line.text) for line in headings if line.node.tag == f"h{int(level[1]) + 1}"]
    starts_soon = any(line.node.tag in HEADINGS for line in below[:4])
    return titles if len(titles) > 1 and starts_soon else []


def _list_below(label: HtmlBlock, below: Sequence[HtmlBlock]) -> list[HtmlBlock]:
    below = [line for line in below if re.search(r"\w", line.text)]
    if not below:
        return []
    if len(below) > 1 and below[0].text.endswith(":"):
        below = below[1:]
    return _one_list(label, below) or _bulleted(below) or _look_alikes(label, below)


def _look_alikes(label: HtmlBlock, below: Sequence[HtmlBlock]) -> list[HtmlBlock]:
    """Lines marked up like the first one, inside the smallest element that holds both it and the label."""
    first = below[0].node
    box = next((node for node in ancestors(label.node, 5) if _is_within(below[0], node)), None)
    if box is None or (first.tag in HEADINGS and first.tag <= str(label.node.tag) and label.node.tag in HEADINGS):
        return []

    def is_alike(line: HtmlBlock) -> bool:
        same_markup = (line.node.tag, line.node.attributes.get("class")) == (first.tag, first.attributes.get("class"))
        return same_markup and _is_within(line, box) and (line is below[0] or not _OTHER_LABEL.match(line.text))

    alike = list(takewhile(is_alike, below))
    in_first_block = [line for line in alike if line.node.mem_id == first.mem_id]
    if len(in_first_block) > 1 or first.mem_id == label.node.mem_id:
        return in_first_block
    # Article paragraphs look just like points, except for their length.
    return list(takewhile(lambda line: len(line.text) <= (260 if line is below[0] else 160), alike))


def _split_run_in(text: str) -> list[str]:
    """The points of "Pros: light, quiet, cheap"."""
    for separator in (r"\s?[;•|]\s", r"(?<=[a-z)]{2})\. (?=[A-Z])"):
        if len(parts := re.split(separator, text)) > 1:
            return parts
    parts = re.split(r", (?![^()]{0,80}\))", text)
    return parts if all(len(part.split()) <= 8 for part in parts) else [text]


def _points(texts: Sequence[str]) -> list[str]:
    bare = (text[bullet.end() :] if (bullet := _BULLET.match(text)) else text for text in texts)
    nothing = words("pros_cons", "nothing")
    kept = (text.strip() for text in bare if 1 < len(text) <= _LONGEST_POINT)
    return list(dict.fromkeys(text for text in kept if text.casefold().rstrip(".!") not in nothing))[:_MAX_POINTS]


def _in_named_lists(nodes: Sequence[LexborNode], lines: Sequence[HtmlBlock]) -> Sides:
    """Lists whose label is an icon, and whose class says which side they are."""
    sides: Sides = {}
    named = [found for node in nodes if node.is_element_node for found in node.css(_NAMED_LISTS)]
    for element in named[: 2 * _MAX_POINTS]:
        hooks = hooks_of(element)
        # In "pros-cons__cons", the last word decides; "pros-and-cons" holds both.
        hooks = re.sub(r"pros[\W_]{0,2}(?:and|n)?[\W_]{0,2}cons", "", hooks, flags=re.IGNORECASE)
        matching = [side for side in _SIDES if _CLASS_NAMES[side].search(hooks)]
        if len(matching) == 1 and (element.tag == "li" or matching[0] not in sides):
            texts = [line.text for line in lines if _is_within(line, element) and not _label(line)]
            sides[matching[0]] = _points([*sides.get(matching[0], []), *texts])
    return sides if all(sides.get(side) for side in _SIDES) else {}


def _by_signs(lines: Sequence[HtmlBlock]) -> Sides:
    """A run of "+" lines followed at once by a run of "-" lines."""
    sides: dict[Side, list[str]] = {"pros": [], "cons": []}
    for line in lines:
        side = _SIDE_OF_SIGN.get(line.text[0])
        if side and re.match(r"\W{1,3}[^\W\d]", line.text):
            sides[side].append(line.text)
        elif sides["pros"] and sides["cons"]:
            break
        elif sides["pros"] or sides["cons"]:
            sides = {"pros": [], "cons": []}
    return {side: _points(texts) for side, texts in sides.items()} if all(sides.values()) else {}
