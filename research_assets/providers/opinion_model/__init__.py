"""Judges review sentences."""

from collections.abc import Iterable
from dataclasses import dataclass

from research_assets.reading.opinions import lexicon_sentiment, listed_topics
from research_assets.schema.page import Opinion


@dataclass(frozen=True)
class Judge:
    name: str = "lexicon"
    fallback_reason: str | None = None

    def judge(self, texts: Iterable[str], *, category: str, language: str = "en") -> list[Opinion]:
        return [
            Opinion(
                sentiment=lexicon_sentiment(text, language),
                topics=listed_topics(text, category=category, language=language),
            )
            for text in texts
        ]


def model_is_downloaded(language: str) -> bool:
    return False


def load_judge(language: str, *, download: bool = True) -> Judge:
    return Judge(fallback_reason="the sentiment model is not downloaded")


def judge_sentences(texts: Iterable[str], *, category: str, language: str = "en") -> list[Opinion]:
    return load_judge(language).judge(texts, category=category, language=language)
