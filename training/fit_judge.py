"""Fine-tunes the judge with LoRA, and writes the adapter that is added to the publisher's weights at first use.

A checkpoint is saved every minute, and the same command goes on from it. See README.md.
"""

import argparse
import json
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import torch
import transformers
from judge_examples import LABELS, LATE_TASKS, Example, read_examples, tones, unrelated
from safetensors.torch import save_file
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention

from research_assets.providers.encoders.catalog import JUDGE
from research_assets.providers.encoders.weights import GRAPHS
from research_assets.reading.judge import SURE

RANK, BATCH_SIZE, SMOOTHING = 32, 16, 0.02
SET_ASIDE = 0.08
FIRST_AVERAGED_STAGE = 6
# Three times as fast where the processor has it, and far slower where not.
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
CURVE = Path(__file__).with_name("judge_curve.json")
Batch = tuple[dict[str, torch.Tensor], torch.Tensor, list[str]]


class LowRank(torch.nn.Module):
    """A frozen linear layer plus the product of two thin matrices."""

    def __init__(self, base: torch.nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = torch.nn.Parameter(torch.randn(RANK, base.in_features) / base.in_features**0.5)
        self.up = torch.nn.Parameter(torch.zeros(base.out_features, RANK))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.base(states) + states @ self.down.T @ self.up.T


def position_bias(attention, query, key, relative_pos, rel_embeddings, scale_factor) -> torch.Tensor:
    """DeBERTa's `disentangled_attention_bias`, over the distances that occur rather than all 512."""
    heads, middle, size = attention.num_attention_heads, attention.pos_ebd_size, attention.attention_head_size
    reach, length = int(relative_pos.max()), query.shape[1]
    near = rel_embeddings[middle - reach : middle + reach + 1]

    def scores(states: torch.Tensor, projection: torch.nn.Module, distances: torch.Tensor) -> torch.Tensor:
        table = projection(near).reshape(-1, heads, size).permute(1, 2, 0)
        every = (states.view(-1, heads, length, size) @ table).flatten(0, 1)
        return every.gather(-1, (reach + distances).expand(len(every), -1, -1))

    to_position = scores(query, attention.key_proj, relative_pos)
    to_content = scores(key, attention.query_proj, -relative_pos).transpose(1, 2)
    return (to_position + to_content) / (size * scale_factor) ** 0.5


def adapted_model() -> torch.nn.Module:
    DisentangledSelfAttention.disentangled_attention_bias = position_bias
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        JUDGE.repo_id, revision=JUDGE.revision, attention_probs_dropout_prob=0, hidden_dropout_prob=0
    ).requires_grad_(False)
    for name, module in list(model.named_modules()):
        if isinstance(module, torch.nn.Linear):
            model.set_submodule(name, LowRank(module))
    return model


def batches(examples: list[Example], tokenizer: Any, chance: random.Random) -> list[Batch]:
    """Of like length, since padding costs as much as text."""
    rows = [(texts, label, each.task) for each in examples for texts, label in each.pairs(chance)]
    lengths = {texts: len(tokenizer(*texts).input_ids) for texts, *_ in rows}
    rows.sort(key=lambda row: lengths[row[0]] + chance.uniform(0, 4))
    found = []
    for at in range(0, len(rows), BATCH_SIZE):
        texts, labels, tasks = zip(*rows[at : at + BATCH_SIZE], strict=True)
        options = {"padding": True, "truncation": True, "max_length": JUDGE.max_tokens, "return_tensors": "pt"}
        found.append((dict(tokenizer(list(texts), **options)), torch.tensor(labels), list(tasks)))
    chance.shuffle(found)
    return found


def loss_of(model: torch.nn.Module, batch: Batch) -> torch.Tensor:
    return torch.nn.functional.cross_entropy(model(**batch[0]).logits, batch[1], label_smoothing=SMOOTHING)


