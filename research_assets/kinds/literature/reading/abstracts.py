"""What an abstract shows at a glance, and whether it supports a sentence."""

import re
from functools import lru_cache

from research_assets.kinds.literature.models import Paper
from research_assets.kinds.literature.reading.sections import sentences_of
from research_assets.kinds.literature.reading.vocabulary import Design, designs
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.findings import supports

_SECONDARY = ("review", "letter", "editorial", "erratum", "paratext")
_REVIEW = re.compile(r"(?i)\breviews?\b|meta.?analy")
_REVIEWING = re.compile(r"(?i)\b(?:this|we|to) (?:\w+ )?review\b|^comments? on\b")
_OF_RECORDS = re.compile(r"(?i)\b(?:retrospective\w*|charts?|records?|notes|board|peer)\b")


def design_of(paper: Paper) -> Design | None:
    """A guess from its words, quick enough to order a whole pool by. It is too often wrong to be shown."""
    if paper.type in _SECONDARY:
        return Design("", secondary=True)
    return _named_design(paper.title.lower(), (paper.abstract or "").lower())


@lru_cache(maxsize=20_000)
def _named_design(title: str, abstract: str) -> Design | None:
    """The title outranks the abstract, which also speaks of earlier studies."""
    return next((design for text in (title, abstract) for design in designs() if re.search(design.pattern, text)), None)


def names_a_design(title: str) -> bool:
    return bool(_named_design(title.lower(), ""))


def names_a_review(words: str) -> bool:
    """Of other studies, and not of patients' records."""
    return bool(_REVIEW.search(words)) and not _OF_RECORDS.search(words)


def reviews_others(text: str) -> bool:
    """Whether the paper says that it reviews or comments on other studies."""
    return any(_REVIEWING.search(each) and not _OF_RECORDS.search(each) for each in sentences_of(text))


def says(paper: Paper, sentence: str, models: LocalModels | None) -> bool:
    """Whether the paper's title and abstract support the sentence."""
    return supports(f"{paper.title}\n{paper.abstract or ''}", sentence, models)
