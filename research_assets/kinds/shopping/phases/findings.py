"""What a candidate's pages say of the must-haves and the uses, and its specifications. Each comes with its quote."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from research_assets.engine.sources import quote_in
from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Finding, Item, ReviewSummary, Specification, Suitability
from research_assets.kinds.shopping.phases.dossier import Sighting
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.reading.constraints.items import (
    Settled,
    confirm,
    in_its_words,
    settle,
    statements_of,
)
from research_assets.kinds.shopping.reading.constraints.variants import variant_for
from research_assets.kinds.shopping.reading.money.seats import FREE_PLAN
from research_assets.kinds.shopping.reading.specifications import Stated, listed_specifications, specifications_in_prose
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.models.findings import Reader
from research_assets.models.sources import Quote
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.findings import merge_findings
from research_assets.reading.second_opinion import Doubt, Leaning, second_opinions
from research_assets.text.quantities import limits_in

# The judge takes about a tenth of a second for each page and need.
_PAGES_AT_FIRST, _MAX_PAGES = 3, 8
_MAX_SPECIFICATIONS = 20
_MAX_DOUBTFUL = 4
_MIN_RIVALS = 3


def finding_on(constraint: str, sightings: list[Sighting], seats: int | None, models: LocalModels | None) -> Finding:
    """By the fullest pages, and by the others where those leave it open."""
    pages = _fullest_first(sightings)

    def read(some: list[Sighting]) -> list[Finding]:
        return _quoted(constraint, ((page, confirm(page.item, constraint, models, seats)) for page in some))

    found = read(pages[:_PAGES_AT_FIRST]) or read(pages[_PAGES_AT_FIRST:_MAX_PAGES])
    found = [] if all(_is_only_suggested(each, pages) for each in found) else found
    if not (found := found or _quoted(constraint, _by_its_neighbours(constraint, sightings))):
        return Finding(constraint=constraint, status="unknown")
    met = sorted((each for each in found if each.status == "met"), key=lambda f: (f.plan != FREE_PLAN, f.plan is None))
    others = [each for each in found if each.status != "met"]
    in_part = [each for each in others if each.plan]
    if met and met[0].quote and others:
        variant = variant_for(constraint, met[0].quote.text) or next((each.plan for each in in_part), None)
        if variant:
            return met[0].model_copy(update={"plan": variant})  # The pages describe different variants.
    if in_part:
        return in_part[0]
    finding = merge_findings([*met, *others])
    return finding.model_copy(update={"plan": None}) if finding.conflict else finding


def add_second_opinions(fetcher: PageFetcher, summaries: list[ReviewSummary], sightings: list[list[Sighting]]) -> None:
    """Lets a language model settle the must-haves that the judge was unsure of, for all the candidates at once."""
    providers, seats, models = fetcher.step.providers, fetcher.task.parsed.seats, fetcher.step.models("Must-haves")
    if not (providers.synthesis and models) or (providers.remote_model and not fetcher.may_search_names()):
        return
    doubts, places = [], []
    for summary, pages in zip(summaries, map(_fullest_first, sightings), strict=True):
        for at, finding in enumerate(summary.findings):
            read = pages[:_MAX_PAGES] if finding.status == "unknown" and not finding.quote else []
            page_of = {s: page for page in read for s in settle(page.item, finding.constraint, models, seats).doubtful}
            if page_of:
                doubts.append(Doubt(pages[0].item.name, finding.constraint, list(page_of)[:_MAX_DOUBTFUL]))
                places.append((summary.findings, at, page_of))
    verdicts = second_opinions("A second opinion on must-haves", doubts, fetcher.step.language_model, models)
    for doubt, verdict, (findings, at, page_of) in zip(doubts, verdicts, places, strict=True):
        if verdict.index is not None:
            page = page_of[statement := doubt.statements[verdict.index]]
            # The rules on plans and seats hold for this reader too.
            said = settle(Item(name=page.item.name, features=[statement]), doubt.claim, Leaning(judge=models), seats)
            if (said.status, said.quote) == (verdict.status, statement):
                findings[at] = next(iter(_quoted(doubt.claim, [(page, replace(said, by=verdict.by))])), findings[at])


def suitability_for(step: Step, use: str, sightings: list[Sighting]) -> Suitability | None:
    """A maker's word on its own product does not count."""
    models, pages = step.models("Suitability"), _fullest_first([each for each in sightings if not each.own_site])
    found = [
        Suitability(use=use, strength=suited.strength, quote=quote, by=suited.by)
        for at, sighting in enumerate(pages)
        if (suited := suitability(sighting.item, use, models if at < _PAGES_AT_FIRST else None))
        if (quote := _proof(sighting, suited.statement))
    ]
    return max(found, key=lambda each: (abs(each.strength), each.strength), default=None)


def specifications_in(step: Step, sightings: list[Sighting]) -> list[Specification]:
    """A listed value outranks one in prose, on whichever page."""
    by_name: dict[str, Specification] = {}

    def take(sighting: Sighting, stated: Iterable[Stated], by: Reader) -> None:
        for each in stated:
            if each.name not in by_name and (quote := _proof(sighting, each.statement)):
                by_name[each.name] = Specification(
                    name=each.name, value=each.value, number=each.number, unit=each.unit, quote=quote, by=by
                )

    for sighting in sightings:
        take(sighting, listed_specifications(sighting.item), "rules")
    for sighting in _fullest_first(sightings)[:_PAGES_AT_FIRST]:
        take(sighting, specifications_in_prose(sighting.item, by_name, step.models("Specifications")), "local_model")
    return list(by_name.values())[:_MAX_SPECIFICATIONS]


def _quoted(constraint: str, verdicts: Iterable[tuple[Sighting, Settled]]) -> list[Finding]:
    """The verdicts and conflicts whose words stand on their page, as findings."""
    return [
        Finding(constraint=constraint, status=said.status, quote=quote, conflict=conflict, plan=said.plan, by=said.by)
        for page, said in verdicts
        for quote, conflict in [(_proof(page, said.quote), _proof(page, said.conflict))]
        if quote and (conflict or not said.conflict)
    ]


def _is_only_suggested(finding: Finding, pages: list[Sighting]) -> bool:
    """Met in other words, by a writer who has the need's own words for several rivals and would have used them."""
    need, quote = finding.constraint, finding.quote
    if finding.status != "met" or finding.by != "local_model" or not quote or limits_in(need):
        return False
    page = next(each for each in pages if each.source.id == quote.source_id)
    named = [item for item in page.reading.page.items if in_its_words(need, statements_of(item))]
    return len(named) >= _MIN_RIVALS and page.item not in named


def _by_its_neighbours(constraint: str, sightings: list[Sighting]) -> Iterator[tuple[Sighting, Settled]]:
    """The user refuses a proper name, as in "no ThinkPads", that others on its page carry and it does not."""
    negation, _, line = constraint.partition(" ")
    for sighting in sightings if negation.casefold() in ("no", "not") and line[:1].isupper() else ():
        carriers = [item for item in sighting.reading.page.items if line.removesuffix("s") in item.name]
        if carriers and sighting.item not in carriers:
            yield sighting, Settled("met", sighting.item.name, by="rules")


def _fullest_first(sightings: list[Sighting]) -> list[Sighting]:
    def length(sighting: Sighting) -> int:
        return sum(map(len, (*sighting.item.passages, *sighting.item.features, *sighting.item.pros)))

    return sorted(sightings, key=length, reverse=True)


def _proof(sighting: Sighting, statement: str | None) -> Quote | None:
    return quote_in(sighting.reading.text, statement, sighting.source.id) if statement else None
