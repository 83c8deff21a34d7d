"""Reads many queries from a text file, a CSV file or a workbook."""

import re
from dataclasses import dataclass
from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.text.tables import Sheet, heading_key, plain, read_tables, text_of_table
from research_assets.text.workbooks import WORKBOOKS, is_workbook
from research_assets.text_files import read_bytes

MAX_QUERIES = 10_000
MAX_BYTES = 16 * 2**20

# The queries are in the column whose heading is in the earliest of these groups.
_QUERY_HEADINGS = (
    {"query", "queries", "raw query"},
    {"question", "search", "suche", "consulta", "requête"},
    {"questions", "searches", "search query", "search queries", "search term", "search terms", "search phrase"}
    | {"keyword", "keywords", "frage", "suchanfrage", "suchbegriff"},
)
_ANY_QUERY_HEADING = set().union(*_QUERY_HEADINGS)
_ID_HEADINGS = {"id", "mission id"}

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


def read_queries(path: Path) -> list[QueryRow]:
    content = read_bytes(path, MAX_BYTES)
    is_table = is_workbook(content) or path.suffix.lower() in (".csv", ".tsv", *WORKBOOKS)
    lines = [] if is_workbook(content) else text_of_table(content, path.name).split("\n")
    if is_table or _opens_table(next(filter(str.strip, lines), "")):
        queries = _from_table(path, content, lines)
    else:
        cells = enumerate(map(plain, lines), 1)
        queries = [QueryRow(number, cell) for number, cell in cells if cell and not re.match(r"#(\s|$)", cell)]
    if not queries:
        raise BadInputError(f"{path.name} holds no query. Give one a line, or a table with a `query` column.")
    if len(queries) > MAX_QUERIES:
        raise BadInputError(f"{path.name} holds more than {MAX_QUERIES:,} queries. Split it.")
    return queries


def _opens_table(line: str) -> bool:
    """Whether a text file's first line is a row of headings, unlike "note app with tags, search, sync"."""
    keys = set(map(heading_key, re.split(r"[,;\t|]", line)))
    return bool(keys & _ANY_QUERY_HEADING and (", " not in line or keys & (_QUERY_HEADINGS[0] | _ID_HEADINGS)))


def _from_table(path: Path, content: bytes, lines: list[str]) -> list[QueryRow]:
    headed = read_tables(content, path.name, _ANY_QUERY_HEADING)
    if len(sheets := headed or read_tables(content, path.name)) > 1:
        raise BadInputError(
            f"{path.name} has several sheets that may hold the queries: {', '.join(sheet.name for sheet in sheets)}. "
            "Give only one of them a `query` column."
        )
    if headed:
        return _under_headings(path, headed[0], lines)
    return _without_headings(path, sheets[0]) if sheets else []


def _under_headings(path: Path, sheet: Sheet, lines: list[str]) -> list[QueryRow]:
    keys = sheet.keys
    columns = next(filter(None, ([at for at, key in enumerate(keys) if key in group] for group in _QUERY_HEADINGS)))
    if len(columns) > 1:
        raise BadInputError(
            f"{path.name} must have one column of queries, but has: {', '.join(sheet.headings[at] for at in columns)}. "
            "Give exactly one the heading `query`."
        )
    [column], id_column = columns, next((at for at, key in enumerate(keys) if key in _ID_HEADINGS), None)
    below = [heading_key(cell) for row in sheet.rows[:1] for cell in row if cell]
    is_title = keys[column] in ("queries", "questions", "searches") or _ID_HEADINGS.intersection(below)
    if is_title and sum(map(bool, keys)) == 1 and len(below) > 1:
        raise BadInputError(
            f"{path.name}: line {sheet.heading_line} is a title above several columns. "
            "Give the one with the queries the heading `query`."
        )
    queries = []
    for line, row in zip(sheet.lines, sheet.rows, strict=True):
        if (query := plain(row[column])) and heading_key(query) not in _QUERY_HEADINGS[0] | {keys[column]}:
            if sheet.separator == "," and row[column + 1 :]:
                _refuse_split_amount(query, row[column + 1], line, lines[line - 1])
            queries.append(QueryRow(line, query, None if id_column is None else plain(row[id_column]) or None))
    return queries


def _refuse_split_amount(query: str, following: str, line: int, source: str) -> None:
    """Without quotation marks, "laptop under $1,200" is the two cells "laptop under $1" and "200"."""
    has_sign_before = _START_OF_AMOUNT.search(query) and _THOUSANDS.match(following)
    has_sign_after = _LAST_NUMBER.search(query) and _END_OF_AMOUNT.match(following)
    if (has_sign_before or has_sign_after) and f"{query.split()[-1]},{following[:2]}" in source:
        raise BadInputError(
            f"Line {line}: the comma in `{query},{following}` may be part of an amount. Put the query in quotes."
        )


def _without_headings(path: Path, sheet: Sheet) -> list[QueryRow]:
    """What the reader took for the heading is the first query."""
    if len(sheet.headings) > 1:
        raise BadInputError(f"{path.name} has several columns. Give the one with the queries the heading `query`.")
    if sheet.keys[0] in _ID_HEADINGS:
        raise BadInputError(f"{path.name} has only a column of ids. Add one with the heading `query`.")
    rows = zip([sheet.heading_line, *sheet.lines], [sheet.headings, *sheet.rows], strict=True)
    return [QueryRow(line, plain(cell)) for line, [cell] in rows if plain(cell)]
