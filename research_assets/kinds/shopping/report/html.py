"""report.html."""

from research_assets.kinds.shopping.report import charts
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.report import build_report
from research_assets.rendering.html import render_page


def render_html(inputs: ReportInputs) -> str:
    report = build_report(inputs)
    dossiers = [row.dossier for row in report.comparison.rows]
    return render_page(
        __package__,
        "report.html",
        "sorting.js",
        report=report,
        scatter=charts.price_against_rating(dossiers, inputs),
        grid=charts.topics_by_candidate(dossiers),
        histories=charts.price_histories(dossiers, inputs.prices.currency),
    )
