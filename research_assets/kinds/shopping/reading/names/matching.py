"""Compares two names: first what rules out one item, then the rule for clean names or that for shops' titles."""

import re
from functools import lru_cache

from research_assets.kinds.shopping.reading.names.clean_names import same_clean_name
from research_assets.kinds.shopping.reading.names.codes import SHOP_TITLE_WORDS
from research_assets.kinds.shopping.reading.names.pairing import Side, kinds_among, pair_words
from research_assets.kinds.shopping.reading.names.shop_titles import same_model_number
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed, synonyms
from research_assets.kinds.shopping.reading.names.words import (
    context_words,
    name_key,
    name_words,
    umlauts_as_in,
    without_slogan,
)


def same_item(a: str, b: str, *, context: str = "") -> bool:
    """Whether both names mean one thing. The words of `context`, a topic and place, count as generic."""
    return distance(a, b, context) is not None


def distance(a: str, b: str, context: str) -> int | None:
    """How many words two names of one item differ by; None if they name different items."""
    a, b = without_slogan(a), without_slogan(b)
    a, b = sorted((umlauts_as_in(a, b), umlauts_as_in(b, a)))
    if not (name_words(a) and name_words(b)):
        return None
    if _unambiguous_key(a) == _unambiguous_key(b):
        return 0
    if _trigrams(a).isdisjoint(_trigrams(b)) or is_bundle(a) != is_bundle(b):
        return None
    left, right = pair_words(name_words(a), name_words(b))
    if _is_accessory(left, right) or _is_accessory(right, left) or _measures_differ(left, right):
        return None
    generic = context_words(context)
    same = same_clean_name(left, right, generic) or same_model_number(left, right, generic)
    return len(left.unpaired) + len(right.unpaired) if same else None


@lru_cache(maxsize=20_000)
def is_bundle(name: str) -> bool:
    """The name joins two products: "Gaggia Classic and Eureka Mignon", "Espresso Machine + Molina Grinder"."""
    main = [word.text for word in name_words(name) if word.place == "main"]
    joints = (i for i in range(2, len(main) - 1) if main[i] == "and")
    return any(_is_second_product(main[:i], main[i + 1 : i + 4]) for i in joints)


def makers_in(name: str) -> set[str]:
    """The well-known makers that the name holds."""
    return {word.text for word in name_words(name) if word.text in listed("brands")}


def _is_second_product(before: list[str], after: list[str]) -> bool:
    """Another maker follows, or another kind of thing with a name of its own: not so in "Vacuum and Mop"."""
    if after[0] in listed("brands"):
        return before[0] in listed("brands") and before[0] != after[0]
    kinds = synonyms("kinds")
    first, second = ({kinds[text] for text in part if text in kinds} for part in (before, after))
    return bool(first and second) and first.isdisjoint(second) and after[0] not in generic_words()


@lru_cache(maxsize=20_000)
def _unambiguous_key(name: str) -> tuple[str, tuple[str, ...]]:
    """The key with its numbers, since "Go 1 5" and "Go 15" have one key."""
    return name_key(name), tuple(number for word in name_words(name) for number in re.findall(r"\d+", word.text))


@lru_cache(maxsize=20_000)
def _trigrams(name: str) -> frozenset[str]:
    """A cheap test that rules out most pairs."""
    key = name_key(name)
    short_words = (word.text for word in name_words(name) if len(word.text) < 3)
    return frozenset(key[i : i + 3] for i in range(len(key) - 2)).union(short_words)


def _is_accessory(side: Side, other: Side) -> bool:
    """This name is of something made for the other: "Case for X", "X ear pads"."""
    shared = [word for word in side.shared if word.has_digit] or side.shared
    if shared and all(word.place == "for" for word in shared) and not _has_for(other):
        return True
    own = [word.text for word in side.extra if word.place == "main"]
    if any(word.text in listed("product_lines") for word in side.shared) and not listed("peripherals").isdisjoint(own):
        return True
    add_ons = listed("accessories", "parts")
    if any(word.text in add_ons for word in side.shared) or (_has_for(side) and _has_for(other)):
        return False
    if len(other.words) >= SHOP_TITLE_WORDS and any(word.text in add_ons for word in other.words):
        return False
    return any(text not in synonyms("kinds") or kinds_among(other.words) for text in own if text in add_ons)


def _has_for(side: Side) -> bool:
    return any(word.place == "for" for word in side.words)


def _measures_differ(a: Side, b: Side) -> bool:
    return not {word.unit for word in a.extra if word.unit}.isdisjoint(word.unit for word in b.extra)
