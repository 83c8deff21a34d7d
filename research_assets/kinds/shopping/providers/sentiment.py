"""Tells praise from complaints: the judge reads English, and a multilingual classifier the other languages."""

import logging
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models.base import Sentiment
from research_assets.kinds.shopping.models.page import Opinion
from research_assets.kinds.shopping.models.reviews import Remark
from research_assets.kinds.shopping.reading.opinions import listed_topics
from research_assets.providers.encoders.catalog import JUDGE, MULTILINGUAL, EncoderSpec
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import PRAISE, SURE, TONE, chances_of
from research_assets.text.sentences import guess_language

logger = logging.getLogger(__name__)

# The classifier is strongly penalized, so its probabilities are lower than the judge's.
_SURE_OF = {JUDGE: SURE, MULTILINGUAL: 0.7}


class Side(NamedTuple):
    """The likeliest sentiment of a sentence."""

    sentiment: Sentiment
    probability: float
    is_sure: bool = False
    """Whether the sentence may be quoted as praise or as a complaint on the model's word alone."""


def model_for(language: str) -> EncoderSpec:
    return JUDGE if _primary(language) == "en" else MULTILINGUAL


def sides_of(texts: Sequence[str], subject: str, language: str, models: LocalModels | None) -> list[Side] | None:
    """What each text says of the subject, or None without the model."""
    spec = model_for(language)
    if spec is not JUDGE:
        chances = models.sentiment(texts) if models else None
    elif chances := chances_of([(text, PRAISE if subject else TONE) for text in texts], subject, models):
        second = models.sentiment(texts) if models and not subject else None
        chances = list(map(_pooled, chances, second)) if second else chances

    def side(complaint: float, praise: float) -> Side:
        each: dict[Sentiment, float] = {"neutral": 1 - complaint - praise, "negative": complaint, "positive": praise}
        best = max(each, key=each.__getitem__)
        return Side(best, each[best], best != "neutral" and each[best] >= _SURE_OF[spec])

    return None if chances is None else [side(*pair) for pair in chances]


def _pooled(judge: tuple[float, float], classifier: tuple[float, float]) -> tuple[float, float]:
    """The product of two readers' chances. The classifier's are squared, as its penalty flattens them."""
    products = [a * b**2 for a, b in zip((*judge, 1 - sum(judge)), (*classifier, 1 - sum(classifier)), strict=True)]
    return products[0] / sum(products), products[1] / sum(products)


def is_on_side(remark: Remark, sentiment: Sentiment, subject: str, models: LocalModels | None) -> bool:
    """Whether the model reads a stored remark as that. What only its page listed so must just not be the opposite."""
    language = remark.language if remark.by else guess_language(remark.text)
    sides = sides_of([remark.text], subject, language, models) or ()
    return any(side.sentiment == sentiment or (remark.by == "rules" and not side.is_sure) for side in sides)


def judge_sentences(texts: Iterable[str], *, category: str, language: str = "en") -> list[Opinion]:
    """The sentiment and topics of each sentence, in order.

    `category` chooses the topics: `hotel`, `restaurant`, `software`, `service`, or anything else for a product.
    The first call downloads the models. If that fails, all are neutral and a warning is logged.
    """
    sentences = list(texts)
    if isinstance(texts, str) or not all(isinstance(text, str) for text in sentences):
        raise BadInputError("The sentences must be a list of strings; put a single one in a list too.")
    worded = [text for text in dict.fromkeys(sentences) if any(map(str.isalpha, text))]
    models = LocalModels(on_missing=lambda reason: logger.warning("%s Every sentence is left neutral.", reason))
    found = sides_of(worded, "", language, models) if worded else None
    sides = dict(zip(worded, found, strict=True)) if found else {}
    return [
        Opinion(
            sentiment=sides[text].sentiment if text in sides else "neutral",
            topics=listed_topics(text, category=category, language=_primary(language)),
        )
        for text in sentences
    ]


def _primary(tag: str) -> str:
    """`en` for `en-GB`, `EN_us` and the empty tag."""
    return re.split(r"[-_]", tag.strip().lower())[0] or "en"
