"""The whole report, which Markdown and HTML each lay out."""

from dataclasses import dataclass

from research_assets.engine.column_views import quotes_section
from research_assets.kinds.shopping.report import caveats, descriptions
from research_assets.kinds.shopping.report.candidate import CandidateView, candidate_views
from research_assets.kinds.shopping.report.citations import Citations
from research_assets.kinds.shopping.report.comparison import Comparison, comparison_of
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.profiles import profile_of
from research_assets.kinds.shopping.report.verdict import FINALISTS, Verdict, verdict_of
from research_assets.rendering import wording
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.spans import Section, Text, TitledList, advice, line, strong

DEMO = line(strong("This is a demo: all its data is invented."), "None of these places, prices or reviews is real.")


@dataclass(frozen=True)
class Report:
    notice: Text
    title: str
    dateline: str
    verdict: Verdict
    comparison: Comparison
    """Of the finalists."""
    ranking: Comparison
    ranking_note: Text
    sections: list[Section]
    profiles: list[tuple[CandidateView, list[TitledList]]]
    references: list[Text]
    sources_note: Text


def build_report(inputs: ReportInputs, *, every_profile: bool) -> Report:
    # Built in reading order, because citing a source gives it its number.
    citations = Citations(inputs)
    views = candidate_views(inputs, citations)
    verdict = verdict_of(inputs, views)
    finalists = [view for view, _ in verdict.finalists] or views[:FINALISTS]
    comparison, ranking = comparison_of(finalists), comparison_of(views, with_scores=True)
    sections = [caveats.changes(inputs), quotes_section(inputs.columns), caveats.why_not(inputs, views)]
    sections += [caveats.query(inputs), caveats.gaps(inputs)]
    profiles = [(view, profile_of(view)) for view in (views if every_profile else finalists)]
    verify = f"`research verify {inputs.task.mission_id}` checks every price, rating and quote against the saved pages."
    key = "“Sites” counts the independent sites that list a candidate. The score is out of 100."
    return Report(
        notice=DEMO if inputs.task.config.sample_web else (),
        title=wording.capitalized(plain_text(descriptions.title_of(inputs.task)).strip()),
        dateline=f"Researched on {wording.day(inputs.today)} · {wording.counted(len(views), 'candidate')}",
        verdict=verdict,
        comparison=comparison,
        ranking=ranking,
        ranking_note=line(advice(wording.sentence(inputs.ranking.explanation)), key if views else None),
        sections=[each for each in (*sections, inputs.sent) if each and (each.lead or each.groups)],
        profiles=profiles,
        references=citations.references(),
        sources_note=advice(verify),
    )
