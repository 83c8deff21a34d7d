"""Lays the report out as report.html, and as report.md for GitHub and Dagster's preview."""

from collections.abc import Iterator

from research_assets.kinds.shopping.report import charts
from research_assets.kinds.shopping.report.comparison import Comparison
from research_assets.kinds.shopping.report.contents import Report
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.rendering.article import Article, Block, Card, Heading, as_markdown
from research_assets.rendering.html import render_page
from research_assets.rendering.spans import TitledList, joined, line, strong
from research_assets.rendering.tables import Table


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


def render_markdown(inputs: ReportInputs) -> str:
    """It has no raw HTML and so no folds: only the finalists get a profile."""
    report = Report(inputs, every_profile=False)
    return as_markdown(Article(report.title, report.dateline, list(_blocks(report)), report.notice))


def _blocks(report: Report) -> Iterator[Block]:
    finalists = [
        joined(" · ", strong(f"{view.role or 'Also consider'}: {view.name}"), price, view.buy_link())
        for view, price in report.verdict.finalists
    ]
    yield TitledList("", finalists)
    yield from (line(strong(f"{label}:"), text) for label, text in report.verdict.paragraphs)
    if report.comparison.rows and report.comparison.headers:
        yield from (Heading("Comparison"), _table(report.comparison))
    yield from (Heading("All candidates"), _table(report.ranking), report.ranking_note)
    for section in report.sections:
        yield from (Heading(section.title), section.lead)
        yield from section.groups
    if report.profiles:
        yield from (Heading("The evidence"), line("report.html has it for every candidate."))
    for view, groups in report.profiles:
        yield Card(joined(". ", str(view.entry.rank), view.name), (), groups)
    if report.references:
        yield from (Heading("Sources"), report.sources_note, TitledList("", report.references, is_numbered=True))


def _table(table: Comparison) -> Block:
    rows = [[view.name, *(text for text, _ in cells)] for view, cells in table.rows]
    return Table(["Candidate", *table.headers], rows) if rows else ()
