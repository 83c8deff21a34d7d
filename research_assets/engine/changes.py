"""What differs between two revisions of a mission, or two missions."""

from collections.abc import Iterator

from research_assets.engine.kind import Diffing
from research_assets.engine.results import Results
from research_assets.engine.stored import ledger_of
from research_assets.errors import BadInputError
from research_assets.models.changes import Change
from research_assets.rendering.wording import describe_change
from research_assets.store.rounds import all_rounds


def changes_between(before: Results, after: Results) -> list[Change]:
    if before.kind.name != after.kind.name:
        raise BadInputError(f"A {before.kind.name} mission cannot be compared with a {after.kind.name} mission.")
    return _comparison_of(after).changes(before, after)


def changes_since_last_revision(results: Results) -> list[Change] | None:
    """None if there is no earlier one. A revision is what one report was made from."""
    for name in results.kind.carried:
        results.of_phase(name)  # Raises for a mission that has not got so far.
    ledger = ledger_of(results.run_dir)
    is_reported = all(ledger.phases[name].written == sha for name, sha in ledger.reported.items())
    before = results.at(ledger.reported_before if is_reported else ledger.reported)
    return changes_between(before, results) if before else None


def changes_in_this_round(results: Results) -> list[Change] | None:
    """Since the latest round opened. None in the first."""
    rounds = all_rounds(results.run_dir)
    before = results.at({name: kept.written for name, kept in rounds[-1].carried.items()} if rounds else {})
    return changes_between(before, results) if before else None


def describe_changes(results: Results, changes: list[Change]) -> str:
    comparison = _comparison_of(results)
    return "\n".join(map(comparison.describe, changes)) or comparison.unchanged


def _comparison_of(results: Results) -> Diffing:
    return results.kind.comparison or Diffing(
        changes=lambda before, after: list(_table_changes(before, after)),
        describe=describe_change,
        unchanged="No change in the result.",
    )


def _table_changes(before: Results, after: Results) -> Iterator[Change]:
    old, new = _rows_by_name(before), _rows_by_name(after)
    yield from (Change(kind="added", name=name, before=None, after=None) for name in new if name not in old)
    yield from (Change(kind="removed", name=name, before=None, after=None) for name in old if name not in new)
    for name in (name for name in new if name in old):
        for column, value in new[name].items():
            if value != old[name].get(column):
                yield Change(kind=column, name=name, before=old[name].get(column), after=value)


def _rows_by_name(results: Results) -> dict[str, dict[str, str | None]]:
    headers, rows = results.kind.result(results).table
    return {
        next((cell for cell in row if isinstance(cell, str)), f"Row {number}"): {
            header: None if cell is None else str(cell) for header, cell in zip(headers, row, strict=True)
        }
        for number, row in enumerate(rows, 1)
    }
