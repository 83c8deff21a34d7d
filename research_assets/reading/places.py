"""Whether a text is about the place that was asked for."""

import re

from rapidfuzz import fuzz

from research_assets.reading.folding import fold

# Admits "Majorca" for "Mallorca" and "Lisboa" for "Lisbon".
_OTHER_SPELLING = 80
_SHORTEST_RESPELLED = 6


def names_place(text: str, location: str) -> bool:
    """Every part of the location appears: "Paris, Texas" needs "Texas" or "Paris, TX" too."""
    place, *regions = (part.strip() for part in location.split(",") if part.strip())
    words = re.findall(r"[^\W_]+", fold(text))

    def abbreviated(region: str) -> bool:
        return re.search(rf"(?i:{re.escape(place)}),? {re.escape(region[0].upper())}[A-Z]\b", text) is not None

    return _holds(words, place) and all(_holds(words, region) or abbreviated(region) for region in regions)


def _holds(words: list[str], name: str) -> bool:
    wanted = re.findall(r"[^\W_]+", fold(name))
    if f" {' '.join(wanted)} " in f" {' '.join(words)} ":
        return True
    distinct = set(words)
    # In "central Lisbon" or "Manhattan New York", pages need not keep the order or the spelling.
    telling = [word for word in wanted if len(word) > 3] or wanted
    return all(word in distinct or _respelled(word, distinct) for word in telling)


def _respelled(word: str, words: set[str]) -> bool:
    return len(word) >= _SHORTEST_RESPELLED and any(
        other[:2] == word[:2] and fuzz.ratio(word, other) >= _OTHER_SPELLING for other in words
    )
