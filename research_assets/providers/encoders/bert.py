"""BERT's forward pass on numpy, over a memory-mapped safetensors file."""

import json
import math
import mmap
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_HEADER_LENGTH_BYTES = 8
_NORM_EPSILON = 1e-12
_ROWS_IN_CPU_CACHE = 32


class Bert:
    def __init__(self, path: Path, *, layers: int, attention_heads: int, prefix: str = "") -> None:
        self._layers = layers
        self._heads = attention_heads
        with path.open("rb") as file:
            header_length = int.from_bytes(file.read(_HEADER_LENGTH_BYTES), "little")
            self._index = {name.removeprefix(prefix): at for name, at in json.loads(file.read(header_length)).items()}
            self._data_start = file.tell()
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def mean_states(self, sentences: Sequence[Sequence[int]]) -> Floats:
        """The mean of each sentence's last hidden states. Fastest when sentences of one length are neighbours."""
        return np.stack([rows.mean(axis=0) for rows in self._last_states(sentences)])

    def _last_states(self, sentences: Sequence[Sequence[int]]) -> list[Floats]:
        """The tokens of all sentences form one matrix, so no work goes into padding."""
        lengths = [len(sentence) for sentence in sentences]
        states = self._embed(sentences)
        for layer in range(self._layers):
            states = self._encode(states, lengths, f"encoder.layer.{layer}")
            self._release_pages()
        return np.split(states, np.cumsum(lengths)[:-1])

    def _embed(self, sentences: Sequence[Sequence[int]]) -> Floats:
        words = self._tensor("embeddings.word_embeddings.weight")
        positions = self._tensor("embeddings.position_embeddings.weight")
        rows = []
        for sentence in sentences:
            rows.append(words[list(sentence)] + positions[: len(sentence)] + self._segments(sentence))
            self._release_pages()
        return self._normalize(np.concatenate(rows), "embeddings.LayerNorm")

    def _segments(self, _sentence: Sequence[int]) -> Floats:
        first: Floats = self._tensor("embeddings.token_type_embeddings.weight")[0]
        return first

    def _encode(self, states: Floats, lengths: Sequence[int], layer: str) -> Floats:
        attended = self._dense(self._attend(states, lengths, layer), f"{layer}.attention.output.dense")
        attended += states
        states = self._normalize(attended, f"{layer}.attention.output.LayerNorm")
        widened = self._dense(states, f"{layer}.intermediate.dense")
        apply_gelu(widened)
        output = self._dense(widened, f"{layer}.output.dense")
        output += states
        return self._normalize(output, f"{layer}.output.LayerNorm")

    def _attend(self, states: Floats, lengths: Sequence[int], layer: str) -> Floats:
        projections = [self._dense(states, f"{layer}.attention.self.{name}") for name in ("query", "key", "value")]
        context = np.empty_like(states)
        start = 0
        for length, run in groupby(lengths):
            count = len(list(run))
            rows = slice(start, start + count * length)
            query, key, value = (p[rows].reshape(count, length, self._heads, -1).swapaxes(1, 2) for p in projections)
            shares = softmax(query @ key.swapaxes(2, 3) / math.sqrt(query.shape[-1]))
            context[rows] = (shares @ value).swapaxes(1, 2).reshape(count * length, -1)
            start = rows.stop
        return context

    def _dense(self, states: Floats, name: str) -> Floats:
        output: Floats = states @ self._tensor(f"{name}.weight").T
        output += self._tensor(f"{name}.bias")
        return output

    def _normalize(self, states: Floats, name: str) -> Floats:
        """Layer normalization, in place."""
        states -= states.mean(axis=1, keepdims=True)
        variance = np.einsum("ij,ij->i", states, states) / states.shape[1]
        states /= np.sqrt(variance + _NORM_EPSILON)[:, None]
        states *= self._tensor(f"{name}.weight")
        states += self._tensor(f"{name}.bias")
        return states

    def _tensor(self, name: str) -> Floats:
        entry = self._index[name]
        return np.ndarray(entry["shape"], "<f4", self._map, self._data_start + entry["data_offsets"][0])

    def _release_pages(self) -> None:
        """Keeps one layer resident rather than the whole file. The pages stay in the system's file cache."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)


class PairBert(Bert):
    """Scores two texts that are joined by the separator which also ends them."""

    def logits(self, sentences: Sequence[Sequence[int]]) -> Floats:
        firsts = np.stack([rows[0] for rows in self._last_states(sentences)])
        return self._dense(np.tanh(self._dense(firsts, "pooler.dense")), "classifier")[:, 0]

    def _segments(self, sentence: Sequence[int]) -> Floats:
        is_second = np.arange(len(sentence)) > sentence.index(sentence[-1])
        return self._tensor("embeddings.token_type_embeddings.weight").take(is_second.astype(int), axis=0)

    def _release_pages(self) -> None:
        """It is small, and several threads read it."""


class SpanBert(Bert):
    """DistilBERT, which names BERT's tensors otherwise and has no segments, with a head that marks a span."""

    _NAMES = (
        ("encoder.", "transformer."),
        ("attention.self.query", "attention.q_lin"),
        ("attention.self.key", "attention.k_lin"),
        ("attention.self.value", "attention.v_lin"),
        ("attention.output.dense", "attention.out_lin"),
        ("attention.output.LayerNorm", "sa_layer_norm"),
        ("intermediate.dense", "ffn.lin1"),
        ("output.dense", "ffn.lin2"),
        ("output.LayerNorm", "output_layer_norm"),
    )

    def bounds(self, sentences: Sequence[Sequence[int]]) -> Floats:
        """For each token of one sentence, the logits of a span's starting and of its ending there."""
        return self._dense(self._last_states(sentences)[0], "qa_outputs")[None]

    def _segments(self, _sentence: Sequence[int]) -> Floats:
        return np.zeros(1, np.float32)

    def _tensor(self, name: str) -> Floats:
        for usual, own in self._NAMES:
            name = name.replace(usual, own)
        return super()._tensor(name)


def softmax(scores: Floats) -> Floats:
    shares: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
    return shares


def apply_gelu(states: Floats) -> None:
    """GELU in place, in its tanh form since numpy has no erf, written as the equal and faster x * sigmoid(2u)."""
    scale = -2 * math.sqrt(2 / math.pi)
    with np.errstate(over="ignore"):
        for start in range(0, len(states), _ROWS_IN_CPU_CACHE):
            block = states[start : start + _ROWS_IN_CPU_CACHE]
            block /= 1 + np.exp(block * (scale + scale * 0.044715 * block * block))
