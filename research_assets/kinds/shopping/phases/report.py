"""F6: report.md and report.html, and the table that `export` writes. No network."""

from research_assets.engine.changes import changes_in_this_round
from research_assets.engine.results import Results
from research_assets.kinds.shopping.models import (
    CandidateList,
    Prices,
    Ranking,
    Reviews,
    Synthesis,
    Task,
    Transcripts,
    VideoResults,
)
from research_assets.kinds.shopping.report.comparison_table import comparison_table
from research_assets.kinds.shopping.report.html import render_html
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.markdown import render_markdown
from research_assets.models import Manifest
from research_assets.rendering.tables import Table
from research_assets.store.ledger import MANIFEST_FILE
from research_assets.store.rounds import all_rounds


def write_report(results: Results) -> dict[str, str]:
    inputs = _inputs(results)
    return {"report.md": render_markdown(inputs), "report.html": render_html(inputs)}


def export_table(results: Results) -> Table:
    return comparison_table(_inputs(results))


def _inputs(results: Results) -> ReportInputs:
    task, rounds = results[Task], all_rounds(results.run_dir)
    return ReportInputs(
        task=task,
        candidates=results[CandidateList],
        reviews=results[Reviews],
        prices=results[Prices],
        videos=results[VideoResults],
        transcripts=results[Transcripts],
        ranking=results[Ranking],
        synthesis=results.get(Synthesis),
        manifest=results.run_dir.read_if_present(MANIFEST_FILE, Manifest) or Manifest(mission_id=task.mission_id),
        changes=changes_in_this_round(results),
        today=rounds[-1].today if rounds else task.created_at.date(),
    )
