"""Runs one of the catalog's models on ONNX Runtime."""

import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from research_assets.providers.encoders.catalog import ANSWER_KINDS, JUDGE, EncoderSpec
from research_assets.providers.encoders.hub import cached_path, ensure_files, is_cached
from research_assets.providers.encoders.weights import GRAPHS, ensure_weights

Floats = NDArray[np.float32]

MAX_CHARACTERS = 2000
MAX_THREADS = 4
MAX_REMEMBERED = 20_000
MAX_PACKED_TOKENS = 128
_XLM_START, _XLM_END, _XLM_UNKNOWN = 0, 2, 3


class Tokens(NamedTuple):
    ids: list[int]
    type_ids: list[int]


class Encoder:
    """A model with its tokenizer. Safe to share between threads. Only `download` allows a request."""

    def __init__(self, spec: EncoderSpec, *, download: bool) -> None:
        # The large file is read only if the converted weights must be made from it.
        ensure_files(spec, *([spec.tokenizer] if is_cached(spec) else spec.files), download=download)
        self._tokenizer = _open_tokenizer(spec)
        self._session, self._weights = _open_session(spec, download)
        self._key = spec.key
        self._inputs = {each.name: each.shape for each in self._session.get_inputs()}
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))
        self._remembered: dict[Any, Floats] = {}

    def encode(self, texts: Sequence[str]) -> Floats:
        """One vector of length 1 for each of at least one text."""

        def mean_state(text: str) -> Floats:
            return np.asarray(self._run(self._tokenize(text)).mean(axis=0))

        vectors = np.stack(list(self._threads.map(mean_state, texts)))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def remembered(self, texts: Sequence[str]) -> Floats:
        """As `encode`, for texts that are asked about again and again."""
        return self._once_each(self.encode, texts)

    def classify_texts(self, texts: Sequence[str]) -> Floats:
        """The probability of each label by the model's linear head, for each of at least one text."""
        head = json.loads((GRAPHS / f"{self._key}.head.json").read_bytes())
        return _softmax(self.encode(texts) @ np.array(head["weights"]).T + head["bias"])

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """A cross-encoder's logits for each of at least one pair. The longer text of a pair is truncated."""

        def compute(new: list[tuple[str, str]]) -> Floats:
            tokens = [self._tokenize(*pair) for pair in new]
            return np.vstack(list(self._threads.map(self._run, _packed(tokens) if self._key == JUDGE.key else tokens)))

        return self._once_each(compute, list(map(tuple, pairs)))

    def classify(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """The probability of each label, for each of at least one pair."""
        return _softmax(self.logits(pairs))

    def answers(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each text and question: each kind's chance, then the likeliest value's first and last word and chance."""

        def answer(pair: tuple[str, str]) -> Floats:
            ids = self._tokenize(*pair).ids
            # An encoding has no offsets, so each word's tokens are counted.
            starts = np.cumsum([1, *(len(self._tokenize(word).ids) - 2 for word in pair[0].split())])[:-1]
            end = max(at for at, token in enumerate(ids[:-1]) if token == ids[-1])
            starts = starts[starts <= end] if len(starts) else np.zeros(1, int)
            kinds, edges = np.split(self._run(Tokens(ids, [])), [len(ANSWER_KINDS)])
            spans = np.triu(np.outer(*_softmax(edges.reshape(-1, 2)[starts].T)))
            first, last = divmod(int(spans.argmax()), len(starts))
            # "26" and "26 weeks" are one answer, so every span that overlaps counts.
            return np.array([*_softmax(kinds), first, last, spans[: last + 1, first:].sum()], np.float32)

        return self._once_each(lambda new: np.stack(list(self._threads.map(answer, new))), list(map(tuple, pairs)))

    def _once_each(self, compute: Callable[[list[Any]], Floats], inputs: Sequence[Any]) -> Floats:
        known = self._remembered if len(self._remembered) < MAX_REMEMBERED else {}
        if new := [each for each in dict.fromkeys(inputs) if each not in known]:
            known.update(zip(new, compute(new), strict=True))
        self._remembered = known
        return np.stack([known[each] for each in inputs])

    def _tokenize(self, *texts: str) -> Tokens:
        # The tokenizer refuses a lone surrogate, which JSON on a page can hold.
        valid = [text[:MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
        return self._tokenizer(valid if len(valid) > 1 else valid[0])

    def _run(self, tokens: Tokens) -> Floats:
        """The output for one input. A batch would share its integers' scale, and make each depend on the others."""
        rows = {"input_ids": tokens.ids, "token_type_ids": tokens.type_ids, "attention_mask": [1] * len(tokens.ids)}
        inputs = {name: np.array([rows[name]], np.int64) for name in self._inputs if name in rows}
        if shape := self._inputs.get("embeddings"):
            # Mapped for this call only: the table is most of the model, and would come to stay in memory.
            table = np.memmap(self._weights, np.float32, "r", shape=(max(tokens.ids) + 1, shape[-1]))
            inputs["embeddings"] = np.asarray(table[inputs["input_ids"]])
        output: Floats = self._session.run(None, inputs)[0][0]
        return output


def _packed(pairs: list[Tokens]) -> list[Tokens]:
    """The pairs end to end, so that one pass over the weights serves several. A token's type is its pair's start."""
    packs: list[Tokens] = []
    for ids, _ in pairs:
        if not packs or len(packs[-1].ids) + len(ids) > MAX_PACKED_TOKENS:
            packs.append(Tokens([], []))
        packs[-1].type_ids.extend([len(packs[-1].ids)] * len(ids))
        packs[-1].ids.extend(ids)
    return packs


def _open_tokenizer(spec: EncoderSpec) -> Callable[[Any], Tokens]:
    path = str(cached_path(spec, spec.tokenizer))
    if path.endswith(".json"):
        tokenizer = Tokenizer.from_file(path)
        tokenizer.padding, tokenizer.truncation = None, Truncation(spec.max_tokens)
        encode = tokenizer.compile().encode
        return lambda texts: Tokens((found := encode(texts, encode_special_tokens=True)).ids, found.type_ids)
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(model_file=path)

    def xlm_tokens(text: str) -> Tokens:
        # XLM-R numbers each piece one higher than SentencePiece, whose 0 is the unknown piece.
        pieces = [n + 1 if n else _XLM_UNKNOWN for n in processor.encode(text)[: spec.max_tokens - 2]]
        return Tokens([_XLM_START, *pieces, _XLM_END], [0] * (len(pieces) + 2))

    return xlm_tokens


def _open_session(spec: EncoderSpec, download: bool) -> tuple[onnxruntime.InferenceSession, Path]:
    """The session, and the file that holds its weights."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Its own threads would spin between these small products, on CPU time that other phases need.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    if spec.tensors.name.endswith(".onnx"):
        ensure_files(spec, spec.tensors, download=download)
        graph = weights = cached_path(spec, spec.tensors)
    else:
        folder = ensure_weights(spec, download=download)
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(folder))
        graph, weights = GRAPHS / f"{spec.key}.onnx", folder / "weights.bin"
    return onnxruntime.InferenceSession(graph.read_bytes(), options, providers=["CPUExecutionProvider"]), weights


def _softmax(scores: Floats) -> Floats:
    shares: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
    return shares
