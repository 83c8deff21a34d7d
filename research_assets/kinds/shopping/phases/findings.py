"""What a candidate's pages say of the must-haves and the uses, and its specifications. Each comes with its quote."""

from research_assets.kinds.shopping.models import Finding, Specification, Suitability
from research_assets.kinds.shopping.phases.dossier import Sighting
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.reading.constraints import settle
from research_assets.kinds.shopping.reading.constraints.meaning import Models
from research_assets.kinds.shopping.reading.constraints.terms import listed
from research_assets.kinds.shopping.reading.specifications import specifications_of
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.models import Quote

# The models take about a third of a second for each page.
_PAGES_FOR_THE_MODELS = 3
_MOST_SPECIFICATIONS = 20


def finding_on(fetcher: PageFetcher, constraint: str, sightings: list[Sighting]) -> Finding:
    """By the pages' words and figures, and by their meaning only where those leave it open."""

    def first_to_say(pages: list[Sighting], models: Models | None) -> dict[str, Finding]:
        said: dict[str, Finding] = {}
        for sighting in pages:
            found = settle(sighting.item, constraint, models, fetcher.task.parsed.seats)
            if found.status != "unknown" and (quote := _proof(sighting, found.quote or "")):
                finding = Finding(constraint=constraint, status=found.status, quote=quote, plan=found.plan)
                if found.status not in said or (found.plan and not said[found.status].plan):
                    said[found.status] = finding
        return said

    said = first_to_say(sightings, None) or _by_its_neighbours(constraint, sightings)
    said = said or first_to_say(_fullest(sightings), fetcher.models("Must-haves"))
    if len(said) > 1:
        return Finding(constraint=constraint, status="unknown", quote=said["met"].quote, conflict=said["not_met"].quote)
    return next(iter(said.values()), Finding(constraint=constraint, status="unknown"))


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
    return list(by_name.values())[:_MOST_SPECIFICATIONS]


def _by_its_neighbours(constraint: str, sightings: list[Sighting]) -> dict[str, Finding]:
    """The user refuses a proper name, as in "no ThinkPads", that others on its page carry and it does not."""
    negation, _, line = constraint.partition(" ")
    for sighting in sightings if negation.casefold() in listed("refusals") and line[:1].isupper() else ():
        carriers = [item for item in sighting.reading.page.items if line.removesuffix("s") in item.name]
        if carriers and sighting.item not in carriers and (quote := _proof(sighting, sighting.item.name)):
            return {"met": Finding(constraint=constraint, status="met", quote=quote)}
    return {}


def _fullest(sightings: list[Sighting]) -> list[Sighting]:
    def length(sighting: Sighting) -> int:
        return sum(map(len, (*sighting.item.passages, *sighting.item.features, *sighting.item.pros)))

    return sorted(sightings, key=length, reverse=True)[:_PAGES_FOR_THE_MODELS]


def _proof(sighting: Sighting, statement: str) -> Quote | None:
    """The statement as it stands on the page. In a table, a label and its value have no colon, or stand apart."""
    wordings = (statement, statement.replace(": ", " ", 1), statement.partition(": ")[2])
    text = next(filter(sighting.reading.text.holds, wordings), None)
    return Quote(text=text, source_id=sighting.source.id) if text else None
