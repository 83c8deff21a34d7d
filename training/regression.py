"""Logistic and softmax regression by Newton's method, with each weight drawn towards its prior in `priors.toml`."""

import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from research_assets.kinds.shopping.reading.scorer import Signals, Weights

Vector = NDArray[np.float64]
PRIORS = tomllib.loads((Path(__file__).parent / "priors.toml").read_text("utf-8"))
_STEPS = 14
_SHARPNESS = 8
"""Makes the best of several rivals the target, unless another is nearly as good."""


class Rivals(NamedTuple):
    signals: Sequence[Signals]
    merits: Sequence[float]
    weight: float = 1


def fit_chances(decision: str, rows: Sequence[tuple[Signals, bool, float]]) -> Weights:
    """For yes or no. Each row has its signals, its answer and its weight."""
    names, x = _matrix(decision, [signals for signals, _, _ in rows])
    y, weight = np.array([row[1:] for row in rows], dtype=float).T

    def derivatives(weights: Vector) -> tuple[Vector, Vector]:
        chances = 0.5 + 0.5 * np.tanh(x @ weights / 2)
        return x.T @ (weight * (chances - y)), (x.T * (weight * chances * (1 - chances))) @ x

    return _minimized(decision, names, derivatives)


def fit_rivals(decision: str, contests: Sequence[Rivals]) -> Weights:
    """For one of several."""
    contests = [contest for contest in contests if any(contest.merits)]
    names, x = _matrix(decision, [signals for contest in contests for signals in contest.signals])
    blocks = np.split(x, np.cumsum([len(contest.signals) for contest in contests])[:-1])
    targets = [np.array(contest.merits) ** _SHARPNESS for contest in contests]

    def derivatives(weights: Vector) -> tuple[Vector, Vector]:
        gradient, curvature = np.zeros(len(names)), np.zeros((len(names), len(names)))
        for block, target, contest in zip(blocks, targets, contests, strict=True):
            scores = block @ weights
            chances = np.exp(scores - np.logaddexp.reduce(scores))
            expected = chances @ block
            gradient += contest.weight * (expected - target / target.sum() @ block)
            curvature += contest.weight * ((block.T * chances) @ block - np.outer(expected, expected))
        return gradient, curvature

    return _minimized(decision, names, derivatives)


def _matrix(decision: str, rows: Sequence[Signals]) -> tuple[list[str], Vector]:
    names = sorted({name for signals in rows for name in signals} | set(PRIORS[decision]))
    column = {name: at for at, name in enumerate(names)}
    x = np.zeros((len(rows), len(names)))
    for row, signals in zip(x, rows, strict=True):
        for name, value in signals.items():
            if value:
                row[column[name]] = value
    return names, x


def _minimized(decision: str, names: list[str], derivatives: Callable[[Vector], tuple[Vector, Vector]]) -> Weights:
    prior = np.array([PRIORS[decision].get(name, 0.0) for name in names])
    penalty, weights = PRIORS["penalty"][decision], np.zeros(len(names))
    for step in range(_STEPS):
        gradient, curvature = derivatives(weights)
        change = np.linalg.solve(curvature + penalty * np.eye(len(names)), gradient + penalty * (weights - prior))
        # Full steps from far away can overshoot.
        weights = weights - change * min(1, 0.5 + step / 8)
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
