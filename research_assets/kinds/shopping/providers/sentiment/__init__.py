"""Sentiment and topics per sentence, from a small local model or, if that is unavailable, from a lexicon.

Nothing heavy is imported until a model is loaded.
"""

import logging
from collections.abc import Iterable

from research_assets.kinds.shopping.models.page import Opinion
from research_assets.kinds.shopping.providers.sentiment.judge import (
    LEXICON,
    SentimentJudge,
    checked_sentences,
    encoder_for,
)
from research_assets.providers.encoders.hub import ModelUnavailableError, is_cached
from research_assets.providers.encoders.loading import load_encoder

__all__ = ["LEXICON", "SentimentJudge", "judge_sentences", "load_judge", "model_is_downloaded"]

logger = logging.getLogger(__name__)


def model_is_downloaded(language: str) -> bool:
    return is_cached(encoder_for(language))


def load_judge(language: str, *, download: bool = True) -> SentimentJudge:
    """The best available judge for `language`. Only `download` allows a request."""
    spec = encoder_for(language)
    try:
        encoder = load_encoder(spec, download=download)
    except ModelUnavailableError as error:
        return SentimentJudge(fallback_reason=str(error))
    from research_assets.kinds.shopping.providers.sentiment.classifier import Classifier

    return SentimentJudge(spec.repo_id, classifier=Classifier(spec, encoder))


def judge_sentences(texts: Iterable[str], *, category: str, language: str = "en") -> list[Opinion]:
    """The sentiment and topics of each sentence, in order.

    `category` chooses the topics: `hotel`, `restaurant`, `software`, `service`, or anything else for a product.
    The first call downloads the model for `language`. If that fails, a lexicon is used and a warning is logged.
    """
    sentences = checked_sentences(texts)
    if not sentences:
        return []
    judge = load_judge(language)
    if judge.fallback_reason:
        logger.warning("%s A lexicon, which is less accurate, judges the sentences.", judge.fallback_reason)
    return judge.judge(sentences, category=category, language=language)
