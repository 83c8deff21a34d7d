"""F6: report.md and report.html, and the table that `export` writes. No network."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from research_assets.engine.column_views import columns_in, with_columns
from research_assets.engine.disclosure import disclosure
from research_assets.engine.results import Results
from research_assets.kinds.shopping.changes import changes_between
from research_assets.kinds.shopping.models import Ranking, Reviews, Synthesis, Transcripts, VideoResults
from research_assets.kinds.shopping.report.comparison_table import comparison_table
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.layout import render_html, render_markdown
from research_assets.providers.pages.pictures import picture_type
from research_assets.rendering.tables import Table
from research_assets.store.blobs import MissingEvidenceError, read_blob


def write_report(results: Results, alerts: list[str]) -> dict[str, str]:
    inputs = replace(
        ReportInputs.of(results),
        videos=results[VideoResults],
        transcripts=results[Transcripts],
        synthesis=results.get(Synthesis),
        changes=changes_between(before, results) if (before := results.before_this_round()) else None,
        alerts=alerts,
        columns=columns_in(results),
        sent=disclosure(results),
        pictures=dict(_pictures(results)),
    )
    return {"report.md": render_markdown(inputs), "report.html": render_html(inputs)}


def export_table(results: Results) -> Table:
    row_ids = [entry.candidate_id for entry in results[Ranking].entries]
    return with_columns(comparison_table(ReportInputs.of(results)), row_ids, results)


def _pictures(results: Results) -> Iterator[tuple[str, str]]:
    ranking = results[Ranking]
    for summary in results[Reviews].summaries:
        if summary.picture and summary.candidate_id in (ranking.pick, ranking.runner_up, ranking.budget_choice):
            with suppress(MissingEvidenceError):
                body = read_blob(results.run_dir, summary.picture.evidence or "")
                if kind := picture_type(body):
                    yield summary.candidate_id, f"data:{kind};base64,{b64encode(body).decode()}"
