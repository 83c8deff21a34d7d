"""run --from: many missions from one file."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from research_assets.cli.environment import settings_for_dagster
from research_assets.cli.output import say, say_json, table, tell
from research_assets.cli.progress import introduced_progress
from research_assets.errors import ResearchError
from research_assets.models.base import DEFAULT_KIND
from research_assets.registry import kind_named
from research_assets.rendering.wording import shortened
from research_assets.service.batch import BatchRun


def run_batch(
    kind_name: str | None,
    path: Path,
    assignments: Sequence[str],
    summary_path: Path | None,
    max_paid_calls: int,
    wait_minutes: float,
    as_json: bool,
) -> None:
    summary_path = summary_path or path.with_name(f"{path.stem}.summary.csv")
    batch = BatchRun(
        kind=kind_named(kind_name or DEFAULT_KIND),
        settings=settings_for_dagster(),
        assignments=assignments,
        max_paid_calls=max_paid_calls,
        wait_minutes=wait_minutes,
        observer=introduced_progress,
        notify=tell,
    )
    summaries, stop = batch.run(path, summary_path)
    failed = sum(summary.status == "failed" for summary in summaries)
    if as_json:
        status = "paused" if stop else "failed" if failed else "done"
        say_json({"status": status, "summary": str(summary_path), "missions": list(map(asdict, summaries))})
    else:
        say(table(["Query", "Status", "Pick"], [(shortened(s.query, 60), s.status, s.pick) for s in summaries]))
        say(f"\nSummary: {summary_path}")
    if stop or failed:
        raise stop or ResearchError(f"{failed} of {len(summaries)} missions failed; the summary says why.")
