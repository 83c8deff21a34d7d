"""report.html."""

from research_assets.kinds.shopping.report import charts
from research_assets.kinds.shopping.report.contents import Report
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.rendering.html import render_page


def render_html(inputs: ReportInputs) -> str:
    report = Report(inputs, every_profile=True)
    views = [view for view, _ in report.profiles]
    return render_page(
        __package__,
        "report.html",
        "report.js",
        report=report,
        pictures=inputs.pictures,
        scatter=charts.price_against_rating(views, inputs),
        grid=charts.topics_by_candidate(views),
        histories=charts.price_histories(views, inputs.prices.currency),
    )
