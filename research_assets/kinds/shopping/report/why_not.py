"""What became of any name that was listed: a section of the report, and `research why-not`."""

from collections import defaultdict

from research_assets.engine.results import Results
from research_assets.errors import BadInputError
from research_assets.kinds.shopping.reading.names import same_item
from research_assets.kinds.shopping.report.candidate import CandidateView, candidate_views
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.profiles import requirement
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.spans import Section, Text, TitledList, advice, capped, clipped, line, strong
from research_assets.rendering.wording import listed, sentence
from research_assets.text.folding import fold

MAX_NAMES = 100
NOT_SEARCHED = "The lists put it too far behind to win, so it was not searched for."


def why_not_section(inputs: ReportInputs, views: list[CandidateView]) -> Section:
    behind = [line(strong(f"{view.name}."), said) for view in views if (said := _why_behind(view))]
    by_reason: dict[str, dict[str, None]] = defaultdict(dict)
    for decision in inputs.manifest.dropped:
        if decision.kind == "candidate":
            by_reason[decision.reason][clipped(decision.name, 80)] = None
    cut = [line(strong(f"{listed(list(names), MAX_NAMES)}."), sentence(why)) for why, names in by_reason.items()]
    add = advice(f"`research add {inputs.task.mission_id} NAME` researches one.")
    groups = [TitledList("Compared", behind), TitledList("Listed, but not compared", capped(cut, MAX_NAMES), add)]
    return Section("excluded", "Why not the others?", groups=[group for group in groups if group.items])


def answers(results: Results, name: str) -> dict[str, str]:
    """The answer for the listed name that it is or, failing that, for each that it resembles."""
    inputs, typed = ReportInputs.of(results), " ".join(fold(name).split())
    manifest, add = inputs.manifest, f"`research add {inputs.task.mission_id} NAME` researches it."
    answers = {d.name: f"It was not compared: {d.reason}. {add}" for d in manifest.dropped if d.kind == "candidate"}
    spellings = {candidate.name: [candidate.id, *candidate.aliases] for candidate in inputs.candidates.candidates}
    known = {spelling for each in spellings.values() for spelling in each}
    dropped = (d.name for d in manifest.kept if d.kind == "candidate" and d.name not in known)
    answers |= dict.fromkeys(dropped, f"You dropped it. {add}")
    for view in candidate_views(inputs):
        said = "".join(f"({span.url})" if span.style == "cite" else span.text for span in _why_behind(view))
        place = "It is the pick." if view.is_pick else f"It is no. {view.entry.rank} of {len(inputs.ranking.entries)}."
        answers[view.name] = f"{place} {said or inputs.ranking.explanation}".strip()
    names = {each: [each, *spellings.get(each, ())] for each in answers if typed and len(name) <= 300}
    exact = [each for each, own in names.items() if typed in map(fold, own)]
    alike = exact or [each for each, own in names.items() if any(typed in fold(n) or same_item(name, n) for n in own)]
    if not alike:
        raise BadInputError(f"No page that was read lists “{plain_text(name)[:80]}”. {add}")
    return {plain_text(each): plain_text(answers[each]) for each in alike}


def _why_behind(view: CandidateView) -> Text:
    broken = line(*(requirement(view, verdict) for verdict in view.entry.verdicts if verdict.status == "not_met"))
    return line(broken or view.entry.why_not, NOT_SEARCHED if view.listing and not view.listing.researched else None)
