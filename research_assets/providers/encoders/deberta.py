"""A DeBERTa-v3 classifier of sentence pairs, on numpy. It differs from BERT in how attention sees positions."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from research_assets.providers.encoders.bert import Bert, Floats, apply_gelu, softmax
from research_assets.providers.encoders.catalog import INFERENCE

MOST_TOKENS = INFERENCE.most_tokens
"""Up to 128, each distance between two tokens has a position vector of its own."""


class Deberta(Bert):
    def __init__(self, path: Path, *, layers: int, attention_heads: int) -> None:
        super().__init__(path, layers=layers, attention_heads=attention_heads, prefix="deberta.")
        self._distances = cache(self._projected_distances)

    def label_chances(self, sentences: Sequence[Sequence[int]]) -> Floats:
        firsts = np.stack([rows[0] for rows in self._last_states(sentences)])
        pooled = self._dense(firsts, "pooler.dense")
        apply_gelu(pooled)
        return softmax(self._dense(pooled, "classifier"))

    def _embed(self, sentences: Sequence[Sequence[int]]) -> Floats:
        words = self._tensor("embeddings.word_embeddings.weight")
        return self._normalize(words[[token for sentence in sentences for token in sentence]], "embeddings.LayerNorm")

    def _attend(self, states: Floats, lengths: Sequence[int], layer: str) -> Floats:
        projected = [self._dense(states, f"{layer}.attention.self.{name}_proj") for name in ("query", "key", "value")]
        distance_query, distance_key = self._distances(layer)
        context, start = np.empty_like(states), 0
        for length in lengths:
            rows = slice(start, start + length)
            query, key, value = (self._by_head(each[rows]) for each in projected)
            near = slice(MOST_TOKENS - length, MOST_TOKENS + length)
            i, j = np.ogrid[:length, :length]
            scores = query @ key.swapaxes(1, 2)
            scores += (query @ distance_key[:, near].swapaxes(1, 2))[:, i, i - j + length]
            scores += (key @ distance_query[:, near].swapaxes(1, 2))[:, j, i - j + length]
            context[rows] = (
                (softmax(scores / math.sqrt(3 * query.shape[-1])) @ value).swapaxes(0, 1).reshape(length, -1)
            )
            start += length
        return context

    def _projected_distances(self, layer: str) -> tuple[Floats, Floats]:
        table = self._tensor("encoder.rel_embeddings.weight")
        middle = len(table) // 2
        near = self._normalize(table[middle - MOST_TOKENS : middle + MOST_TOKENS].copy(), "encoder.LayerNorm")
        query, key = (self._dense(near, f"{layer}.attention.self.{name}_proj") for name in ("query", "key"))
        return self._by_head(query), self._by_head(key)

    def _by_head(self, rows: Floats) -> Floats:
        return rows.reshape(len(rows), self._heads, -1).swapaxes(0, 1)
