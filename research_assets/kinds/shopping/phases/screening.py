"""What the lists already say of every name: whether it is of the kind asked for, and whether it meets each need."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from research_assets.kinds.shopping.models import Item, Mention, ParsedQuery
from research_assets.kinds.shopping.phases.fetcher import PageFetcher, Reading
from research_assets.kinds.shopping.reading.constraints import statements_of
from research_assets.kinds.shopping.reading.constraints.confirming import confirm
from research_assets.kinds.shopping.reading.names import best_spelling, makers_in
from research_assets.kinds.shopping.reading.names.vocabulary import listed, synonyms
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.models import Quote
from research_assets.providers.access import concurrently
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import SURE, chances_of
from research_assets.text.bm25 import Bm25
from research_assets.text.quantities import limits_in, quantities_in
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of, words_of

_MAX_BY_WORDS, _MAX_BY_MEANING = 80, 300
_MAX_JUDGED, _MAX_JUDGED_FOR_USE = 10, 5
_MIN_SIMILARITY = 0.25
_MAX_HINTS, _MIN_HINT, _STRONG_HINT = 4, 0.3, 0.8
_NARROWER = {"headphones": "earbuds", "speaker": "soundbar", "camera": "camcorder", "tracker": "smartwatch"}


@dataclass
class ListedThing:
    """One thing as each page has it, and what screening has found."""

    items: list[Item]
    mentions: list[Mention]
    readings: list[Reading]
    statuses: dict[str, set[str]] = field(default_factory=dict)
    """For each must-have, which of `met` and `not_met` its pages say."""
    hints: dict[str, Quote] = field(default_factory=dict)
    suited: dict[str, float] = field(default_factory=dict)

    @property
    def spellings(self) -> list[str]:
        return [item.name for item in self.items]

    @cached_property
    def name(self) -> str:
        return best_spelling(self.spellings)


def screen(things: list[ListedThing], fetcher: PageFetcher) -> None:
    """Judges each need on the few items that speak most nearly of it, and on the rest by their exact words.

    The best supported things come first. A catalogue's rows are short, and all are skimmed.
    """
    parsed, models, skim = fetcher.task.parsed, fetcher.models("Must-haves"), bool(fetcher.task.config.sources)
    entries = [(thing, *each) for thing in things for each in zip(thing.items, thing.readings, strict=True)]
    index = _Statements([item for _, item, _ in entries], None if skim else models)

    def judge_need(need: str) -> None:
        nearest = index.nearest(need)
        judged = list(dict.fromkeys(at for at, _ in nearest))[:_MAX_JUDGED]
        for at, (thing, item, _) in enumerate(entries):
            said = confirm(item, need, models if skim or at in judged else None, parsed.seats, skim=skim)
            thing.statuses[need] |= {said.status} - {"unknown"}
        # The judge's weak word counts only for the very nearest statements, and where no item is confirmed.
        least = _STRONG_HINT if any("met" in thing.statuses[need] for thing in things) else _MIN_HINT
        for at, text in [] if limits_in(need) else nearest[:_MAX_HINTS]:
            thing, item, reading = entries[at]
            [(contradicted, supported)] = chances_of([(text, need)], item.name, models) or [(0, 0)]
            if not thing.statuses[need] and supported >= max(least, 2 * contradicted) and reading.text.holds(text):
                thing.hints.setdefault(need, Quote(text=text, source_id=reading.source.id))

    for thing in things:
        thing.statuses = {need: set() for need in parsed.constraints}
    concurrently(judge_need, parsed.constraints)
    for use in parsed.uses:
        judged = list(dict.fromkeys(at for at, _ in index.nearest(use)))[:_MAX_JUDGED_FOR_USE]
        for at, (thing, item, _) in enumerate(entries):
            if suited := suitability(item, use, models if skim or at in judged else None, skim=True):
                thing.suited[use] = max(suited.strength, thing.suited.get(use, -1))


class _Statements:
    """All that the items' pages say, searched at once."""

    def __init__(self, items: list[Item], models: LocalModels | None) -> None:
        numbered = (
            (place, at, text)
            for at, item in enumerate(items if models else ())
            for place, text in enumerate((item.name, *statements_of(item), *item.said_of_all))
        )
        # Every item's first statements come before any item's later ones.
        self._said, self._models = [(at, text) for _, at, text in sorted(numbered)], models

    @cached_property
    def _words(self) -> Bm25:
        return Bm25.of(terms_of(text) for _, text in self._said)

    def nearest(self, need: str) -> list[tuple[int, str]]:
        """The statements nearest to the need by words, figures and meaning, each with its item's place."""
        if not (self._said and self._models):
            return []
        # The share of the need's words that each has, by their rarity. One common word says little.
        rarities = {term: self._words.rarity(term) for term in terms_of(need)}
        scores = np.zeros(len(self._said))
        for term, rarity in rarities.items():
            scores += (self._words.scores([term]) > 0) * rarity / sum(rarities.values())
        for limit in limits_in(need)[:1]:
            figures = ([q for q in quantities_in(text) if q.dimension == limit.dimension] for _, text in self._said)
            scores += [any(each.is_within(limit) for each in own) for own in figures]
        # Statements that share no word are embedded only where words find few.
        depth = _MAX_BY_WORDS if (scores > 0.5).sum() >= _MAX_JUDGED else _MAX_BY_MEANING
        pool = sorted(range(len(scores)), key=lambda at: -scores[at])[:depth]
        cosines = self._models.nearness(need, [self._said[at][1] for at in pool]) or [0] * len(pool)
        ranked = sorted((-(scores[at] ** 2) / 3 - cosine, at) for at, cosine in zip(pool, cosines, strict=True))
        return [self._said[at] for score, at in ranked if -score >= _MIN_SIMILARITY]


def is_another_kind(thing: ListedThing, parsed: ParsedQuery, models: LocalModels | None) -> bool:
    """Whether it is a neighbouring kind of product, or no thing to choose at all, as a district or a heading is.

    The judge errs too often to overrule a list of the very kind that also gives a rating or a known maker.
    """
    topic = [w for w in words_of(re.split(" (?:for|with) ", parsed.topic)[0]) if w not in listed("descriptions")]
    if not topic or parsed.excluded_items or parsed.language != "en":
        return False
    claim, wanted = f"is a {' '.join(topic[-2:])}", _kinds_in(topic[-1])
    wanted |= {_NARROWER.get(kind, kind) for kind in wanted}
    titled = [_kinds_in(reading.source.title) for reading in thing.readings]
    is_stray = bool(wanted) and all(kinds and not kinds & wanted for kinds in titled)
    if not is_stray and (len(thing.items) > 1 or thing.items[0].ratings or makers_in(thing.name)):
        return False
    noun = set(terms_of(topic[-1]))
    naming = [
        text
        for item in thing.items
        for text in (item.name, *statements_of(item))
        if noun.intersection(terms_of(text)) or wanted & _kinds_in(text)
    ]
    opening = [] if is_stray else split_sentences(" ".join(thing.items[0].passages[:1]))[:2]
    chances = chances_of([(text, claim) for text in (*opening, *naming[:2])], thing.name, models)
    if chances is None or any(supported >= SURE for _, supported in chances):
        return False
    return is_stray or any(contradicted >= SURE for contradicted, _ in chances)


def _kinds_in(text: str) -> set[str]:
    kinds = synonyms("kinds")
    return {kinds[form] for word in words_of(text) for form in (word, word.removesuffix("s")) if form in kinds}
