"""The answerer: a trained local model that gives a passage's short answer to a question, or finds none in it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from research_assets.providers.encoders.catalog import ANSWER_KINDS
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.excerpts import Excerpt, excerpts_of, without_markup
from research_assets.text.quantities import quantities_in
from research_assets.text.terms import terms_of, words_of

SURE = 0.9
"""The probability from which an answer is published. docs/accuracy.md says how it was chosen."""
SURE_OF_YES_OR_NO = 0.97
"""A value must be found in the text, but any text can be given a yes or a no."""
UNSURE = 0.3
YES_OR_NO = ("yes", "no")
DIRECTIONS = ("increased", "decreased")
EFFECTS = (*DIRECTIONS, "no significant difference")
VERDICTS = (*YES_OR_NO, *EFFECTS)
"""The answers that are not a source's own words."""

_EMBEDDED_PER_READ = 6
_CODE = re.compile(r"\b[^\W\d_]+\d\w*(?:\.\w+)*")
_P_VALUE, _ALPHA = re.compile(r"(?i)\bp(?:[- ]value)?\s*([<=>≤≥])\s*(0?\.\d+)"), 0.05
_PAIRS = {"(": ")", "[": "]", "“": "”"}


@dataclass(frozen=True)
class ShortAnswer:
    index: int
    """The place of the passage that gives it."""
    excerpt: Excerpt
    """The part of that passage which was read. Its text is the quote."""
    kind: str
    """`value`, `passage`, `yes`, `no`, or one of `EFFECTS`."""
    text: str
    """The value's words; for the kind `passage`, the quote; and otherwise the kind itself, such as "yes"."""
    chance: float
    question: str

    def agrees_with(self, text: str) -> bool:
        """Values agree if one's words are among the other's, as with "26" and "26 weeks", or "7" and "seven times"."""
        own, theirs = _words_and_numbers(self.text), _words_and_numbers(text)
        return self.text == text or (self.kind == "value" and bool(own & theirs) and own & theirs in (own, theirs))

    def contradicts(self, other: "ShortAnswer") -> bool:
        kinds = {self.kind, other.kind}
        return (kinds == {"value"} or kinds.isdisjoint({"value", "passage"})) and not self.agrees_with(other.text)


def answers_in(
    question: str, passages: Sequence[Excerpt], models: LocalModels | None, *, depth: int = 4
) -> list[ShortAnswer]:
    """The answers that the passages surely give, the surest first. They may disagree.

    Only the `depth` excerpts that are nearest to the question are read.
    """
    found = read(question, nearest_excerpts(question, passages, models, depth), models)
    return sorted((each for each in found if each.chance >= SURE), key=lambda each: -each.chance)


def confirms(question: str, excerpt: Excerpt, text: str, models: LocalModels | None) -> bool:
    """Whether the excerpt, read again, gives this answer."""
    return any(each.chance >= SURE and each.agrees_with(text) for each in read(question, [(0, excerpt)], models))


def nearest_excerpts(
    question: str, passages: Sequence[Excerpt], models: LocalModels | None, count: int, rank_cost: float = 0
) -> list[tuple[int, Excerpt]]:
    """By the question's rarer words and by meaning, each with the place of its passage.

    `rank_cost` is the share of the question that a passage must make up for each place that it stands lower.
    """
    shares = word_shares(question, passages)
    near = sorted(shares, key=lambda each: (each[0] * rank_cost - shares[each], each[0]))[: count * _EMBEDDED_PER_READ]
    if models and len(near) > count and (cosines := models.nearness(question, [part.as_read() for _, part in near])):
        scores = {each: shares[each] + cosine for each, cosine in zip(near, cosines, strict=True)}
        near.sort(key=lambda each: -scores[each])
    return near[:count]


