"""Fine-tunes the judge further into the answerer, and writes its adapter. See README.md."""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from answer_examples import Example, read_examples, trial_examples
from answerer_model import Answerer
from fit_judge import BATCH_SIZE, SMOOTHING, adapted_model, adapter_of, averaged, load_adapter, train
from safetensors.torch import load_file, save_file
from torch.nn.functional import cross_entropy

from research_assets.providers.encoders.catalog import ANSWER_KINDS, ANSWERER, JUDGE
from research_assets.providers.encoders.weights import GRAPHS

SET_ASIDE, SHARE_UNRELATED, FROZEN_LAYERS = 0.05, 0.06, 3
FIGURES = Path(__file__).with_name("answerer_figures.json")
IGNORED = -100


class Batch(NamedTuple):
    ids: torch.Tensor
    is_word_start: torch.Tensor
    labels: torch.Tensor
    """The kind, and the first tokens of the answer's first and last word."""
    tasks: list[str]


def starting_model() -> Answerer:
    judge = adapted_model()
    load_adapter(judge, load_file(GRAPHS / f"{JUDGE.key}.adapter"))
    judge.deberta.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
    return Answerer(judge, judge.classifier.base)


def batches(examples: list[Example], tokenizer: Any, chance: random.Random) -> list[Batch]:
    """Of like length, since padding costs as much as text."""
    rows = []
    for each in (asked for example in examples for asked in example.asked(chance)):
        words = tokenizer(each.passage.split(), add_special_tokens=False).input_ids
        starts = torch.tensor([1, *map(len, words)]).cumsum(0)[:-1].tolist()
        ids = [tokenizer.cls_token_id, *(token for word in words for token in word), tokenizer.sep_token_id]
        ids += tokenizer(each.question).input_ids[1:]
        edges = [starts[at] for at in each.span] if each.span else [IGNORED, IGNORED]
        if len(ids) <= ANSWERER.max_tokens:
            rows.append((ids, starts, [ANSWER_KINDS.index(each.label), *edges], each.task))
    rows.sort(key=lambda row: len(row[0]) + chance.uniform(0, 4))
    found = []
    for at in range(0, len(rows), BATCH_SIZE):
        ids, starts, labels, tasks = zip(*rows[at : at + BATCH_SIZE], strict=True)
        padded = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, ids)), batch_first=True)
        is_start = torch.tensor([[place in own for place in range(padded.shape[1])] for own in starts])
        found.append(Batch(padded, is_start, torch.tensor(labels), list(tasks)))
    chance.shuffle(found)
    return found


def logits_of(model: torch.nn.Module, batch: Batch) -> list[torch.Tensor]:
    output = model(batch.ids, (batch.ids != 0).long())
    edges = output[:, len(ANSWER_KINDS) :].view(len(output), -1, 2).masked_fill(~batch.is_word_start[..., None], -1e4)
    return [output[:, : len(ANSWER_KINDS)], *edges.unbind(-1)]


def loss_of(model: torch.nn.Module, batch: Batch) -> torch.Tensor:
    (kinds, *edges), (kind, *places) = logits_of(model, batch), batch.labels.T
    misplaced = sum(cross_entropy(*each, reduction="sum") for each in zip(edges, places, strict=True))
    return cross_entropy(kinds, kind, label_smoothing=SMOOTHING) + misplaced / BATCH_SIZE


@torch.no_grad()
def evaluate(model: torch.nn.Module, steps: list[Batch]) -> Iterator[tuple[str, dict[str, float]]]:
    """For each task: the accuracy, and the precision and recall of the answers that reach 0.8. A value must overlap."""
    rows = []
    for batch in steps:
        kinds, starts, ends = logits_of(model, batch)
        (sure, said), (kind, start, end) = kinds.softmax(-1).max(-1), batch.labels.T
        overlaps = (start == IGNORED) | ((starts.argmax(-1) <= end) & (ends.argmax(-1) >= start))
        silent = ANSWER_KINDS.index("not said")
        rows.append(torch.stack([(said == kind) & overlaps, (sure >= 0.8) & (said != silent), kind != silent]))
    (right, published, answerable), tasks = torch.cat(rows, 1), [task for batch in steps for task in batch.tasks]
    for task in ("all", *sorted(set(tasks))):
        own = torch.tensor([task in ("all", each) for each in tasks])
        figures = {"pairs": own.sum(), "accuracy": right[own].float().mean()}
        figures |= {"precision": right[own & published].float().mean()}
        figures |= {"recall": (right & published)[own & answerable].float().mean()}
        yield task, {name: round(value.item(), 3) for name, value in figures.items()}


def unrelated(examples: list[Example], chance: random.Random) -> Iterator[Example]:
    """Questions that name their subject, put to a passage nearby in the files, which is about something else."""
    for at in chance.sample(range(len(examples)), int(len(examples) * SHARE_UNRELATED)):
        own, other = examples[at], examples[(at + chance.randint(20, 200)) % len(examples)]
        if own.task not in ("studies", "verdicts", "products", "office") and own.group != other.group:
            yield other._replace(question=own.question, label="not said", span=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", type=Path, help="the folder with Evidence Inference's fitting.jsonl and articles")
    parser.add_argument("--checkpoints", type=Path, default=Path(), help="the folder for them")
    args = parser.parse_args()
    torch.manual_seed(0)
    chance, model = random.Random(0), starting_model()
    tokenizer = transformers.AutoTokenizer.from_pretrained(JUDGE.repo_id, revision=JUDGE.revision)
    examples = [*read_examples(), *trial_examples(args.trials, chance)]
    fitted = [each for each in examples if each.lot >= SET_ASIDE]

    def epoch(number: int, rates: tuple[float, float]) -> None:
        steps = batches([*fitted, *unrelated(fitted, chance)], tokenizer, chance)
        train(model, steps, rates, args.checkpoints / f"answerer-{number}.checkpoint", loss_of)

    epoch(1, (7e-4, 3e-4))
    epoch(2, (3e-4, 0))
    with averaged(model):
        epoch(3, (3e-4, 1.5e-4))
        epoch(4, (1.5e-4, 0))
    heads = {name: each for name, each in model.state_dict().items() if name.startswith(("kinds.", "edges."))}
    save_file(adapter_of(model) | heads, GRAPHS / f"{ANSWERER.key}.adapter")
    figures = dict(evaluate(model, batches([each for each in examples if each.lot < SET_ASIDE], tokenizer, chance)))
    FIGURES.write_text(json.dumps({"examples": len(fitted), **figures}, indent=1) + "\n")


if __name__ == "__main__":
    main()
