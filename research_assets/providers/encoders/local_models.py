"""The small English models, as phases and readers ask them. Each answer is None if its model cannot be had."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from research_assets.providers.encoders.catalog import INFERENCE, MEANING, EncoderSpec
from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.providers.encoders.loading import load_encoder
from research_assets.store.documents import digest
from research_assets.store.evidence import Evidence, Reply, Request

_DIGITS = 4


@dataclass(frozen=True)
class LocalModels:
    evidence: Evidence | None = None
    """Records each answer, so that a resume computes nothing twice and a replay needs no model."""
    on_missing: Callable[[str], None] = lambda _reason: None

    def nearness(self, question: str, texts: Sequence[str]) -> list[float] | None:
        """How near in meaning each text is to the question, as a cosine."""

        def compute(download: bool) -> object:
            vectors = load_encoder(MEANING, download=download).remembered([question, *texts])
            return [round(float(value), _DIGITS) for value in vectors[1:] @ vectors[0]]

        found: list[float] | None = self._answer(MEANING, [question, *texts], compute)
        return found

    def inference(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]] | None:
        """For each statement and claim, the chances that the statement contradicts the claim and that it entails it."""

        def compute(download: bool) -> object:
            chances = load_encoder(INFERENCE, download=download).classify(pairs)
            return [[round(float(value), _DIGITS) for value in row[:2]] for row in chances]

        found = self._answer(INFERENCE, pairs, compute)
        return found and [(against, entailed) for against, entailed in found]

    def _answer(self, spec: EncoderSpec, inputs: object, compute: Callable[[bool], object]) -> Any:
        def outcome() -> object:
            try:
                return compute(not (self.evidence and self.evidence.replaying))
            except ModelUnavailableError as error:
                return str(error)

        def reply() -> Reply:
            return Reply("ok", json.dumps(outcome()).encode(), "application/json")

        if self.evidence:
            request = Request("model", f"{spec.purpose} model", digest(inputs), {"model": spec.repo_id})
            answer = json.loads(self.evidence.body(self.evidence.recorded(request, reply, offline=True)))
        else:
            answer = outcome()
        if isinstance(answer, str):
            self.on_missing(answer)
        return None if isinstance(answer, str) else answer
