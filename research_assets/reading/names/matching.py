"""Compares two names: pairs off the words that they share, then asks whether the rest could make another item."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from research_assets.reading.names.codes import SHOP_TITLE_WORDS, Code, model_codes, shared_code
from research_assets.reading.names.vocabulary import colour_codes, generic_words, listed, synonyms
from research_assets.reading.names.words import Word, context_words, name_key, name_words

MAX_JOINED_WORDS = 4

_YEAR = re.compile(r"20[0-3]\d")


@dataclass(frozen=True, slots=True)
class Side:
    """One name, as seen against the other."""

    words: tuple[Word, ...]
    unpaired: tuple[int, ...]

    @property
    def extra(self) -> list[Word]:
        return [self.words[i] for i in self.unpaired]

    @property
    def shared(self) -> list[Word]:
        return [word for i, word in enumerate(self.words) if i not in self.unpaired]


def same_item(a: str, b: str, *, context: str = "") -> bool:
    """Whether both names mean one thing. The words of `context`, a topic and place, count as generic."""
    return distance(a, b, context) is not None


def distance(a: str, b: str, context: str) -> int | None:
    """How many words two names of one item differ by; None if they name different items."""
    if not (name_words(a) and name_words(b)):
        return None
    if _unambiguous_key(a) == _unambiguous_key(b):
        return 0
    if _trigrams(a).isdisjoint(_trigrams(b)):
        return None
    a, b = sorted((a, b))
    left, right = _pair_words(name_words(a), name_words(b))
    if _is_accessory(left, right) or _is_accessory(right, left) or _measures_differ(left, right):
        return None
    generic = context_words(context)
    same = _same_by_words(left, right, generic) or _same_by_code(a, b, left, right, generic)
    return len(left.unpaired) + len(right.unpaired) if same else None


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


def _pair_words(a: tuple[Word, ...], b: tuple[Word, ...]) -> tuple[Side, Side]:
    """Pairs equal words in any order, and words that one name writes together and the other apart."""
    free_a, free_b = set(range(len(a))), set(range(len(b)))
    runs_b = _joined_runs(b)
    for text, places in sorted(_joined_runs(a).items(), key=lambda run: -len(run[0])):
        for here in places:
            there = next((run for run in runs_b.get(text, ()) if free_b.issuperset(run)), None)
            if there and free_a.issuperset(here):
                free_a.difference_update(here)
                free_b.difference_update(there)
    return Side(a, tuple(sorted(free_a))), Side(b, tuple(sorted(free_b)))


@lru_cache(maxsize=20_000)
def _joined_runs(found: tuple[Word, ...]) -> dict[str, list[range]]:
    runs: dict[str, list[range]] = {}
    for start in range(len(found)):
        text = ""
        for end, word in enumerate(found[start : start + MAX_JOINED_WORDS], start + 1):
            if text[-1:].isdigit() and word.text[0].isdigit() and not word.attached:
                break
            text += word.text
            singular = text.removesuffix("s") if word.text.isalpha() and len(word.text) > 5 else text
            runs.setdefault(singular, []).append(range(start, end))
            if singular != text:
                runs.setdefault(text, []).append(range(start, end))
    return runs


def _is_accessory(side: Side, other: Side) -> bool:
    """This name is of something made for the other: "Case for X", "X ear pads"."""
    shared = [word for word in side.shared if word.has_digit] or side.shared
    if shared and all(word.place == "for" for word in shared) and not _has_for(other):
        return True
    if any(word.text in listed("product_lines") for word in side.shared) and any(
        word.text in listed("peripherals") and word.place == "main" for word in side.extra
    ):
        return True
    kinds = listed("accessories", "parts")
    if any(word.text in kinds for word in side.shared) or (_has_for(side) and _has_for(other)):
        return False
    if len(other.words) >= SHOP_TITLE_WORDS and any(word.text in kinds for word in other.words):
        return False
    own = (word for word in side.extra if word.place == "main" and word.text in kinds)
    return any(word.text not in synonyms("kinds") or _kinds(other.words) for word in own)


def _has_for(side: Side) -> bool:
    return any(word.place == "for" for word in side.words)


def _measures_differ(a: Side, b: Side) -> bool:
    return not {word.unit for word in a.extra if word.unit}.isdisjoint(word.unit for word in b.extra)


def _kinds(found: Iterable[Word]) -> list[str]:
    kinds = synonyms("kinds", "trades")
    return [kinds[word.text] for word in found if word.text in kinds and word.place == "main"]


def _same_by_words(a: Side, b: Side, context: frozenset[str]) -> bool:
    """The names share what identifies them, and each adds only words that say nothing new."""
    core = [word for word in a.shared if word.text not in listed("fillers", "descriptions")]
    telling = [word for word in core if word.text not in context and word.text not in synonyms("kinds", "trades")]
    if all(word.text in listed("brands") for word in telling) or _additions_conflict(a, b):
        return all(word.text in listed("fillers") for word in a.extra + b.extra) and bool(core)
    return all(_is_harmless(side, i, telling, context) for side in (a, b) for i in side.unpaired)


def _additions_conflict(a: Side, b: Side) -> bool:
    """Each adds its own first word, brand, year, bracket or kind of thing: "Hotel Sol" and "Hostal Sol"."""
    kinds_a, kinds_b = _kinds(a.extra), _kinds(b.extra)
    if kinds_a and kinds_b and kinds_a[-1] not in kinds_b and kinds_b[-1] not in kinds_a:
        return True
    if all(0 in side.unpaired and side.words[0].text not in generic_words() for side in (a, b)):
        return True
    tests = (_is_brand, _is_year, _is_telling_aside, _is_colour_in_name)
    return any(all(any(map(test, side.extra)) for side in (a, b)) for test in tests)


def _is_colour_in_name(word: Word) -> bool:
    """Not set off by a comma or bracket, a colour may be a grade: "Card Gold" and "Card Platinum"."""
    return word.text in listed("colours") and word.place == "main" and not word.after_break


def _is_brand(word: Word) -> bool:
    return word.text in listed("brands")


def _is_year(word: Word) -> bool:
    return bool(_YEAR.fullmatch(word.text)) and not word.unit


def _is_telling_aside(word: Word) -> bool:
    return word.place == "aside" and not (word.text in generic_words() or word.unit or _is_year(word))


def _is_harmless(side: Side, position: int, telling: Sequence[Word], context: frozenset[str]) -> bool:
    """Whether a word that only one name has leaves the item the same."""
    word = side.words[position]
    numbered = any(shared.has_digit for shared in telling)
    if word.text in listed("variants") or _names_an_edition(side, position, numbered):
        return False
    if word.text in context or word.text in listed("fillers"):
        return True
    is_whole_line = all(_is_brand(shared) or shared.text in listed("product_lines") for shared in telling)
    if word.text in synonyms("trades"):
        return not is_whole_line
    if word.unit:
        return numbered or (word.unit != "inch" and len(telling) > 1)
    if word.place == "aside":
        return _is_year(word) or len(word.text) > (4 if word.has_digit else 1) or (word.attached and not word.has_digit)
    if _is_year(word):
        return numbered
    if word.text in listed("colours"):
        return position > side.words.index(side.shared[-1]) and (numbered or any(map(_is_brand, telling)))
    if word.text in generic_words():
        return numbered or (len(telling) > 1 and not is_whole_line)
    if _is_brand(word) or (position == 0 and _needs_no_brand(telling, word)):
        return _may_omit_brand(telling) and listed("premises").isdisjoint(_kinds(side.words))
    return word.place in ("with", "for") and not word.has_digit and numbered


def _names_an_edition(side: Side, position: int, numbered: bool) -> bool:
    """A description that is part of the model's name: "5 Digital Edition", "Nova Wireless", "Nova Wireless 4"."""
    word, following = side.words[position], side.words[position + 1 : position + 2]
    if word.text in listed("fillers") or word.unit:
        return False
    if following and following[0].text in listed("editions"):
        return True
    if word.place == "with" and word.text in listed("descriptions"):
        return True
    if not following:
        return word.text in listed("last_word_variants") and not numbered
    if word.text not in listed("last_word_variants") and word.text not in synonyms("kinds"):
        return False
    follows_a_model = any(not _is_brand(earlier) for earlier in side.words[:position] if earlier in side.shared)
    model_goes_on = following[0].text.isdigit() or following[0].text in listed("variants")
    return follows_a_model and model_goes_on and not following[0].unit and position + 1 not in side.unpaired


