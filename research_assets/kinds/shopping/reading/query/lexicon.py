"""Patterns built from the words of `data/queries.toml`, in all its languages at once."""

import re
from functools import cache

from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.folding import fold
from research_assets.text.terms import terms_of
from research_assets.text.word_lists import any_of

# A word may end in a sign ("max.", "l'"), which needs no boundary after it.
_START = r"(?:(?<![^\W\d])|(?!\w))"
_END = r"(?:(?![^\W\d])|(?<!\w))"


@cache
def meanings(purpose: str) -> dict[str, str]:
    """Each spelling in a list of "meaning spelling spelling" entries, to its meaning."""
    rows = map(str.split, words("queries", purpose))
    return {spelling.replace("_", " "): meaning for meaning, *spellings in rows for spelling in spellings}


@cache
def pattern(template: str) -> re.Pattern[str]:
    """Compiles a template for folded text, in which `<list>` is any word of that list, and `<=list>` any spelling."""

    def alternatives(slot: re.Match[str]) -> str:
        return _START + any_of(meanings(slot[2]) if slot[1] else words("queries", slot[2])) + _END

    return re.compile(re.sub(r"(?<!\?P)<(=?)([a-z_]+)>", alternatives, template))


def count_of(spelling: str) -> int:
    return int(meanings("numbers").get(spelling, spelling))


def subject_of(need: str) -> set[str]:
    """What a need is about, without its figures, bounds and negation."""
    text = pattern(r"[\d.,]+|<fillers>|<at_least>|<without>").sub(" ", fold(need))
    return set(terms_of(pattern("<=units>").sub(lambda unit: meanings("units")[unit[0]], text)))
