"""Makes the weights file that a shipped graph reads, from the publisher's tensors, and keeps it in the hub's cache."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from research_assets.providers.encoders.catalog import EncoderSpec
from research_assets.providers.encoders.hub import ModelUnavailableError, cached_path, ensure_files, has_checksum

GRAPHS = Path(__file__).with_name("graphs")
# ONNX Runtime maps only aligned tensors into memory.
ALIGNMENT = 64
# Seven bits: with eight, products overflow on processors without VNNI.
MAX_LEVEL = 63


def ensure_weights(spec: EncoderSpec, *, download: bool) -> Path:
    """The folder that holds the graph's weights, which are made if they are missing or damaged."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    layout = json.loads((GRAPHS / f"{spec.key}.json").read_bytes())
    path = Path(HF_ASSETS_CACHE, "research-assets", f"{spec.key}-{layout['sha256'][:16]}", "weights.bin")
    if _is_intact(path, layout["sha256"]):
        return path.parent
    ensure_files(spec, spec.tensors, download=download)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not _is_intact(path, layout["sha256"]):
                with path.with_suffix(".partial").open("wb") as file:
                    for _, array in stored_arrays(layout["quantized"], spec):
                        file.write(bytes(-file.tell() % ALIGNMENT))
                        file.write(array.data)
                path.with_suffix(".partial").replace(path)
    except OSError as error:
        raise ModelUnavailableError(f"{spec.title} could not be saved in HF_ASSETS_CACHE: {error.strerror}.") from error
    return path.parent


def _is_intact(path: Path, sha256: str) -> bool:
    """Reads the file only if it has changed since it last passed."""
    stamp = path.with_suffix(".checked")
    with suppress(OSError):
        if stamp.stat().st_mtime_ns > path.stat().st_mtime_ns:
            return True
    if is_intact := has_checksum(path, sha256):
        with suppress(OSError):
            stamp.touch()
    return is_intact


def stored_arrays(quantized: dict[str, bool], spec: EncoderSpec) -> Iterator[tuple[str, NDArray[Any]]]:
    """The named tensors, with what the model's LoRA adapter adds. A quantized one has a scale for each row."""
    adapter = load_file(path) if (path := GRAPHS / f"{spec.key}.adapter").exists() else {}
    for name, is_quantized in quantized.items():
        if (tensor := adapter.get(name)) is None:
            tensor = safe_open(cached_path(spec, spec.tensors), "numpy").get_tensor(name).astype(np.float32, copy=False)
        if f"{name}.up" in adapter:
            up, down, scale = (adapter[f"{name}.{part}"].astype(np.float32) for part in ("up", "down", "scale"))
            tensor += up @ down * scale
        if is_quantized:
            # In place, since a vocabulary's table is most of a model.
            scale = np.maximum(tensor.max(axis=1), -tensor.min(axis=1)).clip(1e-9) / np.float32(MAX_LEVEL)
            tensor /= scale[:, None]
            tensor = tensor.round(out=tensor).astype(np.int8)
            yield f"{name}.scale", scale
        yield name, tensor