def _needs_no_brand(telling: Sequence[Word], first: Word) -> bool:
    """A word and a number, such as "Forerunner 55", identify a model whichever unlisted maker precedes them."""
    is_model = len(telling) > 1 and len(telling[0].text) > 3 and any(word.has_digit for word in telling[1:])
    return is_model and not (first.has_digit or first.text in listed("prefixes", "chains") or _is_brand(telling[0]))


def _may_omit_brand(telling: Sequence[Word]) -> bool:
    """The rest names a model by itself: "Bambino", but not "Classic" or "700"."""
    return any(not word.text.isdigit() and word.text not in listed("variants") for word in telling)


def _same_by_code(a: str, b: str, left: Side, right: Side, context: frozenset[str]) -> bool:
    """The names share a model number, and nothing next to it or before it says otherwise."""
    codes = shared_code(a, b)
    if codes is None or _makers_differ(left, right, *codes):
        return False
    if _has_rival_code(a, left, codes[0]) and _has_rival_code(b, right, codes[1]):
        return False
    if _is_followed_by_a_name(left, codes[0], context) and _is_followed_by_a_name(right, codes[1], context):
        return False
    if all(len(side.words) >= SHOP_TITLE_WORDS for side in (left, right)):
        return not (_code_is_modified(left, codes[0]) or _code_is_modified(right, codes[1]))
    if all(_unknown_words(side, code, context) for side, code in zip((left, right), codes, strict=True)) and not (
        _is_shop_title(left) or _is_shop_title(right)
    ):
        return False
    return not any(
        _code_is_modified(side, code) or (not _is_shop_title(side) and _is_followed_by_a_name(side, code, context))
        for side, code in zip((left, right), codes, strict=True)
    )


