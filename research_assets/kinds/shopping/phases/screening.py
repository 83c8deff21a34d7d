"""What the lists already say of every name: whether it is of the kind asked for, and whether it meets each need."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Item, Mention, ParsedQuery, Task
from research_assets.kinds.shopping.phases.fetcher import Reading
from research_assets.kinds.shopping.phases.votes import names_a_need
from research_assets.kinds.shopping.providers.catalogue import CATALOGUE
from research_assets.kinds.shopping.reading.constraints.items import confirm, in_its_words, statements_of
from research_assets.kinds.shopping.reading.names import best_spelling, makers_in
from research_assets.kinds.shopping.reading.names.vocabulary import listed, synonyms
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.models.sources import Quote
from research_assets.providers.access import concurrently
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import SURE, chances_of, nearest
from research_assets.text.quantities import limits_in, quantities_in
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of, words_of

_MAX_BY_WORDS, _MAX_BY_MEANING = 80, 300
_MAX_JUDGED, _MAX_JUDGED_FOR_USE = 10, 5
_MIN_SIMILARITY = 0.25
_MAX_HINTS, _MIN_HINT = 4, 0.3
_NARROWER = {"headphones": "earbuds", "speaker": "soundbar", "camera": "camcorder", "tracker": "smartwatch"}


@dataclass(eq=False)
class ListedThing:
    """One thing as each page has it, and what screening has found."""

    items: list[Item]
    mentions: list[Mention]
    readings: list[Reading]
    statuses: dict[str, set[str]] = field(default_factory=dict)
    """For each must-have, which of `met` and `not_met` its pages say."""
    hints: dict[str, Quote] = field(default_factory=dict)
    suited: dict[str, float] = field(default_factory=dict)
    votes: float = 0
    sites: int = 0
    """How many independent sites list it."""
    may_win: bool = True

    @property
    def spellings(self) -> list[str]:
        return [item.name for item in self.items]

    @property
    def support(self) -> float:
        return self.votes + (self.sites > 1)

    @cached_property
    def name(self) -> str:
        is_row = self.readings[0].source.provider == CATALOGUE
        return self.items[0].name if is_row else best_spelling(self.spellings)


def screen(things: list[ListedThing], task: Task, step: Step) -> None:
    """Judges each need on the few items that speak most nearly of it, and on the rest by their exact words.

    The best supported things come first. A catalogue's rows are short, and all are skimmed.
    """
    parsed, models, skim = task.parsed, step.models("Must-haves"), bool(task.config.sources)
    entries = [(thing, *each) for thing in things for each in zip(thing.items, thing.readings, strict=True)]
    speakers: dict[str, list[int]] = {}
    # Every item's first statements come before any item's later ones.
    for row in zip_longest(*([item.name, *statements_of(item), *item.said_of_all] for _, item, _ in entries)):
        for at, text in enumerate(row if models and not skim else ()):
            if text:
                speakers.setdefault(text, []).append(at)

    def speaking_of(need: str) -> list[tuple[int, str]]:
        """The nearest statements, each with its item's place. Those with a figure that would do come first."""
        texts, limits = list(speakers), limits_in(need)[:1]
        depth = _MAX_BY_WORDS if len(in_its_words(need, texts)) >= _MAX_JUDGED else _MAX_BY_MEANING
        near = [texts[at] for at in nearest(need, texts, models, _MIN_SIMILARITY, depth)]
        near.sort(key=lambda text: not any(q.is_within(limit) for limit in limits for q in quantities_in(text)))
        return [(at, text) for text in near for at in speakers[text]]

    def judge_need(need: str) -> None:
        near = speaking_of(need)
        judged = list(dict.fromkeys(at for at, _ in near))[:_MAX_JUDGED]
        for at, (thing, item, _) in enumerate(entries):
            said = confirm(item, need, models if skim or at in judged else None, parsed.seats, skim=skim)
            thing.statuses[need] |= {said.status} - {"unknown"}
        awarded = [(thing, quote) for thing, item, page in entries if (quote := _award_for(need, item, page))]
        for thing, quote in (each for each in awarded if not each[0].statuses[need]):
            thing.hints.setdefault(need, quote)
        # The judge's weak word counts only for the very nearest statements, and where no item is confirmed.
        is_shown = awarded or any("met" in thing.statuses[need] for thing in things)
        for at, text in [] if limits_in(need) or is_shown else near[:_MAX_HINTS]:
            thing, item, reading = entries[at]
            [(contradicted, supported)] = chances_of([(text, need)], item.name, models) or [(0, 0)]
            leans_to_yes = supported >= max(_MIN_HINT, 2 * contradicted)
            if leans_to_yes and not thing.statuses[need] and (hint := reading.quote(text)):
                thing.hints.setdefault(need, hint)

    for thing in things:
        thing.statuses = {need: set() for need in parsed.constraints}
    concurrently(judge_need, parsed.constraints)
    for use in parsed.uses:
        judged = list(dict.fromkeys(at for at, _ in speaking_of(use)))[:_MAX_JUDGED_FOR_USE]
        for at, (thing, item, _) in enumerate(entries):
            if suited := suitability(item, use, models if skim or at in judged else None, skim=True):
                thing.suited[use] = max(suited.strength, thing.suited.get(use, -1))


