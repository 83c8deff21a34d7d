"""The verb column."""

from research_assets.cli.environment import settings_for_dagster
from research_assets.cli.output import say, say_json, table, tell
from research_assets.cli.progress import progress
from research_assets.errors import BadInputError
from research_assets.models.columns import ColumnCell, Columns
from research_assets.rendering.wording import shortened
from research_assets.service.columns import column_change, columns_of, rows_with_cells
from research_assets.service.running import run
from research_assets.store.run_dir import find_mission


def change_columns(
    wanted: str, question: str | None, remove: bool, row: str | None, value: str | None, undo: bool, as_json: bool
) -> None:
    """Makes the change that the arguments name, if any, and prints the columns."""
    changes = remove + undo + (value is not None)
    if changes > (question is not None) or (row is not None) != (undo or value is not None):
        raise BadInputError("Give a question alone, or with one of: --remove, --row with --value, --row with --undo.")
    settings = settings_for_dagster()
    run_dir = find_mission(settings.runs_dir, wanted)
    about: dict[str, object] = {"mission_id": run_dir.name}
    if question is not None:
        options = column_change(
            run_dir,
            "remove" if remove else "undo" if undo else "add" if value is None else "correct",
            question,
            row or "",
            value or "",
        )
        ending = run(options, settings, progress)
        for notice in ending.notices:
            tell(notice)
        if ending.error:
            raise ending.error
        about = ending.as_json()
    found = columns_of(run_dir)
    for gap in found.gaps:
        tell(f"{gap.what}: {gap.reason}. {gap.remedy}")
    if as_json:
        say_json(about | {"columns": [each.question for each in found.columns], "rows": rows_with_cells(found)})
    else:
        say(_in_words(found) or f"No columns. `research column {run_dir.name} QUESTION` adds one.")


def _in_words(found: Columns) -> str:
    labels = {row.id: shortened(row.label, 30) for row in found.rows}

    def row(cell: ColumnCell) -> tuple[str, str, str]:
        quotes = " but ".join(f"“{quote.statement}”" for quote in cell.quotes)
        return (
            labels.get(cell.id, cell.id),
            shortened(cell.value, 30),
            "as you entered" if cell.by == "user" else quotes,
        )

    return "\n\n".join(f"{each.question}\n{table(None, list(map(row, each.cells)))}" for each in found.columns)
