"""Chooses among rival readings of a page, by the weights that `training/fit_subjects.py` fits."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import TypeVar

from research_assets.kinds.shopping.reading.scorer import Signals, Weights, score, softmax

T = TypeVar("T")


@cache
def subject_weights() -> dict[str, Weights]:
    """By decision: the page's `kind`, a review's `subject`, a shop's `price`, and a review's `quoted` price."""
    source = files("research_assets.kinds.shopping.reading") / "data/subject_weights.json"
    weights: dict[str, Weights] = json.loads(source.read_text("utf-8"))
    return weights


def choose(rivals: Mapping[T, Signals], weights: Weights) -> tuple[T | None, float]:
    """The likeliest rival and its probability. "None of them" competes too, with a score of 0."""
    probabilities = softmax([0, *(score(signals, weights) for signals in rivals.values())])
    return max(zip([None, *rivals], probabilities, strict=True), key=lambda pair: pair[1])