def word_shares(question: str, passages: Sequence[Excerpt]) -> dict[tuple[int, Excerpt], float]:
    """For each excerpt, after the place of its passage: the share of the question's words that it has, by their IDF."""
    places = {part: at for at, passage in reversed(list(enumerate(passages))) for part in excerpts_of(passage)}
    asked = set(terms_of(question))
    shared = {part: asked.intersection(terms_of(part.as_read())) for part in places}
    counts = Counter(term for terms in shared.values() for term in terms)
    idf = {term: log(1 + len(places) / (counts[term] or 1)) for term in sorted(asked)}
    total = sum(idf.values()) or 1
    return {(places[part], part): round(sum(idf[term] for term in own) / total, 6) for part, own in shared.items()}


def read(question: str, excerpts: Sequence[tuple[int, Excerpt]], models: LocalModels | None) -> list[ShortAnswer]:
    """The likeliest answer of each excerpt, however unlikely. There are none without the model."""
    texts = [excerpt.as_read() for _, excerpt in excerpts]
    outputs = models.answers([(text, question) for text in texts]) if models and texts else None
    found, codes = [], _CODE.findall(question)
    for (at, excerpt), text, (*chances, first, last, in_place) in zip(excerpts, texts, outputs or (), strict=False):
        chance, kind = max(each for each in zip(chances, ANSWER_KINDS, strict=True) if each[1] != "not said")
        if kind == "difference":
            kind, share = _direction(question, text, models) if chance >= UNSURE else (DIRECTIONS[0], 0)
            chance *= share
        words = excerpt.text if kind == "passage" else kind
        if kind == "value":
            words = _trimmed(" ".join(text.split()[int(first) : int(last) + 1]).rpartition(":: ")[2])
            if " | " in excerpt.text and "; " not in words:
                words = words.rpartition(": ")[2]  # A cell, without the end of its column's name.
            # It adds to the question, and does not run across a table's cells.
            is_whole = any(" ".join(words_of(words)) in " ".join(words_of(without_markup(part))) for part in excerpt)
            chance *= in_place * is_whole * (not set(words_of(question)).issuperset(words_of(words)))
        if kind in EFFECTS:
            chance *= _fits_the_tests(kind, excerpt.text)
        else:
            # The model hardly tells i3.large from i3.xlarge.
            chance *= all(f" {' '.join(words_of(code))} " in f" {' '.join(words_of(text))} " for code in codes)
        found.append(ShortAnswer(at, excerpt, kind, words, chance, question))
    return found


def _words_and_numbers(text: str) -> set[str]:
    """Its words, with those for numbers in digits."""
    figures = {word: quantities_in(word) if word.isalpha() else () for word in words_of(text)}
    return {f"{found[0].number:g}" if found else word for word, found in figures.items()}


def _direction(question: str, text: str, models: LocalModels | None) -> tuple[str, float]:
    """Each is put as a claim, which the model tells apart far better than two kinds of answer."""
    outputs = models.answers([(text, f"{question} {each}") for each in DIRECTIONS]) if models else None
    (not_up, up, *_), (not_down, down, *_) = outputs or [[0.0, 0.0]] * 2
    return max(zip(DIRECTIONS, ((up + not_down) / 2, (down + not_up) / 2), strict=True), key=lambda each: each[1])


def _fits_the_tests(effect: str, text: str) -> bool:
    """Whether a p-value of the text, if it has any, is on the effect's side of 0.05. The model cannot tell."""
    tests = [(sign, float(value)) for sign, value in _P_VALUE.findall(text)]
    significant = {value < _ALPHA if sign == "=" else sign in "<≤" and value <= _ALPHA for sign, value in tests}
    return not tests or (effect in DIRECTIONS) in significant


def _trimmed(words: str) -> str:
    """Without the punctuation that belongs to the sentence around them."""
    words = re.sub(r"^[\"'*_]+|[\"'*.,;:!?]+$", "", words)
    for opening, closing in _PAIRS.items():
        if words.startswith(opening) and closing not in words[:-1]:
            words = words[1:]
        if words.count(closing) > words.count(opening):
            words = words.removesuffix(closing)
        elif words.count(opening) > words.count(closing):
            words += closing
    return words
