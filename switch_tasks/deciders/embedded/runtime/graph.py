"""Writes an ONNX graph from a model's own safetensors files, with its matrices as 8-bit integers."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from ..hub import Weights
from .tables import STORED, Array

Value = str | Array | float | Sequence[int]
"""The name of a tensor in the graph, or a constant."""

OPSET, CONTRIB = 23, "com.microsoft"
LARGEST_WEIGHT = 63
"""Seven bits, since AVX2 adds two products in 16 bits, and eight would overflow."""
LARGE = 4096
"""Constants of this many bytes go to a file of their own, each on a page, so that they are mapped and not read."""
BLOCK = 64
_HADAMARD = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 6) / np.float32(BLOCK**0.5)


class Checkpoint:
    """A model's settings and tensors. Tensors are named without the prefix that a task's head adds, such as `bert.`."""

    def __init__(self, weights: Weights) -> None:
        self.config = weights.config()
        self._places: dict[str, tuple[Path, str]] = {}
        for path in weights.folder().glob(weights.tensors):
            with safe_open(path, "np") as file:
                for name in file.keys():  # noqa: SIM118
                    short = name.removeprefix("model.").removeprefix("bert.").removeprefix("deberta.")
                    self._places[short] = (path, name)

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Array:
        return self.stored(name).astype(np.float32, copy=False)

    def stored(self, name: str) -> Array:
        path, stored_name = self._places[name]
        with safe_open(path, "np") as file:
            return np.asarray(file.get_tensor(stored_name))


class Graph:
    """`graph("Add", x, y)` adds an operator and returns the name of its result."""

    def __init__(self, checkpoint: Checkpoint, weights: BinaryIO) -> None:
        self.checkpoint, self.config = checkpoint, checkpoint.config
        self._weights = weights
        self._proto = helper.make_graph([], "model", [], [])

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, count: int, operator: str, *inputs: Value, **attributes: Any) -> list[str]:
        """For an operator with `count` results."""
        results = [f"{operator}{len(self._proto.node)}.{number}" for number in range(count)]
        self._proto.node.append(helper.make_node(operator, list(map(self.constant, inputs)), results, **attributes))
        return results

    def input(self, name: str, dtype: type, shape: Sequence[str | int]) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._proto.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._proto.node.append(helper.make_node("Identity", [value], [name]))
        self._proto.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def constant(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        tensor = numpy_helper.from_array(array, f"constant{len(self._proto.initializer)}")
        if array.nbytes >= LARGE:
            offset = self._weights.seek(-self._weights.tell() % LARGE, 1)
            length = self._weights.write(tensor.raw_data)
            tensor = TensorProto(name=tensor.name, dims=tensor.dims, data_type=tensor.data_type)
            tensor.data_location = TensorProto.EXTERNAL
            for key, place in ("location", Path(self._weights.name).name), ("offset", offset), ("length", length):
                tensor.external_data.add(key=key, value=str(place))
        self._proto.initializer.append(tensor)
        return str(tensor.name)

    def rows(self, name: str, table: str, shape: Sequence[str | int]) -> str:
        """An input that is filled with rows of a table, which is written to a file of the input's name."""
        matrix = self.checkpoint.stored(f"{table}.weight")
        matrix.astype(STORED, copy=False).tofile(Path(self._weights.name).with_name(name))
        return self.input(name, np.float32, [*shape, matrix.shape[1]])

    def linear(self, x: str, *names: str, gain: Array | float = 1.0) -> list[str]:
        """The named layers, each applied to `x * gain`, in integers.

        A few very large activations would leave the others no precision. So both sides are first turned by a Hadamard
        matrix, which spreads them out and keeps the product. Each token has its own scale, so that no result depends
        on what else is in the batch.
        """
        matrices = [self.checkpoint[f"{name}.weight"] * gain for name in names]
        if matrices[0].shape[1] % BLOCK == 0:
            x = self("Reshape", self("MatMul", self("Reshape", x, [-1, BLOCK]), _HADAMARD), self("Shape", x))
            matrices = [(matrix.reshape(-1, BLOCK) @ _HADAMARD).reshape(matrix.shape) for matrix in matrices]
        largest = self("Max", self("ReduceMax", x, [-1]), self("Neg", self("ReduceMin", x, [-1])), 1e-12)
        zero = np.array(128, np.uint8)
        integers = self("QuantizeLinear", self("Div", x, largest), 1 / 127, zero)
        results = []
        for name, matrix in zip(names, matrices, strict=True):
            scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / LARGEST_WEIGHT
            weights = np.rint(matrix / scales[:, None]).astype(np.int8).T
            product = self("MatMulIntegerToFloat", integers, weights, 1 / 127, scales, zero, domain=CONTRIB)
            result = self("Mul", product, largest)
            if f"{name}.bias" in self.checkpoint:
                result = self("Add", result, self.checkpoint[f"{name}.bias"])
            results.append(result)
        return results

    def save(self, path: Path) -> None:
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(CONTRIB, 1)]
        path.write_bytes(helper.make_model(self._proto, opset_imports=opsets, ir_version=11).SerializeToString())