def train(
    model: torch.nn.Module, steps: list[Any], rates: tuple[float, float], checkpoint: Path, loss_of: Callable = loss_of
) -> None:
    """The learning rate warms up, and then falls from the first of `rates` to the second."""
    learnt = {name: each for name, each in model.named_parameters() if each.requires_grad}
    optimizer, done = torch.optim.AdamW(learnt.values(), weight_decay=0.01, fused=True), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["learnt"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
    saved_at, losses = time.monotonic(), []
    for step, batch in enumerate(steps[done:], done + 1):
        progress = step / (len(steps) + 1)
        optimizer.param_groups[0]["lr"] = min(progress / 0.05, 1) * (rates[0] + (rates[1] - rates[0]) * progress)
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            loss = loss_of(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learnt.values(), 1)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if time.monotonic() - saved_at > 60 or step == len(steps):
            state = {"learnt": learnt, "optimizer": optimizer.state_dict(), "done": step}
            torch.save(state, checkpoint)
            print(f"step {step} of {len(steps)}: loss {sum(losses) / len(losses):.3f}", flush=True)
            saved_at, losses = time.monotonic(), []


@contextmanager
def averaged(model: torch.nn.Module) -> Iterator[None]:
    """Ends halfway between the weights before and after. Late stages overfit, and the mean is better than either."""
    before = {name: each.detach().clone() for name, each in model.named_parameters() if each.requires_grad}
    yield
    model.load_state_dict({name: (each + model.get_parameter(name)) / 2 for name, each in before.items()}, strict=False)


@torch.no_grad()
def evaluate(model: torch.nn.Module, steps: list[Batch]) -> Iterator[tuple[str, dict[str, float]]]:
    """For each task: the accuracy, and the precision and recall of the verdicts that are sure enough to publish."""
    chances = torch.cat([model(**inputs).logits.softmax(-1) for inputs, *_ in steps])
    labels, tasks = torch.cat([step[1] for step in steps]), [task for step in steps for task in step[2]]
    sure, said = chances.max(-1)
    for task in ("all", *sorted(set(tasks))):
        own = torch.tensor([task in ("all", each) for each in tasks])
        figures = {"pairs": own.sum(), "accuracy": (said == labels)[own].float().mean()}
        for name, label in (("supported", LABELS.index("+")), ("contradicted", LABELS.index("-"))):
            published, true = own & (said == label) & (sure >= SURE), own & (labels == label)
            figures[f"{name} precision"] = (published & true).sum() / published.sum().clamp(1)
            figures[f"{name} recall"] = (published & true).sum() / true.sum().clamp(1)
        yield task, {name: round(value.item(), 3) for name, value in figures.items()}


def adapter_of(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """As whole numbers, whose products are exact, so that every machine makes the same weights of them."""
    tensors = {}
    for name, module in model.named_modules():
        if isinstance(module, LowRank):
            up, down = (each.abs().max().detach() / 127 for each in (module.up, module.down))
            tensors[f"{name}.weight.up"] = (module.up / up).round().to(torch.int8)
            tensors[f"{name}.weight.down"] = (module.down / down).round().to(torch.int8)
            tensors[f"{name}.weight.scale"] = (up * down).reshape(1)
    return tensors


def load_adapter(model: torch.nn.Module, adapter: dict[str, torch.Tensor]) -> None:
    for name, layer in model.named_modules():
        if isinstance(layer, LowRank):
            up, down, scale = (adapter[f"{name}.weight.{part}"].float() for part in ("up", "down", "scale"))
            share = 0.06 / down.std()
            layer.up.data, layer.down.data = up * scale / share, down * share


def stages(examples: list[Example], chance: random.Random) -> Iterator[tuple[list[list[Example]], tuple[float, float]]]:
    """Each stage's epochs and learning rates. README.md says why the hard cases come first."""
    plain, near, pairs, senses = ([each for each in examples if each.task == task] for task in LATE_TASKS)
    hard = [each for each in examples if each.task not in LATE_TASKS]

    ordered = plain + hard
    yield [hard, hard], (6e-4, 2e-4)
    hard = chance.sample(hard, len(hard))
    yield [[*plain, *hard[half::2], *unrelated(ordered, len(hard) // 7, chance)] for half in (0, 1)], (3e-4, 0)
    plain = chance.sample(plain, len(plain))
    opinions = [each for each in hard if each.task == "opinions"]
    yield [[*near, *plain[::2], *hard[::6], *opinions[::2]], [*near[::2], *plain[1::4], *hard[1::8]]], (2e-4, 0)
    yield [[*pairs, *near[1::4], *plain[3::4], *hard[3::8]], [*pairs[::2], *near[3::8], *plain[2::8]]], (1.2e-4, 0)
    yield [[*tones(examples), *pairs[1::4], *near[5::8], *plain[6::8], *hard[5::24]]], (1e-4, 0)
    mixed = [*examples, *senses, *tones(examples)[::2]]
    yield [[*mixed, *unrelated(ordered, len(hard) // 7, chance)] for _ in range(3)], (3e-4, 0)
    terse = [each for each in senses if len(each.statement.split()) < 9]
    counterweights = [[*plain[at::4], *examples[at::11], *tones(examples)[at::2]] for at in (0, 1)]
    epochs = [[*terse, *senses[at::2], *counterweights[at]] for at in (0, 1)]
    yield [[*epoch, *unrelated(ordered, len(hard) // 14, chance)] for epoch in epochs], (1e-4, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="train on this share, for the learning curve only")
    parser.add_argument("--checkpoints", type=Path, default=Path(), help="the folder for them")
    args = parser.parse_args()
    torch.manual_seed(0)
    chance, examples = random.Random(0), read_examples()
    fitted = [each for each in examples if SET_ASIDE <= each.lot < SET_ASIDE + args.share * (1 - SET_ASIDE)]
    model, tokenizer = (
        adapted_model(),
        transformers.AutoTokenizer.from_pretrained(JUDGE.repo_id, revision=JUDGE.revision),
    )
    aside = batches([each for each in examples if each.lot < SET_ASIDE], tokenizer, chance)
    for stage, (epochs, rates) in enumerate(stages(fitted, chance), 1):
        steps = [step for epoch in epochs for step in batches(epoch, tokenizer, chance)]
        with averaged(model) if stage >= FIRST_AVERAGED_STAGE else nullcontext():
            train(model, steps, rates, args.checkpoints / f"judge-{args.share:g}-{stage}.checkpoint")
    if args.share == 1:
        save_file(adapter_of(model), GRAPHS / f"{JUDGE.key}.adapter")
    figures = dict(evaluate(model, aside))
    print(*(f"{task}: {each}" for task, each in figures.items()), sep="\n")
    curve = json.loads(CURVE.read_text()) if CURVE.exists() else {}
    CURVE.write_text(json.dumps(curve | {f"{args.share:g}": {"examples": len(fitted), **figures}}, indent=1) + "\n")


if __name__ == "__main__":
    main()
