"""Model numbers such as "KX-200B", which identify a product whatever a shop writes around them."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed
from research_assets.kinds.shopping.reading.names.words import Side, Word, joined_runs, kinds_among, name_words

MIN_CODE_CHARS = 5
"""One fewer will do at the end of a name, where a shop puts its article number."""
SHOP_TITLE_WORDS = 5

# Resolutions, processors, wireless classes, apertures and the like.
_SHARED_FEATURE = re.compile(
    r"\d+(?:p|i|k|x|mm|v|w|pa|rpm|btu)|\d+x\d+|\w+in\d|i[3579]\d{4,5}\w*|\d{4}h[sx]|a[cx]\d{2}00|802\.?11\w*|f\d\..*"
)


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
        is_own = (run[0].place != "for" or is_last) and not any(word.unit for word in run)
        if is_own and _is_model_number(text, is_last and end > SHOP_TITLE_WORDS):
            codes.append(Code(text, start, end))
    return tuple(codes)


def _is_model_number(text: str, ends_a_title: bool) -> bool:
    letters = re.split(r"\d", text, maxsplit=1)[0]
    if letters == text or letters in listed("specifications") or _SHARED_FEATURE.fullmatch(text):
        return False
    # Digits alone are more often a year or a measure.
    return len(text.replace(".", "")) >= MIN_CODE_CHARS - ends_a_title + text.replace(".", "").isdigit()


def same_model_number(a: Side, b: Side, context: frozenset[str]) -> bool:
    """One name at least is a shop's title, both hold one model number, and nothing beside it says otherwise."""
    sides = _shared_code(a, b) or _shared_code(b, a)
    if not sides or all(0 not in side.partners and side.words[0].text in listed("brands") for side in (a, b)):
        return False
    added = [word for side, code in sides if (word := _added_after(side, code))]
    is_variant = any(word.text in listed("variants") or len(word.text) <= 2 for word in added)  # "KX-200 Pro"
    if is_variant or all(_has_rival_code(side, code) for side, code in sides):
        return False
    unknown = [word for word in added if not (word.after_break or word.text in listed("brands") | context)]
    titles = [side.words for side in (a, b) if len(side.words) >= SHOP_TITLE_WORDS]
    # Shops, unlike people, put the model number last, and that settles more.
    if any(code.end == len(title) for title in titles for code in codes_among(title)):
        return len(unknown) < 2
    return any(map(kinds_among, titles)) and not unknown


def _shared_code(side: Side, other: Side) -> list[tuple[Side, Code]]:
    """Where a model number of the first name stands in each. The other may write it apart: "KX 200 B"."""
    for code in codes_among(side.words):
        for run in joined_runs(other.words).get(code.text, ()):
            if other.words[run.start].place != "for" or run.stop == len(other.words):
                return [(side, code), (other, Code(code.text, run.start, run.stop))]
    return []


def _has_rival_code(side: Side, shared: Code) -> bool:
    return any(code.start not in side.partners and code.text[:4] not in shared.text for code in codes_among(side.words))


def _added_after(side: Side, code: Code) -> Word | None:
    """The first word after the model number that the other name lacks, unless it only describes the thing."""
    added = (side.words[i] for i in side.unpaired if i >= code.end and side.words[i].text not in listed("fillers"))
    word = next(added, None)
    return None if word is None or word.unit or word.text in generic_words() else word
