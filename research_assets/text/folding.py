"""Text without letter case or accents, for matching what people type against word lists."""

import unicodedata
from functools import cache

_PLAIN = {"’": "'", "‘": "'", "´": "'", "`": "'", "–": "-", "—": "-", "‑": "-", "−": "-", "“": '"', "”": '"', "″": '"'}
_PLAIN |= {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "™": " ", "®": " ", "©": " ", "º": "o"}


def fold(text: str) -> str:
    """Lower case with plain letters, quotes and dashes. Each character keeps its position."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


def letters_of(text: str) -> str:
    """The folded letters and digits alone."""
    return "".join(filter(str.isalnum, fold(text)))


@cache
def _fold_character(character: str) -> str:
    lower = character.lower()[0]
    if lower in _PLAIN:
        return _PLAIN[lower]
    base = unicodedata.normalize("NFKD", lower)[0]
    return base.lower() if base.isascii() else lower
