"""The one scorer: a reading's score is the sum of its signals, each times a fitted weight from `data/`."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import TypeVar

T = TypeVar("T")
Signals = dict[str, float]
Weights = Mapping[str, float]
"""By signal. The scripts in `training/` fit them."""


@cache
def shipped_weights(name: str = "weights") -> dict[str, Weights]:
    """By decision: those for round-ups, the `subject_weights` or the `score_weights`."""
    return dict(json.loads((files(__package__) / f"data/{name}.json").read_text("utf-8")))


def score(signals: Signals, weights: Weights) -> float:
    """Log-odds."""
    return sum([value * weights.get(name, 0.0) for name, value in signals.items() if value])


def chance(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def softmax(scores: Sequence[float]) -> list[float]:
    """The chances of rivals of which just one is right."""
    best = max(scores)
    total = sum(odds := [math.exp(each - best) for each in scores])
    return [each / total for each in odds]


def choose(rivals: Sequence[tuple[T, Signals]], weights: Weights) -> tuple[T | None, float]:
    """The likeliest rival and its probability. "None of them" competes too, with a score of 0."""
    probabilities = softmax([0, *(score(signals, weights) for _, signals in rivals)])
    return max(zip([None, *(rival for rival, _ in rivals)], probabilities, strict=True), key=lambda pair: pair[1])
