"""Fits the sentiment classifiers on `sentences/`, and writes their weights into the package.

Run it after changing the sentences, the sentiment lexicon or an encoder: `python training/fit_sentiment.py`.
Nothing in it is random.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from research_assets.kinds.shopping.providers.sentiment.classifier import LABELS, lexicon_features
from research_assets.providers.encoders.catalog import ENGLISH, MULTILINGUAL, EncoderSpec
from research_assets.providers.encoders.encoder import Encoder

SENTENCES = Path(__file__).parent / "sentences"
WEIGHTS = Path(__file__).parent.parent / "research_assets/kinds/shopping/providers/sentiment/weights"

# Strong, because real reviews are messier than written examples, and only the broad directions carry over.
PENALTY = 1000
# How much a lexicon feature counts against one dimension of the vector.
LEXICON_SCALE = 5
# A large constant input leaves the bias almost free of the penalty.
BIAS_SCALE = 10
STEPS = 200
FOLDS = 5

Matrix = NDArray[np.float64]
Labels = NDArray[np.int64]


class Example(NamedTuple):
    text: str
    language: str
    label: str


def read_examples() -> Iterator[Example]:
    """A file's name starts with its language. It has a sentence to a line, under headings such as `[positive]`."""
    for path in sorted(SENTENCES.glob("*.txt")):
        label = ""
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("["):
                label = line.strip("[]")
            elif line and not line.startswith("#"):
                yield Example(line, path.name[:2], label)


def fit(vectors: Matrix, lexicon: Matrix, labels: Labels) -> tuple[Matrix, Matrix]:
    """Weights and biases that apply to the features as they are, with centring and scaling folded in."""
    features = np.hstack([vectors, lexicon])
    centre = features.mean(axis=0)
    spread = (vectors - vectors.mean(axis=0)).std()
    scale = np.concatenate([np.full(vectors.shape[1], 1 / spread), np.full(lexicon.shape[1], LEXICON_SCALE)])
    inputs = np.column_stack([(features - centre) * scale, np.full(len(labels), BIAS_SCALE)])
    fitted = logistic_regression(inputs, labels)
    weights = fitted[:-1] * scale[:, None]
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


def cross_validated_f1(vectors: Matrix, lexicon: Matrix, labels: Labels) -> float:
    said = np.empty_like(labels)
    for fold in range(FOLDS):
        held = np.arange(len(labels)) % FOLDS == fold
        weights, bias = fit(vectors[~held], lexicon[~held], labels[~held])
        said[held] = (np.hstack([vectors[held], lexicon[held]]) @ weights + bias).argmax(axis=1)
    right = np.bincount(labels[said == labels], minlength=len(LABELS))
    return float(np.mean(2 * right / (np.bincount(said, minlength=len(LABELS)) + np.bincount(labels))))


def train(spec: EncoderSpec, examples: list[Example]) -> None:
    vectors = Encoder(spec, download=True).encode([example.text for example in examples]).astype(np.float64)
    lexicon = np.vstack([lexicon_features([e.text], e.language) for e in examples]).astype(np.float64)
    labels = np.array([LABELS.index(example.label) for example in examples])
    weights, bias = fit(vectors, lexicon, labels)
    fitted = {
        "encoder": f"{spec.repo_id}@{spec.revision}",
        "fitted_on": f"{len(examples)} model-labelled sentences in training/sentences",
        "bias": dict(zip(LABELS, bias.round(4).tolist(), strict=True)),
        "weights": dict(zip(LABELS, weights.T.round(4).tolist(), strict=True)),
    }
    (WEIGHTS / f"{spec.key}.json").write_text(json.dumps(fitted) + "\n", "utf-8")
    score = cross_validated_f1(vectors, lexicon, labels)
    print(f"{spec.key}: {len(examples)} sentences, cross-validated macro-F1 {score:.3f}")


def main() -> None:
    examples = list(read_examples())
    train(ENGLISH, [example for example in examples if example.language == "en"])
    train(MULTILINGUAL, examples)


if __name__ == "__main__":
    main()
