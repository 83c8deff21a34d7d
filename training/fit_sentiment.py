"""Fits a sentiment classifier on the multilingual encoder, and writes its weights into the package.

Run it after changing the sentences or the encoder: `python training/fit_sentiment.py`.
Nothing in it is random.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from research_assets.providers.encoders.catalog import MULTILINGUAL
from research_assets.providers.encoders.encoder import Encoder
from research_assets.providers.encoders.weights import GRAPHS

SENTENCES = Path(__file__).parent / "sentences"
# In the order of the judge's labels.
LABELS = ("negative", "positive", "neutral")

# Strong, because real reviews are messier than written examples, and only the broad directions carry over.
PENALTY = 1000
# A large constant input leaves the bias almost free of the penalty.
BIAS_SCALE = 10
STEPS = 200
FOLDS = 5

Matrix = NDArray[np.float64]
Labels = NDArray[np.int64]


class Example(NamedTuple):
    text: str
    label: str


def read_examples() -> Iterator[Example]:
    """A file has a sentence to a line, under headings such as `[positive]`."""
    for path in sorted(SENTENCES.glob("*.txt")):
        label = ""
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("["):
                label = line.strip("[]")
            elif line and not line.startswith("#"):
                yield Example(line, label)


def fit(vectors: Matrix, labels: Labels) -> tuple[Matrix, Matrix]:
    """Weights and biases that apply to the vectors as they are, with centring and scaling folded in."""
    centre = vectors.mean(axis=0)
    scale = 1 / (vectors - centre).std()
    inputs = np.column_stack([(vectors - centre) * scale, np.full(len(labels), BIAS_SCALE)])
    fitted = logistic_regression(inputs, labels)
    weights = fitted[:-1] * scale
    return weights, fitted[-1] * BIAS_SCALE - centre @ weights


def logistic_regression(inputs: Matrix, labels: Labels) -> Matrix:
    """Multinomial, with balanced classes. Newton steps under a fixed bound on the Hessian, so each one descends."""
    weighted = inputs.T * (len(labels) / len(LABELS) / np.bincount(labels))[labels]
    step = np.linalg.inv(weighted @ inputs / 2 + PENALTY * np.eye(inputs.shape[1]))
    targets = np.eye(len(LABELS))[labels]
    weights = np.zeros((inputs.shape[1], len(LABELS)))
    for _ in range(STEPS):
        odds = np.exp(inputs @ weights)
        weights -= step @ (weighted @ (odds / odds.sum(axis=1, keepdims=True) - targets) + PENALTY * weights)
    return weights


def cross_validated_f1(vectors: Matrix, labels: Labels) -> float:
    said = np.empty_like(labels)
    for fold in range(FOLDS):
        held = np.arange(len(labels)) % FOLDS == fold
        weights, bias = fit(vectors[~held], labels[~held])
        said[held] = (vectors[held] @ weights + bias).argmax(axis=1)
    right = np.bincount(labels[said == labels], minlength=len(LABELS))
    return float(np.mean(2 * right / (np.bincount(said, minlength=len(LABELS)) + np.bincount(labels))))


def main() -> None:
    spec, examples = MULTILINGUAL, list(read_examples())
    vectors = Encoder(spec, download=True).encode([example.text for example in examples]).astype(np.float64)
    labels = np.array([LABELS.index(example.label) for example in examples])
    weights, bias = fit(vectors, labels)
    fitted = {
        "encoder": f"{spec.repo_id}@{spec.revision}",
        "fitted_on": f"{len(examples)} model-labelled sentences in training/",
        "labels": LABELS,
        "bias": bias.round(4).tolist(),
        "weights": weights.T.round(4).tolist(),
    }
    (GRAPHS / f"{spec.key}.head.json").write_text(json.dumps(fitted) + "\n", "utf-8")
    score = cross_validated_f1(vectors, labels)
    print(f"{spec.key}: {len(examples)} sentences, cross-validated macro-F1 {score:.3f}")


if __name__ == "__main__":
    main()
