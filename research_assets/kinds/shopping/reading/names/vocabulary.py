"""The word lists of `data/names.toml`, in the shapes that matching needs."""

from functools import cache

from research_assets.kinds.shopping.reading.word_lists import words


@cache
def listed(*purposes: str) -> frozenset[str]:
    """The entries of these lists, with phrases written as one word."""
    return frozenset(entry.replace(" ", "") for purpose in purposes for entry in words("names", purpose))


@cache
def synonyms(*purposes: str) -> dict[str, str]:
    """Each word of these lists, to the first word of its entry."""
    entries = (entry.replace("_", "").split() for purpose in purposes for entry in words("names", purpose))
    return {word: entry[0] for entry in entries for word in entry}


@cache
def phrases() -> frozenset[tuple[str, ...]]:
    """The pairs of words that have a role only together, such as "over ear"."""
    purposes = ("brands", "families", "product_lines", "descriptions", "colours")
    spaced = [entry for purpose in purposes for entry in words("names", purpose)]
    nouns = [noun for purpose in ("kinds", "trades") for entry in words("names", purpose) for noun in entry.split()]
    pairs = [entry.split() for entry in spaced] + [noun.split("_") for noun in nouns]
    return frozenset(tuple(pair) for pair in pairs if len(pair) > 1)


@cache
def places(*kinds: str) -> frozenset[str]:
    """Well-known places, from `data/places.toml`."""
    return frozenset(place for kind in kinds or ("countries", "regions", "cities") for place in words("places", kind))


@cache
def generic_words() -> frozenset[str]:
    """Words that say what a thing is or is like, but not which one it is."""
    return listed("fillers", "descriptions", "colours").union(synonyms("kinds", "trades"))
