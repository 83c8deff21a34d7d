"""The one check of what any reader says of a source, and the merging of findings from several sources."""

import re
from collections.abc import Sequence
from typing import TypeVar

from research_assets.models.findings import BaseFinding
from research_assets.text.quotes import PageText
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of

F = TypeVar("F", bound=BaseFinding)

_MAX_CLAIM_CHARS = 800
_MIN_SHARED_TERMS = 0.5
_LINK = re.compile(r"://|\bwww\.", re.IGNORECASE)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_GROUPED_FIGURE = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_NAME_OR_CODE = re.compile(r"\b\w*\d\w*|(?<=\w )[A-Z]\w*")
_EDGE = r"(?!(?<=\w)\w|(?<=\d)[.,]\d|(?<=\d[.,])\d)"


def is_backed(finding: BaseFinding, source: str | PageText, *, subject: str, question: str) -> bool:
    """Whether a machine's finding may be published: its quote is verbatim in `source`, and supports its words.

    A verdict is taken as its reader gave it.
    """
    if finding.quote is None or not is_verbatim(finding.quote.text, source):
        return False
    may_link = finding.by != "language_model"
    return finding.text is None or supports(
        finding.quote.text, finding.text, subject=subject, question=question, may_link=may_link
    )


def is_verbatim(quote: str, source: str | PageText) -> bool:
    """Whether the quote stands in the source. In plain text it must do so exactly, and cut no word or figure."""
    if isinstance(source, PageText):
        return source.holds(quote)
    return bool(quote.strip() and re.search(_EDGE + re.escape(quote) + _EDGE, source, re.ASCII))


def supports(source: str, claim: str, *, subject: str = "", question: str = "", may_link: bool = False) -> bool:
    """Whether the claim keeps to the source: in every figure and name, and in half of its words.

    The subject's name counts as part of the source. The question lends words and names, but is no evidence of a
    figure. This compares words and not meaning, so it does not notice a negation.
    """
    if len(claim) > _MAX_CLAIM_CHARS or (_LINK.search(claim) and not may_link):
        return False
    claim, source = (_FIGURE.sub(_plain_figure, text) for text in (claim, f"{source}\n{subject}"))
    known, own = set(terms_of(f"{source} {question}")), set(terms_of(claim))
    return (
        set(_FIGURE.findall(claim)) <= set(_FIGURE.findall(source))
        and known.issuperset(terms_of(" ".join(_NAME_OR_CODE.findall(claim))))
        and len(own & known) >= _MIN_SHARED_TERMS * len(own) > 0
    )


def quote_for(claim: str, passage: str, question: str) -> str:
    """The sentence that has all that the claim takes from the passage, or else the whole passage."""
    taken, asked = set(terms_of(claim)).intersection(terms_of(passage)), set(terms_of(question))
    holding = (sentence for sentence in split_sentences(passage) if taken.issubset(terms_of(sentence)))
    return max(holding, key=lambda sentence: len(asked.intersection(terms_of(sentence))), default=passage)


def merge_findings(findings: Sequence[F]) -> F:
    """The first of one or more findings on a question, or a conflict if another disagrees with it."""
    first = findings[0]
    other = next((each for each in findings if (each.status, each.text) != (first.status, first.text)), None)
    if other is None:
        return first
    first, other = (other, first) if other.status == "met" else (first, other)
    return first.model_copy(update={"status": "unknown", "text": None, "conflict": other.quote})


def _plain_figure(figure: re.Match[str]) -> str:
    """One spelling for 1,250 and 1250.00, and for 8,7 and 8.7. A version such as 3.10 stays apart from 3.1."""
    digits = figure[0].replace(",", "" if _GROUPED_FIGURE.fullmatch(figure[0]) else ".")
    return digits.removesuffix(".00") if digits.count(".") == 1 else digits
