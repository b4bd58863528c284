"""A small builder of ONNX graphs. Values are named by strings, and any array becomes a constant."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from grading.graders.local.rotation import BLOCK, hadamard

Array = NDArray[Any]

_OPSETS = {"": 20, "com.microsoft": 1}
_IR_VERSION = 9
_PAGE = 65_536
"""Large constants start at a multiple of this, so that the runtime can map them instead of reading them."""

_LEVELS = 63
"""Weights use seven of their eight bits: with more, the sums overflow on processors without VNNI."""


class Graph:
    """Large constants go to `data` as they are added, so that the whole model is never in memory."""

    def __init__(self, data: BinaryIO) -> None:
        self._data = data
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._evened: dict[str, tuple[str, str]] = {}

    def op(self, kind: str, *inputs: str | Array | list[int], **attributes: Any) -> str:
        """Add one operation, and return the name of its result."""
        names = [operand if isinstance(operand, str) else self._constant(operand) for operand in inputs]
        result = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def linear(self, rows: str, weight: Array, bias: Array) -> str:
        """Apply a dense layer, whose weight has one row per output."""
        return self.op("Add", self.op("MatMul", rows, weight.T), bias)

    def quantized_linear(self, rows: str, weight: Array, bias: Array) -> str:
        """Apply a dense layer in 8-bit integers, which is about twice as fast.

        A few of DeBERTa's channels and tokens are so large that plain rounding wipes out all the others. So the input
        is rotated, which spreads each channel over a block, and every token is scaled to unit length. The weight is
        rotated alike, and the result scaled back, so only the rounding changes the product.
        """
        width = weight.shape[1]
        if width % BLOCK:
            return self.linear(rows, weight, bias)
        rotation = hadamard(BLOCK)
        if rows not in self._evened:
            rotated = self.op(
                "Reshape", self.op("MatMul", self.op("Reshape", rows, [-1, BLOCK]), rotation), [-1, width]
            )
            lengths = self.op("ReduceL2", rotated, [1])
            self._evened[rows] = self.op("Div", rotated, lengths), lengths
        evened, lengths = self._evened[rows]
        weight = (weight.reshape(-1, BLOCK) @ rotation).reshape(weight.shape)
        steps = np.maximum(abs(weight).max(axis=1), np.finfo(np.float32).eps) / _LEVELS
        rounded = np.round(weight.T / steps).astype(np.int8)
        product = self.op("DynamicQuantizeMatMul", evened, rounded, steps, domain="com.microsoft")
        return self.op("Add", self.op("Mul", product, lengths), bias)

    def classifier(self, logits: str, labels: int) -> onnx.ModelProto:
        """Return the finished model, which maps one row of `input_ids` to one row of `logits`."""
        graph = helper.make_graph(
            [*self._nodes, helper.make_node("Identity", [logits], ["logits"])],
            "classifier",
            [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
            [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, labels])],
            self._constants,
        )
        opsets = [helper.make_opsetid(domain, version) for domain, version in _OPSETS.items()]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)

    def _constant(self, value: Array | list[int]) -> str:
        name = f"constant_{len(self._constants)}"
        array = np.array(value, dtype=np.int64) if isinstance(value, list) else np.ascontiguousarray(value)
        self._constants.append(
            self._stored(array, name) if array.nbytes >= _PAGE else numpy_helper.from_array(array, name)
        )
        return name

    def _stored(self, array: Array, name: str) -> onnx.TensorProto:
        self._data.write(bytes(-self._data.tell() % _PAGE))
        place = {"location": Path(self._data.name).name, "offset": self._data.tell(), "length": array.nbytes}
        self._data.write(array.data)
        return TensorProto(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
            external_data=[onnx.StringStringEntryProto(key=key, value=str(value)) for key, value in place.items()],
        )
