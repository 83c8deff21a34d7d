"""How well a page says that an item suits a use, such as "lattes" or "date night"."""

from dataclasses import dataclass
from itertools import pairwise

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints.items import statements_of
from research_assets.kinds.shopping.reading.constraints.meaning import Models, stems_of
from research_assets.kinds.shopping.reading.constraints.terms import listed, plain, tokens_of
from research_assets.kinds.shopping.reading.opinions import tally_opinion
from research_assets.kinds.shopping.reading.word_lists import words

_MAX_READ = 12
_LONGEST_STATEMENT = 300
# Cosines: under the first a text is about something else, and at the second it is about this.
_UNRELATED, _ON_TOPIC = 0.3, 0.6
_IN_OTHER_WORDS = 0.9
_MIN_STRENGTH = 0.5
_PASSING_MENTION = 0.8


@dataclass(frozen=True)
class Suited:
    strength: float
    """From -1, where a page advises against it, to 1, where it is the page's award."""
    statement: str


def suitability(item: Item, use: str, models: Models | None = None, most_read: int = _MAX_READ) -> Suited | None:
    """By the statement that is most about the use. None if none is."""
    own, others = stems_of(use) - _empty_stems(), [stems_of(text) for text in _other_words(use)]
    listed_facts, sentences = statements_of(item)
    statements = dict.fromkeys(filter(None, (item.award, *item.pros, *item.cons, *listed_facts, *sentences)))

    def overlap(said: set[str]) -> float:
        return max(len(own & said) / (len(own) or 1), _IN_OTHER_WORDS * any(stems <= said for stems in others))

    shared = {
        text: overlap(stems_of(text)) for text in statements if len(text) <= _LONGEST_STATEMENT and "?" not in text
    }
    read = sorted(shared, key=lambda text: -shared[text])[:most_read]
    nearness = (models.nearness(use, read) if models and read else None) or [0] * len(read)
    found = []
    for text, cosine in zip(read, nearness, strict=True):
        near = min(max(cosine - _UNRELATED, 0) / (_ON_TOPIC - _UNRELATED), 1)
        strength = max(shared[text] ** 2, (shared[text] + near) / 2, near * _PASSING_MENTION * (text in sentences))
        if strength >= _MIN_STRENGTH:
            strength *= 1 if _is_award(text, item) else _PASSING_MENTION
            found.append((strength, near, Suited(round(strength * _side(text, item, own), 2), text)))
    return max(found, key=lambda each: each[:2])[2] if found else None


def _is_award(text: str, item: Item) -> bool:
    return text == item.award or plain(text).startswith(tuple(words("needs", "awards")))


def _side(text: str, item: Item, wanted: set[str]) -> int:
    pairs = pairwise(tokens_of(plain(text)))
    if any(first in listed("negations") and stems_of(second) & wanted for first, second in pairs):
        return -1
    if text in item.pros or _is_award(text, item):
        return 1
    tally = tally_opinion(text, "en")
    is_denied = tally.bare_negations and not tally.praise and not listed("negations").isdisjoint(tokens_of(plain(text)))
    return -1 if text in item.cons or tally.complaints > tally.praise or is_denied else 1


def _other_words(use: str) -> list[str]:
    rows = ([word.replace("_", " ") for word in entry.split()] for entry in words("needs", "alike"))
    return [word for row in rows if any(stems_of(each) <= stems_of(use) for each in row) for word in row]


def _empty_stems() -> set[str]:
    return stems_of(" ".join(words("needs", "empty")))
