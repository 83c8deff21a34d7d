"""Marks the parts of a query, and tells its class and language. A BiLSTM-CRF, fitted by `training/fit_tagger.py`."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from research_assets.text.caching import once
from research_assets.text.folding import fold
from research_assets.text.quantities import quantities_in
from research_assets.text.word_lists import COMMON

WEIGHTS = Path(__file__).parent / "data" / "tagger.npz"
SHOPPING = ("product", "hotel", "restaurant", "service", "software")
CLASSES = (*SHOPPING, "scan", "question")
LANGUAGES = ("en", "de", "es", "fr")
MARKS = ("thing", "must", "use", "budget", "cheap", "place", "dates", "party", "named", "excluded", "retracted")
"""Tag 0 is context. Tag 2n + 1 begins a span of mark n, and 2n + 2 continues it."""
TABLES = ("english", "multilingual", "features")
# A false must-have rules out good candidates, so an unlikely one is marked "doubtful", and is context.
MIN_MUST_PROBABILITY = 0.35
_FUNCTION_WORD_ODDS = 20
TOKEN = re.compile(r"(?:[A-Za-z]\.){2,}|[^\W_]+(?:(?<=\d)[.,'](?=\d)[^\W_]+)*|\S")


@dataclass(frozen=True)
class Span:
    mark: str
    start: int
    end: int
    text: str
    probability: float


@dataclass(frozen=True)
class Tagged:
    text: str
    spans: tuple[Span, ...]
    classes: dict[str, float]
    """The probability of each."""
    language: str

    def marked(self, *marks: str) -> list[Span]:
        return [span for span in self.spans if span.mark in marks]

    @property
    def context(self) -> list[str]:
        """The clauses in which nothing is marked."""
        clauses = re.finditer(r"(?:[^,;.!?]|(?<=\d)[.,](?=\d))+", self.text)
        spans = self.marked(*MARKS)
        return [c[0].strip() for c in clauses if not any(s.start < c.end() and c.start() < s.end for s in spans)]


@lru_cache(maxsize=64)
def tag(text: str, *, is_change: bool = False) -> Tagged:
    """Reads a query or, with `is_change`, a later message that amends one."""
    tokens = list(TOKEN.finditer(text))
    if not tokens:
        return Tagged(text, (), dict.fromkeys(CLASSES, 0), LANGUAGES[0])
    weights = _weights()
    states = np.array([_embedded(token, is_change) for token in tokens])
    for layer in ("l0", "l1"):
        states = np.hstack([_lstm(states, layer), _lstm(states[::-1], f"{layer}_reverse")[::-1]])

    def predicted(head: str, inputs: Any) -> Any:
        odds = np.exp(inputs @ weights[f"{head}.weight"].T + weights[f"{head}.bias"], dtype=float)
        return odds / odds.sum(-1, keepdims=True)

    classes = dict(zip(CLASSES, predicted("classes", states.max(0)).tolist(), strict=True))
    tags, budget = predicted("tags", states), 2 * MARKS.index("budget") + 1
    for size in (each for each in quantities_in(text) if each.dimension == "length"):
        # "500 m" is no budget, and its unit goes with its number.
        first, *rest = (at for at, token in enumerate(tokens) if size.start < token.end() and token.start() < size.end)
        tags[first, budget : budget + 2] = 0
        tags[rest, 0], tags[rest, 1::2], tags[rest, 2::2] = tags[first, 0], 0, tags[first, 1::2] + tags[first, 2::2]
    named, is_longer = 2 * MARKS.index("named") + 1, False
    for at, token in enumerate(tokens[1:] if " vs " in text else (), 1):
        # An unknown name goes on while its words have capitals, and then takes its model's number.
        is_cut = tags[at - 1].argmax() in (named, named + 1) and tags[at].argmax() != named + 1
        is_number = token[0].isdecimal() and (is_longer or text.startswith(" vs ", token.end()))
        if is_longer := is_cut and (is_number or (token[0].istitle() and token[0] != "I")):
            tags[at] = np.arange(tags.shape[1]) == named + 1
    spans = _spans_of(tokens, tags)
    # The words between the spans are the writer's own, so "plombier à Nantes" is French whatever "-bier" suggests.
    between = {t[0] for t in tokens if not any(span.start <= t.start() < span.end for span in spans)}
    fitting = [not between.isdisjoint(COMMON.words("sentences", "function_words", each)) for each in LANGUAGES]
    chances = predicted("languages", states.max(0)) * np.where(fitting, _FUNCTION_WORD_ODDS, 1)
    return Tagged(text, spans, classes, LANGUAGES[chances.argmax()])


def _spans_of(tokens: list[re.Match[str]], probabilities: Any) -> tuple[Span, ...]:
    """The likeliest marks under which no span continues that has not begun, by Viterbi's algorithm."""
    tags = np.arange(probabilities.shape[1])
    marks, continues = (tags - 1) // 2, (tags > 0) & (tags % 2 == 0)
    moves = np.where(continues & (marks[:, None] != marks), -np.inf, _weights()["transitions"])
    scores, origins = np.where(tags == 0, 0, -np.inf), []
    for row in np.log(probabilities + 1e-12):
        origins.append((scores[:, None] + moves).argmax(0))
        scores = (scores[:, None] + moves).max(0) + row
    spans, state, stop = [], scores.argmax(), len(tokens)
    for at in reversed(range(len(tokens))):
        if state % 2:
            start, end = tokens[at].start(), tokens[stop - 1].end()
            probability = float(probabilities[at:stop, state : state + 2].sum(1).mean())
            mark = MARKS[marks[state]]
            mark = "doubtful" if mark == "must" and probability < MIN_MUST_PROBABILITY else mark
            spans.append(Span(mark, start, end, tokens[at].string[start:end], probability))
        state, stop = origins[at][state], stop if continues[state] else at
    return tuple(reversed(spans))


