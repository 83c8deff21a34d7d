import json
import math

import numpy as np

from research_assets.providers.encoders.bert import Bert

WIDTH, HEADS = 8, 2
LAYER = "encoder.layer.0"


def random_tensors():
    shapes = {f"embeddings.{name}_embeddings.weight": (10, WIDTH) for name in ("word", "position", "token_type")}
    for name in ("embeddings.LayerNorm", f"{LAYER}.attention.output.LayerNorm", f"{LAYER}.output.LayerNorm"):
        shapes |= {f"{name}.weight": (WIDTH,), f"{name}.bias": (WIDTH,)}
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value", "output.dense")]
    for name in (*attention, "intermediate.dense", "output.dense"):
        shapes |= {f"{LAYER}.{name}.weight": (WIDTH, WIDTH), f"{LAYER}.{name}.bias": (WIDTH,)}
    random = np.random.default_rng(0)
    return {name: random.normal(size=shape).astype("<f4") for name, shape in shapes.items()}


def safetensors(tensors):
    index, data = {}, b""
    for name, tensor in tensors.items():
        index[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": [len(data), len(data) + tensor.nbytes]}
        data += tensor.tobytes()
    header = json.dumps(index).encode()
    return len(header).to_bytes(8, "little") + header + data


def textbook_bert(tensors, ids):
    def dense(x, name):
        return x @ tensors[f"{LAYER}.{name}.weight"].T + tensors[f"{LAYER}.{name}.bias"]

    def norm(x, name):
        standard = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return standard * tensors[f"{name}.LayerNorm.weight"] + tensors[f"{name}.LayerNorm.bias"]

    word, position, kind = (tensors[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type"))
    x = norm(word[ids] + position[: len(ids)] + kind[0], "embeddings")
    heads = []
    projections = (np.hsplit(dense(x, f"attention.self.{name}"), HEADS) for name in ("query", "key", "value"))
    for query, key, value in zip(*projections, strict=True):
        odds = np.exp((query @ key.T).astype(float) / math.sqrt(WIDTH / HEADS))
        heads.append(odds / odds.sum(1, keepdims=True) @ value)
    x = norm(x + dense(np.hstack(heads), "attention.output.dense"), f"{LAYER}.attention.output")
    wide = dense(x, "intermediate.dense")
    activated = wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
    return norm(x + dense(activated, "output.dense"), f"{LAYER}.output").mean(0)


def test_a_packed_batch_matches_the_textbook_formulas(tmp_path):
    tensors = random_tensors()
    (tmp_path / "model").write_bytes(safetensors(tensors))
    sentences = [[1, 2], [3, 4, 5], [6, 7, 8], [9], [2, 2, 2, 0]]
    states = Bert(tmp_path / "model", layers=1, attention_heads=HEADS).mean_states(sentences)
    np.testing.assert_allclose(states, [textbook_bert(tensors, ids) for ids in sentences], atol=1e-3)
