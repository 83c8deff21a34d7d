"""Gives each sentence its sentiment and topics, with a model or without."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models.base import Sentiment
from research_assets.kinds.shopping.models.page import Opinion
from research_assets.kinds.shopping.reading.opinions import lexicon_sentiment, listed_topics
from research_assets.providers.encoders.catalog import ENGLISH, MULTILINGUAL, EncoderSpec

if TYPE_CHECKING:
    from research_assets.kinds.shopping.providers.sentiment.classifier import Classifier

LEXICON = "lexicon"
_LETTER = re.compile(r"[^\W\d_]")


def primary_language(tag: str) -> str:
    """`en` for `en-GB`, `EN_us` and the empty tag."""
    return re.split(r"[-_]", tag.strip().lower())[0] or "en"


def encoder_for(language: str) -> EncoderSpec:
    return ENGLISH if primary_language(language) == "en" else MULTILINGUAL


@dataclass(frozen=True)
class SentimentJudge:
    """Safe to share between threads."""

    name: str = LEXICON
    """The model's id on the hub, or `lexicon`."""
    fallback_reason: str | None = None
    """Why the lexicon is used, as a sentence."""
    classifier: "Classifier | None" = None

    def judge(self, texts: Iterable[str], *, category: str, language: str = "en") -> list[Opinion]:
        """One opinion for each text, in order. Each text is judged independently."""
        sentences = checked_sentences(texts)
        language = primary_language(language)
        worded = [text for text in dict.fromkeys(sentences) if _LETTER.search(text)]
        sentiments = dict(zip(worded, self._sentiments(worded, language), strict=True))
        topics = {text: listed_topics(text, category=category, language=language) for text in worded}
        return [Opinion(sentiment=sentiments.get(text, "neutral"), topics=topics.get(text, [])) for text in sentences]

    def _sentiments(self, texts: Sequence[str], language: str) -> list[Sentiment]:
        # The English model is no better than chance in other languages.
        if self.classifier is None or (self.name == ENGLISH.repo_id and language != "en"):
            return [lexicon_sentiment(text, language) for text in texts]
        return self.classifier.sentiments(texts, language)


def checked_sentences(texts: Iterable[str]) -> list[str]:
    if not isinstance(texts, str):
        sentences = list(texts)
        if all(isinstance(text, str) for text in sentences):
            return sentences
    raise BadInputError("The sentences must be a list of strings; put a single one in a list too.")
