"""Tables for spreadsheets, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from research_assets.rendering.escaping import plain_text

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
FORMULA_START = re.compile(r"(^|; ?)(?=\"*[=+\-@＝＋－＠])")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can be taken for a formula. Numbers stay numbers, and None is an empty cell."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return buffer.getvalue()


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    return FORMULA_START.sub(r"\1'", plain_text(str(value)).strip())
