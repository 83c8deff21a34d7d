"""A mission's columns: changes to them, which `running.run` or a `Runner` carries out, and their cells."""

from typing import Any, Literal

from research_assets.engine.column_changes import VERB, ColumnChange, with_change
from research_assets.engine.column_views import claim_of, columns_in
from research_assets.engine.columns import so_far_file
from research_assets.engine.kind import Amendment
from research_assets.models.columns import AnsweredColumn, ColumnCell, Columns
from research_assets.service.reading import results_of
from research_assets.service.running import RunOptions
from research_assets.store.atomic import content_of
from research_assets.store.lease import is_leased
from research_assets.store.run_dir import RunDir

ColumnAction = Literal["add", "remove", "correct", "undo"]


def column_change(run_dir: RunDir, action: ColumnAction, column: str, row: str = "", value: str = "") -> RunOptions:
    """The run that makes the change. Bad input raises at once.

    `column` is the question to add, or else a column's id, question or label. `row` is a row's id or label.
    """
    # Bytes that were not text on the command line cannot be stored.
    column, row, value = (text.encode("utf-8", "replace").decode() for text in (column, row, value))
    change = ColumnChange(action=action, column=column, row=row, value=value)
    with_change(results_of(run_dir), change)
    return RunOptions(run_dir, amendment=Amendment(VERB, change.model_dump_json()), retries_gaps=False)


def columns_of(run_dir: RunDir) -> Columns:
    """While a run reads them, the columns lack the cells that it has not come to."""
    so_far = content_of(so_far_file(run_dir)) if is_leased(run_dir) else None
    return Columns.model_validate_json(so_far) if so_far else columns_in(results_of(run_dir))


def rows_with_cells(table: Columns) -> list[dict[str, Any]]:
    """Each row with its cells by question, and each cell with its citations, as JSON."""

    def cited(column: AnsweredColumn, cell: ColumnCell) -> dict[str, Any]:
        quotes = [
            {"text": quote.statement, "url": source.url, "title": source.title, "claim": claim_of(column, cell, quote)}
            for quote in cell.quotes
            if (source := table.source_of(quote))
        ]
        return {"value": cell.value, "by": cell.by, "quotes": quotes}

    return [
        dict(row, cells={each.question: cited(each, cell) for each in table.columns if (cell := each.cell(row.id))})
        for row in table.rows
    ]
