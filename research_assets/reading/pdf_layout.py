"""Rebuilds columns, paragraphs, headings and tables from the places of a PDF's words."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from statistics import median, mode
from typing import NamedTuple

from research_assets.reading.documents import Block, table_blocks
from research_assets.text.sentences import split_sentences

_MIN_COLUMN_CHARS = 20
_MAX_HEADING_WORDS = 25
_LARGER = 1.12
_BULLET = re.compile(r"(?:[^\w\s]|\(?\w{1,2}[.)])(?: |$)")
_ENDED = re.compile(r"[.!?:。][\"'”’)]?$")
_BROKEN_WORD = re.compile(r"\b(\w+)[-\xad]\n(\w+)")


class TextRun(NamedTuple):
    """Words on one line, with no wide gap between them."""

    text: str
    left: float
    right: float
    y: float
    """Of the baseline, upwards."""
    size: float
    """Of the font."""


Row = list[TextRun]


def rows_of(words: Iterable[TextRun]) -> list[Row]:
    """Joins words into spans, and spans that are drawn in turn on one line into rows."""
    rows: list[Row] = []
    for word in words:
        last = rows[-1][-1] if rows else None
        if not last or abs(word.y - last.y) > 0.6 * (size := max(word.size, last.size)) or word.left < last.left:
            rows.append([word])
        elif word.left - last.right > 1.2 * size and not _BULLET.fullmatch(last.text):
            rows[-1].append(word)
        else:
            longer = max(last, word, key=lambda span: len(span.text))
            rows[-1][-1] = longer._replace(text=f"{last.text} {word.text}", left=last.left, right=word.right)
    return rows


def without_margins(pages: list[list[Row]]) -> list[list[Row]]:
    """Drops running headers and footers: lines set apart at an edge, which recur but for their page number."""
    size, found = _body_size(pages), []
    for number, rows in enumerate(pages):
        for edge in (sorted(rows, key=lambda row: sign * row[0].y) for sign in (1, -1)):
            gaps = (at for at in (2, 1) if at < len(edge) and abs(edge[at][0].y - edge[at - 1][0].y) > 2 * size)
            for row in (row for row in edge[: next(gaps, 0)] if row[0].size < size * _LARGER):
                text = _joined(row).text[:300]
                counted = [(text[: n.start()], int(n[0]) - number, text[n.end() :]) for n in re.finditer(r"\d+", text)]
                found += [(key, number, id(row)) for key in ((round(row[0].y), each) for each in (text, *counted))]
    counts = Counter(key for key, _ in {(key, number) for key, number, _ in found})
    running = {row for key, _, row in found if counts[key] >= max(2, min(3, len(pages) - 1))}
    return [[row for row in rows if id(row) not in running] or rows for rows in pages]


def blocks_of(pages: list[list[Row]]) -> list[Block]:
    """The text in reading order. A sentence that runs over a page break stays whole, on the page where it starts."""
    size, blocks = _body_size(pages), list[Block]()
    sizes = sorted({round(row[0].size) for rows in pages for row in rows}, reverse=True)
    earlier: tuple[int, TextRun] | None = None
    for number, rows in enumerate(pages, 1):
        carried, earlier, anchor = earlier, None, f"page={number}"
        for is_table, lines in _tables_and_paragraphs(list(_by_column(rows))):
            text, first = "\n".join(line.text for line in lines), lines[0]
            if is_table:
                blocks += table_blocks([line.text for line in lines], int(":" not in first.text), anchor)
                continue
            if carried and _goes_on(carried[1], first) and (sentences := split_sentences(text.replace("\n", " "))):
                before, end = blocks[carried[0]], len(sentences[0])
                blocks[carried[0]], text = before._replace(text=f"{before.text}\n{text[:end]}"), text[end:].strip()
            is_large = first.size >= size * _LARGER and len(text.split()) <= _MAX_HEADING_WORDS
            level = sizes.index(round(first.size)) + 1 if is_large and not text.endswith(".") else 0
            # Footnotes stand between the two halves of a sentence.
            if first.size * _LARGER > size:
                carried, earlier = None, (len(blocks), lines[-1]) if text and not level else None
            blocks += [Block(text, level, anchor=anchor)] if text else []
    words = set(re.findall(r"\w+(?:-\w+)*", " ".join(_BROKEN_WORD.sub("", block.text) for block in blocks).lower()))
    return [b._replace(text=" ".join(_BROKEN_WORD.sub(lambda m: _mended(m, words), b.text).split())) for b in blocks]


def _body_size(pages: list[list[Row]]) -> float:
    sizes = Counter[float]()
    for span in (span for rows in pages for row in rows for span in row):
        sizes[span.size] += len(span.text)
    return sizes.most_common(1)[0][0]


def _joined(row: Row, separator: str = " ") -> TextRun:
    longest = max(row, key=lambda span: len(span.text))
    return longest._replace(text=separator.join(span.text for span in row), left=row[0].left, right=row[-1].right)


def _by_column(rows: list[Row]) -> Iterator[Row]:
    """Reorders columns of prose that are drawn row by row. Unlike a table's cells, many lines start in lower case."""
    wide = [row for row in rows if len(row) > 1 and all(len(span.text) >= _MIN_COLUMN_CHARS for span in row)]
    wide = [row for row in wide if len(row) == count] if wide and (count := mode(map(len, wide))) else []
    columns = list(zip(*wide, strict=True))
    if len(wide) < 2 or any(3 * sum(not span.text[0].isupper() for span in column) < len(wide) for column in columns):
        yield from rows
        return
    gutters = [median(span.left for span in column) - column[0].size / 2 for column in columns[1:]]
    for fits, group in groupby(rows, lambda row: all(bisect(gutters, s.left) == bisect(gutters, s.right) for s in row)):
        band = list(group)
        if not (fits and any(row in wide for row in band)):
            yield from band
            continue
        for column in range(len(columns)):
            yield from filter(None, ([span for span in row if bisect(gutters, span.left) == column] for row in band))


