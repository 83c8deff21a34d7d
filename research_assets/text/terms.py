"""English words as search terms."""

import re
from functools import cache, lru_cache

from Stemmer import Stemmer  # type: ignore[import-not-found]

from research_assets.text.folding import fold
from research_assets.text.word_lists import COMMON

_WORD = re.compile(r"[^\W_]+")


@cache
def stop_words() -> frozenset[str]:
    return frozenset(COMMON.words("terms", "stop_words"))


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower() if text.isascii() else fold(text))


def terms_of(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    stop = stop_words()
    return [_stem(word) for word in words_of(text) if word not in stop]


@lru_cache(maxsize=2**15)
def _stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one. It is cheap to make.
    return str(Stemmer("english").stemWord(word))