def _is_shop_title(side: Side) -> bool:
    return len(side.words) > SHOP_TITLE_WORDS or bool(_kinds(side.words))


def _makers_differ(a: Side, b: Side, code_a: Code, code_b: Code) -> bool:
    if not (code_a.start and code_b.start and 0 in a.unpaired and 0 in b.unpaired):
        return False
    first_a, first_b = a.words[0], b.words[0]
    return first_a.text[:4] != first_b.text[:4] and _is_brand(first_a) == _is_brand(first_b)


def _has_rival_code(name: str, side: Side, shared: Code) -> bool:
    return any(code.start in side.unpaired and code.text[:4] not in shared.text for code in model_codes(name))


def _unknown_words(side: Side, code: Code, context: frozenset[str]) -> list[int]:
    known = generic_words() | context
    outside = (i for i in side.unpaired if not code.start <= i < code.end and not side.words[i].unit)
    return [i for i in outside if side.words[i].text not in known and not _is_brand(side.words[i])]


def _is_followed_by_a_name(side: Side, code: Code, context: frozenset[str]) -> bool:
    return code.end in _unknown_words(side, code, context) and not side.words[code.end].after_break


def _code_is_modified(side: Side, code: Code) -> bool:
    """A variant, generation or suffix that only this name has stands by the model number: "KX-200 Pro"."""
    if code.start - 1 in side.unpaired and side.words[code.start - 1].text in listed("variants"):
        return not _is_shop_title(side)
    for position in range(code.end, len(side.words)):
        word = side.words[position]
        if position not in side.unpaired or word.text in listed("fillers"):
            continue
        if word.unit or word.text in generic_words() or _is_colour_code(word, side):
            return False
        return word.text in listed("variants") or len(word.text) <= 2 or word.attached
    return False


def _is_colour_code(word: Word, side: Side) -> bool:
    return any(word.text in colour_codes().get(other.text, ()) for other in side.words)
