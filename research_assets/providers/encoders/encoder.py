"""Turns sentences into vectors with one of the catalog's encoders."""

import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from research_assets.providers.access import concurrently
from research_assets.providers.encoders.bert import Bert, Floats, PairBert, SpanBert, softmax
from research_assets.providers.encoders.catalog import INFERENCE, MEANING, RELEVANCE, SPANS, EncoderSpec
from research_assets.providers.encoders.deberta import Deberta
from research_assets.providers.encoders.hub import cached_path

_CHARACTERS_PER_TOKEN, _LEAST_CHARACTERS = 6, 1000
_MOST_THREADS = 4
_LONGEST_SPAN = 20
_MOST_REMEMBERED = 20_000
_TOKENS_PER_BATCH = 1024
_XLM_START, _XLM_END, _XLM_UNKNOWN = 0, 2, 3
# The limit on BLAS threads holds for the whole process, so two callers must not set and restore it at once.
_ONE_AT_A_TIME = threading.Lock()

Tokenize = Callable[[str], list[int]]


class Encoder:
    """Expects the files to be in the cache: see `hub.ensure_files`."""

    def __init__(self, spec: EncoderSpec) -> None:
        vocabulary = cached_path(spec, spec.tokenizer)
        self._tokenize = _word_pieces(vocabulary) if vocabulary.suffix == ".json" else _sentence_pieces(vocabulary)
        self._prefix, self._most_tokens = spec.prefix, spec.most_tokens
        self._run = _network(spec)
        # The ONNX model has threads of its own.
        self._at_once = 1 if spec is MEANING else min(os.cpu_count() or 1, _MOST_THREADS)
        self._remembered: dict[str, Floats] = {}
        self._thread_pools = ThreadpoolController()

    def encode(self, texts: Sequence[str]) -> Floats:
        """One vector of length 1 for each of at least one text."""
        vectors = self._outputs([self._tokens(text) for text in texts])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def remembered(self, texts: Sequence[str]) -> Floats:
        """As `encode`, for texts that are asked about again and again."""
        known = self._remembered if len(self._remembered) < _MOST_REMEMBERED else {}
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, self.encode(new), strict=True))
        self._remembered = known
        return np.stack([known[text] for text in texts])

    def classify(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For a model that judges pairs: the chance of each of its labels. Only the first text is cut short."""
        joined = []
        for first, second in pairs:
            *body, end = self._tokens(first)
            tail = self._tokens(second)[1:][-self._most_tokens // 2 :]
            joined.append([*body[: self._most_tokens - len(tail) - 1], end, *tail])
        return self._outputs(joined)

    def relevance(self, question: str, texts: Sequence[str]) -> Floats:
        """How well each text answers the question, as a logit. The texts are cut short."""
        return self._outputs([self._pair(question, text) for text in texts])

    def span(self, question: str, text: str) -> tuple[str, float]:
        """The likeliest run of whole words, and its chance."""
        tokens, words = self._pair(question, ""), list(re.finditer(r"\w+|[^\w\s]", text))
        first, owners = len(tokens) - 1, []
        for word in words:
            pieces = self._tokens(word[0])[1:-1][: self._most_tokens - len(tokens)]
            tokens[-1:-1] = pieces
            owners += [word] * len(pieces)
        if not owners:
            return "", 0
        starts, ends = softmax(self._outputs([tokens])[0, first:-1].T)
        chances = np.triu(np.tril(np.outer(starts, ends), _LONGEST_SPAN))
        start, end = divmod(int(chances.argmax()), len(owners))
        return text[owners[start].start() : owners[end].end()], round(float(chances.max()), 3)

    def _pair(self, question: str, text: str) -> list[int]:
        *asked, end = self._tokens(question)
        asked = [*asked[: self._most_tokens // 3], end]
        return [*asked, *self._tokens(text)[1:-1][: self._most_tokens - len(asked) - 1], end]

    def _outputs(self, tokens: list[list[int]]) -> Floats:
        order = sorted(range(len(tokens)), key=lambda index: len(tokens[index]))
        batches = list(_batches([tokens[index] for index in order]))
        # BLAS's own threads would spin between these small products, and burn CPU time that the other phases need.
        with _ONE_AT_A_TIME, self._thread_pools.limit(limits=1, user_api="blas"):
            means = concurrently(self._run, batches, at_once=self._at_once)
        outputs: Floats = np.concatenate(means)[np.argsort(order)]
        return outputs

    def _tokens(self, text: str) -> list[int]:
        # Both tokenizers refuse a lone surrogate, which JSON on a page can hold.
        valid = (
            text[: max(self._most_tokens * _CHARACTERS_PER_TOKEN, _LEAST_CHARACTERS)].encode(errors="replace").decode()
        )
        *body, end = self._tokenize(self._prefix + valid)
        return [*body[: self._most_tokens - 1], end]


def _network(spec: EncoderSpec) -> Callable[[Sequence[Sequence[int]]], Floats]:
    path = cached_path(spec, spec.tensors)
    if spec is INFERENCE:
        return Deberta(path, layers=spec.layers, attention_heads=spec.attention_heads).label_chances
    if spec is RELEVANCE:
        return PairBert(path, layers=spec.layers, attention_heads=spec.attention_heads, prefix="bert.").logits
    if spec is SPANS:
        return SpanBert(path, layers=spec.layers, attention_heads=spec.attention_heads, prefix="distilbert.").bounds
    if path.suffix != ".onnx":
        return Bert(path, layers=spec.layers, attention_heads=spec.attention_heads).mean_states
    from research_assets.providers.encoders.onnx import OnnxBert

    return OnnxBert(path).mean_states


def _batches(sentences: Sequence[list[int]]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    size = 0
    for sentence in sentences:
        if size + len(sentence) > _TOKENS_PER_BATCH:
            yield batch
            batch, size = [], 0
        batch.append(sentence)
        size += len(sentence)
    yield batch


def _word_pieces(path: Path) -> Tokenize:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.padding = None
    encode = tokenizer.compile().encode
    return lambda text: list(encode(text).ids)


def _sentence_pieces(path: Path) -> Tokenize:
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(model_file=str(path))
    # XLM-R numbers each piece one higher than SentencePiece, whose 0 is the unknown piece.
    return lambda text: [_XLM_START, *(n + 1 if n else _XLM_UNKNOWN for n in processor.encode(text)), _XLM_END]
