"""The words of `data/queries.toml`: which language a query is in, and patterns built from that language's lists."""

import re
from functools import cache

from research_assets.kinds.shopping.reading.names.vocabulary import places
from research_assets.kinds.shopping.reading.word_lists import data_file, words
from research_assets.text.word_lists import any_of

# Short words that turn up in the names of places and products, and so prove no language.
_WEAK_EVIDENCE = ("articles", "of", "at", "measures", "months_old", "per", "to", "and", "or")

_OWN_LETTERS = {"de": "äöüß", "es": "ñ¿¡", "fr": "àèêôç"}
_OWN_LETTER_WEIGHT = 0.7
_ENGLISH_HEAD_START = 0.6

# A word may end in a sign ("max.", "l'"), which needs no boundary after it.
_START = r"(?:(?<![^\W\d])|(?!\w))"
_END = r"(?:(?![^\W\d])|(?<!\w))"


@cache
def entries(language: str, *purposes: str) -> tuple[str, ...]:
    """These lists in the query's language and in English."""
    tables = dict.fromkeys((language, "en"))
    return tuple(entry for purpose in purposes for table in tables for entry in words("queries", purpose, table))


@cache
def meanings(language: str, purpose: str) -> dict[str, str]:
    """Each spelling in a list of "meaning spelling spelling" entries, to its meaning."""
    rows = (entry.split() for entry in reversed(entries(language, purpose)))
    return {spelling.replace("_", " "): meaning for meaning, *spellings in rows for spelling in spellings}


@cache
def pattern(language: str, template: str) -> re.Pattern[str]:
    """Compiles a template in which `<list>` or `<list|list>` is any of those words, and `<=list>` any spelling."""

    def alternatives(slot: re.Match[str]) -> str:
        found = meanings(language, slot[2]) if slot[1] else entries(language, *slot[2].split("|"))
        return _START + any_of(dict.fromkeys(found)) + _END

    return re.compile(re.sub(r"(?<!\?P)<(=?)([a-z_|]+)>", alternatives, template))


@cache
def vocabulary(language: str) -> frozenset[str]:
    """Every word in one language's lists."""
    text = " ".join(" ".join(found) for found in data_file("queries")[language].values())
    return frozenset(re.findall(r"[^\W\d_]+", text))


def phrases_in(folded: str, longest: int = 4) -> list[tuple[str, int, int]]:
    """Each run of a few words, with its start and end: leftmost first, then longest."""
    spans = [word.span() for word in re.finditer(r"[^\W_]+", folded)]
    runs = ((start, end) for i, (start, _) in enumerate(spans) for _, end in reversed(spans[i : i + longest]))
    return [(folded[start:end], start, end) for start, end in runs]


def detect_language(text: str, folded: str) -> str:
    """The language whose lists hold most of the query's words. A query with no telling word is English."""
    for phrase, start, end in phrases_in(folded):
        if phrase in places() and phrase not in places("ambiguous"):
            folded = folded[:start] + " " * (end - start) + folded[end:]
    found = re.findall(r"[^\W\d_]+", folded)
    # The accents of a name, such as Kitzbühel, say nothing about the query around it.
    ordinary = " ".join(word for word in text.split() if word.islower())

    def evidence(language: str) -> float:
        if language == "en":
            return _ENGLISH_HEAD_START + sum(word in vocabulary("en") and not _is_international(word) for word in found)
        has_own_letter = any(letter in ordinary for letter in _OWN_LETTERS.get(language, ""))
        has_own_or = any(f" {word} " in text for word in words("queries", "or", language))
        return sum(_weight(word, language) for word in found) + has_own_or + _OWN_LETTER_WEIGHT * has_own_letter

    return max(data_file("queries"), key=evidence)


def _weight(word: str, language: str) -> float:
    """How strongly a word points to a language other than English."""
    if word not in vocabulary(language):
        return _is_compound(word, language)
    if _is_international(word):
        return 0.1
    if any(word in words("queries", purpose, language) for purpose in ("in", "at_most")):
        return 1 if len(word) > 2 else 0.7
    return 0.25 if any(word in words("queries", purpose, language) for purpose in _WEAK_EVIDENCE) else 1


def _is_international(word: str) -> bool:
    """English has it, and so do queries in other languages: "hotel", "laptop", "max", "in"."""
    borrowed = ("hotel", "restaurant", "restaurant_if_placed", "software", "product", "amenities", "measures", "budget")
    if word not in vocabulary("en"):
        return False
    if word in entries("en", *borrowed) or word in meanings("en", "currencies") or word in ("max", "vs", "k"):
        return True
    return any(word in vocabulary(language) for language in data_file("queries") if language != "en")


def _is_compound(word: str, language: str) -> bool:
    endings = (ending for entry in words("queries", "endings", language) for ending in entry.split()[1:])
    return word not in vocabulary("en") and any(word.endswith(end) and len(word) > len(end) + 2 for end in endings)
