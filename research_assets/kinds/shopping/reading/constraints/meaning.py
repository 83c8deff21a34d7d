"""Settles a requirement that a page meets or breaks in other words. One model finds the sentences, another judges."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from research_assets.kinds.shopping.reading.constraints.terms import (
    Verdict,
    is_doubtful,
    listed,
    main_clause,
    plain,
    terms_of,
    tokens_of,
)

_MAX_READ = 80
_MAX_JUDGED = 4
_NEAR = 0.3
_VERY_NEAR = 0.5
_ENTAILED = 0.6
_CONTRADICTED = 0.9
_SURELY_CONTRADICTED = 0.995
_NOT_CONTRADICTED = 0.05
_MIN_WORDS, _MAX_WORDS, _CONTEXT_WORDS = 5, 22, 30
_STEM_CHARS = 6


class Models(Protocol):
    def nearness(self, question: str, texts: Sequence[str]) -> Sequence[float] | None: ...

    def inference(self, pairs: Sequence[tuple[str, str]]) -> Sequence[tuple[float, float]] | None: ...


def stems_of(text: str) -> set[str]:
    """Of the words that say what is wanted."""
    empty = listed("fillers", "function_words", "determiners", "negations", "wishes")
    tokens = tokens_of(plain(text))
    meanings = (
        term.meaning for term in terms_of(tokens) if term.end - term.start > 1 or tokens[term.start] not in empty
    )
    return {meaning if "_" in meaning else meaning[:_STEM_CHARS] for meaning in meanings if meaning[0].isalnum()}


def by_meaning(wanted: str, statements: Sequence[str], models: Models) -> tuple[Verdict, int] | None:
    """Whether the thing has or is `wanted`, and the index of the statement that says so."""
    stems, claim = stems_of(wanted), _claim(wanted)
    pieces = [piece for at, statement in enumerate(statements) for piece in _pieces(main_clause(statement), at)]
    shared = {piece: len(stems & stems_of(piece.text)) / (len(stems) or 1) for piece in pieces}
    read = sorted(shared, key=lambda piece: -shared[piece])[:_MAX_READ]
    nearness = models.nearness(wanted, [piece.text for piece in read]) if read else None
    if nearness is None:
        return None
    near = dict(zip(read, nearness, strict=True))
    ranked = sorted(read, key=lambda piece: -near[piece] - shared[piece] / 3)
    judged = [piece for piece in ranked if near[piece] + shared[piece] / 5 >= _NEAR][:_MAX_JUDGED]
    chances = models.inference([(_premise(piece.in_context), claim) for piece in judged]) if judged else None
    verdicts: list[tuple[float, Verdict, int]] = []
    for piece, (against, entailed) in zip(judged, chances or (), strict=False):
        is_denial = not listed("negations", "limiters").isdisjoint(tokens_of(plain(piece.in_context)))
        is_opposite = claim.startswith("It is") and len(stems) == 1 and against >= _SURELY_CONTRADICTED
        is_on_topic = shared[piece] >= 0.5 or near[piece] >= _VERY_NEAR
        is_named = f" {plain(wanted)}" in f" {plain(piece.text)}" and against < _NOT_CONTRADICTED and not is_denial
        # The model sees a contradiction between any two unlike things, so it counts only in a denial of this one.
        if (against >= _CONTRADICTED and is_denial and is_on_topic) or is_opposite:
            verdicts.append((against, "not_met", piece.statement))
        elif entailed >= _ENTAILED or is_named:
            verdicts.append((entailed, "met", piece.statement))
    return max(verdicts)[1:] if verdicts else None


@dataclass(frozen=True)
class _Piece:
    """A few words of a statement. The models lose a detail in a long sentence."""

    statement: int
    text: str
    in_context: str
    """With the words that lead up to it."""


def _pieces(statement: str, at: int) -> Iterator[_Piece]:
    """Up to the first that asks, supposes or speaks of another product, since that governs the rest."""
    words, start = statement.split() if "?" not in statement else [], 0
    for end, word in enumerate(words, 1):
        is_pause = word.endswith((",", ";", ":", ")")) and min(end - start, len(words) - end) >= _MIN_WORDS
        if is_pause or end == len(words) or end - start == _MAX_WORDS:
            if is_doubtful(plain(text := " ".join(words[start:end]))):
                return
            yield _Piece(at, text, " ".join(words[max(end - _CONTEXT_WORDS, 0) : end]))
            start = end


def _premise(text: str) -> str:
    """An entry of a list is not a sentence."""
    return text if re.search(r"[.!]\W?$", text) or len(text.split()) > 12 else f"About it: {text}."


def _claim(wanted: str) -> str:
    first, *rest = plain(wanted).split() or [""]
    if first in listed("verbs") or (rest and rest[0] in ("me", "us")):
        return f"It {wanted}."
    is_quality = (
        first in listed("qualities") or rest[:1] in (["for"], ["on"]) or (rest or [first])[-1].endswith(("ed", "ble"))
    )
    return f"It {'is' if is_quality else 'has'} {wanted}."
