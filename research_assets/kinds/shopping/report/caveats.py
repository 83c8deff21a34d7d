"""Why the others lost, how the query was read, what changed, and what is missing."""

from collections import defaultdict
from collections.abc import Iterator

from research_assets.kinds.shopping.report import descriptions
from research_assets.kinds.shopping.report.candidate import CandidateView
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.profiles import requirement
from research_assets.rendering import wording
from research_assets.rendering.article import gaps_by_cause
from research_assets.rendering.spans import Section, Text, TitledList, advice, capped, clipped, line, strong

MAX_NAMES, MAX_CHANGES, MAX_ALERTS = 100, 30, 10
PRIVATE = (
    "The catalogue's names went to no search provider and to no model on another machine. "
    "To add what the web says of them, resume with --set share_local=true."
)
NOT_SEARCHED = "The lists put it too far behind to win, so it was not searched for."
LEXICON = "Praise and complaints were told apart by a word list, so read the quotes rather than the counts."
UNJUDGED = (
    "Where no local model read the reviews, praise and complaints are only what the pages list as pros and cons, "
    "and videos are quoted by a word list."
)


def why_behind(view: CandidateView) -> Text:
    broken = line(*(requirement(view, verdict) for verdict in view.entry.verdicts if verdict.status == "not_met"))
    is_skipped = any(c.id == view.entry.candidate_id and not c.researched for c in view.inputs.candidates.candidates)
    return line(broken or view.entry.why_not, NOT_SEARCHED if is_skipped else None)


def why_not(inputs: ReportInputs, views: list[CandidateView]) -> Section:
    behind = [line(strong(f"{view.name}."), said) for view in views if (said := why_behind(view))]
    by_reason: dict[str, dict[str, None]] = defaultdict(dict)
    for decision in inputs.manifest.dropped:
        if decision.kind == "candidate":
            by_reason[decision.reason][clipped(decision.name, 80)] = None
    cut = [
        line(strong(f"{wording.listed(list(names), MAX_NAMES)}."), wording.sentence(why))
        for why, names in by_reason.items()
    ]
    add = advice(f"`research add {inputs.task.mission_id} NAME` researches one.")
    groups = [TitledList("Compared", behind), TitledList("Listed, but not compared", capped(cut, MAX_NAMES), add)]
    return Section("excluded", "Why not the others?", groups=[group for group in groups if group.items])


def query(inputs: ReportInputs) -> Section:
    rows = descriptions.describe_query(inputs.task)
    if stay := inputs.prices.stay:
        news = [assumed for assumed in stay.assumptions if assumed not in inputs.task.parsed.assumptions]
        rows.append(("Stay to price", " ".join(map(wording.sentence, [descriptions.describe_stay(stay), *news]))))
    items = [line(strong(f"{label}:"), value) for label, value in rows]
    return Section("query", "How the query was read", groups=[TitledList("", items)])


def changes(inputs: ReportInputs) -> Section:
    changed = [line(wording.describe_change(change)) for change in inputs.changes or ()]
    groups = [
        TitledList("Alerts", capped(list(map(line, inputs.alerts)), MAX_ALERTS)),
        TitledList("Since the previous run", capped(changed, MAX_CHANGES)),
    ]
    lead = line("Nothing has changed since the previous run." if inputs.changes == [] else None)
    return Section("changes", "What changed", lead, [group for group in groups if group.items])


def gaps(inputs: ReportInputs) -> Section:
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
    if "lexicon" in reviews.sentiment_models:
        yield LEXICON
    is_unread = not reviews.sentiment_models and any(summary.total_reviews for summary in reviews.summaries)
    if is_unread or any(each.by == "rules" for summary in reviews.summaries for each in (*summary.pros, *summary.cons)):
        yield UNJUDGED
    if dropped := inputs.synthesis and inputs.synthesis.dropped_statements:
        yield f"The evidence did not support {dropped:,} of the language model's statements, which are left out."
