"""The built-in judge: how likely each paper is to belong, from the question and from a reviewer's scores."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.reading.abstracts import design_of
from research_assets.kinds.literature.reading.brief import concepts_of
from research_assets.kinds.literature.reading.vocabulary import FILLER, INTERVENTIONS
from research_assets.text.bm25 import Bm25
from research_assets.text.terms import stop_words, terms_of, words_of

Floats = NDArray[np.floating]
Encode = Callable[[Sequence[str]], Floats | None]

# How much each signal adds to the log-odds. training/fit_screening.py fits them, and tests them on unseen questions.
WEIGHTS = {
    "words": 0.1,
    "meaning": 0.7,
    "design": 1.6,  # Not fitted: recall is the same from 0.7 to 2, and this keeps reviews out of the top.
    "figures": 0.3,
    "like_best_words": 0.6,
    "like_best_meaning": 0.6,
    "cited": 1.55,
}
_EXAMPLES, _EXAMPLES_SHARE, _CITING = 30, 0.2, 50
_VOCABULARY = 6000
_CRITERIA_WEIGHT = 0.3
_VARIANCE = 8
_NEWTON_STEPS = 6
_PRIOR_SCORES = 5
_MEANING_SHARE = 0.5
_DESIGN_SHARE = 0.05
# Ranges of cosines with the question: over the first a paper comes onto its subject, and over the second near it.
_RELATED, _NEAR = (0.1, 0.35), (0.3, 0.6)
# Some paper of any pool is the nearest. Unless one reaches this cosine, none is taken to bear on the question.
_MIN_BEST_SIMILARITY = 0.53
_WORDS_WEIGHT, _MIN_BEST_WITH_WORDS, _MAX_NEAR_BY_WORDS = 0.25, 0.58, 5
_CHANCE_IF_NONE_BEARS = 0.05


class BuiltInJudge:
    def __init__(self, task: ScanTask, papers: Sequence[Paper], vectors: Floats | None, encode: Encode) -> None:
        """`vectors` are the papers', and None without the model."""
        self._task, self.papers, self._vectors = task, papers, vectors
        self._terms = [terms_of(f"{paper.title} {paper.text}") for paper in papers]
        self._words = _tf_idf(self._terms)
        self._wanted = [criterion for criterion in task.criteria if not criterion.excludes]
        self._asked = None if vectors is None else encode([task.raw_query, *(c.text for c in self._wanted)])
        self._question = terms_of(" ".join(concepts_of(task.raw_query)))
        self._centred = None if vectors is None else vectors - vectors.mean(axis=0)
        asked = set(self._question)
        shares = np.array([len(asked.intersection(terms)) / (len(asked) or 1) for terms in self._terms])
        if vectors is None or self._asked is None:
            # Without the model, a figure like the cosine from the question's words that each paper has.
            self._similarity: Floats = 0.1 + 0.85 * shares
            self._with_words = self._similarity
        else:
            self._similarity = vectors @ self._asked[0]
            # A broad question is far from any one paper, which may make up for that with the question's words.
            self._with_words = self._similarity + _WORDS_WEIGHT * shares
        self._designs = np.array([self._design_score(paper) for paper in papers])

    def probabilities(self, kept: Mapping[int, float] | None = None) -> Floats:
        """That each paper belongs. For a scored one, it is what the other scores would predict.

        `kept` says, by a paper's place, how surely a reviewer wants it: from 0 to 1.
        """
        chances = logistic(self._learnt(kept) if kept else self._prior)
        is_near = (self._similarity >= _MIN_BEST_SIMILARITY) | (self._with_words >= _MIN_BEST_WITH_WORDS)
        return chances if is_near.any() or any((kept or {}).values()) else chances * _CHANCE_IF_NONE_BEARS

    def telling_words(self, places: Sequence[int], count: int) -> list[str]:
        """The words, as spelt, that set those papers apart from the pool. A title's count twice."""
        held = [set(words_of(paper.text)) for paper in self.papers]
        in_pool = Counter(word for words in held for word in words)
        shared = Counter(word for at in places for word in (*held[at], *set(words_of(self.papers[at].title))))
        empty = stop_words() | FILLER
        fitting = [
            word for word, n in shared.items() if n > 2 and len(word) > 3 and word.isalpha() and word not in empty
        ]
        return sorted(fitting, key=lambda word: (-shared[word] * math.log(1 + len(held) / in_pool[word]), word))[:count]

    @cached_property
    def signals(self) -> dict[str, Floats]:
        """What is known of each paper before any is scored, by the names of `WEIGHTS`."""
        criteria = terms_of(" ".join(concepts_of(". ".join(criterion.text for criterion in self._wanted))))
        query = dict.fromkeys(criteria, _CRITERIA_WEIGHT) | dict.fromkeys(self._question, 1.0)
        # A primary study's abstract reports figures.
        digits = [sum(map(str.isdigit, text)) / (len(text) + 1) for text in (p.abstract or "" for p in self.papers)]
        signals = {
            "words": _z_scores(Bm25.of(self._terms).scores(query)),
            "meaning": _z_scores(self._similarity),
            "design": self._designs,
            "figures": _z_scores(np.sqrt(digits)),
        }
        first = 0.3 * signals["words"] + signals["meaning"] + 2 * signals["design"]
        examples = best_first(first)[: min(_EXAMPLES, math.ceil(_EXAMPLES_SHARE * len(first)))]
        signals["like_best_words"] = _likeness(self._words, examples)
        if self._centred is not None:
            signals["like_best_meaning"] = _likeness(_unit(self._centred), examples)
        return signals | {"cited": self._links_with(best_first(_weighed(signals))[:_CITING])}

    @cached_property
    def _prior(self) -> Floats:
        """Log-odds. The signals order the papers, and the number that are near the question sets the level."""
        near, with_words = (
            float(np.square(np.interp(each, _NEAR, (0, 1))).sum()) for each in (self._similarity, self._with_words)
        )
        near = max(near, min(with_words, _MAX_NEAR_BY_WORDS))
        odds = _weighed(self.signals) + np.log(np.interp(self._similarity, _RELATED, (0.01, 1)))
        # A review includes most of a few papers on its subject, and a falling share of many.
        return odds + _shift_to(odds, max(min(0.6 * near, 2.5 * math.sqrt(near)), 0.01))

    def _learnt(self, kept: Mapping[int, float]) -> Floats:
        """Log-odds, from a Gaussian-process classifier around the prior, so that a few scores move it only a little."""
        places, wanted = list(kept), np.array(list(kept.values()))
        alike = self._words @ self._words[places].T
        if self._centred is not None:
            alike = (1 - _MEANING_SHARE) * alike + _MEANING_SHARE * self._centred @ self._centred[places].T
        alike = 1 + _VARIANCE * (alike + _DESIGN_SHARE * np.outer(self._designs, self._designs[places]))
        # Moved first to how much the reviewer keeps: a run of near misses is no reason to leave the subject.
        expected = logistic(self._prior[places]).sum()
        level = (len(places) * wanted.sum() + _PRIOR_SCORES * expected) / (len(places) + _PRIOR_SCORES)
        odds, shift = self._prior + _shift_to(self._prior[places], level), np.zeros(len(self._prior))
        for _ in range(_NEWTON_STEPS):
            now = logistic(odds[places] + shift[places])
            slope = now * (1 - now)
            system = np.eye(len(places)) + slope[:, None] * alike[places]
            pulls = np.linalg.solve(system, slope * shift[places] + wanted - now)
            shift = alike @ pulls
        # Each score's own pull is taken out, by Laplace's approximation to leaving it out.
        variance = np.diag(np.linalg.solve(system.T, alike[places]))
        shift[places] -= pulls * variance / (1 - slope * variance)
        return odds + shift

    def _design_score(self, paper: Paper) -> float:
        """Reviews include primary studies, and for a treatment above all its trials, unless they ask for reviews."""
        asked, design = set(words_of(self._task.raw_query)), design_of(paper)
        wants_reviews = not asked.isdisjoint(("reviews", "surveys", "overviews"))
        score = 0.0 if paper.abstract else -0.5
        if design == "secondary":
            return score + (0.5 if wants_reviews else -1)
        if design and not asked.isdisjoint(INTERVENTIONS):
            return score + (design == "trial") - (design == "weak")
        return score

    def _links_with(self, best: list[int]) -> Floats:
        """How many of the best papers cite each paper."""
        citing = Counter(cited for place in best for cited in set(self.papers[place].references))
        return np.log1p([citing[paper.openalex_id or ""] for paper in self.papers])

    @cached_property
    def criteria_met(self) -> list[list[str]]:
        """For each paper, the ids of the sub-criteria that it bears on."""
        met: list[list[str]] = [[] for _ in self.papers]
        held = [set(terms) for terms in self._terms]
        for number, criterion in enumerate(self._wanted, 1):
            wanted = set(terms_of(" ".join(concepts_of(criterion.text))))
            similarity = None if self._vectors is None or self._asked is None else self._vectors @ self._asked[number]
            for place, terms in enumerate(held):
                share = len(wanted & terms) / (len(wanted) or 1)
                if share > 0.6 or (similarity is not None and similarity[place] + share / 4 >= 0.55):
                    met[place].append(criterion.id)
        return met


