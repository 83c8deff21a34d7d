"""What a buyer should be warned of: the most serious complaints, the usual cost, and what else must be paid for."""

import re
from collections.abc import Iterable, Iterator

from research_assets.kinds.shopping.models import ParsedQuery, Remark
from research_assets.kinds.shopping.phases.dossier import Sighting
from research_assets.kinds.shopping.phases.fetcher import Reading
from research_assets.kinds.shopping.reading.constraints.items import statements_of
from research_assets.kinds.shopping.reading.names.vocabulary import synonyms
from research_assets.models.sources import Quote
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import SURE, chances_of
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of

# These only find sentences for a model to read.
_OF_EXTRAS = re.compile(
    r"\b(?:(?:sold|buy|purchased?|billed|charged) .{0,30}separate|(?<!no )(?:extra|additional) (?:cost|charge|fee)"
    r"|(?:costs?|charges?|pay) extra|surcharge|not included|you(?: will|['’]ll)(?: also)? need (?:an?|to buy) )",
    re.IGNORECASE,
)
_OF_USUAL_COST = re.compile(
    r"^(?=.*\b(?:average|typical|usually|generally|expect to|around))(?=.*\b(?:cost|price|rate|spend|pay)).*[$€£]\d",
    re.IGNORECASE,
)
_OF_A_COMPANION = re.compile(
    r"(?<!n['’]t )(?<!not )(?<!if )\b(?:pair(?:ed)?(?: \w+)? with|(?:you|also|ll) need|invest in|budget for)"
    r" an? ((?:[\w-]+ ?){1,6})",
    re.IGNORECASE,
)
_ALREADY_OWNED = {"smartphone", "laptop", "tablet", "tv", "machine", "system", "espresso"}
_MAX_JUDGED, _MAX_CHARS = 3, 240
_ON_A_NEED = 0.4
_MIN_SIMILARITY = 0.5
_Said = Iterable[tuple[Reading, str]]


def most_serious_first(cons: list[Remark], name: str, query: ParsedQuery, models: LocalModels | None) -> list[Remark]:
    """By how surely each denies that the thing works well. One that bears on a need counts for more."""
    chances = chances_of([(each.text, "works well") for each in cons], name, models) if len(cons) > 1 else None
    faults = {each.text: contradicted for each, (contradicted, _) in zip(cons, chances or (), strict=False)}
    asked = set(terms_of(" ".join([*query.constraints, *query.uses]))).difference(terms_of(query.topic))

    def seriousness(remark: Remark) -> float:
        return round(faults.get(remark.text, 0), 1) + _ON_A_NEED * bool(asked.intersection(terms_of(remark.text)))

    return sorted(cons, key=seriousness, reverse=True)


def own_extras(sightings: list[Sighting], name: str, query: ParsedQuery, models: LocalModels | None) -> list[Quote]:
    """What its pages say must be paid for besides the candidate."""
    said = ((each.reading, text) for each in sightings for text in statements_of(each.item))
    return _extras(said, name, query, models)


def general_extras(readings: list[Reading], query: ParsedQuery, models: LocalModels | None) -> list[Quote]:
    """What the round-ups tell every buyer must be paid for besides."""
    return _extras(_general(readings, _OF_EXTRAS), "", query, models)


def also_needed(readings: list[Reading], query: ParsedQuery) -> dict[str, list[Quote]]:
    """The other kinds of product that two sites tell a buyer to get as well, unless the query speaks of them."""
    kinds, asked = synonyms("kinds", "accessories"), " ".join([query.topic, *query.constraints]).lower()
    said: dict[str, dict[str, Quote]] = {}
    for page in readings if query.category == "product" else ():
        for found in _OF_A_COMPANION.finditer(page.page.text):
            thing = next((word for word in found[1].lower().split() if word in kinds), "")
            if thing[:5] not in asked and kinds[thing] not in _ALREADY_OWNED and page.text.holds(found[0]):
                quote = Quote(text=found[0].strip(), source_id=page.source.id)
                said.setdefault(thing, {}).setdefault(page.source.site, quote)
    return {thing: list(by_site.values()) for thing, by_site in sorted(said.items()) if len(by_site) > 1}


def usual_cost(readings: list[Reading], query: ParsedQuery, models: LocalModels | None) -> Quote | None:
    """What a round-up says that such things usually cost, in the words nearest to the query's."""
    said = ((page, each) for page, text in _general(readings, _OF_USUAL_COST) for each in split_sentences(text))
    quotes = _quotes(said, _OF_USUAL_COST, query)
    asked = " ".join(["usual cost of", query.topic, query.location or "", *query.uses])
    cosines = models.nearness(asked, [quote.text for quote in quotes]) if models and quotes else None
    return quotes[cosines.index(max(cosines))] if cosines and max(cosines) >= _MIN_SIMILARITY else None


def _extras(said: _Said, name: str, query: ParsedQuery, models: LocalModels | None) -> list[Quote]:
    """The statements by which the judge is sure that the price does not include everything."""
    quotes = _quotes(said, _OF_EXTRAS, query)[:_MAX_JUDGED]
    chances = chances_of([(quote.text, "everything included") for quote in quotes], name, models) or ()
    return [quote for quote, (contradicted, _) in zip(quotes, chances, strict=False) if contradicted >= SURE]


def _quotes(said: _Said, cue: re.Pattern[str], query: ParsedQuery) -> list[Quote]:
    quotes = (reading.quote(text) for reading, text in said if len(text) <= _MAX_CHARS and cue.search(text))
    return [quote for quote in quotes if quote and not any(name in quote.text for name in query.excluded_items)]


def _general(readings: list[Reading], cue: re.Pattern[str]) -> Iterator[tuple[Reading, str]]:
    """The round-ups' paragraphs that belong to no pick. A long one comes in sentences."""
    for reading in {each.source.id: each for each in readings if each.page.kind == "roundup"}.values():
        items = reading.page.items
        theirs = " ".join(text for item in items for text in (*item.passages, *item.features, *item.cons, *item.pros))
        for text in filter(cue.search, reading.page.text.splitlines()):
            if text not in theirs and not any(item.name in text for item in items):
                yield from ((reading, each) for each in ([text] if len(text) <= _MAX_CHARS else split_sentences(text)))
