"""Tells a thing's name from a person's, a place's and a label.

A linear model on the query tagger's word vectors, which `training/fit_roles.py` fits on invented examples.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.reading.tagger import TOKEN, word_vector

WEIGHTS = Path(__file__).parent.parent / "data" / "roles.npz"
ROLES = ("thing", "person", "place", "label")


def name_features(name: str) -> Any:
    vectors = _vectors(name)
    return np.concatenate([sum(vectors) / len(vectors), vectors[0], vectors[-1]])


@lru_cache(maxsize=8192)
def sounds_like(name: str) -> Signals:
    odds = np.exp(name_features(name) @ _weights()[:-1] + _weights()[-1])
    return {f"sounds_like_a_{role}": share for role, share in zip(ROLES, (odds / odds.sum()).tolist(), strict=True)}


def similarities(kind: str, sentences: list[str]) -> list[float]:
    """How similar each sentence's closest words are to a kind of thing, in standard deviations from the others'."""
    if not kind or len(sentences) < 3:
        return []
    meaning = sum(_vectors(kind))
    cosines = np.array([np.sort(np.array(_vectors(text.lower())) @ meaning)[-3:].mean() for text in sentences])
    return list(((cosines - cosines.mean()) / (cosines.std() or 1)).tolist())


def _vectors(text: str) -> list[Any]:
    return [word_vector(word) for word in TOKEN.findall(text) or ["."]]


@cache
def _weights() -> Any:
    with np.load(WEIGHTS) as file:
        return file["sounds_like"]
