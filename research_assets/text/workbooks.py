"""Reads the cells of a workbook as text that keeps their types apart."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from research_assets.errors import BadInputError
from research_assets.text_files import MAX_FILE_BYTES

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_CELLS = 20_000_000
MAX_UNPACKED_BYTES = 4 * MAX_FILE_BYTES
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")

Row = tuple[int, list[str]]
"""Its line and its cells."""


class Number(str):
    """A cell that the workbook holds as a number, so that its point is a decimal point."""

    number_format = ""


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def read_workbook(content: bytes, name: str) -> dict[str, list[Row]]:
    """The filled rows of each sheet. Dates are written as in ISO 8601."""
    try:
        # openpyxl warns about styles and extensions that it does not read.
        with warnings.catch_warnings(action="ignore"):
            return {title: list(_filled(rows, merged, name)) for title, rows, merged in _sheets(content, name)}
    except BadInputError:
        raise
    # A damaged workbook raises the errors of zipfile, of the XML parser or of a reader, which share no base class.
    except Exception as error:
        raise BadInputError(
            f"{name} is not an Excel workbook, or is damaged or has a password. Save it again as .xlsx or CSV."
        ) from error


def _sheets(content: bytes, name: str) -> Iterator[tuple[str, Iterable[list[str]], list[tuple[int, int, int]]]]:
    """Each sheet's title, its rows, and the first line, last line and column index of each merged cell."""
    import openpyxl  # type: ignore[import-untyped]
    from python_calamine import CalamineWorkbook

    members = zipfile.ZipFile(io.BytesIO(content)).infolist() if content.startswith(_ZIP) else []
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise BadInputError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB.")
    # calamine allocates the whole rectangle up to a stray cell, so it reads only what openpyxl cannot.
    if any(member.filename.startswith("xl/") for member in members):
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            # In read-only mode, openpyxl does not list merged cells.
            ranges = _MERGED.findall(zipfile.ZipFile(io.BytesIO(content)).read(sheet._worksheet_path))
            merged = [(int(a), int(b), openpyxl.utils.column_index_from_string(c.decode()) - 1) for c, a, b in ranges]
            rows = ([cell_text(cell.value, cell.number_format) for cell in row] for row in sheet.rows)
            yield sheet.title, rows, merged
    else:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for sheet in map(book.get_sheet_by_name, book.sheet_names):
            # calamine lists no merged cells of an .ods file.
            areas = [] if members else sheet.merged_cell_ranges or []
            merged = [(top + 1, bottom + 1, left) for (top, left), (bottom, _) in areas]
            yield sheet.name, (list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False)), merged


def _filled(rows: Iterable[list[str]], merged: list[tuple[int, int, int]], name: str) -> Iterator[Row]:
    """The rows that are not empty, with each merged label repeated in all its rows.

    A merged figure counts once, as in the spreadsheet's own sums. In the first column it is a label, such as a year.
    """
    count, waiting = 0, sorted(merged, reverse=True)
    spans: dict[int, tuple[int, str]] = {}
    for line, cells in enumerate(rows, 1):
        while waiting and waiting[-1][0] == line:
            _, last, column = waiting.pop()
            if column < len(cells) and not (column and isinstance(cells[column], Number)):
                spans[column] = last, cells[column]
        if any(cells):
            spans = {column: span for column, span in spans.items() if span[0] >= line}
            for column, (_, text) in spans.items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            yield line, cells
        if (count := count + len(cells)) > MAX_CELLS:
            raise BadInputError(f"{name} has more than {MAX_CELLS:,} cells. Delete the other rows and columns.")


def cell_text(value: Any, number_format: str = "") -> str:
    if type(value) in (int, float, Decimal):
        # A spreadsheet shows 15 digits, and stores 0.3 as 0.30000000000000004.
        number = Number(value if isinstance(value, int) else f"{value:.15g}")
        number.number_format = number_format
        return number
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value).strip()
