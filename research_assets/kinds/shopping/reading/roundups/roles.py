"""Tells a thing's name from a person's, a place's and a label, by its words and by those around it.

Two linear models on the query tagger's word vectors, which `training/fit_roles.py` fits on invented examples.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.reading.tagger import TOKEN, word_vector

WEIGHTS = Path(__file__).parent.parent / "data" / "roles.npz"
ROLES = ("thing", "person", "place", "label")
_REACH = 50


def name_features(name: str) -> Any:
    vectors = _vectors(name)
    return np.concatenate([sum(vectors) / len(vectors), vectors[0], vectors[-1]])


def context_features(text: str, span: range) -> Any:
    before = _vectors(text[max(span.start - _REACH, 0) : span.start])[:-5:-1]
    after = _vectors(text[span.stop : span.stop + _REACH])[:5]
    return np.concatenate([before[0], sum(before) / 3, after[0], sum(after) / 3])


@lru_cache(maxsize=8192)
def sounds_like(name: str) -> Signals:
    return _probabilities("sounds_like", name_features(name))


def used_like_a_thing(text: str, span: range) -> float:
    return _probabilities("used_like", context_features(text, span))["used_like_a_thing"]


def nearness(kind: str, sentences: list[str]) -> list[float]:
    """How near each sentence's nearest words are to a kind of thing, in standard deviations from the others'."""
    if not kind or len(sentences) < 3:
        return []
    meaning = sum(_vectors(kind))
    cosines = np.array([np.sort(np.array(_vectors(text.lower())) @ meaning)[-3:].mean() for text in sentences])
    return list(((cosines - cosines.mean()) / (cosines.std() or 1)).tolist())


def _vectors(text: str) -> list[Any]:
    return [word_vector(word) for word in TOKEN.findall(text) or ["."]]


def _probabilities(model: str, features: Any) -> Signals:
    odds = np.exp(features @ _weights(model)[:-1] + _weights(model)[-1])
    return {f"{model}_a_{role}": share for role, share in zip(ROLES, (odds / odds.sum()).tolist(), strict=True)}


@cache
def _weights(model: str) -> Any:
    with np.load(WEIGHTS) as file:
        return file[model]
