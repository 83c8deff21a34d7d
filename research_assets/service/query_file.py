"""Reads many queries from a text file, a CSV file or an Excel workbook."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.text_files import decode_file, read_bytes

MAX_QUERIES = 10_000
MAX_BYTES = 16 * 2**20

_MAX_UNPACKED_BYTES = 4 * MAX_BYTES
_MAX_CELLS = 5_000_000
_MAX_TITLE_ROWS = 30
_DELIMITERS = ",;\t|"
# For a table of one column, in which the usual delimiters are plain text.
_NO_DELIMITER = "\x1f"
_SEPARATOR_HINT = re.compile(r'\A"?sep=."?\n', re.IGNORECASE)

# The queries are in the column whose heading is in the earliest of these groups.
_QUERY_HEADINGS = (
    {"query", "queries", "raw query"},
    {"question", "search", "suche", "consulta", "requête"},
    {"questions", "searches", "search query", "search queries", "search term", "search terms", "search phrase"}
    | {"keyword", "keywords", "frage", "suchanfrage", "suchbegriff"},
)
_ANY_QUERY_HEADING = set().union(*_QUERY_HEADINGS)
_ID_HEADINGS = {"id", "mission id"}

_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
_BINARY = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")
_OTHER_FORMATS = {
    "RTF": re.compile(r"\s*\{\\rtf"),
    "JSON": re.compile(r'\s*(?:\{\s*["}]|\[\s*["{\[\]])'),
    "HTML or XML": re.compile(r"\s*<(?:\?xml|!doctype|html|table)", re.IGNORECASE),
}

_CURRENCY = r"(?:[$€£¥₹]|(?:usd|eur|gbp|euros?|dollars?|pounds?)\b)"
_LIMIT_WORD = r"\b(?:under|below|over|above|around|about|max|to|than|budget|unter|bis)"
_START_OF_AMOUNT = re.compile(rf"(?:{_CURRENCY}|{_LIMIT_WORD}) ?\d{{1,3}}$", re.IGNORECASE)
_LAST_NUMBER = re.compile(r" \d{1,3}$")
_THOUSANDS = re.compile(r"\d{3}(?!\d)")
_END_OF_AMOUNT = re.compile(rf"\d{{2,3}} ?{_CURRENCY}", re.IGNORECASE)


@dataclass(frozen=True)
class QueryRow:
    line: int
    query: str
    mission_id: str | None = None


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]
    source: str = ""
    """The line as written. Empty in a workbook, as is `delimiter`."""
    delimiter: str = ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def headings(self) -> list[str]:
        return [_heading(cell) for cell in self.cells]


def read_queries(path: Path) -> list[QueryRow]:
    suffix = path.suffix.lower()
    if suffix in _OTHER_WORKBOOKS:
        raise BadInputError(f"{path.name} is a kind of workbook that cannot be read. Save the sheet as .xlsx or CSV.")
    content = read_bytes(path, MAX_BYTES)
    queries = _from_workbook(path, content) if suffix in (".xlsx", ".xlsm") else _from_text(path, content)
    if not queries:
        raise BadInputError(f"{path.name} holds no query. Give one a line, or a table with a `query` column.")
    if len(queries) > MAX_QUERIES:
        raise BadInputError(f"{path.name} holds more than {MAX_QUERIES:,} queries. Split it.")
    return queries


def _from_workbook(path: Path, content: bytes) -> list[QueryRow]:
    sheets = _read_sheets(path, content)
    with_headings = {name: rows[at:] for name, rows in sheets.items() if (at := _heading_index(rows)) is not None}
    if len(chosen := with_headings or sheets) > 1:
        raise BadInputError(
            f"{path.name} has several sheets that may hold the queries: {', '.join(chosen)}. "
            "Give only one of them a `query` column."
        )
    rows = next(iter(chosen.values()), [])
    return _under_headings(path, rows) if with_headings else _without_headings(path, rows)


def _read_sheets(path: Path, content: bytes) -> dict[str, list[_Row]]:
    """The filled rows of each sheet that has any."""
    import pandas as pd

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise BadInputError(f"{path.name} unpacks to more than the limit of {_MAX_UNPACKED_BYTES // 2**20} MB.")
        # openpyxl warns about styles and extensions that it does not read.
        with warnings.catch_warnings(action="ignore"):
            frames = pd.read_excel(
                io.BytesIO(content), sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
    except BadInputError:
        raise
    # A damaged workbook raises the errors of zipfile, of the XML parser or of openpyxl, which share no base class.
    except Exception as error:
        raise BadInputError(
            f"{path.name} is not an Excel workbook, or is damaged or has a password. Save it again as .xlsx or CSV."
        ) from error
    sheets = {}
    for name, frame in frames.items():
        rows = (_Row(line, list(map(_cell, cells))) for line, cells in enumerate(frame.fillna("").to_numpy(), 1))
        if filled := [row for row in rows if row.filled]:
            sheets[name] = filled
    return sheets


def _from_text(path: Path, content: bytes) -> list[QueryRow]:
    if content.startswith(_BINARY) or "\0" in (text := decode_file(content, path.name)):
        raise BadInputError(f"{path.name} is not a text file. Save it as text, CSV or .xlsx.")
    for name, opening in _OTHER_FORMATS.items():
        if opening.match(text):
            raise BadInputError(f"{path.name} is {name}. Save it as plain text with one query a line, CSV or .xlsx.")
    lines = _SEPARATOR_HINT.sub("\n", text).split("\n")
    top = [
        _Row(number, list(map(_cell, line.split(_commonest_delimiter(line)))), line)
        for number, line in enumerate(lines[:_MAX_TITLE_ROWS], 1)
        if line.strip()
    ]
    if path.suffix.lower() not in (".csv", ".tsv") and not (top and _opens_table(top[0])):
        cells = enumerate(map(_cell, lines), 1)
        return [QueryRow(number, cell) for number, cell in cells if cell and not re.match(r"#(\s|$)", cell)]
    if (at := _heading_index(top)) is None:
        return _without_headings(path, _read_csv(path, lines, 1, _shared_delimiter(lines)))
    return _under_headings(path, _read_csv(path, lines, top[at].line, _commonest_delimiter(top[at].source)))


def _opens_table(row: _Row) -> bool:
    """Whether a text file's first line is a row of headings, unlike "note app with tags, search, sync"."""
    return _has_clear_headings(row) or (_has_query_heading(row) and ", " not in row.source)