def _award_for(need: str, item: Item, reading: Reading) -> Quote | None:
    """A list's heading that gives the item's name after most of the need's words: "Best for travel: Vela Uno"."""
    ending = f": {item.name.partition(' (')[0]}"
    lines = reading.page.text.splitlines() if reading.page.kind == "roundup" and not limits_in(need) else []
    named = (line for line in lines if line.endswith(ending) and names_a_need(line.removesuffix(ending), [need]))
    return next(filter(None, map(reading.quote, named)), None)


def is_another_kind(thing: ListedThing, parsed: ParsedQuery, models: LocalModels | None) -> bool:
    """Whether it is a neighbouring kind of product, or no thing to choose at all, as a district or a heading is.

    The judge errs too often to overrule a list of the very kind that also gives a rating or a known maker.
    """
    if not (topic := _kind_asked_for(parsed)):
        return False
    claim, wanted = f"is a {' '.join(topic[-2:])}", _kinds_in(topic[-1])
    wanted |= {_NARROWER.get(kind, kind) for kind in wanted}
    titled = [_kinds_in(reading.source.title) for reading in thing.readings]
    is_stray = bool(wanted) and all(kinds and not kinds & wanted for kinds in titled)
    # A list of laptops may end with "If you want a tablet".
    awarded = [_kinds_in(item.award or "") for item in thing.items if " for " not in (item.award or "").lower()]
    is_stray = is_stray or (bool(wanted and awarded) and all(kinds and not kinds & wanted for kinds in awarded))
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


def rows_of_another_kind(names: list[str], parsed: ParsedQuery, enough: int, models: LocalModels | None) -> set[str]:
    """The names that the judge reads as something else, such as "Blue Mug" for a kettle, until `enough` are left."""
    others, topic = set[str](), _kind_asked_for(parsed)
    for start in range(0, len(names) if topic and parsed.category == "product" else 0, enough):
        if start - len(others) >= enough:
            break
        some = names[start : start + enough]
        chances = chances_of([(f"Type: {name}", f"is a {topic[-1]}") for name in some], "", models) or ()
        others |= {name for name, (against, _) in zip(some, chances, strict=False) if against >= SURE}
    return others


def _kind_asked_for(parsed: ParsedQuery) -> list[str]:
    """The topic's words, less descriptions and purposes. Empty where the judge cannot be asked about them."""
    if parsed.excluded_items or parsed.language != "en":
        return []
    vague = listed("descriptions").union(words("queries", "cheap"))
    return [word for word in words_of(re.split(" (?:for|with) ", parsed.topic)[0]) if word not in vague]


def _kinds_in(text: str) -> set[str]:
    kinds = synonyms("kinds")
    return {kinds[form] for word in words_of(text) for form in (word, word.removesuffix("s")) if form in kinds}
