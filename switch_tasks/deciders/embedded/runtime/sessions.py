"""Networks on ONNX Runtime. Each is converted once, and kept beside the hub's downloads."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from filelock import FileLock
from huggingface_hub import cached_assets_path
from safetensors import SafetensorError

from ....errors import InputError
from ..hub import Weights
from . import decoders, encoders
from .graph import Array, Checkpoint, Graph

FORMAT = 1
"""Raise it whenever a graph changes, so that the kept ones are made again."""
MASKED = -1e9
TOKENS_AT_ONCE = 256


class OnnxEncoder:
    batch_tokens = 512
    """A CPU is fastest with what fits its caches."""

    def __init__(self, weights: Weights, *, classifier: bool) -> None:
        use = "classifier" if classifier else "encoder"
        self._session = _session(weights, use, partial(encoders.build, classifier=classifier))

    def __call__(self, ids: Array, types: Array, real: Array) -> Array:
        inputs = {"ids": ids, "types": types, "padding": np.where(real, 0, MASKED).astype(np.float32)[:, None, None]}
        [result] = self._session.run(None, {each.name: inputs[each.name] for each in self._session.get_inputs()})
        return np.asarray(result)


class OnnxDecoder:
    """Remembers its last prompt, and reads only what the next one adds to the start that they share."""

    def __init__(self, weights: Weights) -> None:
        self._session = _session(weights, "decoder", decoders.build)
        shapes = [each.shape for each in self._session.get_inputs() if each.name.startswith("past_")]
        self._past = [np.zeros((1, heads, 0, width), np.float32) for _, heads, _, width in shapes]
        self._read: Sequence[int] = []

    def __call__(self, ids: Sequence[int], labels: Sequence[int]) -> Array:
        pairs = zip(ids[:-1], self._read, strict=False)
        shared = next((n for n, (new, old) in enumerate(pairs) if new != old), min(len(ids) - 1, len(self._read)))
        for start in range(shared, len(ids), TOKENS_AT_ONCE):
            end = min(start + TOKENS_AT_ONCE, len(ids))
            for slot, past in enumerate(self._past):
                self._past[slot] = np.ascontiguousarray(past[:, :, :start])
            self._read = ids[:start]
            inputs = {
                "ids": np.array([ids[start:end]]),
                "positions": np.arange(start, end)[None],
                "mask": np.triu(np.full((end - start, end), MASKED, np.float32), start + 1),
                "labels": np.array(labels),
            }
            *self._past, logits = self._session.run(
                None, inputs | {f"past_{slot}": past for slot, past in enumerate(self._past)}
            )
        self._read = ids
        return np.asarray(logits[0])


def _session(weights: Weights, use: str, build: Callable[[Graph], None]) -> onnxruntime.InferenceSession:
    folder = cached_assets_path("switch-tasks", f"onnx-{FORMAT}", f"{weights.identity()[:32]}-{use}")
    path = folder / "model.onnx"
    if not path.exists():
        with FileLock(folder / "lock"):
            if not path.exists():
                _convert(weights, build, path)
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdigit() else 0
    # Several networks take turns, so none may keep the cores busy, or memory reserved, while it waits.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def _convert(weights: Weights, build: Callable[[Graph], None], path: Path) -> None:
    """The graph is put in its place last, so that a conversion that was cut short is done again."""
    if sum(file.stat().st_size for file in weights.folder().glob("*.safetensors")) > 2**30:
        print(f"Converting {weights.name} for the CPU. This takes about a minute, once.", file=sys.stderr)
    try:
        with path.with_name("weights").open("wb") as file:
            graph = Graph(Checkpoint(weights), file)
            build(graph)
        graph.save(path.with_suffix(".new"))
    except KeyError as error:
        raise InputError(f"{weights.name} lacks {error}. Name a trained model.") from None
    except SafetensorError as error:
        raise InputError(f"{weights.name} is damaged: {error}. Download or copy it again.") from None
    except OSError as error:
        shutil.rmtree(path.parent, ignore_errors=True)
        remedy = "Make room there, or set HF_ASSETS_CACHE to another folder."
        raise InputError(f"{weights.name} could not be written to {path.parent}: {error.strerror}. {remedy}") from None
    path.with_suffix(".new").replace(path)
