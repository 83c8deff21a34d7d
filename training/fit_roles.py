"""Fits the roles of names on `examples/names/` and the judge's subjects, and writes `reading/data/roles.npz`."""

import re
from pathlib import Path

import numpy as np

from research_assets.kinds.shopping.reading.names.vocabulary import places
from research_assets.kinds.shopping.reading.roundups import roles

EXAMPLES = Path(__file__).parent / "examples"
MARKS = "tplx"
"""In the order of `roles.ROLES`."""
MARKED = re.compile(rf"\[([{MARKS}]) ([^]]+)\]")
PENALTY = 2e-4
STEPS = 400
SET_ASIDE = 5


def lines(pattern: str) -> list[str]:
    return [line for path in sorted(EXAMPLES.glob(pattern)) for line in path.read_text("utf-8").splitlines()]


def names() -> dict[str, str]:
    found = {line[2:].partition(" | ")[0]: "t" for line in lines("judge/*.txt") if line.startswith("# ")}
    found |= dict.fromkeys(sorted(places())[::3], "l")
    # What a sentence mentions in passing may well be a thing's name.
    found |= {name: mark for line in lines("names/sentences.txt") for mark, name in MARKED.findall(line) if mark != "x"}
    return found | {name: line[0] for line in lines("names/bare.txt") for name in line[2:].split(" | ")}


def fit(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Softmax regression by gradient descent with momentum. Each role counts the same, however many examples it has."""
    shares = (y / y.sum(0)).sum(1, keepdims=True) / len(MARKS)
    weights = velocity = np.zeros((x.shape[1], len(MARKS)), np.float32)
    for _ in range(STEPS):
        odds = np.exp(x @ weights)
        velocity = 0.95 * velocity - x.T @ (shares * (odds / odds.sum(1, keepdims=True) - y)) - PENALTY * weights
        weights = weights + velocity
    return weights


def main() -> None:
    marks = names()
    x = np.array([[*roles.name_features(name), 1] for name in marks], np.float32)
    y = np.array([[mark == each for each in MARKS] for mark in marks.values()], np.float32)
    aside = np.arange(len(marks)) % SET_ASIDE == 0
    said = (x[aside] @ fit(x[~aside], y[~aside])).argmax(1)
    print(f"{len(marks)} examples, {np.mean(said == y[aside].argmax(1)):.2f} right of those set aside")
    np.savez(roles.WEIGHTS, sounds_like=fit(x, y))


if __name__ == "__main__":
    main()
