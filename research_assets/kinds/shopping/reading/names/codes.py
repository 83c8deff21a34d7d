"""Model numbers such as "KX-200B", which identify a product whatever a shop writes around them."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed
from research_assets.kinds.shopping.reading.names.words import Side, Word, kinds_among, name_words

# One character fewer will do at the end of a shop's title, where its article number stands.
MIN_CODE_CHARS = 5
SHOP_TITLE_WORDS = 5

# Resolutions, processors, wireless classes and the like.
_SHARED_FEATURE = re.compile(
    r"\d+(?:p|i|k|x|mm|v|w|pa|rpm|btu)|\d+x\d+|\w+in\d|i[3579]\d{4,5}\w*|\d{4}h[sx]|a[cx]\d{2}00|80211\w*"
)
# So many words make a shop's title even if none is known to name a kind of thing.
LONG_TITLE_WORDS = 8


class Code(NamedTuple):
    text: str
    start: int
    end: int
    """The positions of its words in the name."""


def model_codes(name: str) -> tuple[Code, ...]:
    """The name's own model numbers, without those of things that it fits."""
    return codes_among(name_words(name))


@lru_cache(maxsize=20_000)
def codes_among(found: tuple[Word, ...]) -> tuple[Code, ...]:
    codes = []
    for start, end in pairwise([*(i for i, word in enumerate(found) if not word.attached), len(found)]):
        run, is_last = found[start:end], end == len(found)
        text = "".join(word.text for word in run)
        is_measure = any(word.unit for word in run) or (run[0].text == "f" and "." in text)
        is_own = run[0].place != "for" or is_last
        if (
            is_own
            and not is_measure
            and _is_model_number(text := text.replace(".", ""), is_last and end > SHOP_TITLE_WORDS)
        ):
            codes.append(Code(text, start, end))
    return tuple(codes)


def _is_model_number(text: str, ends_a_title: bool) -> bool:
    digits = sum(map(str.isdigit, text))
    if digits == len(text):
        return digits > MIN_CODE_CHARS - ends_a_title
    letters = re.split(r"\d", text, maxsplit=1)[0]
    shared = letters in listed("specifications") or _SHARED_FEATURE.fullmatch(text)
    return len(text) >= MIN_CODE_CHARS - ends_a_title and digits > 0 and not shared


def shared_code(a: tuple[Word, ...], b: tuple[Word, ...]) -> tuple[Code, Code] | None:
    """Where a model number of either name stands in both."""
    for one, other in ((a, b), (b, a)):
        for code in codes_among(one):
            if twin := _runs(other).get(code.text):
                return (code, twin) if one is a else (twin, code)
    return None


@lru_cache(maxsize=20_000)
def _runs(found: tuple[Word, ...]) -> dict[str, Code]:
    """Every few words that could be a model number written apart: "KX 200 B"."""
    runs: dict[str, Code] = {}
    for start, first in enumerate(found):
        if first.place == "for" or first.text in generic_words():
            continue
        text = ""
        for end, word in enumerate(found[start : start + 4], start + 1):
            text += word.text.replace(".", "")
            if len(text) >= MIN_CODE_CHARS - 1 and not text.isalpha():
                runs.setdefault(text, Code(text, start, end))
    return runs | {code.text: code for code in codes_among(found)}


def same_model_number(a: Side, b: Side, context: frozenset[str]) -> bool:
    """One name at least is a shop's title, both hold one model number, and nothing beside it says otherwise."""
    codes = shared_code(a.words, b.words)
    if codes is None or all(0 not in side.partners and side.words[0].text in listed("brands") for side in (a, b)):
        return False
    sides = tuple(zip((a, b), codes, strict=True))
    rivals = (
        [c for c in codes_among(s.words) if c.start not in s.partners and c.text[:4] not in own.text]
        for s, own in sides
    )
    if any(_code_is_modified(*side) for side in sides) or all(rivals):
        return False
    numbered = [_ends_in_article_number(*side) for side in sides]
    lengths = (SHOP_TITLE_WORDS if kinds_among(side.words) else LONG_TITLE_WORDS for side in (a, b))
    titles = [ends or len(side.words) >= least for side, ends, least in zip((a, b), numbered, lengths, strict=True)]
    goes_on = [_name_goes_on(*side, context) for side in sides]
    if any(numbered) or all(titles):
        return any(titles) and not all(goes_on)
    return any(titles) and not any(goes_on)


def _ends_in_article_number(side: Side, code: Code) -> bool:
    """Shops, unlike people, put the model number last, after the description."""
    is_last = code.end == len(side.words) or any(own.end == len(side.words) for own in codes_among(side.words))
    return is_last and len(side.words) >= SHOP_TITLE_WORDS and code.end - code.start <= len(side.words) - 3


def _name_goes_on(side: Side, code: Code, context: frozenset[str]) -> bool:
    """A word of unknown meaning, which the other name lacks, directly follows the model's name."""
    for position in range(code.end, len(side.words)):
        word = side.words[position]
        if word.after_break or word.unit or (word.text != "and" and word.text in generic_words() | context):
            return False
        if position not in side.partners and word.text != "and":
            return word.text not in listed("brands")
    return False


def _code_is_modified(side: Side, code: Code) -> bool:
    """A variant, generation or suffix that only this name has follows the model number: "KX-200 Pro"."""
    for position in range(code.end, len(side.words)):
        word = side.words[position]
        if position in side.partners or word.text in listed("fillers"):
            continue
        if word.unit or word.text in generic_words():
            return False
        return word.text in listed("variants") or len(word.text) <= 2 or word.attached
    return False
