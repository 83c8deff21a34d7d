"""Reads many queries from a text file, or from a CSV as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.text_files import read_text

MAX_QUERIES = 10_000

_QUERY_HEADINGS = {"query", "queries", "raw query", "question", "search", "suche", "consulta", "requête"}
_ID_HEADINGS = {"id", "mission id"}
_DELIMITERS = ",;\t|"
# For a table of one column, where any of the above is just text.
_NO_DELIMITER = "\x1f"
_ROWS_ABOVE_HEADINGS = 30
_OPENS_WITH_HEADINGS = re.compile(r'\s*(?:[^\n]*[,;\t])?"?quer(?:y|ies)"?(?:[,;\t]|\n)', re.IGNORECASE)
_SEPARATOR_HINT = re.compile(r'\A"?sep=."?\n', re.IGNORECASE)


@dataclass(frozen=True)
class QueryRow:
    line: int
    query: str
    mission_id: str | None = None


def read_queries(path: Path) -> list[QueryRow]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise BadInputError(f"{path.name} is a workbook. Save the sheet as CSV, and give that.")
    text = _SEPARATOR_HINT.sub("\n", unicodedata.normalize("NFC", read_text(path, legacy_encoding="cp1252")))
    if "\0" in text:
        raise BadInputError(f"{path.name} is not a text file. Save it as text or CSV.")
    try:
        is_table = path.suffix.lower() in (".csv", ".tsv")
        rows = _under_headings(text) if is_table or _OPENS_WITH_HEADINGS.match(text) else None
        if rows is None:
            rows = _one_column(path, text) if is_table else _lines(text)
    except csv.Error as error:
        raise BadInputError(
            f"{path.name} is not valid CSV ({error}). Look for a quotation mark that is not closed."
        ) from None
    if not rows:
        raise BadInputError(f"{path.name} holds no query. Give one a line, or a CSV with a `query` column.")
    if len(rows) > MAX_QUERIES:
        raise BadInputError(f"{path.name} holds more than {MAX_QUERIES:,} queries. Split it.")
    return rows


def _lines(text: str) -> list[QueryRow]:
    numbered = ((number, _cell(line)) for number, line in enumerate(text.split("\n"), 1))
    return [QueryRow(number, line) for number, line in numbered if line and not re.match(r"#(\s|$)", line)]


def _under_headings(text: str) -> list[QueryRow] | None:
    """None if no row near the top names a column of queries."""
    for skipped, line in enumerate(text.split("\n", _ROWS_ABOVE_HEADINGS)[:_ROWS_ABOVE_HEADINGS]):
        delimiter = max((_NO_DELIMITER, *_DELIMITERS), key=line.count)
        headings = [_heading(cell) for cell in line.split(delimiter)]
        if (column := _column(headings, _QUERY_HEADINGS)) is None:
            continue
        id_column, rows = _column(headings, _ID_HEADINGS), []
        for number, cells in _table(text.split("\n", skipped + 1)[-1] if "\n" in text else "", delimiter):
            if any(cells[len(headings) :]):
                raise BadInputError(
                    f"Line {number + skipped + 1} has more cells than there are headings. Put its query in quotes."
                )
            cells += [""] * len(headings)
            if cells[column] and _heading(cells[column]) not in _QUERY_HEADINGS:
                rows.append(
                    QueryRow(
                        number + skipped + 1, cells[column], None if id_column is None else cells[id_column] or None
                    )
                )
        return rows
    return None


def _one_column(path: Path, text: str) -> list[QueryRow]:
    lines = [line for line in text.split("\n") if line.strip()]
    delimiter = next(
        (d for d in _DELIMITERS if lines and all(d in re.sub(r'"[^"]*"', "", line) for line in lines)), _NO_DELIMITER
    )
    filled = [(number, [cell for cell in cells if cell]) for number, cells in _table(text, delimiter)]
    if any(len(cells) > 1 for _, cells in filled):
        raise BadInputError(f"{path.name} has several columns. Give the one with the queries the heading `query`.")
    rows = [QueryRow(number, cells[0]) for number, cells in filled if cells]
    if rows and _heading(rows[0].query) in _ID_HEADINGS:
        raise BadInputError(f"{path.name} has only a column of ids. Add one with the heading `query`.")
    return rows


def _table(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    for cells in reader:
        yield reader.line_num, list(map(_cell, cells))


def _column(headings: list[str], wanted: set[str]) -> int | None:
    return next((index for index, heading in enumerate(headings) if heading in wanted), None)


def _heading(cell: str) -> str:
    return _cell(cell.replace("_", " ").replace('"', "")).casefold().rstrip(":* ")


def _cell(text: str) -> str:
    return " ".join(text.replace("\u200b", "").replace("\ufeff", "").split())
