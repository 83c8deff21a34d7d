"""BM25, as arrays that are quick to store and to load."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

K1, B = 1.2, 0.75
_RIDGE = 0.3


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
        damping = K1 * (1 - B + B * relative)
        weights = np.array(counts) * (K1 + 1) / (np.array(counts) + damping)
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

    def predicted(self, known: Mapping[int, float]) -> NDArray[np.float64]:
        """A value for each document, less the mean, from the known values of some. It is ridge regression on terms."""
        terms, weights = self._unit_vectors
        rows = np.full(self.size, -1)
        rows[list(known)] = np.arange(len(known))
        held = np.flatnonzero(rows[self.documents] >= 0)
        used, columns = np.unique(terms[held], return_inverse=True)
        matrix, values = np.zeros((len(known), len(used))), np.array(list(known.values()))
        matrix[rows[self.documents[held]], columns] = weights[held]
        fitted = np.zeros(len(self.columns))
        fitted[used] = np.linalg.solve(matrix @ matrix.T + _RIDGE * np.eye(len(known)), values - values.mean()) @ matrix
        return np.bincount(self.documents, weights * fitted[terms], self.size).astype(float)

    @cached_property
    def _unit_vectors(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Beside `documents`: each entry's term, and its weight by IDF in a vector of length 1."""
        counts = np.diff(self.starts)
        terms = np.repeat(np.arange(len(counts)), counts)
        weights = self.weights * np.log(1 + (self.size - counts + 0.5) / (counts + 0.5))[terms]
        return terms, weights / np.sqrt(np.bincount(self.documents, weights**2))[self.documents]

    def _run(self, term: str) -> slice:
        column = self.columns.get(term)
        return slice(0, 0) if column is None else slice(*self.starts[column : column + 2])
