"""What the readers made of the quotes. `verify` has each read again, from its quote alone."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from research_assets.engine.results import Results
from research_assets.engine.sources import Assertion
from research_assets.kinds.shopping.models import (
    CandidateList,
    Finding,
    Item,
    Prices,
    Rating,
    Reviews,
    ReviewSummary,
    Specification,
    Statement,
    Suitability,
    Synthesis,
    Task,
)
from research_assets.kinds.shopping.models.base import Sentiment
from research_assets.kinds.shopping.phases.grounding import facts_about, is_grounded
from research_assets.kinds.shopping.providers.sentiment import is_on_side
from research_assets.kinds.shopping.reading.constraints import figures, settle
from research_assets.kinds.shopping.reading.names import same_item
from research_assets.kinds.shopping.reading.specifications import (
    specification_named,
    specifications_in_prose,
)
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.models.findings import Reader
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.second_opinion import Leaning
from research_assets.text.sentences import split_sentences


def of_summary(summary: ReviewSummary, name: str, task: Task) -> Iterator[Assertion]:
    rated = Item(name=name, ratings=[Rating(value=r.value, scale=r.scale, count=1, quote="") for r in summary.ratings])
    for finding in summary.findings:
        need, quote = finding.constraint, finding.quote
        # Code compared these with a figure that is checked as such.
        is_figure = figures.is_about_a_price(need) or figures.by_rating(need, rated)
        if quote and finding.status != "unknown" and not is_figure:
            label = f"{name}, {need}: {finding.status.replace('_', ' ')}, by “{quote.statement}”"
            yield Assertion(label, by=finding.by, is_supported=partial(_settles, finding, name, task.parsed.seats))
    for use in summary.uses:
        label = f"{name}, {'good' if use.strength > 0 else 'poor'} for {use.use}, by “{use.quote.statement}”"
        yield Assertion(label, by=use.by, is_supported=partial(_suits, use, name))
    for each in filter(_is_from_prose, summary.specifications):
        label = f"{name}, {each.name}: {each.value}, by “{each.quote.statement}”"
        yield Assertion(label, by=each.by, is_supported=partial(_states, each, name))
    for what, side, remarks in (("praise", "positive", summary.pros), ("complaint", "negative", summary.cons)):
        for remark in remarks:
            judge = partial(is_on_side, remark, cast(Sentiment, side), name)
            yield Assertion(f"{name}, {what} “{remark.text}”", by=remark.by, is_supported=judge)


def of_narratives(synthesis: Synthesis, results: Results) -> Iterator[Assertion]:
    candidates = results[CandidateList]
    names = {candidate.id: candidate.name for candidate in candidates.candidates}
    for told in (told for told in synthesis.summaries if told.candidate_id in names):
        name, facts = (
            names[told.candidate_id],
            facts_about(told.candidate_id, candidates, results[Reviews], results[Prices]),
        )
        for said in (Statement(text=told.summary, source_ids=told.source_ids), *told.highlights, *told.caveats):
            for sentence in split_sentences(said.text):
                judge = partial(is_grounded, sentence, said.source_ids, facts, name)
                yield Assertion(f"{name}, “{sentence}”", by="language_model", is_supported=judge)


def _readers(by: Reader | None, models: LocalModels) -> list[LocalModels | None]:
    """Rules need no model. A model read the quote under the page's name for the item, so it may now be less sure."""
    return [None, models if by in ("rules", None) else Leaning(judge=models)]


def _settles(finding: Finding, name: str, seats: int | None, models: LocalModels) -> bool:
    assert finding.quote is not None
    need, statement = finding.constraint, finding.quote.statement
    if need.casefold().startswith(("no ", "not")) and finding.by == "rules" and same_item(statement, name):
        return True  # A refused maker or line was settled by the name alone.
    item = Item(name=name, features=[statement])
    said = (settle(item, need, reader, seats) for reader in _readers(finding.by, models))
    return any(each.status == finding.status for each in said)


def _suits(use: Suitability, name: str, models: LocalModels) -> bool:
    statement = use.quote.statement
    item = Item(name=name, features=[statement], award=statement if use.strength == 1 else None)
    said = (suitability(item, use.use, reader) for reader in _readers(use.by, models))
    return any(each and each.strength * use.strength > 0 for each in said)


def _is_from_prose(specification: Specification) -> bool:
    """Not a row that the page labels itself. Earlier releases quoted such a row without its colon, or its label."""
    label = specification.quote.statement.rstrip(".").removesuffix(specification.value).rstrip(": ")
    return bool(label) and specification_named(label) != specification.name


def _states(specification: Specification, name: str, models: LocalModels) -> bool:
    item = Item(name=name, features=[specification.quote.statement])
    stated = specifications_in_prose(item, (), _readers(specification.by, models)[-1])
    return any(each.name == specification.name and each.value in specification.value for each in stated)
