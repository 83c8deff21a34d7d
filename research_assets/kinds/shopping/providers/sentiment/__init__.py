"""Sentiment and topics per sentence, from a small local model or, if that is unavailable, from a lexicon.

Nothing heavy is imported until a model is loaded.
"""

import logging
import threading
import time
from collections.abc import Iterable

from research_assets.kinds.shopping.models.page import Opinion
from research_assets.kinds.shopping.providers.sentiment.judge import (
    LEXICON,
    SentimentJudge,
    checked_sentences,
    encoder_for,
)
from research_assets.providers.encoders.catalog import ENGLISH, MULTILINGUAL, EncoderSpec
from research_assets.providers.encoders.hub import ModelUnavailableError, ensure_files, is_cached

__all__ = ["LEXICON", "SentimentJudge", "judge_sentences", "load_judge", "model_is_downloaded"]

logger = logging.getLogger(__name__)

# Long enough that a mission waits for a dead network once, short enough that a long-lived worker recovers.
_RETRY_AFTER_S = 600


class _Loader:
    """Loads one model once, however many threads ask for it."""

    def __init__(self, spec: EncoderSpec) -> None:
        self._spec = spec
        self._lock = threading.Lock()
        self._judge: SentimentJudge | None = None
        self._retry_at = 0.0

    def judge(self, *, download: bool) -> SentimentJudge:
        if self._judge is not None and self._judge.classifier is not None:
            return self._judge
        # Before the lock, so as not to wait for another thread's download.
        if not download and not is_cached(self._spec):
            return SentimentJudge(fallback_reason=f"The sentiment model {self._spec.repo_id} is not downloaded.")
        with self._lock:
            if self._judge is None or self._is_worth_retrying(self._judge, download):
                self._judge = self._load(download)
                self._retry_at = time.monotonic() + _RETRY_AFTER_S if download else 0.0
            return self._judge

    def _is_worth_retrying(self, judge: SentimentJudge, download: bool) -> bool:
        return judge.classifier is None and (not download or time.monotonic() >= self._retry_at)

    def _load(self, download: bool) -> SentimentJudge:
        try:
            ensure_files(self._spec, download=download)
        except ModelUnavailableError as error:
            return SentimentJudge(fallback_reason=str(error))
        from research_assets.kinds.shopping.providers.sentiment.classifier import Classifier

        return SentimentJudge(self._spec.repo_id, classifier=Classifier(self._spec))


_LOADERS = {spec: _Loader(spec) for spec in (ENGLISH, MULTILINGUAL)}


def model_is_downloaded(language: str) -> bool:
    return is_cached(encoder_for(language))


def load_judge(language: str, *, download: bool = True) -> SentimentJudge:
    """The best available judge for `language`, kept for the life of the process. Only `download` allows a request."""
    return _LOADERS[encoder_for(language)].judge(download=download)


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
