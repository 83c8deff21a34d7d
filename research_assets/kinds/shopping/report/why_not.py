"""`research why-not`: what became of any name that was listed."""

from research_assets.engine.results import Results
from research_assets.errors import BadInputError
from research_assets.kinds.shopping.reading.names import same_item
from research_assets.kinds.shopping.report.candidate import candidate_views
from research_assets.kinds.shopping.report.caveats import why_behind
from research_assets.kinds.shopping.report.citations import Citations
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.rendering.escaping import plain_text
from research_assets.text.folding import fold


def answers(results: Results, name: str) -> dict[str, str]:
    """The answer for the listed name that it is or, failing that, for each that it resembles."""
    inputs, typed = ReportInputs.of(results), " ".join(fold(name).split())
    manifest, add = inputs.manifest, f"`research add {inputs.task.mission_id} NAME` researches it."
    answers = {d.name: f"It was not compared: {d.reason}. {add}" for d in manifest.dropped if d.kind == "candidate"}
    spellings = {candidate.name: [candidate.id, *candidate.aliases] for candidate in inputs.candidates.candidates}
    known = {spelling for each in spellings.values() for spelling in each}
    answers |= {
        d.name: f"You dropped it. {add}" for d in manifest.kept if d.kind == "candidate" and d.name not in known
    }
    for view in candidate_views(inputs, Citations(inputs)):
        said = "".join(f"({span.url})" if span.style == "cite" else span.text for span in why_behind(view))
        place = "It is the pick." if view.is_pick else f"It is no. {view.entry.rank} of {len(inputs.ranking.entries)}."
        answers[view.name] = f"{place} {said or inputs.ranking.explanation}".strip()
    names = {each: [each, *spellings.get(each, ())] for each in answers if typed and len(name) <= 300}
    exact = [each for each, own in names.items() if typed in map(fold, own)]
    alike = exact or [each for each, own in names.items() if any(typed in fold(n) or same_item(name, n) for n in own)]
    if not alike:
        raise BadInputError(f"No page that was read lists “{plain_text(name)[:80]}”. {add}")
    return {plain_text(each): plain_text(answers[each]) for each in alike}
