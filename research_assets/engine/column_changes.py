"""Adds, removes and corrects columns, as edits to a mission's task."""

from collections.abc import Mapping, Sequence
from typing import Literal

from research_assets.engine.column_views import columns_in
from research_assets.engine.kind import Amended
from research_assets.engine.results import Results
from research_assets.errors import BadInputError
from research_assets.models.base import Model
from research_assets.models.columns import MAX_COLUMNS, ColumnQuestion, Columns
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.wording import shortened
from research_assets.text.folding import fold

VERB = "column"
_MAX_CHARS = 300
_MAX_NAMED = 12


class ColumnChange(Model):
    """The words of the amendment `column`, as JSON."""

    action: Literal["add", "remove", "correct", "undo"]
    column: str
    row: str = ""
    value: str = ""


def with_change(results: Results, change: ColumnChange) -> Amended:
    """The task with that change made. Raises if it cannot be."""
    if Columns not in results.kind.models.values():
        raise BadInputError("This kind of mission has no columns. A graph file gets them from the step `columns`.")
    task, table = results.task.model_copy(deep=True), columns_in(results)
    known = {each.id: ColumnQuestion(question=each.question, label=each.label) for each in table.columns}
    known |= {each.id: each for each in task.asked_columns}
    shown = {key: [each.question, each.label] for key, each in known.items() if not each.removed}
    if change.action == "add":
        column = ColumnQuestion(question=_checked(change.column, "question"))
        column = known.get(column.id, column)
        if column.id not in shown and len(shown) >= MAX_COLUMNS:
            raise BadInputError(f"A mission may have {MAX_COLUMNS} columns. Remove one first.")
    else:
        column = known[_chosen("column", change.column, shown)]
    column.removed = change.action == "remove"
    understood = f"{'Removed' if column.removed else 'Added'} the column “{column.question}”"
    if change.action in ("correct", "undo"):
        labels = {row.id: [row.label] for row in table.rows}
        row_id = _chosen("row", change.row, labels)
        cell = f"“{column.question}” of {labels[row_id][0]}"
        if change.action == "correct":
            column.corrections[row_id] = _checked(change.value, "value")
            understood = f"{cell} is now “{column.corrections[row_id]}”"
        elif column.corrections.pop(row_id, None):
            understood = f"{cell} is as it was read"
        else:
            raise BadInputError(f"{cell} has no correction to undo.")
    task.asked_columns = list(({each.id: each for each in task.asked_columns} | {column.id: column}).values())
    return Amended(task, understood)


def _checked(text: str, what: str) -> str:
    words = plain_text(text).strip()
    if len(words) > _MAX_CHARS or not any(map(str.isalnum, words)):
        raise BadInputError(f"Give the {what} in words, of at most {_MAX_CHARS} characters.")
    return words


def _chosen(what: str, typed: str, names: Mapping[str, Sequence[str]]) -> str:
    """The id that was typed, or that of the only name which is, or else holds, those words."""
    words = " ".join(fold(typed).strip("? ").split())
    folded = {key: [" ".join(fold(name).strip("? ").split()) for name in own if name] for key, own in names.items()}
    exact = [key for key in names if typed == key or words in folded[key]]
    fitting = exact or [key for key in names if words and any(words in name for name in folded[key])]
    if len(fitting) == 1:
        return fitting[0]
    listed = "; ".join(f"{shortened(names[key][0], 80)} ({key})" for key in (fitting or list(names))[:_MAX_NAMED])
    advice = f"Give its name or id: {listed}." if listed else f"The mission has no {what}s yet."
    raise BadInputError(f"“{shortened(typed, 80)}” fits {f'several {what}s' if fitting else f'no {what}'}. {advice}")
