"""Many missions, one after another, under one cap on paid calls."""

import time
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, fields, replace
from pathlib import Path
from typing import Any

from research_assets.cli.output import respond, table, tell
from research_assets.cli.progress import introduced_progress
from research_assets.engine.assignments import assigned
from research_assets.engine.commit import search_is_blocked, usage_of
from research_assets.engine.creation import run_dir_for, task_for_query
from research_assets.engine.kind import MissionKind, MissionResults
from research_assets.engine.lifecycle import is_finished
from research_assets.engine.status import overall
from research_assets.engine.stored import ledger_of
from research_assets.errors import BadInputError, CancelledError, ResearchError
from research_assets.models.task import BaseTask
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import shortened
from research_assets.service.exporting import check_target, write_table
from research_assets.service.query_file import QueryRow, read_queries
from research_assets.service.reading import result_so_far
from research_assets.service.running import create, run
from research_assets.settings import Settings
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


@dataclass(frozen=True)
class Batch:
    kind: MissionKind[Any]
    settings: Settings
    assignments: Sequence[str]
    max_paid_calls: int
    wait_minutes: float

    def run(self, path: Path, summary_path: Path, as_json: bool) -> None:
        rows = read_queries(path)
        assigned(self.kind.task_model, {}, self.assignments)  # A wrong key is refused once, not once for each row.
        if summary_path.exists() and summary_path.samefile(path):
            raise BadInputError("The summary would overwrite the queries. Give --summary another file.")
        planned = [self._plan(row) for row in rows]
        check_target(summary_path, self.settings.runs_dir, [task for _, task in planned if task])
        summaries = [summary for summary, _ in planned]
        try:
            stop = self._run_all(planned)
        finally:
            write_table(summary_path, Table([field.name for field in fields(Summary)], list(map(astuple, summaries))))
        failed = sum(summary.status == "failed" for summary in summaries)
        status = "paused" if stop else "failed" if failed else "done"
        about = {"status": status, "summary": str(summary_path), "missions": list(map(asdict, summaries))}
        picks = table(["Query", "Status", "Pick"], [(shortened(s.query, 60), s.status, s.pick) for s in summaries])
        respond(as_json, about, f"{picks}\n\nSummary: {summary_path}")
        if stop or failed:
            raise stop or ResearchError(f"{failed} of {len(summaries)} missions failed; the summary says why.")

    def _plan(self, row: QueryRow) -> tuple[Summary, BaseTask | None]:
        summary = Summary(row.query)
        try:
            task = task_for_query(self.kind, row.query, self.settings, self.assignments, row.mission_id)
            self._summarize(summary, run_dir_for(task, self.settings))
        except BadInputError as error:
            summary.status, summary.error = "failed", f"line {row.line}: {error}"
            tell(summary.error)
            return summary, None
        return summary, task

    def _run_all(self, planned: list[tuple[Summary, BaseTask | None]]) -> ResearchError | None:
        """Returns what stopped the batch early, if anything did."""
        for number, (summary, task) in enumerate(planned, 1):
            if task is None:
                continue
            run_dir = RunDir.of(self.settings.runs_dir, task.mission_id)
            for tries_left in reversed(range(_TRIES_WHILE_BLOCKED if self.wait_minutes else 1)):
                if run_dir.exists() and is_finished(self.kind, run_dir) and not search_is_blocked(run_dir):
                    break
                tell(f"\n[{number}/{len(planned)}]")
                spent = sum({other.mission_id: other.paid_calls for other, _ in planned}.values())
                error = self._run_one(task, max(self.max_paid_calls - spent, 0))
                self._summarize(summary, run_dir, error)
                if isinstance(error, CancelledError | StorageError):
                    return error
                if not search_is_blocked(run_dir):
                    break
                if not tries_left:
                    return ResearchError(
                        "Paused: search is blocked. Run the same command later to carry on, or add --wait MINUTES."
                    )
                tell(f"Search is blocked. Trying again in {self.wait_minutes:g} minutes.")
                time.sleep(self.wait_minutes * 60)
            if not summary.error:
                self._summarize(summary, run_dir)
        return None

    def _run_one(self, task: BaseTask, paid_calls_left: int) -> ResearchError | None:
        try:
            options = replace(create(task, self.settings), refresh=None, paid_call_limit=paid_calls_left)
            ending = run(options, self.settings, introduced_progress)
        except ResearchError as error:
            return error
        for notice in ending.notices:
            tell(notice)
        return ending.error

    def _summarize(self, summary: Summary, run_dir: RunDir, error: ResearchError | None = None) -> None:
        summary.mission_id = run_dir.name
        records = ledger_of(run_dir).phases.values()
        summary.status = "failed" if error else overall(record.state for record in records) if records else "pending"
        summary.error = str(error or next((record.error for record in records if record.error), ""))
        summary.paid_calls = usage_of(self.kind, run_dir).paid_calls
        results = MissionResults(self.kind, run_dir)
        if summary.status in ("done", "partial"):
            summary.report = str(next(iter(results.files), ""))
            if result := result_so_far(results):
                vars(summary).update(result.summary or {"pick": result.headline})
