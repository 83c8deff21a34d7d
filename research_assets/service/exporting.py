"""Writes tables to files that spreadsheets open."""

from pathlib import Path

from research_assets.engine.results import Results
from research_assets.errors import BadInputError
from research_assets.rendering.tables import Table, csv_text, workbook
from research_assets.store.atomic import write_atomically


def check_table_file(path: Path) -> None:
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise BadInputError(f"This writes CSV or Excel's .xlsx. Name the file {path.stem}.csv or {path.stem}.xlsx.")


def export_to(path: Path, results: Results) -> None:
    """In the format that the file's suffix names."""
    if own := results.kind.formats.get(path.suffix.lower()):
        write_atomically(path, own(results).encode("utf-8", "replace"))
    else:
        write_table(path, results.table())


def write_table(path: Path, table: Table) -> None:
    check_table_file(path)
    if path.suffix.lower() == ".xlsx":
        write_atomically(path, workbook(table))
    else:
        # Without the byte order mark, Excel takes UTF-8 for a legacy code page.
        write_atomically(path, csv_text([table.headers, *table.rows]).encode("utf-8-sig"))