def _tables_and_paragraphs(rows: list[Row]) -> list[tuple[bool, list[TextRun]]]:
    """The lines of each, and whether it is a table: several rows in turn that have wide gaps."""
    parts: list[tuple[bool, list[TextRun]]] = []
    for has_gaps, group in groupby(rows, lambda row: len(row) > 1):
        if len(run := list(group)) > 1 and has_gaps:
            parts.append((True, [_joined(row, " | ") for row in run]))
            continue
        for line in map(_joined, run):
            if parts and not parts[-1][0] and _goes_on(parts[-1][1][-1], line):
                parts[-1][1].append(line)
            else:
                parts.append((False, [line]))
    return parts


def _goes_on(last: TextRun, line: TextRun) -> bool:
    """Whether `line` continues the paragraph: just below a full line, or else in the middle of a sentence."""
    if max(last.size, line.size) >= _LARGER * min(last.size, line.size) or _BULLET.match(line.text):
        return False
    is_full = len(last.text) >= 1.5 * _MIN_COLUMN_CHARS and last.right - last.left >= 0.75 * (line.right - line.left)
    is_open, drop = not _ENDED.search(last.text), last.y - line.y
    return (is_open and line.text[0].islower()) or (is_full and (0 < drop < 1.5 * line.size or (is_open and drop <= 0)))


def _mended(broken: re.Match[str], words: set[str]) -> str:
    """A word from two lines. It keeps its hyphen if the document has it so elsewhere, or has only its halves."""
    head, tail = broken[1].lower(), broken[2].lower()
    is_compound = f"{head}-{tail}" in words or ({head, tail} <= words and head + tail not in words)
    return f"{broken[1]}{'-' if is_compound or not (head.isalpha() and broken[2][0].islower()) else ''}{broken[2]}"
