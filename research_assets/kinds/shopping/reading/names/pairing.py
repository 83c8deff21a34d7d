"""Pairs off the words that two names share, leaving what each has alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from research_assets.kinds.shopping.reading.names.vocabulary import synonyms
from research_assets.kinds.shopping.reading.names.words import Word

MAX_JOINED_WORDS = 4


@dataclass(frozen=True, slots=True)
class Side:
    """One name, as seen against the other."""

    words: tuple[Word, ...]
    partners: dict[int, int]
    """For the position of each shared word, where it stands in the other name."""

    @property
    def unpaired(self) -> list[int]:
        return [i for i in range(len(self.words)) if i not in self.partners]

    @property
    def extra(self) -> list[Word]:
        return [self.words[i] for i in self.unpaired]

    @property
    def shared(self) -> list[Word]:
        return [self.words[i] for i in sorted(self.partners)]


def pair_words(a: tuple[Word, ...], b: tuple[Word, ...]) -> tuple[Side, Side]:
    """Pairs equal words in any order, and words that one name writes together and the other apart."""
    left, right = Side(a, {}), Side(b, {})
    runs_b = _joined_runs(b)
    for text, places in sorted(_joined_runs(a).items(), key=lambda run: -len(run[0])):
        for here in places:
            there = next((run for run in runs_b.get(text, ()) if right.partners.keys().isdisjoint(run)), None)
            if there and left.partners.keys().isdisjoint(here):
                for own, other, side in ((here, there, left), (there, here, right)):
                    side.partners.update({i: other[min(i - own.start, len(other) - 1)] for i in own})
    return left, right


@lru_cache(maxsize=20_000)
def _joined_runs(found: tuple[Word, ...]) -> dict[str, list[range]]:
    runs: dict[str, list[range]] = {}
    for start in range(len(found)):
        text = ""
        for end, word in enumerate(found[start : start + MAX_JOINED_WORDS], start + 1):
            if text[-1:].isdigit() and word.text[0].isdigit() and not word.attached:
                break
            text += word.text + (word.unit if word.unit and word.unit != "inch" else "")
            runs.setdefault(text, []).append(range(start, end))
    return runs


def kinds_among(found: Iterable[Word]) -> list[str]:
    """What the name proper says the thing is: `headphones`, `hotel`."""
    kinds = synonyms("kinds", "trades")
    return [kinds[word.text] for word in found if word.text in kinds and word.place == "main"]
