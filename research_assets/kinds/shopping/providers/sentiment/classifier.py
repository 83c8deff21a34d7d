"""A linear classifier of sentiment, over a sentence's vector and the lexicon's tally. `training/` fits its weights."""

import json
from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from research_assets.kinds.shopping.models.base import Sentiment
from research_assets.kinds.shopping.reading.opinions import tally_opinion
from research_assets.providers.encoders.catalog import EncoderSpec
from research_assets.providers.encoders.encoder import Encoder, Floats

LABELS: tuple[Sentiment, ...] = ("positive", "neutral", "negative")
_MAX_SIGNS_COUNTED = 3


class Classifier:
    def __init__(self, spec: EncoderSpec, encoder: Encoder) -> None:
        fitted = json.loads((files(__package__) / "weights" / f"{spec.key}.json").read_text("utf-8"))
        self._weights = np.array([fitted["weights"][label] for label in LABELS]).T
        self._bias = np.array([fitted["bias"][label] for label in LABELS])
        self._encoder = encoder

    def sentiments(self, texts: Sequence[str], language: str) -> list[Sentiment]:
        if not texts:
            return []
        features = np.hstack([self._encoder.remembered(texts), lexicon_features(texts, language)])
        scores = np.einsum("tf,fl->tl", features, self._weights) + self._bias
        return [LABELS[best] for best in scores.argmax(axis=1)]


def lexicon_features(texts: Sequence[str], language: str) -> Floats:
    """Each count of the tally, damped, and whether the sentence has no opinion word at all."""
    tallies = [tally_opinion(text, language) for text in texts]
    counts = np.sqrt(np.minimum(tallies, _MAX_SIGNS_COUNTED))
    plain = [not (tally.praise or tally.complaints) for tally in tallies]
    return np.column_stack([counts, plain]).astype(np.float32)
