"""Networks on ONNX Runtime. Each is converted once, and kept beside the hub's downloads."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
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
from .graph import Checkpoint, Graph
from .tables import Array, read_rows

FORMAT = 2
"""Raise it whenever a graph changes, so that the kept ones are made again."""
MASKED = -1e9
TOKENS_AT_ONCE = 256


class OnnxEncoder:
    batch_tokens = 512
    """A CPU is fastest with what fits its caches."""

    def __init__(self, weights: Weights, *, classifier: bool) -> None:
        use = "classifier" if classifier else "encoder"
        self._session = _Session(weights, use, partial(encoders.build, classifier=classifier))

    def __call__(self, ids: Array, types: Array, real: Array) -> Array:
        padding = np.where(real, 0, MASKED).astype(np.float32)[:, None, None]
        return self._session({"words": ids, "types": types}, {"padding": padding})[0]


class OnnxDecoder:
    """Remembers its last prompt, and reads only what the next one adds to the start that they share."""

    def __init__(self, weights: Weights, states_after: Sequence[int] = ()) -> None:
        use = "-".join(["decoder", *map(str, states_after)])
        self._session = _Session(weights, use, partial(decoders.build, states_after=states_after))
        shapes = [shape for name, shape in self._session.shapes.items() if name.startswith("past_")]
        self._past = [np.zeros((1, heads, 0, width), np.float32) for _, heads, _, width in shapes]
        self._read: Sequence[int] = []

    def logits(self, ids: Sequence[int], labels: Sequence[int]) -> Array:
        *_, logits = self._results(ids, len(ids) - 1, labels)
        return np.asarray(logits[0])

    def states(self, ids: Sequence[int], first: int) -> Array:
        return np.concatenate(list(self._results(ids, first)), axis=1)[:, first - len(ids) :]

    def _results(self, ids: Sequence[int], first: int, labels: Sequence[int] = ()) -> Iterator[Array]:
        """For each stretch of the prompt that reaches past `first`."""
        pairs = zip(ids[:first], self._read, strict=False)
        shared = next((n for n, (new, old) in enumerate(pairs) if new != old), min(first, len(self._read)))
        for start in range(shared, len(ids), TOKENS_AT_ONCE):
            end = min(start + TOKENS_AT_ONCE, len(ids))
            for slot, past in enumerate(self._past):
                self._past[slot] = np.ascontiguousarray(past[:, :, :start])
            self._read = ids[:start]
            rows = {"words": np.array([ids[start:end]]), "labels": np.array(labels)}
            others = {f"past_{slot}": past for slot, past in enumerate(self._past)}
            others["positions"] = np.arange(start, end)[None]
            others["mask"] = np.triu(np.full((end - start, end), MASKED, np.float32), start + 1)
            *self._past, result = self._session(rows, others)
            others.clear()  # The old keys and values must go before the new ones are copied.
            self._read = ids[:end]
            if end > first:
                yield result


class _Session:
    def __init__(self, weights: Weights, use: str, build: Callable[[Graph], None]) -> None:
        name = f"{weights.identity()[:32]}-{use}"
        self._folder = cached_assets_path("switch-tasks", f"onnx-{FORMAT}", name)
        path = self._folder / "model.onnx"
        if not path.exists():
            with FileLock(self._folder / "lock"):
                if not path.exists():
                    _convert(weights, build, path)
        options = onnxruntime.SessionOptions()
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdigit() else 0
        # Several networks take turns, so none may keep the cores busy, or memory reserved, while it waits.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self.shapes = {each.name: each.shape for each in self._session.get_inputs()}

    def __call__(self, rows: dict[str, Array], others: dict[str, Array]) -> list[Array]:
        """`rows` are looked up in the tables of their names, where the graph has them."""
        inputs = {
            name: read_rows(self._folder / name, ids, self.shapes[name][-1])
            for name, ids in rows.items()
            if name in self.shapes
        }
        return list(self._session.run(None, inputs | others))


def _convert(weights: Weights, build: Callable[[Graph], None], path: Path) -> None:
    """The graph is put in its place last, so that a conversion that was cut short is done again."""
    if sum(file.stat().st_size for file in weights.folder().glob(weights.tensors)) > 2**30:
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
