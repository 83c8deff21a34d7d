"""A BERT encoder's forward pass on ONNX Runtime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]

from research_assets.providers.encoders.bert import Floats

_MOST_THREADS = 4


class OnnxBert:
    def __init__(self, path: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))

    def mean_states(self, sentences: Sequence[Sequence[int]]) -> Floats:
        """The mean of each sentence's last hidden states.

        One at a time: the model scales its integers by the whole batch, so a vector would depend on its neighbours.
        """
        return np.concatenate(list(self._threads.map(self._mean_state, sentences)))

    def _mean_state(self, sentence: Sequence[int]) -> Floats:
        ids = np.array([sentence], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Floats = self._session.run(None, inputs)[0].mean(axis=1)
        return mean
