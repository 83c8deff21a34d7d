"""Requirements with a figure that has no physical unit: a price, a rating, a grade of sealing, or a count."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints.limits import bound_in
from research_assets.kinds.shopping.reading.constraints.terms import Verdict, is_doubtful, listed, terms_of, tokens_of
from research_assets.kinds.shopping.reading.money import CurrencyHint
from research_assets.kinds.shopping.reading.money.figures import find_figures
from research_assets.kinds.shopping.reading.query.amounts import parse_number
from research_assets.kinds.shopping.reading.word_lists import words

_NUMBER = re.compile(r"(?<![\w.,$€£-])\d{1,3}(?:,\d{3})+(?![\w.])|(?<![\w.,$€£-])\d+(?:\.\d+)?(?![\d.,]\d)")
_SEALING = re.compile(r"\bip ?([x\d])(\d)\b")
_WORDS_TO_ITS_NOUN = 3
_PEOPLE = "people"


def _range(requirement: str, value: float) -> tuple[float, float]:
    """A bare count is the least that will do."""
    return (0, value) if bound_in(requirement) == "at_most" else (value, math.inf)


def _verdict(value: float, limits: tuple[float, float]) -> Verdict:
    return "met" if limits[0] <= value <= limits[1] else "not_met"


def by_price(requirement: str, item: Item) -> tuple[Verdict, str] | None:
    """The verdict and its quote, by the item's lowest price in the requirement's currency."""
    wanted = next(iter(find_figures(requirement, CurrencyHint(), None)), None)
    if wanted is None:
        return None
    alike = [
        p for p in item.prices if p.amount and (None in (p.currency, wanted.currency) or p.currency == wanted.currency)
    ]
    price = min((p for p in alike if p.per == alike[0].per), key=lambda p: p.amount, default=None)
    limits = (wanted.amount, math.inf) if bound_in(requirement.lower()) == "at_least" else (0, wanted.amount)
    return (_verdict(price.amount, limits), price.quote) if price else None


def is_about_a_price(requirement: str) -> bool:
    return any(find_figures(requirement, CurrencyHint(), None))


def by_rating(requirement: str, item: Item) -> tuple[Verdict, str] | None:
    number, tokens = _NUMBER.search(requirement), tokens_of(requirement)
    if not (number and item.ratings):
        return None
    rating, value = item.ratings[0], parse_number(number[0])
    if not {"reviews", "ratings", "votes"}.isdisjoint(tokens):
        return (_verdict(rating.count, _range(requirement, value)), rating.quote) if rating.count else None
    if {"rated", "rating", "score"}.isdisjoint(tokens) or _SEALING.search(requirement):
        return None
    scale = 5 if value <= 5 else 10 if value <= 10 else 100
    return _verdict(rating.value / rating.scale * scale, _range(requirement, value)), rating.quote


@dataclass(frozen=True)
class Sealing:
    """An IP code: its digits grade the protection against dust and against water."""

    water: int

    def verdicts(self, statement: str) -> Iterator[Verdict]:
        for code in list(_SEALING.finditer(statement))[:1]:
            yield "met" if int(code[2]) >= self.water else "not_met"


@dataclass(frozen=True)
class Count:
    """ "At least 50 stitches", "sleeps 8"."""

    noun: str
    limits: tuple[float, float]
    about: frozenset[str]
    """The requirement's other words. Where a count of people could be of anything, one of these must be there."""

    def verdicts(self, statement: str) -> Iterator[Verdict]:
        counts = [value for value, noun in counts_in(statement) if noun == self.noun]
        is_on_topic = self.about.issubset(_meanings(statement)) or not self.about & listed("free")
        if counts and is_on_topic and not is_doubtful(statement):
            yield "met" if any(_verdict(value, self.limits) == "met" for value in counts) else "not_met"


def read_figure(requirement: str) -> Sealing | Count | None:
    if code := _SEALING.search(requirement):
        return Sealing(int(code[2]))
    found = counts_in(requirement)
    if not found or not (bound_in(requirement) or found[0][1] == _PEOPLE):
        return None
    value, noun = found[0]
    return Count(noun, _range(requirement, value), frozenset(_meanings(requirement)) - listed("fillers"))


def people_limit(statement: str) -> float | None:
    """The most people that the statement allows."""
    return max((value for value, noun in counts_in(statement) if noun == _PEOPLE), default=None)


def counts_in(text: str) -> list[tuple[float, str]]:
    """Each number with each noun that it may count: one of the next words, or the label before it."""
    for entry in words("constraints", "number_words"):
        value, _, spelling = entry.partition(" ")
        text = re.sub(rf"\b{spelling}\b(?!-)", value, text) if spelling in text else text
    found = []
    for number in _NUMBER.finditer(text):
        after = _meanings(re.split(r"[,.;:(\d]", text[number.end() :], maxsplit=1)[0])[:_WORDS_TO_ITS_NOUN]
        before = text[: number.start()]
        label = _meanings(before)[-2:] if before.rstrip().endswith(":") else []
        leads = [_PEOPLE] * (not listed("holds_people").isdisjoint(tokens_of(before)[-4:]))
        nouns = [noun for noun in (*after, *leads, *label) if noun not in listed("fillers", "alternatives", "at_least")]
        found += [(parse_number(number[0]), noun) for noun in nouns]
    return found


def _meanings(text: str) -> list[str]:
    return [term.meaning for term in terms_of(tokens_of(text)) if term.meaning[0].isalpha()]
