"""Exports each model's ONNX graph without its weights, and records its publisher's outputs for the golden tests.

Needs torch, transformers and onnx, which the package does not: see README.md. Give keys to export only those models.
"""

import hashlib
import io
import json
import sys
from pathlib import Path
from unittest.mock import patch

import onnx
import torch
import transformers
from answerer_model import Answerer
from onnx.helper import make_node, make_tensor_value_info
from torch.nn.functional import normalize
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention

from research_assets.providers.encoders.catalog import (
    ANSWERER,
    EMBEDDER,
    JUDGE,
    MULTILINGUAL,
    RERANKER,
    EncoderSpec,
)
from research_assets.providers.encoders.hub import ensure_files
from research_assets.providers.encoders.weights import ALIGNMENT, GRAPHS, stored_arrays

GOLDEN = Path(__file__).parent.parent / "research_assets_tests/providers/encoders/golden"
HEADS = {
    MULTILINGUAL: transformers.AutoModel,
    JUDGE: transformers.AutoModelForSequenceClassification,
    RERANKER: transformers.AutoModelForSequenceClassification,
    ANSWERER: transformers.AutoModelForSequenceClassification,
}
# The last three layers serve paraphrasing, and cross-validation finds sentiment clearer without them.
CONFIG = {MULTILINGUAL: {"num_hidden_layers": 9}}
# README.md says what int8 costs these.
UNQUANTIZED = {JUDGE, RERANKER, ANSWERER}
RUNTIME = "com.microsoft"


def publishers_model(spec: EncoderSpec) -> torch.nn.Module:
    if spec is EMBEDDER:
        # The pinned file is another publisher's int8 export of this one.
        return transformers.AutoModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2").eval()
    options = {"revision": spec.revision, "attn_implementation": "eager", **CONFIG.get(spec, {})}
    model = HEADS[spec].from_pretrained(spec.repo_id, **options).eval()
    if spec is ANSWERER:
        model = Answerer(model, model.classifier).eval()
    if spec in (JUDGE, ANSWERER):
        adapted = stored_arrays(dict.fromkeys(model.state_dict(), False), spec)
        model.load_state_dict({name: torch.tensor(array) for name, array in adapted})
    return model


class Traced(torch.nn.Module):
    """A model that takes one unpadded text or pair, and gives one tensor."""

    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> torch.Tensor:
        segments = {"token_type_ids": token_type_ids} if getattr(self.model.config, "type_vocab_size", 0) else {}
        output = self.model(input_ids=input_ids, **segments)
        if isinstance(output, torch.Tensor):
            return output
        return output.logits if "logits" in output else output.last_hidden_state


class Packed(Traced):
    """DeBERTa on several pairs end to end, which it can read apart since it knows only relative positions."""

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> torch.Tensor:
        """A token's type is the position at which its pair starts."""
        starts, deberta = token_type_ids[0], self.model.deberta
        firsts = (starts == torch.arange(starts.shape[0])).nonzero()[:, 0]
        # The classifier reads only each pair's first token, so the last layer need finish no other.
        last = deberta.encoder.layer[-1].attention.output
        last.register_forward_pre_hook(lambda _, states: tuple(each[:, firsts] for each in states))
        states = deberta.encoder(deberta.embeddings(input_ids), (starts == starts[:, None])[None]).last_hidden_state
        return self.model.classifier(self.model.pooler(states.transpose(0, 1)))[None]


def position_bias(attention, query, key, relative_pos, rel_embeddings, scale_factor) -> torch.Tensor:
    """DeBERTa's `disentangled_attention_bias`, over the distances that occur rather than all 512."""
    heads, middle, size = attention.num_attention_heads, attention.pos_ebd_size, attention.attention_head_size
    reach = relative_pos.max()

    def scores(states: torch.Tensor, projection: torch.nn.Module, distances: torch.Tensor) -> torch.Tensor:
        table = projection(rel_embeddings[None]).reshape(2 * middle, heads, size).permute(1, 2, 0)
        near = states @ table[:, :, middle - reach : middle + reach + 1]
        return near.gather(-1, (reach + distances).expand(heads, -1, -1))

    to_position = scores(query, attention.key_proj, relative_pos)
    to_content = scores(key, attention.query_proj, -relative_pos).transpose(1, 2)
    return (to_position + to_content) / (size * scale_factor) ** 0.5


@patch.object(DisentangledSelfAttention, "disentangled_attention_bias", position_bias)
def trace(model: Traced) -> onnx.ModelProto:
    ids, names, file = torch.arange(5, 16)[None], ["input_ids", "token_type_ids"], io.BytesIO()
    torch.onnx.export(
        model.eval(),
        (ids, torch.zeros_like(ids)),
        file,
        input_names=names,
        output_names=["output"],
        dynamic_axes={name: {1: "tokens"} for name in names},
        opset_version=17,
        # Folding would rename the weights.
        do_constant_folding=False,
        dynamo=False,
    )
    return onnx.load_from_string(file.getvalue())


