"""Whether a text is about the place that was asked for."""

import re
from functools import cache

from rapidfuzz import fuzz

from research_assets.text.folding import fold
from research_assets.text.terms import words_of

# Admits "Majorca" for "Mallorca" and "Lisboa" for "Lisbon".
_OTHER_SPELLING, _SHORTEST_RESPELLED = 80, 6


def names_place(text: str, location: str) -> bool:
    """Every part appears, but for a country: "Paris, Texas" needs "Texas" or "Paris, TX" too."""
    place, *regions = [part.strip() for part in location.split(",") if part.strip()] or [""]
    words = set(words_of(text))

    def abbreviated(region: str) -> bool:
        return re.search(rf"(?i:{re.escape(place)}),? {re.escape(region[0].upper())}[A-Z]\b", text) is not None

    needed = (region for region in regions if fold(region) not in _countries())
    return _holds(words, place) and all(_holds(words, region) or abbreviated(region) for region in needed)


def _holds(words: set[str], name: str) -> bool:
    # Of "central Lisbon" or "Palma de Mallorca", the capitalised words are the name.
    wanted = words_of(" ".join(word for word in name.split() if not word.islower())) or words_of(name)
    for word in set([word for word in wanted if len(word) > 2] or wanted) - words:
        alike = (other for other in words if other[:2] == word[:2] and abs(len(other) - len(word)) <= 1)
        if len(word) < _SHORTEST_RESPELLED or all(fuzz.ratio(word, other) < _OTHER_SPELLING for other in alike):
            return False
    return True


@cache
def _countries() -> frozenset[str]:
    from babel import Locale

    return frozenset(fold(name) for code in ("en", "de", "es", "fr") for name in Locale(code).territories.values())
