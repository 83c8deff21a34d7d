"""English words as search terms."""

import re
import threading
from functools import cache
from typing import Any

from research_assets.text.folding import fold
from research_assets.text.word_lists import COMMON

_WORD = re.compile(r"[^\W_]+")
_per_thread = threading.local()


@cache
def stop_words() -> frozenset[str]:
    return frozenset(COMMON.words("terms", "stop_words"))


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower() if text.isascii() else fold(text))


def terms_of(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    stop = stop_words()
    return list(_stemmer().stemWords([word for word in words_of(text) if word not in stop]))


def _stemmer() -> Any:
    """A stemmer keeps state, so each thread has its own."""
    if not hasattr(_per_thread, "stemmer"):
        import Stemmer  # type: ignore[import-not-found]

        _per_thread.stemmer = Stemmer.Stemmer("english")
    return _per_thread.stemmer
