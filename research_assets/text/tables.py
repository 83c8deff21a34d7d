"""Reads a CSV file or a workbook as people save it: with any separator, empty rows, or a title above the headings."""

import csv
import io
import re
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.text.workbooks import MAX_CELLS, Row, is_workbook, read_workbook
from research_assets.text_files import MAX_FILE_BYTES, decode_file

__all__ = ["MISSING", "Sheet", "heading_key", "is_workbook", "plain", "read_tables", "text_of_table"]

MAX_TITLE_ROWS = 30
MISSING = re.compile(r"|n[/.]?a\.?|nan|null|none|[-–—?.]+|#[A-Z/0]+[!?]?", re.IGNORECASE)
_SAMPLE_CHARS = 2**16
# For a table of one column, in which the usual separators are plain text.
_NO_SEPARATOR = "\x1f"
# A table that was copied from a chat comes in a code fence.
_FENCE = re.compile(r"\A\s*```\w*[ \t]*(\n.*\n)\s*```\s*\Z", re.DOTALL)
_SEPARATOR_HINT = re.compile(r'\A"?sep=([^"\n])"?.*', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\n,;\t| ])"(?:[^"]|"")*"')
_FIGURE = re.compile(r"[-+($€£]*\d[\d.,:/' -]*[%)€]?")
_PERIOD = re.compile(r"(?:\d\d?[-/.]\d\d?[-/.]|\d\d?/)?(?:19|20)\d\d(?:[-/][\d :/-]+)?")
_BINARY_FORMATS = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")
_OTHER_FORMATS = {
    "RTF": re.compile(r"\s*\{\\rtf"),
    "JSON": re.compile(r'\s*(?:\{\s*["}]|\[\s*["{\[\]])'),
    "HTML or XML": re.compile(r"\s*<(?:\?xml|!doctype|html|table)", re.IGNORECASE),
}

csv.field_size_limit(MAX_FILE_BYTES)


@dataclass(frozen=True)
class Sheet:
    name: str
    headings: list[str]
    """As written. All are empty if the first row is data."""
    rows: list[list[str]]
    """Stripped, and as wide as the headings."""
    lines: list[int]
    """Where each row starts."""
    heading_line: int = 0
    separator: str = ""
    """Empty for a workbook, and for a file of one column."""
    is_heading_unclear: bool = False
    """Whether the headings may as well be a row of data."""

    @property
    def keys(self) -> list[str]:
        return list(map(heading_key, self.headings))


def read_tables(
    content: bytes,
    name: str,
    headings: Collection[str] = (),
    skip: Callable[[str], None] | None = None,
    first_row: str = "",
) -> list[Sheet]:
    """The tables of the file `name`; given `headings`, those whose `keys` hold one of them.

    A row that cannot be read is an error, unless `skip` takes the message.
    `first_row` is `headings` or `data`, where the user has said which.
    """

    def refuse(problem: str) -> None:
        if skip is None:
            raise BadInputError(f"{name}: {problem}")
        skip(problem)

    if is_workbook(content) or name.lower().endswith((".xlsx", ".xlsm", ".ods")):
        sheets = read_workbook(content, name).items()
        return list(filter(None, (_sheet(title, rows, "", headings, refuse, first_row) for title, rows in sheets)))
    text = _FENCE.sub(r"\1", text_of_table(content, name))
    hint = _SEPARATOR_HINT.match(text)
    text = text[hint.end() :] if hint else text
    separator = hint[1] if hint else _sniffed(text[:_SAMPLE_CHARS])
    if _is_one_column(text[:_SAMPLE_CHARS], separator, headings):
        separator = ""
    sheet = _sheet(Path(name).stem, list(_records(text, separator, refuse)), separator, headings, refuse, first_row)
    return [sheet] if sheet else []


def text_of_table(content: bytes, name: str) -> str:
    """The file's text, unless it is plainly of another format."""
    if content.startswith(_BINARY_FORMATS) or "\0" in (text := decode_file(content, name).rstrip("\0")):
        raise BadInputError(f"{name} is not a text file. Save it as CSV or .xlsx.")
    for kind, opening in _OTHER_FORMATS.items():
        if opening.match(text):
            raise BadInputError(f"{name} is {kind}. Save it as CSV or .xlsx.")
    return text


def heading_key(heading: str) -> str:
    return plain(heading.replace("_", " ").replace('"', "")).casefold().rstrip(":* ")


def plain(cell: str) -> str:
    """On one line, without invisible characters."""
    return " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").replace("\ufeff", "").split())


def _sniffed(sample: str) -> str:
    """The separator, as DuckDB finds it. It is shown neither quoted text nor the commas of prose, which mislead it."""
    import duckdb

    sample = _QUOTED.sub("x", sample)
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config={"threads": 1}) as connection:
        (path := Path(folder, "sample.csv")).write_text(sample.replace(", ", " "), "utf-8", "replace")
        options = "all_varchar = true, null_padding = true, ignore_errors = true, quote = '', comment = ''"
        try:
            [(separator,)] = connection.execute(
                f"select Delimiter from sniff_csv(?, {options})", [str(path)]
            ).fetchall()
        except duckdb.Error:
            return ","
    # A mark that only some lines have, as in a list of authors, gives way to one that all have. Text holds no tabs.
    lines = [line for line in sample.split("\n") if set(line) & set(",;\t|")][:MAX_TITLE_ROWS]
    shared = (mark for mark in ("\t", str(separator), ",", ";") if all(mark in line for line in lines))
    return next(shared, str(separator))


