"""Tables for spreadsheets, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from research_assets.rendering.escaping import plain_text

if TYPE_CHECKING:
    import pandas as pd

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
FORMULA_START = re.compile(r"(^|; ?)(?=\"*[=+\-@＝＋－＠])")


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can be taken for a formula. Numbers stay numbers, and None is an empty cell."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return buffer.getvalue()


def data_frame(table: Table) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame([list(row) for row in table.rows], columns=list(table.headers))


def workbook(table: Table) -> bytes:
    """An .xlsx file of one sheet."""
    import pandas as pd

    rows = [[plain_text(cell) if isinstance(cell, str) else cell for cell in row] for row in table.rows]
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="openpyxl") as writer:
        frame = data_frame(Table(list(map(plain_text, table.headers)), rows))
        frame.to_excel(writer, sheet_name="Comparison", index=False, freeze_panes=(1, 0))
        # openpyxl takes text that starts with "=" for a formula, and "#N/A" for an error.
        for cell in (cell for row in writer.sheets["Comparison"] for cell in row if cell.data_type in ("f", "e")):
            cell.data_type = "s"
    return buffer.getvalue()


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    return FORMULA_START.sub(r"\1'", plain_text(str(value)).strip())
