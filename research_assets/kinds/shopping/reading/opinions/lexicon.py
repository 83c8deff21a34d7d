"""Sentiment from word lists. It serves alone when there is no model, and its tally is one of the model's inputs."""

from typing import NamedTuple

from research_assets.kinds.shopping.models.base import Sentiment
from research_assets.kinds.shopping.reading.opinions.vocabulary import tokens_of, vocabulary

_PURPOSES = ("positive", "negative", "negators", "excess", "wishes", "contrasts", "idioms")
_NEGATION_REACH = 4
_WEIGHT_BEFORE_CONTRAST = 0.5
# Reviewers praise out of habit and complain on purpose.
_WEIGHT_OF_COMPLAINT = 1.25


class Tally(NamedTuple):
    """The signs of opinion in one sentence."""

    praise: float
    complaints: float
    bare_negations: int
    """Negations that reverse no listed word, as in "there was no kettle"."""


def tally_opinion(sentence: str, language: str) -> Tally:
    praise = complaints = 0.0
    bare_negations = 0
    negated_until = -1
    wishful = False
    phrases = vocabulary("sentiment", _PURPOSES, language).scan(tokens_of(sentence))
    for position, (phrase, purposes) in enumerate(phrases):
        negated = position <= negated_until
        if "contrasts" in purposes:
            praise *= _WEIGHT_BEFORE_CONTRAST
            complaints *= _WEIGHT_BEFORE_CONTRAST
            negated_until, wishful = -1, False
        elif not phrase[0].isalnum():
            negated_until, wishful = -1, False
        elif "negators" in purposes:
            bare_negations += not negated
            negated_until = position + _NEGATION_REACH
        elif "wishes" in purposes:
            wishful = True
        elif "excess" in purposes:
            complaints += not negated
        elif "positive" in purposes or "negative" in purposes:
            if ("positive" in purposes) == negated:
                complaints += 1
            elif not wishful:
                praise += 1
            bare_negations -= negated
            negated_until = -1
    return Tally(praise, complaints, bare_negations)


def lexicon_sentiment(sentence: str, language: str) -> Sentiment:
    tally = tally_opinion(sentence, language)
    balance = tally.praise - _WEIGHT_OF_COMPLAINT * tally.complaints
    if balance == 0:
        # In a review, what is absent or did not happen is mostly missed.
        return "negative" if tally.bare_negations else "neutral"
    return "positive" if balance > 0 else "negative"


def is_opinion_word(word: str, language: str) -> bool:
    return any(purposes for _, purposes in vocabulary("sentiment", _PURPOSES, language).scan(tokens_of(word)))
