"""Reads a CSV file as people save it: with any separator, empty rows, or a title above the headings."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING

from research_assets.errors import BadInputError

if TYPE_CHECKING:
    import pandas as pd

_SEPARATORS = ",;\t|"
_ROWS_EXAMINED = 50
_MOST_TITLE_ROWS = 10


def read_table(text: str, name: str, heading: Collection[str] = ()) -> "pd.DataFrame":
    """Every cell is text. `heading` holds the lower-case names of a column that the table must have."""
    import pandas as pd

    # A table that was copied from a chat comes in a code fence.
    text = re.sub(r"\A\s*```\w*\s*\n(.*)\n```\s*\Z", r"\1", text, flags=re.DOTALL)
    found = [(separator, *_heading_row(text, separator, heading)) for separator in _SEPARATORS]
    separator, row, width = max(found, key=lambda each: each[2])
    if not width:
        wanted = f"no column is headed “{next(iter(heading))}”" if heading else "it is empty"
        raise BadInputError(f"{name}: {wanted}")
    try:
        table = pd.read_csv(
            io.StringIO(text), sep=separator, skiprows=row, header=None, dtype=str, keep_default_na=False
        )
    except pd.errors.ParserError as error:
        raise BadInputError(
            f"{name}: {str(error).rpartition('error: ')[2].strip()}. Put quotes round such cells."
        ) from None
    table = table.fillna("").map(str.strip)
    table = table.loc[(table != "").any(axis=1), (table != "").any(axis=0)]
    return table.iloc[1:].set_axis(table.iloc[0].tolist(), axis=1).reset_index(drop=True)


def _heading_row(text: str, separator: str, heading: Collection[str]) -> tuple[int, int]:
    """Its place and its width, which is 0 if there is none."""
    reader, rows = csv.reader(io.StringIO(text), delimiter=separator), []
    try:
        for row in reader:
            rows.append([cell.strip().lower() for cell in row if cell.strip()] if any(row) else [])
            rows[-1] += [""] * (len(row) - len(rows[-1])) if rows[-1] else []
            if len(rows) == _ROWS_EXAMINED:
                break
    except csv.Error:
        pass
    usual = Counter(len(row) for row in rows[1:] or rows if row).most_common(1)
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        is_full = bool(usual) and len(row) >= usual[0][0] and 2 * sum(map(bool, row)) > min(len(row), 3)
        if not set(heading).isdisjoint(row) if heading else is_full:
            return place, len(row)
    return 0, 0
