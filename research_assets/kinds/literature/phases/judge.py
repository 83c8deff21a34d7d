"""The built-in judge: how likely each paper is to belong, from the question and from a reviewer's scores."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from research_assets.kinds.literature.models import Paper, ScanTask
from research_assets.kinds.literature.reading.abstracts import design_of
from research_assets.kinds.literature.reading.brief import concepts_of
from research_assets.kinds.literature.reading.vocabulary import listed
from research_assets.text.bm25 import Bm25
from research_assets.text.terms import stop_words, terms_of, words_of

Floats = NDArray[np.floating]
Encode = Callable[[Sequence[str]], Floats | None]

# How much each signal counts, in standard deviations. docs/accuracy.md says how they were chosen.
WEIGHTS = {"words": 0.3, "meaning": 1.0, "like_best_words": 0.5, "like_best_meaning": 1.0, "cited": 0.6, "design": 2.0}
_EXAMPLES = 10
_VOCABULARY = 6000
_CRITERIA_WEIGHT = 0.3
_VARIANCE = 8
_NEWTON_STEPS = 6
_MEANING_SHARE = 0.3
_DESIGN_SHARE = 0.05
# The best paper's chance, and where that has halved: at this place, or in a small pool at this share of it.
_BEST_CHANCE, _HALVED_AT, _HALVED_AT_SHARE = 0.6, 30, 0.3
# Cosines: a paper under the first is about something else, and from the second on it may be about the question.
_UNRELATED, _RELATED = 0.1, 0.35


@dataclass(frozen=True)
class Verdicts:
    promise: Floats
    """Orders the papers. Between 0 and 1 it is an estimate of the chance that one belongs."""
    criteria: list[list[str]]
    """For each paper, the ids of the sub-criteria that it meets."""

    @property
    def order(self) -> list[int]:
        return [int(index) for index in np.argsort(-self.promise, kind="stable")]


class BuiltInJudge:
    def __init__(self, task: ScanTask, papers: Sequence[Paper], vectors: Floats | None, encode: Encode) -> None:
        """`vectors` are the papers', and None without the model."""
        self._task, self._papers, self._vectors = task, papers, vectors
        self._terms = [terms_of(f"{paper.title} {paper.text}") for paper in papers]
        self._words = _tf_idf(self._terms)
        self._wanted = [criterion for criterion in task.criteria if not criterion.excludes]
        self._asked = None if vectors is None else encode([task.raw_query, *(c.text for c in self._wanted)])
        self._designs = np.array([self._design_merit(paper) for paper in papers])

    def verdicts(self, kept: Mapping[int, float] | None = None) -> Verdicts:
        """`kept` says, by a paper's place, how surely a reviewer wants it: from 0 to 1."""
        return Verdicts(self._learnt(self._prior, kept) if kept else self._prior, self._criteria_met)

    def telling_words(self, places: Sequence[int], count: int) -> list[str]:
        """The words, as spelt, that set those papers apart from the pool. A title's count twice."""
        held = [set(words_of(paper.text)) for paper in self._papers]
        in_pool = Counter(word for words in held for word in words)
        shared = Counter(word for at in places for word in (*held[at], *set(words_of(self._papers[at].title))))
        empty = stop_words() | listed("filler")
        fitting = [
            word for word, n in shared.items() if n > 2 and len(word) > 3 and word.isalpha() and word not in empty
        ]
        return sorted(fitting, key=lambda word: (-shared[word] * math.log(1 + len(held) / in_pool[word]), word))[:count]

    @cached_property
    def _prior(self) -> Floats:
        question = terms_of(" ".join(concepts_of(self._task.raw_query)))
        criteria = terms_of(" ".join(concepts_of(". ".join(criterion.text for criterion in self._wanted))))
        query = dict.fromkeys(criteria, _CRITERIA_WEIGHT) | dict.fromkeys(question, 1.0)
        by_words = Bm25.of(self._terms).scores(query)
        signals: dict[str, Floats] = {"words": _standard(by_words)}
        related: Floats = np.minimum(by_words / (by_words.max() or 1) * 4, 1)
        if self._vectors is not None and self._asked is not None:
            nearness = self._vectors @ self._asked[0]
            signals["meaning"] = _standard(nearness)
            related = np.clip((nearness - _UNRELATED) / (_RELATED - _UNRELATED), 0.01, 1)
        signals["design"] = self._designs
        examples = np.argsort(-_weighed(signals), kind="stable")[:_EXAMPLES]
        signals["like_best_words"] = _standard(self._words @ self._words[examples].mean(axis=0))
        if self._vectors is not None:
            signals["like_best_meaning"] = _standard(self._vectors @ self._vectors[examples].mean(axis=0))
        signals["cited"] = self._links_with(np.argsort(-_weighed(signals), kind="stable")[: 5 * _EXAMPLES])
        places = np.argsort(np.argsort(-_weighed(signals), kind="stable"), kind="stable")
        halved_at = min(_HALVED_AT, _HALVED_AT_SHARE * len(places))
        chances: Floats = _BEST_CHANCE / (1 + places / halved_at) * related
        return chances

    def _learnt(self, prior: Floats, kept: Mapping[int, float]) -> Floats:
        """A Gaussian-process classifier around the prior, so that a few scores move it only a little."""
        places, wanted = list(kept), np.array(list(kept.values()))
        alike = self._words @ self._words[places].T
        if self._vectors is not None:
            centred = self._vectors - self._vectors.mean(axis=0)
            alike = (1 - _MEANING_SHARE) * alike + _MEANING_SHARE * centred @ centred[places].T
        alike = _VARIANCE * (alike + _DESIGN_SHARE * np.outer(self._designs, self._designs[places]))
        # Scaled first to how much the reviewer keeps: a run of near misses is no reason to leave the subject.
        chance = np.clip(prior * (wanted.sum() + 1) / (prior[places].sum() + 1), 1e-4, 0.9)
        odds, shift = np.log(chance / (1 - chance)), np.zeros(len(prior))
        for _ in range(_NEWTON_STEPS):
            now = _logistic(odds[places] + shift[places])
            slope = now * (1 - now)
            system = np.eye(len(places)) + slope[:, None] * alike[places]
            shift = alike @ np.linalg.solve(system, slope * shift[places] + wanted - now)
        return _logistic(odds + shift)

    def _design_merit(self, paper: Paper) -> float:
        """Reviews include primary studies, and for a treatment above all its trials, unless they ask for reviews."""
        asked, design = set(words_of(self._task.raw_query)), design_of(paper)
        wants_reviews = not asked.isdisjoint(("reviews", "surveys", "overviews"))
        merit = 0.0 if paper.abstract else -0.5
        if design and design.secondary:
            return merit + (0.5 if wants_reviews else -1)
        if design and not asked.isdisjoint(listed("interventions")):
            return merit + design.trial - design.weak
        return merit

    def _links_with(self, best: NDArray[np.intp]) -> Floats:
        """How many of the best papers cite each paper."""
        citing = Counter(cited for place in best for cited in set(self._papers[place].references))
        return np.log1p([citing[paper.openalex_id or ""] for paper in self._papers])

    @cached_property
    def _criteria_met(self) -> list[list[str]]:
        met: list[list[str]] = [[] for _ in self._papers]
        held = [set(terms) for terms in self._terms]
        for number, criterion in enumerate(self._wanted, 1):
            wanted = set(terms_of(" ".join(concepts_of(criterion.text))))
            nearness = None if self._vectors is None or self._asked is None else self._vectors @ self._asked[number]
            for place, terms in enumerate(held):
                share = len(wanted & terms) / (len(wanted) or 1)
                if share > 0.6 or (nearness is not None and nearness[place] + share / 4 >= 0.55):
                    met[place].append(criterion.id)
        return met


def _weighed(signals: Mapping[str, Floats]) -> Floats:
    total: Floats = np.sum([WEIGHTS[name] * values for name, values in signals.items()], axis=0)
    return total


def _logistic(odds: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(odds / 2)) / 2
    return chances


def _standard(values: Floats) -> Floats:
    standard: Floats = (values - values.mean()) / (values.std() or 1)
    return standard


def _tf_idf(documents: Sequence[Sequence[str]]) -> Floats:
    having = Counter(term for terms in documents for term in dict.fromkeys(terms))
    columns = {term: column for column, (term, count) in enumerate(having.most_common(_VOCABULARY)) if count > 1}
    matrix = np.zeros((len(documents), len(columns)), dtype=np.float32)
    for row, terms in enumerate(documents):
        for term, count in Counter(terms).items():
            if term in columns:
                matrix[row, columns[term]] = (1 + math.log(count)) * math.log(1 + len(documents) / having[term])
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)
    return matrix
