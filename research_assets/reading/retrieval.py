"""Finds the chunks that answer a question: by words and meaning, then reranked, then by following the names in them."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.answerer import nearest_excerpts, read
from research_assets.reading.index import ChunkedDocument, PassageIndex
from research_assets.reading.names import names_in, phrase_of
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of, words_of

# What each signal adds to a chunk's score: for a question of fact, and for one about the asker's own situation.
# docs/accuracy.md says how they were fitted.
FACT_WEIGHTS = {
    "reranked": 2.2,
    "meaning": 4.6,
    "best_sentence": 3.7,
    "subject_asked": 4.2,
    "new_words": 9.5,
    "subject_named": 4.8,
    "names_a_subject": 4.4,
    "shares_a_name": 5.2,
}
ADVICE_WEIGHTS = {"reranked": 2.0, "meaning": 11.0, "best_sentence": 16.0, "words": 6.0, "code": 1.2, "reused": -2.5}
_FUSED, _RERANKED = 60, 24
_MAX_SENTENCES = 10
_NEAREST = 400
# Unrelated texts score under this. In a small folder they would fill the answer, and be stored with it.
_MIN_SIMILARITY = 0.2
_PER_HOP = 6
_RRF_K = 20
_MIN_LEFT_TO_FIND = 0.1
_DECAY = 0.8
# Who asks about their own situation wants the best passages, and not a chain of facts.
_ABOUT_ONESELF = re.compile(r"\b(?:(?<![A-Z][a-z]{2} )I|[Mm]y|[Ww]e|[Oo]ur)\b(?! [A-Z])")
_CAPITALIZED = re.compile(r"(?<= )[A-Z]\w+")
_ANSWERS_FROM, _COST_OF_UNKNOWN_WORDS, _MIN_FOUND = -4.2, 4, 0.5


class Lead(NamedTuple):
    """A hop: the chunk that named something, and the search for that."""

    place: int
    name: str
    search: str


class Retrieved(NamedTuple):
    place: int
    relevance: float | None
    lead: Lead | None


@dataclass(frozen=True)
class _Candidate:
    terms: frozenset[str]
    meaning: float
    best_sentence: float
    subject: str
    names: dict[str, str]
    """Those that the question lacks, by their phrase."""


@dataclass
class Retriever:
    question: str
    index: PassageIndex
    models: LocalModels | None
    widen: Callable[[str, ChunkedDocument], PassageIndex] | None = None
    """For the web, where a hop's search brings more documents. It is told which document the name is from."""
    relevance: dict[int, float] = field(default_factory=dict)
    refused: set[int] = field(default_factory=set)
    """The chunks that the user has removed."""
    _described: dict[int, _Candidate] = field(default_factory=dict)
    _pool: dict[int, _Candidate] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._asked, self._chains = phrase_of(self.question), not _ABOUT_ONESELF.search(self.question)
        self._search()

    def first(self) -> list[int]:
        """The chunks worth reranking, by the ranks that words and meaning give them."""
        by_words = [int(at) for at in np.argsort(-self._by_words, kind="stable")[:_NEAREST] if self._by_words[at]]
        by_meaning = [at for at, cosine in self._by_meaning.items() if cosine >= _MIN_SIMILARITY or self._by_words[at]]
        fused: dict[int, float] = {}
        for order in (by_words, by_meaning):
            for rank, place in enumerate(order):
                fused[place] = fused.get(place, 0) + 1 / (_RRF_K + rank)
        places = list(islice(self._without_repeats(sorted(fused, key=lambda place: -fused[place])), _FUSED))
        if self._chains:
            return places[:_RERANKED]
        self._describe(places)
        return sorted(places, key=lambda place: -self._score(self._own_signals(place)))[:_RERANKED]

    def pick(self, places: Iterable[int], count: int, max_hops: int) -> list[Retrieved]:
        """One at a time, since a chunk's worth depends on what the others have said and named."""
        self._consider(places)
        max_hops *= self._chains
        chosen: list[int] = []
        picks, hops = [], 0
        while len(chosen) < count and (signals := self.signals(chosen)):
            best = max(signals, key=lambda place: self._score(signals[place]))
            picks.append(Retrieved(best, self.relevance.get(best), self._lead_to(best, chosen) if max_hops else None))
            chosen.append(best)
            if hops < max_hops and len(chosen) <= max_hops:
                hops += self._hop(chosen)
        return picks

    def signals(self, chosen: list[int]) -> dict[int, dict[str, float]]:
        left = self._left(chosen)
        taken = {self._pool[place].subject for place in chosen}
        said = {self.index.entries[place][1].text for place in chosen}
        found = {}
        for place, own in self._pool.items():
            new = sum(share for term, share in left.items() if term in own.terms)
            if place in chosen or (not new and self.index.entries[place][1].text in said):
                continue
            links = [[_DECAY**at * link for link in self._links(other, place)] for at, other in enumerate(chosen)]
            named, naming, shared = np.max(links, axis=0) if links else (0, 0, 0)
            is_asked = own.subject in self._asked and own.subject not in taken
            found[place] = self._own_signals(place) | {
                "reranked": self.relevance.get(place, 0) / 10,
                "subject_asked": self._specificity(own.subject) * is_asked,
                "new_words": new,
                "subject_named": named,
                "names_a_subject": naming,
                "shares_a_name": shared,
            }
        return found

    def is_answered(self, picks: list[Retrieved]) -> bool:
        """The more of the question's words the sources lack, the surer the reranker must be."""
        logits = [pick.relevance for pick in picks if pick.relevance is not None]
        if not logits:
            return self.share_found([pick.place for pick in picks[:2]]) >= _MIN_FOUND
        return max(logits) >= _ANSWERS_FROM + _COST_OF_UNKNOWN_WORDS * (1 - self.share_known())

    def share_known(self) -> float:
        """Of the question's words, weighted by IDF, those that some chunk has."""
        return sum(share for term, share in self._shares.items() if self.index.words.count(term))

    def share_found(self, places: list[int]) -> float:
        return 1 - sum(self._left(places).values())

    def _without_repeats(self, places: Iterable[int]) -> Iterator[int]:
        """Words that stand in several places come again only under headings with more of the question's words."""
        matched: dict[str, set[str]] = {}
        for place in places:
            text, terms = (
                self.index.entries[place][1].text,
                self._shares.keys() & terms_of(self.index.in_context[place]),
            )
            if text not in matched or not terms <= matched[text]:
                matched.setdefault(text, set()).update(terms)
                yield place

    def _own_signals(self, place: int) -> dict[str, float]:
        own, chunk = self._described[place], self.index.entries[place][1]
        return {
            "meaning": own.meaning,
            "best_sentence": own.best_sentence,
            "words": sum(share for term, share in self._shares.items() if term in own.terms),
            "code": bool(chunk.code),
            # Words that stand under several headings say less about any one of them.
            "reused": 1 - 1 / len({tuple(copy.headings) for _, copy in self.index.copies[chunk.text]}),
        }

    def _terms(self) -> list[str]:
        """The question's terms. "long-life" also finds "longlife", as which a PDF's line end may have left it."""
        terms, count = dict.fromkeys(self._asked.split()), self.index.words.count
        for head, tail in pairwise(words_of(self.question)):
            halves, whole = terms_of(f"{head} {tail}"), terms_of(head + tail)
            is_split = f"{head}-{tail}" in self.question.lower() or len(halves) == 2
            if is_split and whole and count(whole[0]):
                terms = {term: None for term in (*terms, *whole) if count(term) or term not in halves}
        return list(terms)

    def _search(self) -> None:
        words, terms = self.index.words, self._terms()
        total = sum(map(words.rarity, terms))
        self._shares = {term: words.rarity(term) / total for term in terms}
        self._by_words = words.scores(terms)
        self.common_names = [name for name in _CAPITALIZED.findall(self.question) if self.index.is_common(name)]
        explore, models = partial(self.index.explore, self._by_words), self.models if words.size else None
        self._by_meaning = (models and models.nearest(self.question, self.index.key, _NEAREST, explore)) or {}

    def _consider(self, places: Iterable[int]) -> None:
        places = [place for place in places if place not in self.refused]
        self._describe(places)
        self._pool |= {place: self._described[place] for place in places}
        new = [place for place in places if place not in self.relevance]
        texts = [self.index.in_context[place] for place in new]
        if new and self.models and (logits := self.models.relevance(self.question, texts)):
            self.relevance |= zip(new, logits, strict=True)

    def _describe(self, places: list[int]) -> None:
        sentences = {
            place: split_sentences(self.index.entries[place][1].text)[:_MAX_SENTENCES]
            for place in places
            if place not in self._described
        }
        unencoded = [self.index.in_context[place] for place in sentences if place not in self._by_meaning]
        every = list(dict.fromkeys([*(sentence for own in sentences.values() for sentence in own), *unencoded]))
        cosines = self.models.nearness(self.question, every) if self.models and every else None
        similarity = dict(zip(every, cosines or (), strict=False))
        for place, own in sentences.items():
            # What follows a bracket or a comma in a title only tells it from its namesakes.
            subject = re.split(r" \(|, ", self.index.subject(place))[0]
            names = {phrase_of(name): name for name in names_in(self.index.entries[place][1].text)}
            terms = frozenset(terms_of(self.index.in_context[place]))
            others = {key: name for key, name in names.items() if key not in self._asked}
            best = max((similarity.get(sentence, 0) for sentence in own), default=0)
            meaning = self._by_meaning.get(place, similarity.get(self.index.in_context[place], 0))
            self._described[place] = _Candidate(terms, meaning, best, phrase_of(subject), others)

    def _left(self, chosen: list[int]) -> dict[str, float]:
        return {t: share for t, share in self._shares.items() if not any(t in self._pool[p].terms for p in chosen)}

    def _specificity(self, phrase: str) -> float:
        """Near 1 for a phrase that few chunks could hold by chance."""
        max_idf = max(map(self.index.words.rarity, phrase.split()), default=0)
        return min((max_idf + len(phrase.split()) - 1) / math.log(self.index.words.size + 2), 1) if max_idf else 0

    def _links(self, earlier: int, later: int) -> tuple[float, float, float]:
        one, other = self._pool[earlier], self._pool[later]
        if self.index.entries[earlier][0].url == self.index.entries[later][0].url:
            return 0, 0, 0
        is_named = any(other.subject in name for name in one.names) and other.subject not in self._asked
        is_naming = one.subject in other.names
        shared = (self._specificity(name) for name in one.names if name in other.names)
        return (
            self._specificity(other.subject) * (other.subject in one.names or is_named / 2),
            self._specificity(one.subject) * is_naming,
            max(shared, default=0),
        )

    def _hop(self, chosen: list[int]) -> bool:
        names, left = self._pool[chosen[-1]].names, self._left(chosen)
        if not names or sum(left.values()) < _MIN_LEFT_TO_FIND:
            return False
        if self.widen:
            search = self._search_for(self._likeliest_name(chosen[-1]), chosen)
            self.index = self.widen(search, self.index.entries[chosen[-1]][0])
            self._search()
        by_name = np.zeros(self.index.words.size)
        for phrase in names:
            terms = set(phrase.split())
            has_all = np.all([self.index.words.scores([term]) for term in terms], axis=0)
            by_name = np.maximum(by_name, has_all * self.index.words.scores(terms) / math.sqrt(len(terms)))
        scores = (by_name + self.index.words.scores(left)) * (by_name > 0)
        scores[list(self._pool)] = 0
        self._consider(int(at) for at in np.argsort(-scores, kind="stable")[:_PER_HOP] if scores[at])
        return True

    def _likeliest_name(self, place: int) -> str:
        """The one that the model takes for the answer, or else that the leading chunks repeat most."""
        own = self._pool[place]
        nearest = nearest_excerpts(self.question, [self.index.excerpt(place)], self.models, 2)
        said = phrase_of(" ".join(each.text for each in read(self.question, nearest, self.models)))
        repeats = {name: sum(name in other.names for other in self._pool.values()) for name in own.names}
        return own.names[max(own.names, key=lambda name: (name in said, repeats[name] * self._specificity(name)))]

    def _search_for(self, name: str, chosen: list[int]) -> str:
        left = self._left(chosen)
        return " ".join([name, *(word for word in words_of(self.question) if left.keys() & set(terms_of(word)))])

    def _lead_to(self, place: int, chosen: list[int]) -> Lead | None:
        """A chunk was reached by a hop if it adds some of the question's words, or the best chunk names its subject."""
        own = self._pool[place]
        adds_words = not own.terms.isdisjoint(self._left(chosen))
        if own.subject in self._asked or own.subject in {self._pool[other].subject for other in chosen}:
            return None
        leads = [
            (name == own.subject, self._specificity(name), -at, self._pool[other].names[name])
            for at, other in enumerate(chosen)
            for name in self._pool[other].names
            # A section may also name another of its own document, as in a list of staff.
            if (name == own.subject or any(self._links(other, place)))
            and ((name == own.subject and not at) or (adds_words and name in (own.subject, *own.names)))
        ]
        if not leads:
            return None
        *_, at, name = max(leads)
        return Lead(chosen[-at], name, self._search_for(name, chosen[: -at + 1]))

    def _score(self, signals: Mapping[str, float]) -> float:
        weights = FACT_WEIGHTS if self._chains else ADVICE_WEIGHTS
        return sum(weight * signals.get(name, 0) for name, weight in weights.items())