def _commonest_delimiter(line: str) -> str:
    return max((_NO_DELIMITER, *_DELIMITERS), key=line.count)


def _shared_delimiter(lines: list[str]) -> str:
    """The delimiter that every line has outside quotation marks."""
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines if line.strip()]
    return next((mark for mark in _DELIMITERS if all(mark in line for line in unquoted)), _NO_DELIMITER)


def _read_csv(path: Path, lines: list[str], first_line: int, delimiter: str) -> list[_Row]:
    """The filled rows from `first_line` on, padded to one width."""
    import pandas as pd

    table = lines[first_line - 1 :]
    # One spare column, so that a row with too many cells is read, and refused by its line number.
    width = max(line.count(delimiter) for line in table) + 2
    if width * len(table) > _MAX_CELLS:
        raise BadInputError(f"{path.name} has more than {_MAX_CELLS:,} cells. Delete the other rows and columns.")
    try:
        frame = pd.read_csv(
            io.StringIO("\n".join(table)),
            sep=delimiter,
            names=range(width),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            engine="python",  # The C engine lets a stray quotation mark join several rows.
        )
    except (pd.errors.ParserError, csv.Error) as error:
        raise BadInputError(
            f"{path.name} is not valid CSV ({error}). Look for a quotation mark that is not closed."
        ) from None
    rows, line = [], first_line
    for cells in frame.fillna("").to_numpy():
        if any(cleaned := list(map(_cell, cells))):
            rows.append(_Row(line, cleaned, lines[line - 1], delimiter))
        line += 1 + sum(cell.count("\n") for cell in cells)
    return rows


