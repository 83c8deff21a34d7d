"""What a candidate's pages say of the must-haves and the uses, and its specifications. Each comes with its quote."""

from collections.abc import Iterable, Iterator

from research_assets.kinds.shopping.models import Finding, Specification, Suitability
from research_assets.kinds.shopping.phases.dossier import Sighting
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.reading.constraints import Settled, settle
from research_assets.kinds.shopping.reading.constraints.meaning import Models
from research_assets.kinds.shopping.reading.constraints.terms import listed
from research_assets.kinds.shopping.reading.specifications import specifications_of
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.models import Quote
from research_assets.reading.findings import is_backed, merge_findings

# The models take about a third of a second for each page.
_PAGES_FOR_THE_MODELS = 3
_MAX_SPECIFICATIONS = 20


def finding_on(fetcher: PageFetcher, constraint: str, sightings: list[Sighting]) -> Finding:
    """By the pages' words and figures, and by their meaning only where those leave it open."""

    def read(pages: list[Sighting], models: Models | None) -> list[Finding]:
        seats = fetcher.task.parsed.seats
        return _backed(constraint, ((page, settle(page.item, constraint, models, seats)) for page in pages))

    found = read(sightings, None) or _backed(constraint, _by_its_neighbours(constraint, sightings))
    if not (found := found or read(_fullest(sightings), fetcher.models("Must-haves"))):
        return Finding(constraint=constraint, status="unknown")
    finding = merge_findings(sorted(found, key=lambda each: each.plan is None))
    return finding.model_copy(update={"plan": None}) if finding.conflict else finding


def suitability_for(fetcher: PageFetcher, use: str, sightings: list[Sighting]) -> Suitability | None:
    """A maker's word on its own product does not count."""
    models, fullest = fetcher.models("Suitability"), _fullest(sightings)
    found = [
        Suitability(use=use, strength=suited.strength, quote=quote)
        for sighting in sightings
        if not sighting.own_site
        and (suited := suitability(sighting.item, use, models if sighting in fullest else None))
        if (quote := _proof(sighting, suited.statement))
    ]
    return max(found, key=lambda each: (abs(each.strength), each.strength), default=None)


def specifications_in(sightings: list[Sighting]) -> list[Specification]:
    """A listed value outranks one in prose, on whichever page."""
    stated = [(sighting, each) for sighting in sightings for each in specifications_of(sighting.item)]
    by_name: dict[str, Specification] = {}
    for sighting, each in sorted(stated, key=lambda pair: pair[1].statement not in pair[0].item.features):
        if each.name not in by_name and (quote := _proof(sighting, each.statement)):
            by_name[each.name] = Specification(
                name=each.name, value=each.value, number=each.number, unit=each.unit, quote=quote
            )
    return list(by_name.values())[:_MAX_SPECIFICATIONS]


def _backed(constraint: str, verdicts: Iterable[tuple[Sighting, Settled]]) -> list[Finding]:
    """The verdicts that pass the check, as findings."""
    findings = []
    for page, said in verdicts:
        quote = None if said.status == "unknown" else _proof(page, said.quote or "")
        finding = Finding(constraint=constraint, status=said.status, quote=quote, plan=said.plan, by=said.by)
        if is_backed(finding, page.reading.text, subject=page.item.name, question=constraint):
            findings.append(finding)
    return findings


def _by_its_neighbours(constraint: str, sightings: list[Sighting]) -> Iterator[tuple[Sighting, Settled]]:
    """The user refuses a proper name, as in "no ThinkPads", that others on its page carry and it does not."""
    negation, _, line = constraint.partition(" ")
    for sighting in sightings if negation.casefold() in listed("refusals") and line[:1].isupper() else ():
        carriers = [item for item in sighting.reading.page.items if line.removesuffix("s") in item.name]
        if carriers and sighting.item not in carriers:
            yield sighting, Settled("met", sighting.item.name)


def _fullest(sightings: list[Sighting]) -> list[Sighting]:
    def length(sighting: Sighting) -> int:
        return sum(map(len, (*sighting.item.passages, *sighting.item.features, *sighting.item.pros)))

    return sorted(sightings, key=length, reverse=True)[:_PAGES_FOR_THE_MODELS]


def _proof(sighting: Sighting, statement: str) -> Quote | None:
    """The statement as it stands on the page. In a table, a label and its value have no colon, or stand apart."""
    wordings = (statement, statement.replace(": ", " ", 1), statement.partition(": ")[2])
    text = next(filter(sighting.reading.text.holds, wordings), None)
    return Quote(text=text, source_id=sighting.source.id) if text else None
