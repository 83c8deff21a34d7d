"""What differs between two revisions of a mission, or two missions."""

from collections.abc import Iterator
from typing import Any

from research_assets.engine.column_views import column_changes
from research_assets.engine.kind import Diffing, MissionKind, MissionResults
from research_assets.engine.stored import ledger_of
from research_assets.errors import BadInputError
from research_assets.models.changes import Change
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import describe_change

_Rows = dict[str, dict[str, str | None]]


def changes_between(before: MissionResults, after: MissionResults) -> list[Change]:
    if before.kind.name != after.kind.name:
        raise BadInputError(f"A {before.kind.name} mission cannot be compared with a {after.kind.name} mission.")
    return [*_comparison_of(after.kind).changes(before, after), *column_changes(before, after)]


def changes_since_last_revision(results: MissionResults) -> list[Change] | None:
    """None if there is no earlier one. A revision is what one report was made from."""
    for name in results.kind.carried:
        results.of_phase(name)  # Raises for a mission that has not got so far.
    ledger = ledger_of(results.run_dir)
    is_reported = all(ledger.phases[name].written == sha for name, sha in ledger.reported.items())
    before = results.at(ledger.reported_before if is_reported else ledger.reported)
    return changes_between(before, results) if before else None


def changes_in_this_round(results: MissionResults) -> list[Change] | None:
    """Since the latest round opened. None in the first."""
    before = results.before_this_round()
    return changes_between(before, results) if before else None


def describe_changes(results: MissionResults, changes: list[Change]) -> str:
    comparison = _comparison_of(results.kind)
    return "\n".join(map(comparison.describe, changes)) or comparison.unchanged


def _comparison_of(kind: MissionKind[Any]) -> Diffing:
    return kind.comparison or Diffing(
        changes=lambda *both: list(_table_changes(*(_rows_by_name(kind.result(each).table) for each in both))),
        describe=describe_change,
        unchanged="No change in the result.",
    )


def _table_changes(old: _Rows, new: _Rows) -> Iterator[Change]:
    yield from (Change(kind="added", name=name, before=None, after=None) for name in new if name not in old)
    yield from (Change(kind="removed", name=name, before=None, after=None) for name in old if name not in new)
    for name in (name for name in new if name in old):
        for column, value in new[name].items():
            if value != old[name].get(column):
                yield Change(kind=column, name=name, before=old[name].get(column), after=value)


def _rows_by_name(table: Table) -> _Rows:
    headers, rows = table
    return {
        next((cell for cell in row if isinstance(cell, str)), f"Row {number}"): {
            header: None if cell is None else str(cell) for header, cell in zip(headers, row, strict=True)
        }
        for number, row in enumerate(rows, 1)
    }
