"""Checks somebody else's sentence against a text, or against all that a mission cites."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

from research_assets.engine.claims import StoredEvidence
from research_assets.engine.kind import MissionResults
from research_assets.errors import BadInputError, ResearchError
from research_assets.models.sources import Source
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading import findings
from research_assets.reading.chunks import chunks_of
from research_assets.reading.formats import read_document
from research_assets.reading.judge import SURE
from research_assets.service.evidence import cited
from research_assets.store.blobs import MissingEvidenceError, read_blob
from research_assets.text.bm25 import Bm25
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of, words_of

_MAX_SOURCE_CHARS, _MAX_CLAIM_CHARS = 200_000, 2000
_MAX_JUDGED = 10


@dataclass(frozen=True)
class Citation:
    quote: str
    context: str
    """What the quote was read with: its headings, or its subject."""
    source: Source


@dataclass(frozen=True)
class Hearing:
    supporting: Citation | None
    contradicting: Citation | None

    @property
    def verdict(self) -> str:
        if self.supporting:
            return "disputed" if self.contradicting else "supported"
        return "contradicted" if self.contradicting else "not_said"


def supports(source: str, claim: str) -> bool:
    """Whether the source says all that the claim, of one or a few sentences, does.

    The first call downloads the judge (292 MB). Raises `ValueError` for bad input, and an error without the judge.
    """
    if not isinstance(source, str) or len(source) > _MAX_SOURCE_CHARS:
        raise BadInputError(f"Give the source as text of at most {_MAX_SOURCE_CHARS:,} characters.")
    _check(claim)
    return findings.supports(source, claim, LocalModels(on_missing=_refuse), may_link=True)


def check_sentence(results: MissionResults, sentence: str) -> Hearing:
    """The passages of the mission's sources that most surely support the sentence, and contradict it."""
    _check(sentence)
    if len(split_sentences(sentence)) > 1:
        raise BadInputError("Give one sentence at a time.")
    texts: dict[str, Citation] = {}
    # A name that opens the sentence does not show by its capital.
    names = {term for claim in cited(results).values() for name in claim.names for term in terms_of(name)}
    opening = names.intersection(terms_of(sentence.split()[0]))
    for each in _passages(results, sentence):
        text = findings.in_context(each.quote, each.context)
        if findings.has_names(text, sentence) and opening.issubset(terms_of(text)):
            texts.setdefault(text, each)
    scores = dict(zip(texts, Bm25.of(map(terms_of, texts)).scores(terms_of(sentence)), strict=True)) if texts else {}
    nearest = sorted((text for text in texts if scores[text]), key=lambda text: -scores[text])[:_MAX_JUDGED]
    restated = {text: findings.in_units_of(text, sentence) for text in nearest}
    pairs = [(text, restated[text] or sentence) for text in nearest]
    chances = LocalModels(on_missing=_refuse).inference(pairs) if pairs else None
    heard = list(zip(nearest, chances or (), strict=True))
    pro = (texts[text] for text, (_, chance) in heard if chance >= SURE and restated[text])
    con = (texts[text] for text, (chance, _) in heard if chance >= SURE)
    return Hearing(next(pro, None), next(con, None))


def _passages(results: MissionResults, sentence: str) -> Iterator[Citation]:
    """The quotes that are in the evidence, and then the rest of their sources, which may have been compacted."""
    stored, read = StoredEvidence(results.run_dir), set()
    for claim in cited(results).values():
        if not (source := claim.source) or claim.problem or stored.problem_with(claim):
            continue
        parts = [(claim.quote or "", claim.context)]
        with suppress(MissingEvidenceError, BadInputError):
            if claim.as_text:
                whole = claim.as_text(read_blob(results.run_dir, source.evidence or ""))
                parts = [(part, claim.context) for part in whole.split("\n\n")]
            elif source.depth == "page" and source.provider != "file" and source.id not in read:
                read.add(source.id)
                page = read_document(read_blob(results.run_dir, source.evidence or ""), source.content_type)
                parts += [(chunk.text, " / ".join(chunk.headings[-2:])) for chunk in chunks_of(page.blocks)]
        for text, context in parts:
            yield from (Citation(window, context, source) for window in findings.windows_for(sentence, text)[:1])


def _check(claim: object) -> None:
    if not isinstance(claim, str) or not words_of(claim) or len(claim) > _MAX_CLAIM_CHARS:
        raise BadInputError(f"Give the claim as text with words, of at most {_MAX_CLAIM_CHARS:,} characters.")
    if any(len(sentence.split()) > findings.MAX_SENTENCE_WORDS for sentence in split_sentences(claim)):
        raise BadInputError(f"A sentence may have at most {findings.MAX_SENTENCE_WORDS} words. Divide it.")


def _refuse(reason: str) -> NoReturn:
    raise ResearchError(f"Support cannot be checked. {reason}")
