"""Fits the query tagger on `examples/queries/`, and writes `research_assets/reading/data/tagger.npz`."""

import argparse
import json
import random
import re
import tempfile
import time
from collections import Counter, defaultdict
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from query_examples import Augmenter, Example, read_examples
from safetensors import safe_open
from torch import nn
from torch.nn import functional

from research_assets.reading import tagger
from research_assets.text.folding import fold

CURVE = Path(__file__).with_name("query_curve.json")
PRETRAINED = {
    "english": ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "multilingual": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
}
WIDTHS = {"english": 80, "multilingual": 48, "features": 40}
MAX_PIECES = 52_000
HIDDEN = 112
BATCH_SIZE = 32
SET_ASIDE = 10
"""The percentage of examples that a measured fit does not see."""
IGNORED = -100


@cache
def pretrained(table: str) -> tuple[dict[str, int], torch.Tensor]:
    """A publisher's commonest word pieces in our languages' letters, and their vectors on the principal axes."""
    repo, revision = PRETRAINED[table]
    vocabulary = json.loads(Path(hf_hub_download(repo, "tokenizer.json", revision=revision)).read_text("utf-8"))
    vocabulary = vocabulary["model"]["vocab"]
    if isinstance(vocabulary, dict):
        pieces = [(piece[2:] if piece.startswith("##") else f"_{piece}", row) for piece, row in vocabulary.items()]
    else:
        ranked = sorted(enumerate(vocabulary), key=lambda entry: -entry[1][1])
        pieces = [(piece.replace("▁", "_"), row) for row, (piece, _) in ranked]
    rows: dict[str, int] = {}
    for piece, row in pieces:
        if len(rows) < MAX_PIECES and re.fullmatch(r"(?i)_?(?:[a-zäöüßáéíóúñàèêôç]+|\d+|[!-/:-@€£¥₹¿~])", piece):
            rows.setdefault(fold(piece), row)
    with safe_open(hf_hub_download(repo, "model.safetensors", revision=revision), "pt") as tensors:
        vectors = tensors.get_tensor("embeddings.word_embeddings.weight")[list(rows.values())]
    vectors = functional.normalize(vectors - vectors.mean(0)) * vectors.shape[1] ** 0.5
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)
    return {piece: row for row, piece in enumerate(rows)}, vectors @ axes


@cache
def piece_rows(table: str, word: str) -> list[int]:
    index = pretrained(table)[0]
    return [index[piece] for piece in tagger.pieces_of(word, index)]


