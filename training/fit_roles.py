"""Fits the roles of names on `examples/names/` and the judge's subjects, and writes `reading/data/roles.npz`."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from research_assets.kinds.shopping.reading.names.vocabulary import places
from research_assets.kinds.shopping.reading.roundups import roles

EXAMPLES = Path(__file__).parent / "examples"
MARKS = "tplx"
"""In the order of `roles.ROLES`."""
MARKED = re.compile(rf"\[([{MARKS}]) ([^]]+)\]")
PENALTIES = {"sounds_like": 2e-4, "used_like": 2e-3}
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


def contexts() -> Iterator[tuple[np.ndarray, str]]:
    for line in lines("names/sentences.txt"):
        for found in MARKED.finditer(line):
            start = len(MARKED.sub(r"\2", line[: found.start()]))
            yield roles.context_features(MARKED.sub(r"\2", line), range(start, start + len(found[2]))), found[1]


def fit(x: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    """Softmax regression by gradient descent with momentum. Each role counts the same, however many examples it has."""
    shares = (y / y.sum(0)).sum(1, keepdims=True) / len(MARKS)
    weights = velocity = np.zeros((x.shape[1], len(MARKS)), np.float32)
    for _ in range(STEPS):
        odds = np.exp(x @ weights)
        velocity = 0.95 * velocity - x.T @ (shares * (odds / odds.sum(1, keepdims=True) - y)) - penalty * weights
        weights = weights + velocity
    return weights


def main() -> None:
    named = [(roles.name_features(name), mark) for name, mark in names().items()]
    fitted = {}
    for model, rows in (("sounds_like", named), ("used_like", list(contexts()))):
        x = np.array([[*features, 1] for features, _ in rows], np.float32)
        y = np.array([[mark == each for each in MARKS] for _, mark in rows], np.float32)
        aside = np.arange(len(rows)) % SET_ASIDE == 0
        said = (x[aside] @ fit(x[~aside], y[~aside], PENALTIES[model])).argmax(1)
        print(f"{model}: {len(rows)} examples, {np.mean(said == y[aside].argmax(1)):.2f} right of those set aside")
        fitted[model] = fit(x, y, PENALTIES[model])
    np.savez(roles.WEIGHTS, **fitted)


if __name__ == "__main__":
    main()
