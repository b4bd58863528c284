"""A frozen dense layer that multiplies in 8-bit integers, forwards and backwards.

It is twice as fast as floating point, and the model trains under the same rounding as it will run under.
`grading.graders.local.onnx_graph` says why the rows are rotated and scaled first.
"""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from grading.graders.local.rotation import BLOCK, hadamard

_ROTATION = torch.from_numpy(hadamard(BLOCK))


def _rotated(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, BLOCK) @ _ROTATION).reshape(rows.shape)


def _packed(weight: Tensor) -> Any:
    weight = _rotated(weight)
    steps = weight.abs().amax(dim=1).double().clamp(min=1e-9) / 127
    zeros = torch.zeros(len(weight), dtype=torch.long)
    return torch.ops.quantized.linear_prepack(torch.quantize_per_channel(weight, steps, zeros, 0, torch.qint8), None)


def _product(rows: Tensor, packed: Any) -> Tensor:
    rows = _rotated(rows)
    lengths = rows.norm(dim=1, keepdim=True).clamp(min=1e-30)
    product: Tensor = torch.ops.quantized.linear_dynamic(rows.div_(lengths), packed, True)
    return product.mul_(lengths)


class FrozenDense:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight = weight
        self.bias = bias
        self.forwards = _packed(weight)

    @cached_property
    def backwards(self) -> Any:
        return _packed(self._weight.T.contiguous())

    def __call__(self, rows: Tensor) -> Tensor:
        result: Tensor = _Product.apply(rows, self)
        return result


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, layer: FrozenDense) -> Tensor:
        context.layer = layer
        return _product(rows, layer.forwards).add_(layer.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return _product(gradient, context.layer.backwards), None
