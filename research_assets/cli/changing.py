"""The verbs that change a mission."""

import sys
from typing import Annotated

from typer import Argument, Option, prompt

from research_assets.cli.arguments import AsJson, Assignments, Mission, settings_for_dagster
from research_assets.cli.output import respond, table, tell
from research_assets.cli.progress import conclude, progress
from research_assets.engine.kind import Amendment
from research_assets.errors import BadInputError, InexactNameError
from research_assets.models.columns import ColumnCell, Columns
from research_assets.rendering.wording import shortened
from research_assets.service import running
from research_assets.service.columns import ColumnAction, column_change, columns_of, rows_with_cells
from research_assets.service.running import Ending, RunOptions, how_to_continue, run, status_of
from research_assets.store.run_dir import RunDir


def resume(
    mission: Mission,
    only: Annotated[list[str] | None, Option(metavar="ASSET", help="Run just this asset.")] = None,
    skip: Annotated[list[str] | None, Option(metavar="ASSET", help="Go on without this asset.")] = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    options = RunOptions(mission, only=only or [], skip=skip or [], assignments=assignments or [])
    conclude(run(options, settings_for_dagster(), progress), as_json)


def refine(
    mission: Mission,
    words: Annotated[str, Argument(help="Such as 'actually under $300, and no manual levers'.")],
    as_json: AsJson = False,
) -> None:
    _amend(mission, "refine", words, as_json)


def add(mission: Mission, name_or_url: str, as_json: AsJson = False) -> None:
    _amend(mission, "add", name_or_url, as_json)


def drop(mission: Mission, name: str, as_json: AsJson = False) -> None:
    _amend(mission, "drop", name, as_json)


def _amend(mission: RunDir, verb: str, words: str, as_json: bool) -> None:
    try:
        conclude(run(RunOptions(mission, amendment=Amendment(verb, words)), settings_for_dagster(), progress), as_json)
    except InexactNameError as error:
        if as_json or not sys.stdin.isatty():
            raise
        ids = {str(number): each for number, each in enumerate(error.choices, 1)}
        tell(table(None, [(number, error.choices[each], each) for number, each in ids.items()]))
        answer = prompt(f"Which one to {verb}? Its number, or Enter for none", "", show_default=False, err=True)
        if answer.strip() not in ids:
            raise
        _amend(mission, verb, ids[answer.strip()], as_json)


def column(
    mission: Mission,
    question: Annotated[str | None, Argument(help="Such as 'How loud is it?'. Default: list them.")] = None,
    remove: Annotated[bool, Option("--remove", help="Remove that column.")] = False,
    row: Annotated[str | None, Option(metavar="NAME", help="The row whose cell to correct.")] = None,
    value: Annotated[str | None, Option(metavar="TEXT", help="Your own answer for that row.")] = None,
    undo: Annotated[bool, Option("--undo", help="Take back your answer for that row.")] = False,
    as_json: AsJson = False,
) -> None:
    changes = remove + undo + (value is not None)
    if changes > (question is not None) or (row is not None) != (undo or value is not None):
        raise BadInputError("Give a question alone, or with one of: --remove, --row with --value, --row with --undo.")
    about: dict[str, object] = {"mission_id": mission.name}
    if question is not None:
        action: ColumnAction = "remove" if remove else "undo" if undo else "add" if value is None else "correct"
        ending = run(column_change(mission, action, question, row or "", value or ""), settings_for_dagster(), progress)
        for notice in ending.notices:
            tell(notice)
        if ending.error:
            raise ending.error
        about = ending.as_json()
    found = columns_of(mission)
    for gap in found.gaps:
        tell(f"{gap.what}: {gap.reason}. {gap.remedy}")
    about |= {"columns": [each.question for each in found.columns], "rows": rows_with_cells(found)}
    respond(as_json, about, _cells_text(found) or f"No columns. `research column {mission.name} QUESTION` adds one.")


def _cells_text(found: Columns) -> str:
    labels = {row.id: shortened(row.label, 30) for row in found.rows}

    def row(cell: ColumnCell) -> tuple[str, str, str]:
        quotes = " but ".join(f"“{quote.statement}”" for quote in cell.quotes)
        basis = "as you entered" if cell.by == "user" else quotes
        return labels.get(cell.id, cell.id), shortened(cell.value, 30), basis

    return "\n\n".join(f"{each.question}\n{table(None, list(map(row, each.cells)))}" for each in found.columns)


def cancel(mission: Mission, as_json: AsJson = False) -> None:
    settings = settings_for_dagster()
    cancelled = running.cancel(mission, settings)
    text = f"{mission.name} is finished; there is nothing to cancel."
    if cancelled.phases or cancelled.queued_runs:
        text = f"Cancelled {', '.join(cancelled.phases) or 'its queued run'}. {how_to_continue(mission)}"
    respond(as_json, Ending(mission, status_of(mission, settings)).as_json() | {"cancelled": cancelled.phases}, text)


def delete(
    mission: Annotated[str, Argument(help="A mission's whole id, or its run directory.")], as_json: AsJson = False
) -> None:
    from research_assets.service import deleting  # It imports Dagster, which is slow.

    name = deleting.delete(mission, settings_for_dagster()).name
    respond(as_json, {"mission_id": name, "deleted": True}, f"Deleted {name}.")
