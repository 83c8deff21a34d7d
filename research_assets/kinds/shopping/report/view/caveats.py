"""What was excluded, what changed, and what is missing."""

from collections import defaultdict

from research_assets.kinds.shopping.report import descriptions
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.dossier import CandidateView
from research_assets.kinds.shopping.report.view.figures import Figures
from research_assets.models import Gap
from research_assets.rendering import wording
from research_assets.rendering.spans import Section, Text, TitledList, advice, capped, clipped, line, link, note, strong

MAX_REASONS = 8
MAX_NAMES = 8
MAX_CHANGES = 30
MAX_ALERTS = 10
MAX_GAPS_PER_REASON = 6
PRIVATE = (
    "The catalogue's names went to no search provider and to no model on another machine. "
    "To add what the web says of them, resume with --set share_local=true."
)
LEXICON = (
    "Praise and complaints were told apart by a word list, in whole or in part, "
    "which is less accurate than the sentiment model. Read the quotes rather than the counts."
)
UNJUDGED = (
    "Where no local model read the reviews, praise and complaints are only what the pages list as pros and cons, "
    "and videos are quoted by a word list."
)


def exclusions(inputs: ReportInputs, dossiers: list[CandidateView], figures: Figures) -> Section:
    ruled_out = [
        line(
            strong(f"{d.entry.name}."),
            *(figures.about(d).verdict(v) for v in d.entry.verdicts if v.status == "not_met"),
        )
        for d in dossiers
        if d.entry.ruled_out
    ]
    groups = [TitledList("Ruled out", ruled_out), _dropped(inputs)]
    groups = [group for group in groups if group.items]
    return Section("excluded", "What was excluded", line(None if groups else "Nothing was excluded."), groups)


def changes(inputs: ReportInputs) -> Section:
    alerts = [TitledList("Alerts", capped(list(map(line, inputs.alerts)), MAX_ALERTS))] if inputs.alerts else []
    if not inputs.changes:
        lead = (
            "This is the first run; there has been no refresh to compare."
            if inputs.changes is None
            else "Nothing has changed since the previous run."
        )
        return Section("changes", "What changed", line(lead), alerts)
    items = capped([line(descriptions.describe_change(change)) for change in inputs.changes], MAX_CHANGES)
    return Section("changes", "What changed", groups=[*alerts, TitledList("Since the previous run", items)])


def gaps(inputs: ReportInputs) -> Section:
    by_cause: dict[tuple[str, str], dict[tuple[str, str | None], Gap]] = defaultdict(dict)
    for artifact in (
        inputs.candidates,
        inputs.reviews,
        inputs.prices,
        inputs.videos,
        inputs.transcripts,
        inputs.synthesis,
    ):
        for gap in artifact.gaps if artifact else []:
            # Two phases that wanted one page report it twice, each in its own words.
            by_cause[gap.reason, _remedy(gap, inputs)].setdefault(("" if gap.url else gap.what, gap.url), gap)
    groups = [
        TitledList(
            clipped(wording.capitalized(reason), 300).removesuffix("."),
            capped([_missing(gap) for gap in alike.values()], MAX_GAPS_PER_REASON),
            line(strong("Remedy:"), advice(remedy)) if remedy else (),
        )
        for (reason, remedy), alike in by_cause.items()
    ]
    return Section("gaps", "Gaps", _method_remarks(inputs) or line(None if groups else "Nothing is missing."), groups)


def _dropped(inputs: ReportInputs) -> TitledList:
    by_reason: dict[str, dict[str, None]] = defaultdict(dict)
    for decision in inputs.manifest.dropped:
        if decision.kind == "candidate":
            by_reason[decision.reason][clipped(decision.name, 80)] = None
    items = [
        line(strong(f"{wording.capitalized(reason).removesuffix('.')}:"), wording.listed(list(names), MAX_NAMES))
        for reason, names in sorted(by_reason.items(), key=lambda pair: -len(pair[1]))
    ]
    cut = len(items) > MAX_REASONS or any(len(names) > MAX_NAMES for names in by_reason.values())
    return TitledList(
        "Found but not researched",
        items[:MAX_REASONS],
        advice(f"`research add {inputs.task.mission_id} NAME` adds one." + " manifest.json lists them all." * cut),
    )


def _missing(gap: Gap) -> Text:
    """The path tells apart two pages of one site."""
    path = (gap.url or "").partition("://")[2].partition("/")[2]
    return line(link(wording.capitalized(gap.what), gap.url), note(clipped(f"/{path}", 70) if path else None))


def _remedy(gap: Gap, inputs: ReportInputs) -> str:
    retry = f"Run `research resume {inputs.task.mission_id}` to try again." if gap.retryable else ""
    return wording.sentence(gap.remedy) or retry


def _method_remarks(inputs: ReportInputs) -> Text:
    dropped = inputs.synthesis.dropped_statements if inputs.synthesis else 0
    was_read = any(summary.total_reviews for summary in inputs.reviews.summaries)
    is_unjudged = (was_read and not inputs.reviews.sentiment_models) or any(
        any(remark.by == "rules" for remark in (*summary.pros, *summary.cons)) for summary in inputs.reviews.summaries
    )
    return line(
        PRIVATE if inputs.task.config.sources and not inputs.task.config.share_local else None,
        LEXICON if "lexicon" in inputs.reviews.sentiment_models else None,
        UNJUDGED if is_unjudged else None,
        f"The evidence did not support {dropped:,} of the language model's statements, which are left out."
        if dropped
        else None,
    )
