"""The whole report, which Markdown and HTML each lay out."""

from collections.abc import Iterator

from research_assets.engine.column_views import quotes_section
from research_assets.kinds.shopping.report import descriptions
from research_assets.kinds.shopping.report.candidate import candidate_views
from research_assets.kinds.shopping.report.citations import Citations
from research_assets.kinds.shopping.report.comparison import comparison_of
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.profiles import profile_of
from research_assets.kinds.shopping.report.verdict import FINALISTS, verdict_of
from research_assets.kinds.shopping.report.why_not import why_not_section
from research_assets.rendering import wording
from research_assets.rendering.article import gaps_by_cause
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.spans import Section, TitledList, advice, capped, line, strong

MAX_CHANGES, MAX_ALERTS = 30, 10
DEMO = "This is a demo: all its data is invented. None of these places, prices or reviews is real."
KEY = "“Sites” counts the independent sites that list a candidate. The score is out of 100."
PRIVATE = (
    "The catalogue's names went to no search provider and to no model on another machine. "
    "To add what the web says of them, resume with --set share_local=true."
)
UNJUDGED = (
    "Where no local model read the reviews, praise and complaints are only what the pages list as pros and cons, "
    "and videos are quoted by a word list."
)


class Report:
    """Its parts are built in reading order, because citing a source gives it its number."""

    def __init__(self, inputs: ReportInputs, *, every_profile: bool) -> None:
        task, citations = inputs.task, Citations(inputs)
        views = candidate_views(inputs, citations)
        self.notice = DEMO if task.config.sample_web else ""
        self.title = wording.capitalized(plain_text(descriptions.title_of(task)).strip())
        self.dateline = f"Researched on {wording.day(inputs.today)} · {wording.counted(len(views), 'candidate')}"
        self.verdict = verdict_of(inputs, views)
        finalists = [view for view, _ in self.verdict.finalists] or views[:FINALISTS]
        self.comparison = comparison_of(finalists)
        self.ranking = comparison_of(views, with_scores=True)
        self.ranking_note = line(advice(wording.sentence(inputs.ranking.explanation)), KEY if views else None)
        sections = [_changes(inputs), quotes_section(inputs.columns), why_not_section(inputs, views)]
        sections += [_query(inputs), _gaps(inputs)]
        self.sections = [each for each in (*sections, inputs.sent) if each and (each.lead or each.groups)]
        self.profiles = [(view, profile_of(view)) for view in (views if every_profile else finalists)]
        self.references = citations.references()
        verify = f"`research verify {task.mission_id}` checks every price, rating and quote against the saved pages."
        self.sources_note = advice(verify)


def _query(inputs: ReportInputs) -> Section:
    rows = descriptions.describe_query(inputs.task)
    if stay := inputs.prices.stay:
        news = [assumed for assumed in stay.assumptions if assumed not in inputs.task.parsed.assumptions]
        rows.append(("Stay to price", " ".join(map(wording.sentence, [descriptions.describe_stay(stay), *news]))))
    items = [line(strong(f"{label}:"), value) for label, value in rows]
    return Section("query", "How the query was read", groups=[TitledList("", items)])


def _changes(inputs: ReportInputs) -> Section:
    changed = [line(wording.describe_change(change)) for change in inputs.changes or ()]
    groups = [
        TitledList("Alerts", capped(list(map(line, inputs.alerts)), MAX_ALERTS)),
        TitledList("Since the previous run", capped(changed, MAX_CHANGES)),
    ]
    lead = line("Nothing has changed since the previous run." if inputs.changes == [] else None)
    return Section("changes", "What changed", lead, [group for group in groups if group.items])


def _gaps(inputs: ReportInputs) -> Section:
    gathered = (inputs.candidates, inputs.reviews, inputs.prices, inputs.videos, inputs.transcripts, inputs.synthesis)
    retry = f"Run `research resume {inputs.task.mission_id}` to try again."
    # Two phases that wanted one page report it twice, each in its own words.
    found = {(gap.reason, gap.url or gap.what): gap for each in gathered if each for gap in each.gaps}
    groups = gaps_by_cause(
        gap.model_copy(update={"remedy": gap.remedy or retry * gap.retryable}) for gap in found.values()
    )
    return Section("gaps", "Gaps", advice(" ".join(_limits(inputs))), groups)


def _limits(inputs: ReportInputs) -> Iterator[str]:
    reviews, ranked = inputs.reviews, {entry.candidate_id for entry in inputs.ranking.entries}
    if names := [candidate.name for candidate in inputs.candidates.candidates if candidate.id not in ranked]:
        yield f"Not ranked yet: {wording.listed(names, 10)}. Run `research resume {inputs.task.mission_id}`."
    if inputs.task.config.sources and not inputs.task.config.share_local:
        yield PRIVATE
    is_unread = not reviews.sentiment_models and any(summary.total_reviews for summary in reviews.summaries)
    if is_unread or any(each.by == "rules" for summary in reviews.summaries for each in (*summary.pros, *summary.cons)):
        yield UNJUDGED
    if dropped := inputs.synthesis and inputs.synthesis.dropped_statements:
        yield f"The evidence did not support {dropped:,} of the language model's statements, which are left out."
