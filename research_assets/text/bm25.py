"""BM25, as arrays that are quick to store and to load."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75


@dataclass(frozen=True)
class Bm25:
    size: int
    columns: dict[str, int]
    starts: NDArray[np.int64]
    """Where each term's run begins in the two arrays below."""
    documents: NDArray[np.int32]
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, documents: Iterable[Sequence[str]]) -> "Bm25":
        columns: dict[str, int] = {}
        terms, counts, distinct, lengths = list[int](), list[int](), [], []
        for document in documents:
            counted = Counter(document)
            terms += [columns.setdefault(term, len(columns)) for term in counted]
            counts += counted.values()
            distinct.append(len(counted))
            lengths.append(len(document))
        owners = np.repeat(np.arange(len(lengths), dtype=np.int32), distinct)
        relative = np.array(lengths)[owners] / (sum(lengths) / (len(lengths) or 1) or 1)
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative)
        weights = np.array(counts) * (_SATURATION + 1) / (np.array(counts) + damping)
        order = np.argsort(terms, kind="stable")
        starts = np.searchsorted(np.array(terms)[order], np.arange(len(columns) + 1))
        return cls(len(lengths), columns, starts, owners[order], weights[order].astype(np.float32))

    @classmethod
    def load(cls, file: BinaryIO) -> "Bm25":
        with np.load(file) as stored:
            columns = {term: at for at, term in enumerate(stored["terms"].tobytes().decode().split("\n"))}
            return cls(int(stored["size"]), columns, stored["starts"], stored["documents"], stored["weights"])

    def save(self, file: BinaryIO) -> None:
        terms = np.frombuffer("\n".join(self.columns).encode(), np.uint8)
        np.savez(file, size=self.size, terms=terms, starts=self.starts, documents=self.documents, weights=self.weights)

    def count(self, term: str) -> int:
        """How many documents have it."""
        return len(self.documents[self._run(term)])

    def rarity(self, term: str) -> float:
        having = self.count(term)
        return math.log(1 + (self.size - having + 0.5) / (having + 0.5))

    def scores(self, query: Iterable[str] | Mapping[str, float]) -> NDArray[np.float64]:
        """One for each document. A mapping gives each term a weight."""
        scores = np.zeros(self.size)
        for term, weight in (query if isinstance(query, Mapping) else dict.fromkeys(query, 1.0)).items():
            run = self._run(term)
            scores[self.documents[run]] += weight * self.rarity(term) * self.weights[run]
        return scores

    def _run(self, term: str) -> slice:
        column = self.columns.get(term)
        return slice(0, 0) if column is None else slice(*self.starts[column : column + 2])