def features_of(token: re.Match[str], is_change: bool) -> list[str]:
    """A token's shape and setting, then its spelling."""
    word = re.sub(r"\d", "0", fold(token[0]))
    shape = re.sub(r"(\D)\1+", r"\1", "".join("A" if c.isupper() else "a" if c.isalpha() else "0" for c in token[0]))
    is_joined = bool(token.string[token.start() - 1 : token.start()].strip())
    spelling = [f"={word}", f"~{word.strip('0.,')}", f"<{word[:4]}", *(f">{word[-size:]}" for size in (2, 3, 5))]
    return [f"shape {shape[:5]}", f"joined {is_joined}", f"change {is_change}", *spelling]


def pieces_of(word: str, vocabulary: Container[str]) -> list[str]:
    """The longest known pieces of a word, from the left. "_" begins a run of letters or digits."""
    pieces = []
    for rest in (f"_{run}" for run in re.findall(r"\d+|\D+", fold(word[:40]))):
        while size := next((size for size in range(len(rest), 0, -1) if rest[:size] in vocabulary), 0):
            pieces.append(rest[:size])
            rest = rest[size:]
    return pieces


@lru_cache(maxsize=16_384)
def word_vector(word: str) -> Any:
    """A word's meaning in any of the languages. Its length is 1, or 0 if no piece of it is known."""
    vector = np.concatenate(_meanings(word))
    return vector / (float(vector @ vector) ** 0.5 or 1)


def is_english_word(word: str) -> bool:
    """Whether it is common enough to be one piece of the English vocabulary."""
    return f"_{fold(word)}" in _weights()["english.keys"]


def _embedded(token: re.Match[str], is_change: bool) -> Any:
    return np.concatenate([*_meanings(token[0]), _summed("features", features_of(token, is_change))])


def _meanings(word: str) -> list[Any]:
    pieces = {table: pieces_of(word, _weights()[f"{table}.keys"]) for table in TABLES[:2]}
    return [_summed(table, keys) / max(len(keys), 1) for table, keys in pieces.items()]


def _summed(table: str, keys: list[str]) -> Any:
    weights = _weights()
    index = weights[f"{table}.keys"]
    rows = [index[key] for key in keys if key in index]
    return weights[f"{table}.scales"][rows] @ weights[table][rows]


def _lstm(inputs: Any, layer: str) -> Any:
    entry, recurrent, bias = (_weights()[f"lstm.{name}_{layer}"] for name in ("weight_ih", "weight_hh", "bias"))
    state = cell = np.zeros(recurrent.shape[1], np.float32)
    states = []
    for driven in np.einsum("ti,gi->tg", inputs, entry) + bias:  # BLAS would start threads for so small a product.
        gates = (driven + np.einsum("gi,i->g", recurrent, state)).reshape(4, -1)
        admit, keep, _, emit = 0.5 + 0.5 * np.tanh(gates / 2)
        cell = keep * cell + admit * np.tanh(gates[2])
        states.append(state := emit * np.tanh(cell))
    return np.array(states)


@once
def _weights() -> dict[str, Any]:
    with np.load(WEIGHTS) as file:
        weights = {name: a.astype(np.float32) if a.dtype == np.float16 else a for name, a in file.items()}
    for name in (f"{table}.keys" for table in TABLES):
        weights[name] = {key: row for row, key in enumerate(weights[name].tobytes().decode().split("\n"))}
    return weights
