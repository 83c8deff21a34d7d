"""run --from: many missions, one after another, under one cap on paid calls."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from research_assets.cli.inspecting import write_csv
from research_assets.cli.output import say, say_json, shortened, table, tell
from research_assets.cli.running import start
from research_assets.errors import BadInputError, CancelledError, ResearchError
from research_assets.kinds.shopping.models import Task
from research_assets.missions.assignments import assigned
from research_assets.missions.comparing import findings_of
from research_assets.missions.creation import run_dir_for, task_for_query
from research_assets.missions.holding import is_finished
from research_assets.missions.manifest import search_is_blocked, usage_of
from research_assets.missions.status import overall
from research_assets.missions.stored import ledger_of
from research_assets.rendering.tables import csv_text
from research_assets.service.query_file import QueryRow, read_queries
from research_assets.settings import Settings, load_settings
from research_assets.store.atomic import StorageError
from research_assets.store.run_dir import RunDir

_TRIES_WHILE_BLOCKED = 6


@dataclass
class Summary:
    """One row of the summary CSV."""

    query: str
    mission_id: str = ""
    status: str = "pending"
    pick: str = ""
    price: float | None = None
    currency: str = ""
    per: str = ""
    paid_calls: int = 0
    report: str = ""
    error: str = ""


def run_batch(
    path: Path,
    assignments: Sequence[str],
    summary_path: Path | None,
    max_paid_calls: int,
    wait_minutes: float,
    as_json: bool,
) -> None:
    settings, rows = load_settings(), read_queries(path)
    assigned({}, assignments)  # A wrong key is refused once, not once for each row.
    summary_path = summary_path or path.with_name(f"{path.stem}.summary.csv")
    if summary_path.resolve() == path.resolve():
        raise BadInputError("The summary would overwrite the queries. Give --summary another file.")
    planned = [_plan(row, settings, assignments) for row in rows]
    summaries = [summary for summary, _ in planned]
    try:
        stop = _run_all(planned, settings, max_paid_calls, wait_minutes)
    finally:
        headers = [field.name for field in fields(Summary)]
        write_csv(summary_path, csv_text([headers, *(list(asdict(summary).values()) for summary in summaries)]))
    failed = sum(summary.status == "failed" for summary in summaries)
    if as_json:
        status = "paused" if stop else "failed" if failed else "done"
        say_json({"status": status, "summary": str(summary_path), "missions": list(map(asdict, summaries))})
    else:
        say(table(["Query", "Status", "Pick"], [(shortened(s.query, 60), s.status, s.pick) for s in summaries]))
        say(f"\nSummary: {summary_path}")
    if stop or failed:
        raise stop or ResearchError(f"{failed} of {len(summaries)} missions failed; the summary says why.")


def _plan(row: QueryRow, settings: Settings, assignments: Sequence[str]) -> tuple[Summary, Task | None]:
    summary = Summary(row.query)
    try:
        task = task_for_query(row.query, settings, assignments, row.mission_id)
        _summarize(summary, run_dir_for(task, settings))
    except BadInputError as error:
        summary.status, summary.error = "failed", f"line {row.line}: {error}"
        tell(summary.error)
        return summary, None
    return summary, task


def _run_all(
    planned: list[tuple[Summary, Task | None]], settings: Settings, max_paid_calls: int, wait_minutes: float
) -> ResearchError | None:
    """Returns what stopped the batch early, if anything did."""
    for number, (summary, task) in enumerate(planned, 1):
        if task is None:
            continue
        run_dir = RunDir.of(settings.runs_dir, task.mission_id)
        for tries_left in reversed(range(_TRIES_WHILE_BLOCKED if wait_minutes else 1)):
            if run_dir.exists() and is_finished(run_dir) and not search_is_blocked(run_dir):
                break
            tell(f"\n[{number}/{len(planned)}]")
            spent = sum({other.mission_id: other.paid_calls for other, _ in planned}.values())
            error = _run(task, settings, max(max_paid_calls - spent, 0))
            _summarize(summary, run_dir, error)
            if isinstance(error, CancelledError | StorageError):
                return error
            if not search_is_blocked(run_dir):
                break
            if not tries_left:
                return ResearchError(
                    "Paused: search is blocked. Run the same command later to carry on, or add --wait MINUTES."
                )
            tell(f"Search is blocked. Trying again in {wait_minutes:g} minutes.")
            time.sleep(wait_minutes * 60)
        if not summary.error:
            _summarize(summary, run_dir)
    return None


def _run(task: Task, settings: Settings, paid_calls_left: int) -> ResearchError | None:
    try:
        return start(task, settings, paid_call_limit=paid_calls_left, refresh_finished=False).error
    except ResearchError as error:
        return error


def _summarize(summary: Summary, run_dir: RunDir, error: ResearchError | None = None) -> None:
    summary.mission_id = run_dir.name
    records = ledger_of(run_dir).phases.values()
    summary.status = "failed" if error else overall(record.state for record in records) if records else "pending"
    summary.error = str(error or next((record.error for record in records if record.error), ""))
    summary.paid_calls = usage_of(run_dir).paid_calls
    if summary.status not in ("done", "partial"):
        return
    summary.report = str(run_dir.path / "report.html")
    with suppress(ResearchError):
        findings = findings_of(run_dir)
        summary.pick = findings.pick.name if findings.pick else ""
        for series in (
            s for s in findings.prices.series if s.candidate_id == findings.ranking.pick and s.current is not None
        ):
            summary.price, summary.currency, summary.per = series.current, findings.prices.currency, series.per
