"""Runs converted models on ONNX Runtime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from corrag.models.catalog import ModelCard, ModelSpec

Floats = NDArray[np.float32]

_GPU = "CUDAExecutionProvider"
_GPU_BATCH = 64
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_lanes = ThreadPoolExecutor(_CORES, thread_name_prefix="model")
"""One input to a core. Padding is never paid for, and no result depends on its neighbours."""


def has_gpu() -> bool:
    return _GPU in onnxruntime.get_available_providers()


class Encoder:
    """A tokenizer and its network. Safe to share between threads."""

    def __init__(self, spec: ModelSpec) -> None:
        folder = spec.prepare()
        self.card = ModelCard.model_validate_json((folder / "card.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.card.max_tokens)
        self._tokenizer.encode_special_tokens = True  # "</s>" in a document stays text
        options = onnxruntime.SessionOptions()
        # Claims come one at a time, so each gets several cores. Waiting threads must not spin.
        options.intra_op_num_threads = min(_CORES, 4) if spec.task == "entail" else 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        # Without VNNI, x86's fast int8 products overflow, and every claim comes out as entailed.
        options.add_session_config_entry("session.x64quantprecision", "1")
        providers = [_GPU] * (has_gpu() and spec.precision == "float") + ["CPUExecutionProvider"]
        if _GPU in providers:
            onnxruntime.preload_dlls()  # CUDA's libraries may have come as Python packages
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, providers)
        self._batch = _GPU_BATCH if _GPU in self._session.get_providers() else 1
        self._inputs = [node.name for node in self._session.get_inputs()]

    def encode(self, inputs: Sequence[str] | Sequence[tuple[str, str]]) -> list[Encoding]:
        """Cut to `card.max_tokens`. An encoding that was cut has `overflowing` set."""
        return [
            self._tokenizer.encode(item) if isinstance(item, str) else self._tokenizer.encode(*item)
            for item in inputs
        ]

    def run(self, encodings: Sequence[Encoding]) -> list[Floats]:
        """For each input, its logits or, from an embedder, a vector for each padded token."""
        starts = range(0, len(encodings), self._batch)
        batches = _lanes.map(self._run_batch, [encodings[at : at + self._batch] for at in starts])
        return [row for batch in batches for row in batch]

    def _run_batch(self, batch: Sequence[Encoding]) -> Any:
        width = max(map(len, batch))

        def padded(rows: list[list[int]], filler: int) -> NDArray[np.int64]:
            return np.array([row + [filler] * (width - len(row)) for row in rows], np.int64)

        feed = {
            "input_ids": padded([item.ids for item in batch], self.card.pad_id),
            "attention_mask": padded([item.attention_mask for item in batch], 0),
            "token_type_ids": padded([item.type_ids for item in batch], 0),
        }
        return self._session.run(None, {name: feed[name] for name in self._inputs})[0]
