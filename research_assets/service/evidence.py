"""A claim in its stored source, as text."""

from dataclasses import dataclass

from research_assets.engine.claims import Claim, StoredEvidence, claims_of
from research_assets.engine.results import Results
from research_assets.errors import BadInputError
from research_assets.models import Source
from research_assets.rendering.escaping import plain_text, safe_url
from research_assets.store.blobs import MissingEvidenceError
from research_assets.store.documents import digest

_CONTEXT = 1500
_MOST_SHOWN = 12


@dataclass(frozen=True)
class Excerpt:
    label: str
    source: Source
    before: str
    quote: str
    after: str
    problem: str | None


def cited(results: Results) -> dict[str, Claim]:
    """The claims that have a source, each by an id that outlasts other changes to the mission."""
    claims = (claim for claim in claims_of(results) if claim.source and claim.quote is not None)
    return {digest([claim.label, claim.quote, claim.source and claim.source.id]): claim for claim in claims}


def excerpts(results: Results, claim_id: str = "", url: str = "", words: str = "") -> list[Excerpt]:
    """Of one claim; or of those from that address that have the words; or else of all from that address."""
    claims, words = cited(results), plain_text(words).strip("“”… ")
    there = [c for c in claims.values() if c.source and (not url or safe_url(c.source.url) == url)]
    said = [(claim, plain_text(claim.quote or "").strip()) for claim in there] if words else []
    worded = [claim for claim, quote in said if quote.startswith(words)] or [c for c, q in said if q and q in words]
    chosen = [claims[claim_id]] if claim_id in claims else worded or (there if url else [])
    if not chosen:
        raise BadInputError("The mission cites no stored words for this. Its source is listed in the report.")
    stored = StoredEvidence(results.run_dir)
    distinct: dict[object, Claim] = {}
    for claim in chosen:
        distinct.setdefault((claim.quote, claim.source and claim.source.url), claim)
    return [_excerpt(stored, claim) for claim in list(distinct.values())[:_MOST_SHOWN]]


def _excerpt(stored: StoredEvidence, claim: Claim) -> Excerpt:
    assert claim.source is not None
    try:
        text, start, end = stored.text_of(claim).located(claim.quote or "")
    except MissingEvidenceError:
        text, start, end = "", 0, 0
    before = "… " * (start > _CONTEXT) + text[max(start - _CONTEXT, 0) : start]
    after = text[end : end + _CONTEXT] + " …" * (len(text) > end + _CONTEXT)
    problem = claim.problem or stored.problem_with(claim)
    return Excerpt(claim.label, claim.source, before, text[start:end], after, problem)
