"""A claim in its stored source, as text."""

from collections.abc import Collection
from dataclasses import dataclass

from research_assets.engine.claims import StoredEvidence, claims_of
from research_assets.engine.mission_results import MissionResults
from research_assets.engine.sources import Claim
from research_assets.models import Source
from research_assets.store.blobs import MissingEvidenceError

_CONTEXT = 1500
_MAX_SHOWN = 12


@dataclass(frozen=True)
class Excerpt:
    label: str
    source: Source
    before: str
    quote: str
    after: str
    problem: str | None


def cited(results: MissionResults) -> dict[str, Claim]:
    """The claims that have a source, each by an id that outlasts other changes to the mission."""
    found: dict[str, Claim] = {}
    for claim in claims_of(results):
        if claim.source and claim.quote is not None:
            found.setdefault(claim.id, claim)
    return found


def excerpts(results: MissionResults, claim_id: str) -> list[Excerpt]:
    """Of the claims whose id begins so."""
    claims, stored = cited(results), StoredEvidence(results.run_dir)
    chosen = [claim for key, claim in claims.items() if claim_id and key.startswith(claim_id)]
    names = {name for claim in claims.values() for name in claim.names}
    return [_excerpt(stored, claim, names) for claim in chosen[:_MAX_SHOWN]]


def _excerpt(stored: StoredEvidence, claim: Claim, all_names: Collection[str]) -> Excerpt:
    assert claim.source is not None
    try:
        text, start, end = stored.text_of(claim).located(claim.quote or "", claim.names, all_names)
    except MissingEvidenceError:
        text, start, end = "", 0, 0
    before = "… " * (start > _CONTEXT) + text[max(start - _CONTEXT, 0) : start]
    after = text[end : end + _CONTEXT] + " …" * (len(text) > end + _CONTEXT)
    problem = claim.problem or stored.problem_with(claim)
    return Excerpt(claim.label, claim.source, before, text[start:end], after, problem)
