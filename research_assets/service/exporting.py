"""Writes tables to files that spreadsheets open."""

from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.rendering.tables import Table, csv_text, workbook
from research_assets.store.atomic import write_atomically


def check_table_file(path: Path) -> None:
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise BadInputError(f"This writes CSV or Excel's .xlsx. Name the file {path.stem}.csv or {path.stem}.xlsx.")


def write_table(path: Path, table: Table) -> None:
    check_table_file(path)
    if path.suffix.lower() == ".xlsx":
        write_atomically(path, workbook(table))
    else:
        # Without the byte order mark, Excel takes UTF-8 for a legacy code page.
        write_atomically(path, csv_text([table.headers, *table.rows]).encode("utf-8-sig"))
