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
    check_table_file(path)
    write_atomically(path, exported(results, path.suffix.lower()))


def exported(results: Results, suffix: str) -> bytes:
    own = results.kind.formats.get(suffix)
    return own(results).encode("utf-8", "replace") if own else _table_file(results.table(), suffix)


def write_table(path: Path, table: Table) -> None:
    check_table_file(path)
    write_atomically(path, _table_file(table, path.suffix.lower()))


def _table_file(table: Table, suffix: str) -> bytes:
    # Without the byte order mark, Excel takes UTF-8 for a legacy code page.
    return workbook(table) if suffix == ".xlsx" else csv_text([table.headers, *table.rows]).encode("utf-8-sig")