def rewire(graph: onnx.GraphProto, to_int8: bool) -> set[str]:
    """Makes the linear layers read their weights as stored. Returns the names of the weights that become int8."""
    weights = {tensor.name for tensor in graph.initializer}
    transposed = {n.output[0]: n.input[0] for n in graph.node if n.op_type == "Transpose" and n.input[0] in weights}
    nodes, quantized, varying = [], set(), {each.name for each in graph.input}
    for node in graph.node:
        if varying.isdisjoint(node.input):
            # The runtime computes these once, but only if they are standard operators.
            nodes.append(node)
            continue
        varying.update(node.output)
        if node.op_type == "MatMul" and ".layer." in (name := transposed.get(node.input[1], "")):
            if not to_int8:
                # The runtime would otherwise make a transposed copy of each at every start.
                nodes.append(make_node("FusedMatMul", [node.input[0], name], node.output, domain=RUNTIME, transB=1))
                continue
            inputs = [*node.input, f"{name}.scale"]
            nodes.append(make_node("DynamicQuantizeMatMul", inputs, node.output, domain=RUNTIME))
            quantized.add(name)
        elif node.op_type == "Gather" and (name := node.input[0]).endswith("word_embeddings.weight"):
            if not to_int8:
                # The caller looks the tokens up, at the start of the weights' file.
                table = graph.initializer[0]
                assert table.name == name
                graph.input.append(make_tensor_value_info("embeddings", table.data_type, [1, "tokens", table.dims[1]]))
                nodes.append(make_node("Identity", ["embeddings"], node.output))
                continue
            nodes += [
                make_node("Gather", node.input, ["levels"]),
                make_node("Cast", ["levels"], ["unscaled"], to=onnx.TensorProto.FLOAT),
                make_node("Gather", [f"{name}.scale", node.input[1]], ["scales"]),
                make_node("Constant", [], ["last_axis"], value_ints=[-1]),
                make_node("Unsqueeze", ["scales", "last_axis"], ["scale_column"]),
                make_node("Mul", ["unscaled", "scale_column"], node.output),
            ]
            quantized.add(name)
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    del graph.node[:]
    graph.node.extend(node for node in nodes if node.output[0] in used or node.output[0] not in transposed)
    return quantized


def export(spec: EncoderSpec, model: onnx.ModelProto) -> None:
    """Writes the graph, whose tensors point into a file that `weights.py` makes, and that file's layout."""
    graph = model.graph
    # The publisher's names for the weights, and short ones for the rest.
    names = {tensor.name: tensor.name.removeprefix("model.") for tensor in graph.initializer}
    order = list(names.values())
    names |= {"": ""} | {each.name: each.name for each in (*graph.input, *graph.output)}
    for node in graph.node:
        node.name = node.doc_string = ""
        for edges in (node.input, node.output):
            edges[:] = [names.setdefault(name, str(len(names))) for name in edges]
    for tensor in graph.initializer:
        tensor.name = names[tensor.name]
    quantized = rewire(graph, spec not in UNQUANTIZED)
    model.opset_import.append(onnx.helper.make_opsetid(RUNTIME, 1))

    del graph.initializer[:]
    layout, content = {name: name in quantized for name in order}, bytearray()
    for name, array in stored_arrays(layout, spec):
        content += bytes(-len(content) % ALIGNMENT)
        tensor = graph.initializer.add(name=name, dims=array.shape, data_location=onnx.TensorProto.EXTERNAL)
        tensor.data_type = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
        for key, value in {"location": "weights.bin", "offset": len(content), "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        content += array.tobytes()
    (GRAPHS / f"{spec.key}.onnx").write_bytes(model.SerializeToString())
    described = {"sha256": hashlib.sha256(content).hexdigest(), "quantized": layout}
    (GRAPHS / f"{spec.key}.json").write_text(json.dumps(described) + "\n")


def record_golden(spec: EncoderSpec, model: torch.nn.Module) -> None:
    """Fills in the outputs of the golden file's inputs, as transformers computes them in floating point."""
    path = GOLDEN / f"{spec.key}.json"
    tokenizer = transformers.AutoTokenizer.from_pretrained(spec.repo_id, revision=spec.revision)
    cases = json.loads(path.read_text("utf-8"))
    for case in cases:
        first, *second = case["texts"]
        tokens = tokenizer(first, *second, truncation=True, max_length=spec.max_tokens, return_tensors="pt")
        if spec is ANSWERER:
            case["output"] = [round(value, 3) for value in model(tokens.input_ids)[0].tolist()]
        else:
            output = model(**tokens)
            values = output.logits[0] if second else normalize(output.last_hidden_state.mean(dim=1))[0]
            case["output"] = [round(value, 3) for value in values.tolist()]
    path.write_text("[\n" + ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases) + "\n]\n", "utf-8")


def main() -> None:
    torch.set_grad_enabled(False)
    for spec in (EMBEDDER, *HEADS):
        if spec.key in sys.argv[1:] or not sys.argv[1:]:
            model = publishers_model(spec)
            record_golden(spec, model)
            if spec in HEADS:
                ensure_files(spec, spec.tensors, download=True)
                export(spec, trace((Packed if spec is JUDGE else Traced)(model)))


if __name__ == "__main__":
    main()
