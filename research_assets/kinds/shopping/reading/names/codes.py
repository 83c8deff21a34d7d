"""Model numbers such as "KX-200B", which identify a product whatever is written around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed
from research_assets.kinds.shopping.reading.names.words import Word, name_words

# One character fewer will do at the end of a shop's title, where its article number stands.
MIN_CODE_CHARS = 5
SHOP_TITLE_WORDS = 5

# Resolutions, processors, wireless classes and the like.
_SHARED_FEATURE = re.compile(
    r"\d+(?:p|i|k|x|mm|v|w|pa|rpm|btu)|\d+x\d+|\w+in\d|i[3579]\d{4,5}\w*|\d{4}h[sx]|a[cx]\d{2}00|80211\w*"
)


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    start: int
    end: int
    """The positions of its words in the name."""


def model_codes(name: str) -> tuple[Code, ...]:
    """The name's own model numbers, without those of things that it fits."""
    return codes_among(name_words(name))


@lru_cache(maxsize=20_000)
def codes_among(found: tuple[Word, ...]) -> tuple[Code, ...]:
    codes = (Code("".join(w.text for w in found[a:b]).replace(".", ""), a, b) for a, b in _hyphenated_runs(found))
    return tuple(
        code
        for code in codes
        if _is_model_number(code.text, ends_a_title=code.end == len(found) > SHOP_TITLE_WORDS)
        and not any(word.unit for word in found[code.start : code.end])
        and not _is_aperture(found[code.start : code.end])
        and (found[code.start].place != "for" or code.end == len(found))
    )


def _hyphenated_runs(found: tuple[Word, ...]) -> Iterator[tuple[int, int]]:
    starts = [i for i, word in enumerate(found) if not word.attached]
    return zip(starts, [*starts[1:], len(found)], strict=False)


def _is_aperture(run: tuple[Word, ...]) -> bool:
    return run[0].text == "f" and any("." in word.text for word in run)


def _is_model_number(text: str, *, ends_a_title: bool) -> bool:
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