class Network(nn.Module):
    """The pretrained vectors stay as they are. What is learnt is how to narrow them, so unseen words gain too."""

    def __init__(self, features: list[str]) -> None:
        super().__init__()
        self.index = {feature: row for row, feature in enumerate(features)}
        self.features = nn.EmbeddingBag(len(features), WIDTHS["features"], mode="sum")
        nn.init.normal_(self.features.weight, std=0.05)
        self.narrow = nn.ParameterDict({table: torch.eye(384, WIDTHS[table]) * 0.4 for table in PRETRAINED})
        self.lstm = nn.LSTM(sum(WIDTHS.values()), HIDDEN, 2, batch_first=True, bidirectional=True, dropout=0.25)
        self.tags = nn.Linear(2 * HIDDEN, 2 * len(tagger.MARKS) + 1)
        self.transitions = nn.Parameter(torch.zeros(self.tags.out_features, self.tags.out_features))
        self.classes = nn.Linear(2 * HIDDEN, len(tagger.CLASSES))
        self.languages = nn.Linear(2 * HIDDEN, len(tagger.LANGUAGES))

    def load_shipped(self) -> None:
        """Its word vectors are frozen, since the round-up reader's weights were fitted to them."""
        shipped = tagger._weights()
        vectors = {each: torch.tensor(shipped[each] * shipped[f"{each}.scales"][:, None]) for each in tagger.TABLES}
        for table in PRETRAINED:
            narrow = torch.linalg.lstsq(pretrained(table)[1], vectors[table]).solution
            self.narrow[table] = nn.Parameter(narrow, requires_grad=False)
        for feature in self.index.keys() & shipped["features.keys"].keys():
            self.features.weight.data[self.index[feature]] = vectors["features"][shipped["features.keys"][feature]]
        for name, parameter in self.named_parameters():
            if "bias_hh" in name:
                parameter.data.zero_()
            elif not name.startswith(("narrow", "features")):
                parameter.data.copy_(torch.tensor(shipped[name.replace("bias_ih", "bias")]))

    def loss(self, batch: list[tuple[Example, list[re.Match[str]]]]) -> torch.Tensor:
        """For examples with equally many tokens."""
        rows = defaultdict(list)
        for example, tokens in batch:
            for token in tokens:
                # Hiding a word's spelling, or all of it, teaches reading unknown words from their neighbours.
                hidden = random.random()
                features = tagger.features_of(token, example.label == "change")[: 3 if hidden < 0.25 else None]
                rows["features"].append([self.index[each] for each in features if each in self.index])
                for table in PRETRAINED:
                    rows[table].append([] if hidden < 0.04 else piece_rows(table, token[0]))
        parts = [
            functional.embedding_bag(ids, pretrained(table)[1], offsets) @ self.narrow[table]
            for table in PRETRAINED
            for ids, offsets in [_bags(rows[table])]
        ]
        inputs = torch.cat([*parts, self.features(*_bags(rows["features"]))], 1).view(len(batch), len(batch[0][1]), -1)
        states = functional.dropout(self.lstm(functional.dropout(inputs, 0.25))[0], 0.2)
        tags = torch.tensor([_tags(*each) for each in batch])
        classes = [IGNORED if each.label == "change" else tagger.CLASSES.index(each.label) for each, _ in batch]
        languages = [tagger.LANGUAGES.index(each.language) for each, _ in batch]

        def cost(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
            return functional.cross_entropy(logits, targets, reduction="sum", label_smoothing=0.02)

        pooled, logits, is_tagged = states.amax(1), self.tags(states), tags[:, 0] != IGNORED
        return (
            self._crf_loss(logits[is_tagged], tags[is_tagged])
            + 0.4 * cost(logits.flatten(0, 1), tags.flatten())  # This keeps each token's own probability meaningful.
            + 2 * cost(self.classes(pooled), torch.tensor(classes))
            + cost(self.languages(pooled), torch.tensor(languages))
        ) / BATCH_SIZE

    def _crf_loss(self, logits: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
        true = logits.gather(2, tags[..., None]).sum() + self.transitions[tags[:, :-1], tags[:, 1:]].sum()
        first, *others = logits.unbind(1)
        scores, moves = first, self.transitions.exp()
        for row in others:
            top = scores.detach().amax(1, keepdim=True)
            scores = ((scores - top).exp() @ moves).log() + top + row
        return scores.logsumexp(1).sum() - true


def _bags(rows: list[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
    flat = torch.tensor([row for bag in rows for row in bag], dtype=torch.long)
    return flat, torch.tensor([0, *accumulate(map(len, rows[:-1]))])


def _tags(example: Example, tokens: list[re.Match[str]]) -> list[int]:
    """Scans and questions teach no tags, so that any text can be read as shopping when the user says it is."""
    tags = [IGNORED if example.label in ("scan", "question") else 0] * len(tokens)
    for mark, start, end in example.spans:
        for count, at in enumerate(at for at, token in enumerate(tokens) if start <= token.start() < end):
            tags[at] = 2 * tagger.MARKS.index(mark) + 1 + (count > 0)
    return tags


def fit(examples: list[Example], epochs: int, further: bool = False) -> Network:
    random.seed(0)
    torch.manual_seed(0)
    counts = Counter(
        feature
        for each in examples
        for token in tagger.TOKEN.finditer(each.text)
        for feature in tagger.features_of(token, each.label == "change")
    )
    network, augmenter = Network([feature for feature, count in counts.items() if count > 2]), Augmenter(examples, 0)
    if further:
        network.load_shipped()
    filling, batches = defaultdict(list), []
    for _ in range(epochs):
        for example in map(augmenter.varied, random.sample(examples, len(examples))):
            tokens = list(tagger.TOKEN.finditer(example.text))
            filling[len(tokens)].append((example, tokens))
            if len(filling[len(tokens)]) == BATCH_SIZE:
                batches.append(filling.pop(len(tokens)))
    slow = list(network.narrow.values())
    others = [each for name, each in network.named_parameters() if not name.startswith("narrow")]
    optimizer = torch.optim.AdamW([{"params": slow}, {"params": others}], weight_decay=0.05, fused=True)
    rates = [0, 1.5e-3] if further else [1.5e-3, 7e-3]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rates, len(batches), pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in batches:
        optimizer.zero_grad()
        network.loss(batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimizer.step()
        schedule.step()
    return network


def save(network: Network, further: bool = False) -> None:
    """Word vectors become int8 with a scale for each, and the rest float16."""
    state = network.state_dict()
    tables = {
        table: (pretrained(table)[0], pretrained(table)[1] @ state.pop(f"narrow.{table}")) for table in PRETRAINED
    }
    tables["features"] = network.index, state.pop("features.weight")
    for name in [name for name in state if "bias_ih" in name]:
        state[name.replace("_ih", "")] = state.pop(name) + state.pop(name.replace("_ih", "_hh"))
    arrays = {name: tensor.half().numpy() for name, tensor in state.items()}
    for table, (keys, vectors) in tables.items():
        scales = vectors.abs().amax(1, keepdim=True) / 127
        arrays[table] = (vectors / scales).round().to(torch.int8).numpy()
        arrays[f"{table}.scales"] = scales[:, 0].half().numpy()
        arrays[f"{table}.keys"] = np.frombuffer("\n".join(keys).encode(), np.uint8)
    if further:
        with np.load(tagger.WEIGHTS) as file:
            arrays |= {name: array for name, array in file.items() if name.startswith(tuple(PRETRAINED))}
    np.savez(tagger.WEIGHTS, **arrays)


def wholly_right(examples: list[Example]) -> float:
    """The share whose class and spans the saved weights get exactly, uses apart. Prints the others."""
    tagger._weights = cache(tagger._weights.__wrapped__)
    right = 0
    for example in examples:
        read = tagger.tag.__wrapped__(example.text, is_change=example.label == "change")
        label = "change" if example.label == "change" else max(read.classes, key=read.classes.get)
        said = {(span.mark, span.text) for span in read.spans if label not in ("scan", "question")}
        wrong = {part for part in said ^ set(example.parts) if part[0] not in (None, "use")}
        right += label == example.label and not wrong
        if wrong or label != example.label:
            print(f"{example.label} as {label}: {example.text}\n  lost {wrong - said}, false {wrong & said}")
    return right / len(examples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=32)
    parser.add_argument("--curve", type=float, nargs="*", default=[], help="measure with these shares of the examples")
    parser.add_argument("--further", action="store_true", help="go on from the shipped weights, at a lower rate")
    arguments, examples, curve = parser.parse_args(), read_examples(), []
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for share in arguments.curve:
        seen = [each for each in examples if SET_ASIDE <= each.bucket < SET_ASIDE + share * (100 - SET_ASIDE)]
        with tempfile.TemporaryDirectory() as folder:
            tagger.WEIGHTS = Path(folder) / "tagger.npz"
            save(fit(seen, arguments.epochs))
            right = wholly_right([each for each in examples if each.bucket < SET_ASIDE])
        curve.append({"examples": len(seen), "wholly right": round(right, 3)})
        CURVE.write_text(json.dumps(curve, indent=2) + "\n")
    if not curve:
        save(fit(examples, arguments.epochs, arguments.further), arguments.further)
    print(curve or f"Fitted on {len(examples)} examples.", f"{time.process_time():.0f} CPU-seconds.")


if __name__ == "__main__":
    main()