def _heading_index(rows: list[_Row]) -> int | None:
    """Which row names the column of queries. A title such as "Queries" above the real headings is passed over."""
    found = [at for at, row in enumerate(rows[:_MAX_TITLE_ROWS]) if _has_query_heading(row)]
    if not found or len((first := rows[found[0]]).filled) > 1:
        return next(iter(found), None)
    wider = (at for at in found if len(rows[at].filled) > 1)
    return next((at for at in wider if len(first.cells) > 1 or _has_clear_headings(rows[at])), found[0])


def _has_query_heading(row: _Row) -> bool:
    return not _ANY_QUERY_HEADING.isdisjoint(row.headings)


def _has_clear_headings(row: _Row) -> bool:
    return _has_query_heading(row) and not (_QUERY_HEADINGS[0] | _ID_HEADINGS).isdisjoint(row.headings)


def _under_headings(path: Path, rows: list[_Row]) -> list[QueryRow]:
    head, *body = rows
    column = _query_column(path, head)
    id_column = next((at for at, heading in enumerate(head.headings) if heading in _ID_HEADINGS), None)
    if len(head.filled) == 1 and body and _is_title_of(head, body[0]):
        raise BadInputError(
            f"{path.name}: line {head.line} is a title above several columns. "
            "Give the one with the queries the heading `query`."
        )
    width = head.source.count(head.delimiter) + 1 if head.delimiter else len(head.cells)
    queries = []
    for row in body:
        if any(row.cells[width:]):
            raise BadInputError(f"Line {row.line} has more cells than there are headings. Put its query in quotes.")
        query = row.cells[column]
        if query and _heading(query) not in _QUERY_HEADINGS[0] | {head.headings[column]}:
            _refuse_split_amount(row, column)
            queries.append(QueryRow(row.line, query, None if id_column is None else row.cells[id_column] or None))
    return queries


def _query_column(path: Path, head: _Row) -> int:
    by_group = ([at for at, heading in enumerate(head.headings) if heading in group] for group in _QUERY_HEADINGS)
    columns = next(filter(None, by_group), [])
    if len(columns) != 1:
        names = ", ".join(head.cells[at] for at in columns) or "none"
        raise BadInputError(
            f"{path.name} must have one column of queries, but has: {names}. Give exactly one the heading `query`."
        )
    return columns[0]


def _is_title_of(lone_heading: _Row, below: _Row) -> bool:
    is_plural = _heading(lone_heading.filled[0]) in ("queries", "questions", "searches")
    return len(below.filled) > 1 and (is_plural or not _ID_HEADINGS.isdisjoint(below.headings))


def _refuse_split_amount(row: _Row, column: int) -> None:
    """Without quotation marks, "laptop under $1,200" is the two cells "laptop under $1" and "200"."""
    if row.delimiter != ",":
        return
    query, following = row.cells[column : column + 2]
    has_sign_before = _START_OF_AMOUNT.search(query) and _THOUSANDS.match(following)
    has_sign_after = _LAST_NUMBER.search(query) and _END_OF_AMOUNT.match(following)
    if (has_sign_before or has_sign_after) and f"{query.split()[-1]},{following[:2]}" in row.source:
        raise BadInputError(
            f"Line {row.line}: the comma in `{query},{following}` may be part of an amount. Put the query in quotes."
        )


def _without_headings(path: Path, rows: list[_Row]) -> list[QueryRow]:
    if any(len(row.filled) > 1 for row in rows):
        raise BadInputError(f"{path.name} has several columns. Give the one with the queries the heading `query`.")
    if rows and _heading(rows[0].filled[0]) in _ID_HEADINGS:
        raise BadInputError(f"{path.name} has only a column of ids. Add one with the heading `query`.")
    return [QueryRow(row.line, row.filled[0]) for row in rows]


def _heading(cell: str) -> str:
    return _cell(cell.replace("_", " ").replace('"', "")).casefold().rstrip(":* ")


def _cell(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "").split())
