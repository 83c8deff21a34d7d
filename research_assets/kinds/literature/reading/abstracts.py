"""What an abstract shows: the study's design, and the sentence that states its finding."""

import re
from functools import lru_cache

from research_assets.kinds.literature.models import Paper
from research_assets.kinds.literature.reading.vocabulary import Design, designs, pattern
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.findings import supports
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of

_FINDING_CHARS = range(40, 500)
_COMMENTS = ("letter", "editorial", "erratum", "paratext")


def design_of(paper: Paper) -> Design | None:
    if paper.type in _COMMENTS:
        return Design(paper.type, "", secondary=True)
    named = _named_design(paper.title.lower(), (paper.abstract or "").lower())
    return Design("review", "", secondary=True) if paper.type == "review" and not (named and named.secondary) else named


@lru_cache(maxsize=20_000)
def _named_design(title: str, abstract: str) -> Design | None:
    """The title outranks the abstract, which also speaks of earlier studies."""
    return next((design for text in (title, abstract) for design in designs() if re.search(design.pattern, text)), None)


def says(paper: Paper, sentence: str, models: LocalModels | None) -> bool:
    """Whether the paper's title and abstract support the sentence."""
    return supports(f"{paper.title}\n{paper.abstract or ''}", sentence, models)


def key_finding(paper: Paper, question: str) -> str | None:
    """A sentence that concludes, stands late and speaks of the question. None if no sentence states a result."""
    sentences, wanted = split_sentences(paper.abstract or ""), set(terms_of(question))

    def merit(place: int) -> float:
        sentence = sentences[place]
        on_topic = len(wanted.intersection(terms_of(sentence))) / (len(wanted) or 1)
        concludes = 2 * ("conclu" in sentence.lower()) + min(len(pattern("findings").findall(sentence)), 2)
        return concludes + 2 * on_topic + 2 * place / len(sentences) - 3 * bool(pattern("aims").search(sentence))

    fitting = [place for place, sentence in enumerate(sentences) if len(sentence) in _FINDING_CHARS]
    fitting = [place for place in fitting if sentences[place] not in paper.marked_up]
    best = max(fitting, key=merit, default=None)
    return sentences[best] if best is not None and merit(best) >= 1.5 else None
