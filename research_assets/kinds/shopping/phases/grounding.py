"""The facts that a language model is given, and the check that its statements stay within them."""

from dataclasses import dataclass

from research_assets.kinds.shopping.models import CandidateList, Prices, PriceSnapshot, Reviews
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.findings import supports
from research_assets.text.terms import terms_of

_MAX_PRICES = 4
_PRICE_KINDS = {
    "offer": "Offered at",
    "dated_offer": "Offered for the dates at",
    "from": "Advertised from",
    "mention": "An article says",
    "user": "Priced at",
}


@dataclass(frozen=True)
class Fact:
    source_id: str
    text: str


def facts_about(candidate_id: str, candidates: CandidateList, reviews: Reviews, prices: Prices) -> list[Fact]:
    """Nothing here depends on the ranking, so changing a weight asks the model nothing new."""
    mentions = [mention for each in candidates.candidates if each.id == candidate_id for mention in each.mentions]
    facts = [Fact(m.source_id, f"Listed at place {m.position} of {m.listed}.") for m in mentions]
    series, summary = prices.of(candidate_id), reviews.of(candidate_id)
    live = sorted((s for s in series.snapshots if s.state == "live"), key=lambda s: s.id != series.current_snapshot_id)
    facts += [Fact(s.source_id, _price_in_words(s)) for s in live[:_MAX_PRICES] if s.source_id]
    for each in summary.ratings:
        votes = f" by {each.count} people" if each.count else ""
        if each.source_id:
            facts.append(Fact(each.source_id, f"Rated {each.value:g} out of {each.scale:g}{votes} on {each.site}."))
    quotes = [
        *(("Praise", quote) for quote in summary.pros),
        *(("Complaint", quote) for quote in summary.cons),
        *(("A page says", finding.quote) for finding in summary.findings if finding.quote),
    ]
    is_order = word_pattern("planning", "instructions").search
    return facts + [Fact(q.source_id, f"{label}: {q.statement}") for label, q in quotes if not is_order(q.statement)]


def is_grounded(sentence: str, source_ids: list[str], facts: list[Fact], name: str, models: LocalModels | None) -> bool:
    """Whether the sentence cites only sources that it was given, and their facts support it."""
    if not set(source_ids) <= {fact.source_id for fact in facts}:
        return False
    for source_id in source_ids:
        sentence = sentence.replace(source_id, " ")
    cited, wanted = [fact.text for fact in facts if fact.source_id in source_ids], set(terms_of(sentence))
    # The judge reads a few facts at a time, so those that the sentence draws on must stand together.
    ordered = []
    while cited:
        ordered.append(best := max(cited, key=lambda text: len(wanted.intersection(terms_of(text)))))
        cited.remove(best)
        wanted.difference_update(terms_of(best))
    return supports("\n".join(ordered), sentence, models, subject=name)


def _price_in_words(snapshot: PriceSnapshot) -> str:
    converted = f" ({snapshot.converted.amount:.2f} {snapshot.converted.currency})" if snapshot.converted else ""
    per = "" if snapshot.per == "item" else f" per {snapshot.per.replace('_', ' per ')}"
    stock = ", out of stock" if snapshot.in_stock is False else ""
    return f"{_PRICE_KINDS[snapshot.kind]} {snapshot.amount:.2f} {snapshot.currency}{converted}{per}{stock}."
