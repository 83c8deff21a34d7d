"""An abstract's sections and sentences, the design that it shows at a glance, and whether it supports a sentence."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.reading.vocabulary import WORDS
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.findings import supports
from research_assets.text.sentences import split_sentences

_SECONDARY = ("review", "letter", "editorial", "erratum", "paratext")
_REVIEW = re.compile(r"(?i)\breviews?\b|meta.?analy")
_REVIEWING = re.compile(r"(?i)\b(?:this|we|to) (?:\w+ )?review\b|^comments? on\b")
_OF_RECORDS = re.compile(r"(?i)\b(?:retrospective\w*|charts?|records?|notes|board|peer)\b")
# A few words before a colon or in capitals, or a usual heading whose markup a service has removed.
_HEADING = re.compile(
    r"(?:^|(?<=[.!?)] )|(?<=[a-z)]\.))(?:Abstract:? )?(?:([A-Z][A-Za-z]+(?:[ ,/&-]+[A-Za-z]+){0,4}) ?:+ |"
    r"((?:[A-Z]{6,}|AIMS?)(?:[ ,/&]+[A-Z]{3,}){0,4}|"
    r"(?:Background|Context|Objective|Aim|Method|Result|Finding|Conclusion)s?)(?: |(?<=[a-z]))(?=[A-Z\d]))"
)
OF_OTHERS = re.compile(r"(?i)background|context|introduction|importance|rationale|(?:related|previous) work")
"""The headings under which a paper speaks of other studies."""
_CITATION = re.compile(
    r"(?i)\bet al\b|\b(?:was|were|been|recently|previously) published\b"
    r"|\b(?:recent|previous|earlier|prior(?! to)) (?:[\w-]+,? ){0,4}(?:trials?|stud(?:y|ies))\b"
)
_SELF_REFERENCE = re.compile(r"(?i)\b(?:we|our|the (?:present|current)|this (?:\S+ ){0,4}(?:study|trial|review))\b")
CONCLUSIONS = re.compile(r"(?i)conclusion|interpretation")
FINDINGS = re.compile(f"{CONCLUSIONS.pattern}|result|finding")
# A service that removes the headings leaves no space between the sections.
_JOINT = re.compile(r"(?<=[a-z\d)%]\.)(?=[A-Z][a-z ])|(?<=[a-z]{3}\.)(?=[A-Z]{2})")


def design_of(paper: Paper) -> str | None:
    """A key of `designs` in words.toml. The guess is quick enough to order a pool by, but too often wrong to show."""
    # The title outranks the abstract, which also speaks of earlier studies.
    return "secondary" if paper.type in _SECONDARY else design_named(paper.title) or design_named(paper.abstract or "")


@lru_cache(maxsize=40_000)
def design_named(text: str) -> str | None:
    return next((name for name, words in WORDS["designs"].items() if re.search(words, text.lower())), None)


def names_a_review(words: str) -> bool:
    """Of other studies, and not of patients' records."""
    return bool(_REVIEW.search(words)) and not _OF_RECORDS.search(words)


def reviews_others(text: str) -> bool:
    """Whether the paper says that it reviews or comments on other studies."""
    return any(_REVIEWING.search(each) and not _OF_RECORDS.search(each) for each in sentences_of(text))


def says(paper: Paper, sentence: str, models: LocalModels | None) -> bool:
    """Whether the paper's title and abstract support the sentence."""
    return supports(f"{paper.title}\n{paper.abstract or ''}", sentence, models)


def sentences_of(text: str) -> list[str]:
    """Each is verbatim. "A v. B" is not cut."""
    return [each.replace("\0", ".") for each in split_sentences(_JOINT.sub("\n", text).replace(" v. ", " v\0 "))]


def cites_others(sentence: str) -> bool:
    """Whether it speaks of a study as already in the literature, and not of its own."""
    return bool(_CITATION.search(sentence)) and not _SELF_REFERENCE.search(sentence)


def own_sentences(abstract: str) -> list[str]:
    """Without those that are headed as background, or that cite another study."""
    return [each for each in _without_background(abstract) if not cites_others(each)]


def finding_sentences(abstract: str) -> list[str]:
    """Those headed as results or conclusions or, without such headings, the later half."""
    sentences = _without_background(abstract)
    return sentences_under(FINDINGS, abstract) or sentences[len(sentences) // 2 :]


def concluding_sentences(abstract: str) -> list[str]:
    """Those headed as conclusions or, without such a heading, the last two."""
    return sentences_under(CONCLUSIONS, abstract) or finding_sentences(abstract)[-2:]


def _without_background(abstract: str) -> list[str]:
    return [each for name, text in _sections(abstract) if not OF_OTHERS.match(name) for each in sentences_of(text)]


def sentences_under(heading: re.Pattern[str], abstract: str) -> list[str]:
    return [each for name, text in _sections(abstract) if heading.search(name) for each in sentences_of(text)]


def _sections(abstract: str) -> list[tuple[str, str]]:
    return [(name, "".join(text for text, _ in runs)) for name, runs in marked_sections(abstract, {})]


def marked_sections(abstract: str, quotes: Mapping[int, str]) -> list[tuple[str, list[tuple[str, list[int]]]]]:
    """Each heading with its runs of text, and each run with the keys of the quotes that cover it."""
    spans = {key: (at, at + len(text)) for key, text in quotes.items() if text and (at := abstract.find(text)) >= 0}

    def runs(start: int, end: int) -> list[tuple[str, list[int]]]:
        cuts = sorted({start, end, *(at for span in spans.values() for at in span if start < at < end)})
        return [(abstract[a:b], [key for key, (i, j) in spans.items() if i <= a < j]) for a, b in pairwise(cuts)]

    headings = list(_HEADING.finditer(abstract))
    if len(headings) < 2:
        headings = []
    starts = [("", 0), *((found[1] or found[2], found.end()) for found in headings)]
    ends = [*(found.start() for found in headings), len(abstract)]
    return [(name, runs(start, end)) for (name, start), end in zip(starts, ends, strict=True) if name or start < end]