def best_first(values: Floats) -> list[int]:
    return [int(place) for place in np.argsort(-values, kind="stable")]


def _weighed(signals: Mapping[str, Floats]) -> Floats:
    total: Floats = np.sum([WEIGHTS[name] * values for name, values in signals.items()], axis=0)
    return total


def logistic(odds: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(odds / 2)) / 2
    return chances


def _shift_to(odds: Floats, total: float) -> float:
    """What to add to the log-odds so that their chances sum to `total`, by bisection."""
    shift = 0.0
    for step in 16 / 2 ** np.arange(24):
        shift += step if logistic(odds + shift).sum() < total else -step
    return shift


def _likeness(rows: Floats, examples: list[int]) -> Floats:
    """To the examples. An example is compared only with the others, so that a stray one is not held up by itself."""
    total = rows @ rows[examples].sum(axis=0)
    if len(examples) > 1:
        with_others = total[examples] - np.square(rows[examples]).sum(axis=1)
        total[examples] = with_others * len(examples) / (len(examples) - 1)
    return _z_scores(total)


def _unit(rows: Floats) -> Floats:
    unit: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return unit


def _z_scores(values: Floats) -> Floats:
    scores: Floats = (values - values.mean()) / (values.std() or 1)
    return scores


def _tf_idf(documents: Sequence[Sequence[str]]) -> Floats:
    having = Counter(term for terms in documents for term in dict.fromkeys(terms))
    columns = {term: column for column, (term, count) in enumerate(having.most_common(_VOCABULARY)) if count > 1}
    matrix = np.zeros((len(documents), len(columns)), dtype=np.float32)
    for row, terms in enumerate(documents):
        for term, count in Counter(terms).items():
            if term in columns:
                matrix[row, columns[term]] = (1 + math.log(count)) * math.log(1 + len(documents) / having[term])
    # In place, since the matrix of a large import is large.
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)
    return matrix
