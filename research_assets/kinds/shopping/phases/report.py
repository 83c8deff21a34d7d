"""F6: report.md and report.html. No network."""

from dataclasses import dataclass

from research_assets.kinds.shopping.report.html import render_html
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.markdown import render_markdown


@dataclass(frozen=True)
class Report:
    markdown: str
    html: str
    inputs: ReportInputs

    @property
    def files(self) -> dict[str, str]:
        return {"report.md": self.markdown, "report.html": self.html}


def write_report(inputs: ReportInputs) -> Report:
    return Report(render_markdown(inputs), render_html(inputs), inputs)
