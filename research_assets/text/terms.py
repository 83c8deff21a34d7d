"""English words as search terms, and BM25 over them."""

import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from research_assets.text.folding import fold
from research_assets.text.word_lists import COMMON

_WORD = re.compile(r"[^\W_]+")
_SATURATION, _LENGTH_EFFECT = 1.2, 0.75
_per_thread = threading.local()


@cache
def stop_words() -> frozenset[str]:
    return frozenset(COMMON.words("terms", "stop_words"))


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower() if text.isascii() else fold(text))


def terms_of(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    stop = stop_words()
    return list(_stemmer().stemWords([word for word in words_of(text) if word not in stop]))


def _stemmer() -> Any:
    """A stemmer keeps state, so each thread has its own."""
    if not hasattr(_per_thread, "stemmer"):
        import Stemmer  # type: ignore[import-not-found]

        _per_thread.stemmer = Stemmer.Stemmer("english")
    return _per_thread.stemmer


class Bm25:
    def __init__(self, documents: Iterable[Sequence[str]]) -> None:
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._lengths = []
        for index, terms in enumerate(documents):
            self._lengths.append(len(terms))
            for term, count in Counter(terms).items():
                self._counts[term][index] = count
        self._mean_length = sum(self._lengths) / (len(self._lengths) or 1) or 1

    def rarity(self, term: str) -> float:
        having = len(self._counts.get(term, ()))
        return math.log(1 + (len(self._lengths) - having + 0.5) / (having + 0.5))

    def knows(self, term: str) -> bool:
        return term in self._counts

    def scores(self, query: Iterable[str] | Mapping[str, float]) -> list[float]:
        """One for each document. A mapping gives each term a weight."""
        scores = [0.0] * len(self._lengths)
        for term, weight in (query if isinstance(query, Mapping) else dict.fromkeys(query, 1.0)).items():
            worth = weight * self.rarity(term) * (_SATURATION + 1)
            for index, count in self._counts.get(term, {}).items():
                damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * self._lengths[index] / self._mean_length)
                scores[index] += worth * count / (count + damping)
        return scores
