"""Loads the word lists in `data/`. Each file has one table per language, holding lists of words by purpose."""

import re
import tomllib
from collections.abc import Collection, Iterable
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((files("research_assets.reading") / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def words(name: str, purpose: str, language: str | None = None) -> tuple[str, ...]:
    """The list `purpose` of `data/<name>.toml`, in one language or in all."""
    tables = data_file(name)
    chosen = tables.values() if language is None else [tables.get(language, {})]
    return tuple(dict.fromkeys(word for table in chosen for word in table.get(purpose, ())))


def any_of(phrases: Iterable[str]) -> str:
    """A regex group that matches any of the phrases literally, longest first."""
    ordered = sorted(phrases, key=len, reverse=True)
    endings: dict[str, list[str]] = {}
    for phrase in ordered:
        endings.setdefault(phrase[:1], []).append(re.escape(phrase[1:]))
    if "" in endings or len(endings) > len({initial.lower() for initial in endings}):
        return "(?:" + "|".join(map(re.escape, ordered)) + ")"
    # The engine tries alternatives one by one. Grouped by initial, most are never tried.
    return (
        "(?:" + ("|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items()) or "(?!)") + ")"
    )


def starting_a_word(phrases: Collection[str]) -> str:
    """`any_of`, but not from the middle of a word. The engine tests a boundary far faster than it looks behind."""
    return (r"\b" if all(phrase[:1].isalnum() for phrase in phrases) else r"(?<!\w)") + any_of(phrases)


@cache
def word_pattern(name: str, purpose: str, language: str | None = None) -> re.Pattern[str]:
    """Matches any word of a list as a whole word, in any letter case."""
    return re.compile(rf"{starting_a_word(words(name, purpose, language))}(?!\w)", re.IGNORECASE)