def _is_one_column(sample: str, separator: str, headings: Collection[str]) -> bool:
    """Whether the separator is only part of the cells, as in "Smith, John" or 1,200 under a lone heading."""
    lines = [line for line in _QUOTED.sub("x", sample).split("\n") if line.strip()]
    split = [line for line in lines if separator in line]
    top = [cells for _, cells in _records(sample, separator, lambda _: None)]
    if (at := _heading_index(top, headings)) is None or not split:
        return True
    is_prose = split[0].count(separator) == split[0].count(", ")
    if separator in lines[0]:
        return not headings and is_prose and 2 * len(split) <= len(lines)
    # A title is mostly set apart, and real headings are seldom written with ", ".
    is_title = re.match(r"\s*.*\n\s*\n", sample) or (headings and heading_key(top[0][0]) not in headings)
    return len(top[at]) == 1 or (is_prose and not is_title) or _role_of(top[at], []) == "data"


def _records(text: str, separator: str, refuse: Callable[[str], None]) -> Iterator[Row]:
    """The filled rows. One with a stray quotation mark is refused, and reading goes on at the next line."""
    lines, start, mark = io.StringIO(text).readlines(), 0, separator or _NO_SEPARATOR
    while start < len(lines):
        origin, rest = start, map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=mark, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                end = origin + reader.line_num
                if end > start + 1 and _are_whole_rows(lines[start:end], mark, len(cells)):
                    raise csv.Error
                if any(cells := list(map(str.strip, cells))):
                    yield start + 1, cells
                start = end
        except csv.Error:
            line, start = lines[start], start + 1
            if line.count('"') % 2:
                refuse(f"line {start} has a quotation mark that is not closed. Close it, or save the file as .xlsx.")
            else:
                # Text goes on after a closing mark. Files with tabs seldom quote, so there the marks are text.
                cells = line.split(mark) if mark in "\t\x1f" else next(csv.reader([line], delimiter=mark))
                yield start, list(map(str.strip, cells))


def _are_whole_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one record are each a row, which a stray quotation mark and an inch sign have joined."""
    return width > 1 and all(line.replace(", ", "").count(separator) == width - 1 for line in lines if line.strip())


def _sheet(
    name: str, rows: list[Row], separator: str, headings: Collection[str], refuse: Callable[[str], None], said: str
) -> Sheet | None:
    if (at := _heading_index([cells for _, cells in rows[: 4 * MAX_TITLE_ROWS]], headings)) is None:
        return None
    (line, head), body = rows[at], rows[at + 1 :]
    role = "headings" if headings else said or _role_of(head, body[0][1] if body else [])
    if role == "data":
        line, head, body = 0, [""] * len(head), rows[at:]
    width = len(head) if separator else max(len(cells) for _, cells in rows[at:])
    if width * len(body) > MAX_CELLS:
        raise BadInputError(f"{name} has more than {MAX_CELLS:,} cells. Delete the other rows and columns.")
    kept, lines = [], []
    for number, cells in body:
        if any(cells[width:]):
            refuse(f"line {number} has more cells than there are headings. Put a cell with “{separator}” in quotes.")
        elif width == 1 or cells != head:
            kept.append(cells if len(cells) == width else (cells + [""] * width)[:width])
            lines.append(number)
    head = head + [""] * (width - len(head))
    used = [place for place in range(width) if head[place] or any(row[place] for row in kept)]
    if len(used) < width:
        kept = [[row[place] for place in used] for row in kept]
    return Sheet(name, [plain(head[place]) for place in used], kept, lines, line, separator, not role)


def _heading_index(rows: list[list[str]], headings: Collection[str]) -> int | None:
    """The first row that is about as full as the others. Those above it are titles."""
    counts = [sum(map(bool, row)) for row in rows]
    usual = max(Counter(counts[1:] or counts).items(), key=lambda pair: pair[::-1], default=(0, 0))[0]
    top = [at for at, row in enumerate(rows[:MAX_TITLE_ROWS]) if not headings or {*map(heading_key, row)} & {*headings}]
    # An index column has no heading, as in ",amount".
    full = (at for at in top if counts[at] + (not rows[at][0]) >= max(min(usual, 2), 0.7 * usual))
    return next(full, top[0] if top else None)


def _role_of(cells: list[str], below: list[str]) -> str:
    """Whether a first row is "headings" or "data". Empty if it may be either."""
    figures = list(filter(_FIGURE.fullmatch, cells))
    over_figures = [a for a, b in zip(cells, below, strict=False) if _FIGURE.fullmatch(b)]
    if not figures or not cells[0] or any(a[:1].isalpha() and not MISSING.fullmatch(a) for a in over_figures):
        return "headings"
    if not all(map(_PERIOD.fullmatch, figures)):
        return "" if len(figures) > 1 and _counts_up(cells) and not _counts_up(below) else "data"
    is_series = _counts_up(figures) or (len(figures) > 1 and not any(map(str.isdecimal, figures)))
    if any(a in figures and _PERIOD.fullmatch(b) for a, b in zip(cells, below, strict=False)):
        return "" if _counts_up(figures) else "data"
    return "headings" if is_series else ""


def _counts_up(cells: list[str]) -> bool:
    """As 2020, 2021 and 5, 10, 15 do."""
    steps = [b - a for a, b in pairwise(int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10)]
    return steps == [1] or (len(steps) > 1 and min(steps) == max(steps) > 0)
