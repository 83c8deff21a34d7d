"""The small English models, as phases and readers ask them. Each answer is None if its model cannot be had."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from research_assets.providers.encoders.catalog import INFERENCE, MEANING, EncoderSpec
from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.providers.encoders.loading import load_encoder
from research_assets.providers.encoders.vector_cache import cached
from research_assets.store.documents import digest
from research_assets.store.evidence import Evidence, Reply, Request

if TYPE_CHECKING:
    from research_assets.providers.encoders.bert import Floats

_DIGITS = 4
_WORTH_SHOWING = 256


@dataclass(frozen=True)
class LocalModels:
    evidence: Evidence | None = None
    """Records each answer, so that a resume computes nothing twice and a replay needs no model."""
    on_missing: Callable[[str], None] = lambda _reason: None
    on_progress: Callable[[str], None] = lambda _note: None
    cache_dir: Path | None = None

    def vectors(self, texts: Sequence[str]) -> "Floats | None":
        """A vector of length 1 for each of at least one text. They are kept as bytes, which costs no accuracy."""
        import numpy as np

        def encode(chunk: Sequence[str], download: bool) -> list[bytes]:
            vectors = load_encoder(MEANING, download=download).encode(chunk)
            scaled = vectors / np.abs(vectors).max(axis=1, keepdims=True) * 127
            return [row.tobytes() for row in np.round(scaled).astype(np.int8)]

        def show(done: int, wanted: int) -> None:
            if wanted >= _WORTH_SHOWING and done % _WORTH_SHOWING == 0:
                self.on_progress(f"encoding {done:,} of {wanted:,} texts")

        def compute(download: bool) -> object:
            path = self.cache_dir and self.cache_dir / "vectors.sqlite"
            rows = cached(path, MEANING.revision, texts, lambda chunk: encode(chunk, download), show)
            return [b64encode(b"".join(rows)).decode()]

        if (found := self._answer(MEANING, ["vectors", texts], compute)) is None:
            return None
        matrix = np.frombuffer(b64decode(found[0]), np.int8).reshape(len(texts), -1).astype(np.float32)
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
        return matrix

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
