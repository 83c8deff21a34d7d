"""A mission's table as the app shows it: the kind's own, and the columns, as far as they have been read."""

from dataclasses import replace

from research_assets.engine.column_changes import VERB
from research_assets.engine.column_views import claim_of
from research_assets.engine.controls import Cell, Field, Form, Row, Sheet, hidden
from research_assets.engine.kind import MissionResults
from research_assets.engine.results import MissingArtifactError
from research_assets.errors import BadInputError
from research_assets.models.columns import AnsweredColumn, Columns
from research_assets.models.findings import credit
from research_assets.rendering.spans import Span, line, note, styled
from research_assets.rendering.wording import capitalized
from research_assets.service.columns import columns_of

UNREAD = Cell(note("not read yet"))


def sheet_of(results: MissionResults) -> Sheet | None:
    """None while a file that it needs is missing or invalid."""
    try:
        table, own = columns_of(results.run_dir), results.kind.controls.sheet
        sheet = own(results, table) if own else Sheet.of("Results", results.kind.result(results).table)
        asked = results.task.asked_columns
    except (MissingArtifactError, BadInputError):
        return None
    # The task is ahead of the cells.
    known = {each.id: each for each in table.columns}
    known |= {q.id: AnsweredColumn(id=q.id, question=q.question, label=q.label) for q in asked if q.id not in known}
    removed = {q.id for q in asked if q.removed}
    takes_columns = sheet.takes_columns and Columns in results.kind.models.values()
    columns = [each for key, each in known.items() if key not in removed and takes_columns]
    # Of the kind's own columns, those in which nothing was found come last.
    own_and_empty = {each.id for each in columns if not any(c.by for c in each.cells)} - {q.id for q in asked}
    columns.sort(key=lambda each: each.id in own_and_empty)
    rows = [replace(row, cells=[*row.cells, *(_cell(each, row) for each in columns)]) for row in sheet.rows]
    headers = [*sheet.headers, *(each.heading for each in columns)]
    return replace(sheet, headers=headers, rows=rows, takes_columns=takes_columns, columns=[c.id for c in columns])


def _cell(column: AnsweredColumn, row: Row) -> Cell:
    if (cell := column.cell(row.id)) is None:
        return UNREAD
    place, is_own = hidden(column=column.id, row=row.id), cell.by == "user"
    answer = Field("value", "Your answer", cell.text or "")
    forms = [Form(VERB, "Correct it", [*hidden(action="correct"), *place, answer])]
    if is_own:
        forms.append(Form(VERB, "Undo your correction", [*hidden(action="undo"), *place]))
    claims = (Span("", "cite", claim=claim_of(column, cell, quote)) for quote in cell.quotes)
    value = styled(capitalized(cell.value), cell.status) if cell.status else line(cell.value)
    value = value if cell.by or cell.quotes else note("unknown")
    text = line((*value, *claims), note("yours" * is_own))
    key = cell.value if cell.conflict else cell.text
    return Cell(text, key, note(credit(cell.by)) if cell.by else line("No answer was found."), forms)
