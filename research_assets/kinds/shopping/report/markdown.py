"""report.md, for GitHub and Dagster's preview. It has no raw HTML and so no folds: only the finalists get a profile."""

from collections.abc import Iterator

from research_assets.kinds.shopping.report.comparison import Comparison
from research_assets.kinds.shopping.report.contents import Report, build_report
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.rendering.escaping import markdown_text, table_of_markdown
from research_assets.rendering.markdown import markdown_list, markdown_of
from research_assets.rendering.spans import joined, line, strong


def render_markdown(inputs: ReportInputs) -> str:
    return "\n\n".join(filter(None, _blocks(build_report(inputs, every_profile=False)))) + "\n"


def _blocks(report: Report) -> Iterator[str]:
    yield f"> {markdown_of(report.notice)}" if report.notice else ""
    yield from (f"# {markdown_text(report.title)}", markdown_text(report.dateline))
    finalists = (
        joined(" · ", strong(f"{view.role or 'Also consider'}: {view.name}"), price, view.buy_link())
        for view, price in report.verdict.finalists
    )
    yield "\n".join(f"- {markdown_of(text)}" for text in finalists)
    yield from (markdown_of(line(strong(f"{label}:"), text)) for label, text in report.verdict.paragraphs)
    if report.comparison.rows and report.comparison.headers:
        yield from ("## Comparison", _table(report.comparison))
    yield from ("---", "## All candidates", _table(report.ranking), markdown_of(report.ranking_note))
    for section in report.sections:
        yield from (f"## {markdown_text(section.title)}", markdown_of(section.lead))
        yield from map(markdown_list, section.groups)
    if report.profiles:
        yield from ("## The evidence", "report.html has it for every candidate.")
    for view, groups in report.profiles:
        yield from (f"### {view.entry.rank}. {markdown_text(view.name)}", *map(markdown_list, groups))
    if report.references:
        yield from ("## Sources", markdown_of(report.sources_note))
        yield "\n".join(f"{number}. {markdown_of(text)}" for number, text in enumerate(report.references, 1))


def _table(table: Comparison) -> str:
    rows = [[markdown_text(view.name), *(markdown_of(text) for text, _ in cells)] for view, cells in table.rows]
    return table_of_markdown(["Candidate", *map(markdown_text, table.headers)], rows) if rows else ""
