"""Loads the invented content in `data/`, and matches searches against it."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

KINDS_OF_HOTEL = {"hotel", "aparthotel", "resort"}


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((files("research_assets.kinds.shopping.sample") / "data" / f"{name}.toml").read_text("utf-8"))


def names_hotel(text: str, name: str) -> bool:
    return _words(name) - KINDS_OF_HOTEL <= _words(text)


def best_matches(query: str, texts: Sequence[str]) -> list[int]:
    """The positions of the texts that share a word with the query, those that share most first."""
    shared = [len(_words(query) & _words(text)) for text in texts]
    return sorted((i for i, count in enumerate(shared) if count), key=lambda i: -shared[i])


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{3,}", text.casefold())}
