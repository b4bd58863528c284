"""Writes a DeBERTa-v3 classifier as an ONNX graph, straight from its weights, so that nobody has to install torch.

usage: python -m grading.graders.local.deberta CONFIG_JSON SAFETENSORS OUTPUT [ADAPTER]

An adapter holds tensors that replace the model's, and for some dense layers `NAME.up` and `NAME.down`, whose product is
added to the weight.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from safetensors import safe_open
from safetensors.numpy import load_file

from grading.graders.local.distances import distance_buckets
from grading.graders.local.onnx_graph import Array, Graph


class _Deberta:
    """The network for one unpadded sequence. States have the shape (token, width)."""

    def __init__(self, config: dict[str, Any], weights: Path, adapter: dict[str, Array], graph: Graph) -> None:
        self._adapter = adapter
        self._config = config
        self._weights = weights
        self._heads: int = config["num_attention_heads"]
        self._head_width: int = config["hidden_size"] // self._heads
        self._graph = graph
        self._op = self._graph.op

    def build(self) -> onnx.ModelProto:
        ids = self._op("Squeeze", "input_ids", [0])
        distances = self._distances(self._op("Shape", ids))
        # The table is half of the model, so it stays in the precision that it came in.
        words = self._op("Gather", self._tensor("embeddings.word_embeddings.weight"), ids)
        states = self._normalize(self._op("Cast", words, to=onnx.TensorProto.FLOAT), "embeddings.LayerNorm")
        layers = self._config["num_hidden_layers"]
        for number in range(layers):
            layer = f"encoder.layer.{number}"
            attended = self._attend(states, f"{layer}.attention.self", distances)
            if number == layers - 1:  # The classifier reads only the first token.
                states = self._op("Slice", states, [0], [1], [0])
                attended = self._op("Slice", attended, [0], [1], [0])
            states = self._add_to(states, attended, f"{layer}.attention.output")
            widened = self._op("Gelu", self._dense(states, f"{layer}.intermediate.dense"))
            states = self._add_to(states, widened, f"{layer}.output")
        pooled = self._op("Gelu", self._graph.linear(states, *self._parameters("pooler.dense")))
        weight, bias = self._parameters("classifier")
        return self._graph.classifier(self._graph.linear(pooled, weight, bias), labels=len(bias))

    def _distances(self, length: str) -> tuple[str, str, str]:
        """Return the first and the end of the distance buckets that occur, and each pair of tokens' place in them."""
        buckets = distance_buckets(self._config["max_position_embeddings"], self._config["position_buckets"])
        used = self._op("Slice", buckets, [0, 0], self._op("Concat", length, length, axis=0))
        first, last = (self._op("Reshape", self._op(kind, used), [1]) for kind in ("ReduceMin", "ReduceMax"))
        shape = self._op("Concat", [self._heads], length, length, axis=0)
        return first, self._op("Add", last, [1]), self._op("Expand", self._op("Sub", used, first), shape)

    def _attend(self, states: str, name: str, distances: tuple[str, str, str]) -> str:
        """Disentangled attention: words attend to words, words to distances, and distances to words."""
        first, end, places = distances

        def by_head(projection: str) -> str:
            split = self._op(
                "Reshape", self._dense(states, f"{name}.{projection}"), [-1, self._heads, self._head_width]
            )
            return self._op("Transpose", split, perm=[1, 0, 2])

        def flipped(scores: str) -> str:
            return self._op("Transpose", scores, perm=[0, 2, 1])

        def against_distances(tokens: str, projection: str, picks: str) -> str:
            table = self._op("Slice", self._projected_distances(f"{name}.{projection}"), first, end, [2])
            return self._op("GatherElements", self._op("MatMul", tokens, table), picks, axis=2)

        queries = by_head("query_proj")
        keys = by_head("key_proj")
        values = by_head("value_proj")
        scores = self._op("MatMul", queries, flipped(keys))
        scores = self._op("Add", scores, against_distances(queries, "key_proj", places))
        scores = self._op("Add", scores, flipped(against_distances(keys, "query_proj", flipped(places))))
        scale = np.array([(3 * self._head_width) ** -0.5], dtype=np.float32)
        mixed = self._op("MatMul", self._op("Softmax", self._op("Mul", scores, scale), axis=-1), values)
        return self._op("Reshape", self._op("Transpose", mixed, perm=[1, 0, 2]), [-1, self._config["hidden_size"]])

    def _projected_distances(self, name: str) -> Array:
        """Return (head, head width, bucket). No input changes it, so it is worked out here, once."""
        table = self._tensor("encoder.rel_embeddings.weight").astype(np.float32)
        spread = np.sqrt(table.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        gain, shift = self._parameters("encoder.LayerNorm")
        weight, bias = self._parameters(name)
        projected: Array = ((table - table.mean(axis=1, keepdims=True)) / spread * gain + shift) @ weight.T + bias
        return projected.reshape(-1, self._heads, self._head_width).transpose(1, 2, 0)

    def _add_to(self, states: str, update: str, name: str) -> str:
        return self._normalize(self._op("Add", self._dense(update, f"{name}.dense"), states), f"{name}.LayerNorm")

    def _dense(self, states: str, name: str) -> str:
        weight, bias = self._parameters(name)
        if f"{name}.up" in self._adapter:
            up, down = (self._adapter[f"{name}.{part}"].astype(np.float32) for part in ("up", "down"))
            weight = weight + up @ down
        return self._graph.quantized_linear(states, weight, bias)

    def _normalize(self, states: str, name: str) -> str:
        return self._op("LayerNormalization", states, *self._parameters(name), epsilon=self._config["layer_norm_eps"])

    def _parameters(self, name: str) -> tuple[Array, Array]:
        return self._tensor(f"{name}.weight").astype(np.float32), self._tensor(f"{name}.bias").astype(np.float32)

    def _tensor(self, name: str) -> Array:
        """Open the file anew each time, so that what was read before leaves memory."""
        if name in self._adapter:
            return self._adapter[name]
        with safe_open(self._weights, framework="numpy") as file:
            tensor: Array = file.get_tensor(name if name.startswith(("pooler", "classifier")) else f"deberta.{name}")
        return tensor


def convert(config: Path, weights: Path, output: Path, adapter: Path | None = None) -> None:
    """Write the graph to `output`, and its weights to a file beside it."""
    with output.with_suffix(".data").open("wb") as data:
        network = _Deberta(json.loads(config.read_bytes()), weights, load_file(adapter) if adapter else {}, Graph(data))
        onnx.save(network.build(), output)


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
