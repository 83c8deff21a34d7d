"""The whole report, which Markdown, HTML and CSV each lay out."""

from dataclasses import dataclass

from research_assets.kinds.shopping.report import descriptions
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view import caveats, reasons
from research_assets.kinds.shopping.report.view.answer import Recommendation, build_answer
from research_assets.kinds.shopping.report.view.citations import Citations, Reference
from research_assets.kinds.shopping.report.view.comparison import Comparison, build_comparison
from research_assets.kinds.shopping.report.view.dossier import gather_dossiers
from research_assets.kinds.shopping.report.view.figures import Figures
from research_assets.kinds.shopping.report.view.profiles import Profile, build_profile
from research_assets.kinds.shopping.report.view.specifications import SpecificationTable, build_specifications
from research_assets.rendering import wording
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.spans import Section, Text, advice, line, strong


@dataclass(frozen=True)
class Report:
    notice: Text
    title: str
    dateline: str
    answer: Recommendation
    query: list[tuple[str, str]]
    comparison: Comparison
    specifications: SpecificationTable
    summary: list[str]
    """Five lines to paste into a message."""
    profiles: list[Profile]
    caveats: list[Section]
    references: list[Reference]
    sources_lead: Text
    citations: Citations
    summary_title: str = "To pass on"
    query_title: str = "How the query was read"
    profiles_title: str = "The candidates"
    sources_title: str = "Sources"


def build_report(inputs: ReportInputs) -> Report:
    # Built in reading order, because citing a source gives it its number.
    citations = Citations(inputs)
    figures = Figures(inputs, citations)
    dossiers = gather_dossiers(inputs)
    answer = build_answer(inputs, dossiers, figures)
    comparison = build_comparison(inputs, dossiers, figures)
    specifications = build_specifications(dossiers, inputs.task.parsed, citations)
    profiles = [build_profile(dossier, inputs, figures.about(dossier)) for dossier in dossiers]
    sections = [caveats.exclusions(inputs, dossiers, figures), caveats.changes(inputs), caveats.gaps(inputs)]
    references = citations.references()
    counts = f"{wording.counted(len(dossiers), 'candidate')} · {wording.counted(len(references), 'source')}"
    verify = f"`research verify {inputs.task.mission_id}` checks every price, rating and quote against the saved pages."
    return Report(
        notice=_notice(inputs),
        title=wording.capitalized(plain_text(descriptions.title_of(inputs.task)).strip()),
        dateline=f"Researched on {wording.day(inputs.today)} · {counts}",
        answer=answer,
        query=_query(inputs),
        comparison=comparison,
        specifications=specifications,
        summary=[plain_text(text) for text in reasons.summary(inputs, dossiers)],
        profiles=profiles,
        caveats=[*sections, inputs.sent] if inputs.sent else sections,
        references=references,
        sources_lead=advice(verify if references else "No source is cited."),
        citations=citations,
    )


def _notice(inputs: ReportInputs) -> Text:
    if not inputs.task.config.sample_web:
        return ()
    return line(strong("This is a demo: all its data is invented."), "None of these places, prices or reviews is real.")


def _query(inputs: ReportInputs) -> list[tuple[str, str]]:
    rows = descriptions.describe_query(inputs.task)
    if stay := inputs.prices.stay:
        news = [assumed for assumed in stay.assumptions if assumed not in inputs.task.parsed.assumptions]
        rows.append(("Stay to price", " ".join(map(wording.sentence, [descriptions.describe_stay(stay), *news]))))
    return rows
