"""The small models, as phases and readers ask them. Each answer is None if its model cannot be had."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from research_assets.providers.encoders.catalog import ANSWERER, EMBEDDER, JUDGE, MULTILINGUAL, RERANKER, EncoderSpec
from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.providers.encoders.loading import load_encoder
from research_assets.store.cache import VECTORS, Cache
from research_assets.store.documents import digest
from research_assets.store.evidence import Evidence, Reply, Request

if TYPE_CHECKING:
    from research_assets.providers.encoders.encoder import Encoder, Floats

_DIGITS = 4
_BATCH = 128
_WORTH_SHOWING = 256
Cosines = Callable[[Sequence[str]], list[float]]


@dataclass(frozen=True)
class LocalModels:
    evidence: Evidence | None = None
    """Records each answer, so that a resume computes nothing twice and a replay needs no model."""
    on_missing: Callable[[str], None] = lambda _reason: None
    on_progress: Callable[[str], None] = lambda _note: None
    cache_dir: Path | None = None
    may_download: bool = True

    def vectors(self, texts: Sequence[str]) -> "Floats | None":
        """A vector of length 1 for each of at least one text."""
        found = self._answer(
            EMBEDDER, ["vectors", texts], lambda download: [b64encode(self._encoded(texts, download)).decode()]
        )
        return None if found is None else _as_vectors(b64decode(found[0]), len(texts))

    def nearest(
        self, question: str, key: str, count: int, explore: Callable[[Cosines], dict[int, float]]
    ) -> dict[int, float] | None:
        """The highest cosines by place, of the texts that `explore` chooses to have encoded. `key` stands for all."""

        def compute(download: bool) -> object:
            asked = load_encoder(EMBEDDER, download=download).remembered([question])[0]
            found = explore(lambda texts: (_as_vectors(self._encoded(texts, download), len(texts)) @ asked).tolist())
            return [[at, round(found[at], _DIGITS)] for at in sorted(found, key=lambda at: (-found[at], at))[:count]]

        found = self._answer(EMBEDDER, ["nearest", question, key, count], compute)
        return None if found is None else dict(found)

    def nearness(self, question: str, texts: Sequence[str]) -> list[float] | None:
        """How near in meaning each text is to the question, as a cosine."""
        asked = [question, *texts]
        return self._numbers(EMBEDDER, asked, lambda model: (vectors := model.remembered(asked))[1:] @ vectors[0])

    def relevance(self, question: str, texts: Sequence[str]) -> list[float] | None:
        """How well each of at least one text answers the question. Above 0 it more likely does than not."""
        pairs = [(question, text) for text in texts]
        return self._numbers(RERANKER, [question, *texts], lambda model: model.logits(pairs)[:, 0], digits=2)

    def inference(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]] | None:
        """For each statement and claim, the probabilities of contradiction and of entailment."""
        found = self._numbers(JUDGE, pairs, lambda model: model.classify(pairs)[:, :2])
        return found and [(against, entailed) for against, entailed in found]

    def sentiment(self, texts: Sequence[str]) -> list[tuple[float, float]] | None:
        """By the multilingual classifier, the probabilities of complaint and praise for each of at least one text."""
        found = self._numbers(MULTILINGUAL, texts, lambda model: model.classify_texts(texts)[:, :2])
        return found and [(complaint, praise) for complaint, praise in found]

    def answers(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]] | None:
        """What `Encoder.answers` gives for each of at least one text and question."""
        return self._numbers(ANSWERER, pairs, lambda model: model.answers(pairs))

    def _encoded(self, texts: Sequence[str], download: bool) -> bytes:
        """One byte for each number, which costs no accuracy. With a cache, no text is encoded twice."""
        mission, model = self.evidence.lease.run_dir if self.evidence else None, EMBEDDER.revision
        with Cache(self.cache_dir / VECTORS, mission) if self.cache_dir else nullcontext() as cache:
            known = {text: vector for text in texts if cache and (vector := cache.get(f"{model}\n{text}"))}
            missing = [text for text in dict.fromkeys(texts) if text not in known]
            for start in range(0, len(missing), _BATCH):
                if len(missing) >= _WORTH_SHOWING and start % _WORTH_SHOWING == 0:
                    self.on_progress(f"encoding {start:,} of {len(missing):,} texts")
                batch = missing[start : start + _BATCH]
                vectors = load_encoder(EMBEDDER, download=download).encode(batch)
                scaled = vectors / abs(vectors).max(axis=1, keepdims=True) * 127
                known.update(zip(batch, (row.tobytes() for row in scaled.round().astype("int8")), strict=True))
                if cache:
                    cache.put({f"{model}\n{text}": known[text] for text in batch})
        return b"".join(known[text] for text in texts)

    def _numbers(
        self, spec: EncoderSpec, inputs: object, compute: Callable[["Encoder"], "Floats"], digits: int = _DIGITS
    ) -> list[Any] | None:
        def rounded(download: bool) -> object:
            return compute(load_encoder(spec, download=download)).astype(float).round(digits).tolist()

        found: list[Any] | None = self._answer(spec, inputs, rounded)
        return found

    def _answer(self, spec: EncoderSpec, inputs: object, compute: Callable[[bool], object]) -> Any:
        def outcome() -> object:
            try:
                return compute(self.may_download and not (self.evidence and self.evidence.replaying))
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


def _as_vectors(rows: bytes, count: int) -> "Floats":
    import numpy as np

    matrix = np.frombuffer(rows, np.int8).reshape(count, -1).astype(np.float32)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix
