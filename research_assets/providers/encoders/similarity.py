"""How near in meaning texts are to a question, by the small English encoder."""

import json
from collections.abc import Sequence

from research_assets.providers.encoders.catalog import MEANING
from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.providers.encoders.loading import load_encoder
from research_assets.store.documents import digest
from research_assets.store.evidence import Evidence, Reply, Request


def similarities(question: str, texts: Sequence[str], *, download: bool) -> list[float]:
    """Cosines, rounded so that they can be stored. Raises `ModelUnavailableError`."""
    vectors = load_encoder(MEANING, download=download).encode([question, *texts])
    return [round(float(value), 4) for value in vectors[1:] @ vectors[0]]


def recorded_similarities(evidence: Evidence, question: str, texts: Sequence[str]) -> list[float]:
    """Through the evidence, so that a resume computes nothing twice and a replay needs no model."""

    def compute() -> Reply:
        try:
            answer: object = similarities(question, texts, download=not evidence.replaying)
        except ModelUnavailableError as error:
            answer = str(error)
        return Reply("ok", json.dumps(answer).encode(), "application/json")

    request = Request("similarities", "meaning model", digest([question, *texts]), {"model": MEANING.repo_id})
    stored: list[float] | str = json.loads(evidence.body(evidence.recorded(request, compute, offline=True)))
    if isinstance(stored, str):
        raise ModelUnavailableError(stored)
    return stored
