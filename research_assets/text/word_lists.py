"""Word lists in TOML files. Each file has one table per language, holding lists of words by purpose."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from research_assets.text.caching import once


class WordLists:
    """The files in one package's `data/`. Each is read once."""

    def __init__(self, package: str) -> None:
        self._package = package
        self.data_file = once(self._data_file)
        self.words = cache(self._words)
        self.word_pattern = cache(self._word_pattern)

    def _data_file(self, name: str) -> dict[str, Any]:
        return tomllib.loads((files(self._package) / "data" / f"{name}.toml").read_text("utf-8"))

    def _words(self, name: str, purpose: str, language: str | None = None) -> tuple[str, ...]:
        """The list `purpose` of `data/<name>.toml`, in one language or in all."""
        tables = self.data_file(name)
        chosen = tables.values() if language is None else [tables.get(language, {})]
        return tuple(dict.fromkeys(word for table in chosen for word in table.get(purpose, ())))

    def _word_pattern(self, name: str, purpose: str, language: str | None = None) -> re.Pattern[str]:
        """Matches any word of a list as a whole word, in any letter case."""
        phrases = self.words(name, purpose, language)
        # A word boundary is much faster to test than a lookbehind.
        start = r"\b" if all(phrase[:1].isalnum() for phrase in phrases) else r"(?<!\w)"
        return re.compile(rf"{start}{any_of(phrases)}(?!\w)", re.IGNORECASE)


COMMON = WordLists("research_assets.text")
"""The lists that every kind of mission can use."""


def any_of(phrases: Iterable[str]) -> str:
    """A regex group that matches any of the phrases literally, longest first."""
    ordered = sorted(phrases, key=len, reverse=True)
    endings: dict[str, list[str]] = {}
    for phrase in ordered:
        endings.setdefault(phrase[:1], []).append(re.escape(phrase[1:]))
    if "" in endings or len(endings) > len({initial.lower() for initial in endings}):
        return "(?:" + "|".join(map(re.escape, ordered)) + ")"
    # `re` tries alternatives one by one. Grouping them by first letter skips most.
    groups = "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items())
    return f"(?:{groups or '(?!)'})"
