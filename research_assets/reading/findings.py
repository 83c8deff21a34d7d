"""The one check of what any reader says of a source, and the merging of findings from several sources."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import TypeVar

from research_assets.models.findings import BaseFinding
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import SURE
from research_assets.text.quantities import quantities_in
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of, words_of

F = TypeVar("F", bound=BaseFinding)

MAX_SENTENCE_WORDS = 60
"""The judge would not read to the end of a longer one."""
_WINDOW_WORDS, _MAX_WINDOWS = 70, 3
_ROUNDING = 0.02
_LINK = re.compile(r"(?:://|\bwww\.)(?:\S*\w)?", re.IGNORECASE)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_GROUPED_FIGURE = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_NAME = re.compile(r"\b[^\W\d]+\d\w*|(?<=\w )[A-Z]\w*")
_EDGE = r"(?!(?<=\w)\w|(?<=\d)[.,]\d|(?<=\d[.,])\d)"


def is_verbatim(quote: str, source: str) -> bool:
    """Whether the quote stands in the source exactly, and cuts no word or figure."""
    return bool(quote.strip() and re.search(_EDGE + re.escape(quote) + _EDGE, source, re.ASCII))


def supports(source: str, claim: str, models: LocalModels | None, *, subject: str = "", may_link: bool = False) -> bool:
    """Whether the source says all that the claim does. Code checks its figures and names, and the judge its meaning.

    `subject` is what the source is about, such as its heading.
    Without the judge, only a source's own sentences are supported.
    """
    if not words_of(claim) or any(not may_link or link not in source for link in _LINK.findall(claim)):
        return False
    if not has_names(f"{source} {subject}", claim):
        return False
    own = set(split_sentences(source))
    for said in (each for each in split_sentences(claim) if each not in own):
        windows = (in_context(window, subject) for window in windows_for(said, source))
        read = ((window, put) for window in windows if (put := in_units_of(window, said)))
        pairs = list(islice(read, _MAX_WINDOWS))
        chances = models.inference(pairs) if models and pairs and len(said.split()) <= MAX_SENTENCE_WORDS else None
        if not chances or max(supported for _, supported in chances) < SURE:
            return False
    return True


def in_context(text: str, subject: str) -> str:
    return f"{subject}: {text}" if subject else text


def has_names(source: str, claim: str) -> bool:
    return set(terms_of(source)).issuperset(terms_of(" ".join(_NAME.findall(claim))))


def in_units_of(source: str, claim: str) -> str | None:
    """The claim with each converted figure as the source has it, since the judge does no arithmetic.

    None if one of its figures is not the source's, as written or in another unit.
    """
    stated, written, rest = quantities_in(source), set(map(_plain_figure, _FIGURE.finditer(source))), claim
    # A bare decimal may be a version, which must stand as written.
    for figure in (each for each in reversed(quantities_in(claim)) if each.unit or each.number % 1 == 0):
        near = replace(figure, low=figure.low * (1 - _ROUNDING), high=figure.high * (1 + _ROUNDING))
        alike = [each for each in stated if each.dimension == figure.dimension]
        if same := next((e for e in alike if e.is_within(figure if e.unit == figure.unit else near)), None):
            rest = rest[: figure.start] + rest[figure.end :]
            if same.unit != figure.unit and not figure.bound and figure.low == figure.high:
                claim = claim[: figure.start] + source[same.start : same.end] + claim[figure.end :]
        elif figure.unit and alike and all(each.number != figure.number or each.unit != figure.unit for each in alike):
            return None
    return claim if written.issuperset(map(_plain_figure, _FIGURE.finditer(rest))) else None


def windows_for(claim: str, source: str) -> list[str]:
    """Runs of sentences as long as the judge reads. Those most like the claim come first."""
    sentences, asked = split_sentences(source), set(terms_of(claim))
    windows = []
    for start in range(len(sentences)):
        lengths = accumulate(len(each.split()) for each in sentences[start : start + _WINDOW_WORDS])
        end = start + max(sum(length <= _WINDOW_WORDS for length in lengths), 1)
        windows.append(" ".join(sentences[start:end]))
        if end == len(sentences):
            break
    return sorted(windows, key=lambda window: -len(asked.intersection(terms_of(window))))


def quote_for(claim: str, passage: str, question: str) -> str:
    """The sentence that has all that the claim takes from the passage, or else the whole passage."""
    taken, asked = set(terms_of(claim)).intersection(terms_of(passage)), set(terms_of(question))
    holding = (sentence for sentence in split_sentences(passage) if taken.issubset(terms_of(sentence)))
    return max(holding, key=lambda sentence: len(asked.intersection(terms_of(sentence))), default=passage)


def merge_findings(findings: Sequence[F]) -> F:
    """The first of one or more findings on a question, or a conflict if another disagrees with it."""
    first = next((each for each in findings if each.conflict), findings[0])
    other = next((each for each in findings if (each.status, each.text) != (first.status, first.text)), None)
    if other is None or first.conflict:
        return first
    first, other = (other, first) if other.status == "met" else (first, other)
    return first.model_copy(update={"status": "unknown", "text": None, "conflict": other.quote})


def _plain_figure(figure: re.Match[str]) -> str:
    """One spelling for 1,250 and 1250.00, and for 8,7 and 8.7. A version such as 3.10 stays apart from 3.1."""
    digits = figure[0].replace(",", "" if _GROUPED_FIGURE.fullmatch(figure[0]) else ".")
    return digits.removesuffix(".00") if digits.count(".") == 1 else digits
