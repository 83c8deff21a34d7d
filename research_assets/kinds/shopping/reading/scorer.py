"""The one scorer: a name's score is the sum of its signals, each times a weight from `data/weights.json`."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

Signals = dict[str, float]
Weights = Mapping[str, float]
"""By signal. `training/fit_reader.py` fits them."""


@cache
def shipped_weights() -> dict[str, Weights]:
    """By decision."""
    weights: dict[str, Weights] = json.loads((files(__package__) / "data/weights.json").read_text("utf-8"))
    return weights


def parts_of(signals: Signals, weights: Weights) -> Signals:
    return {name: value * weights[name] for name, value in signals.items() if value and name in weights}


def score(signals: Signals, weights: Weights) -> float:
    """Log-odds."""
    return sum([value * weights.get(name, 0.0) for name, value in signals.items() if value])


def chance(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def softmax(scores: Sequence[float]) -> list[float]:
    """The chances of rivals of which just one is right."""
    best = max(scores)
    odds = [math.exp(each - best) for each in scores]
    total = sum(odds)
    return [each / total for each in odds]
