"""DeBERTa-v3 in torch, with low-rank updates (LoRA) to its upper layers. It mirrors `grading.graders.local.deberta`.

It reads one unpadded sequence, and projects the relative distances once. That makes it about twice as fast on a CPU as
the general implementation.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from grading.graders.local.distances import distance_buckets
from grading.graders.local.labels import LABELS
from training.quantized import FrozenDense

RANK = 16
_SHARE_FROZEN = 1 / 4
_DENSE = (
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


class TrainableModel:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        stored = load_file(folder / "model.safetensors")
        self._base = {name.removeprefix("deberta."): tensor.float() for name, tensor in stored.items()}
        self._heads = self._config["num_attention_heads"]
        self._layers = self._config["num_hidden_layers"]
        self._buckets = torch.from_numpy(distance_buckets(512, self._config["position_buckets"]))
        self._distances = self._normalize(self._base["encoder.rel_embeddings.weight"], "encoder.LayerNorm")
        self._projected: dict[str, Tensor] = {}
        self._frozen: dict[str, FrozenDense] = {}
        start = self._head()
        for number in range(self._layers):
            for name in (f"encoder.layer.{number}.{part}" for part in _DENSE):
                weight = self._base[f"{name}.weight"]
                self._frozen[name] = FrozenDense(weight, self._base[f"{name}.bias"])
                if number >= self._layers * _SHARE_FROZEN:
                    start[f"{name}.down"] = torch.randn(RANK, weight.shape[1]) / weight.shape[1] ** 0.5
                    start[f"{name}.up"] = torch.zeros(len(weight), RANK)
        self.trained = {name: nn.Parameter(tensor.clone()) for name, tensor in start.items()}
        """The adapter."""

    def _head(self) -> dict[str, Tensor]:
        """Each of our labels starts as the nearest of the base model's. Those that it lacks start out unlikely."""
        known = {name: int(index) for index, name in self._config["id2label"].items()}
        nearest = {"supported": "entailment", "contradicted": "contradiction", "neither": "neutral"}
        rows = [known[nearest.get(label, "neutral")] for label in LABELS]
        handicaps = torch.tensor([0.0 if label in nearest else 2.0 for label in LABELS])
        return {
            "pooler.dense.weight": self._base["pooler.dense.weight"],
            "pooler.dense.bias": self._base["pooler.dense.bias"],
            "classifier.weight": self._base["classifier.weight"][rows],
            "classifier.bias": self._base["classifier.bias"][rows] - handicaps,
        }

    def logits(self, ids: list[int]) -> Tensor:
        states = self._normalize(self._base["embeddings.word_embeddings.weight"][ids], "embeddings.LayerNorm")
        for number in range(self._layers):
            name = f"encoder.layer.{number}"
            attended = self._attend(states, f"{name}.attention.self")
            if number == self._layers - 1:  # The classifier reads only the first token.
                states = states[:1]
                attended = attended[:1]
            states = self._add_to(states, attended, f"{name}.attention.output")
            widened = functional.gelu(self._dense(states, f"{name}.intermediate.dense"))
            states = self._add_to(states, widened, f"{name}.output")
        head = self.trained
        pooled = functional.gelu(functional.linear(states[0], head["pooler.dense.weight"], head["pooler.dense.bias"]))
        return functional.linear(pooled, head["classifier.weight"], head["classifier.bias"])

    def _add_to(self, states: Tensor, update: Tensor, name: str) -> Tensor:
        return self._normalize(states + self._dense(update, f"{name}.dense"), f"{name}.LayerNorm")

    def _attend(self, states: Tensor, name: str) -> Tensor:
        tokens = len(states)
        queries = self._by_head(self._dense(states, f"{name}.query_proj"))
        keys = self._by_head(self._dense(states, f"{name}.key_proj"))
        values = self._by_head(self._dense(states, f"{name}.value_proj"))
        buckets = self._buckets[:tokens, :tokens]
        first = int(buckets.min())
        last = int(buckets.max())
        places = (buckets - first).expand(self._heads, -1, -1)
        to_distances = queries @ self._distance_table(f"{name}.key_proj")[:, first : last + 1].mT
        from_distances = keys @ self._distance_table(f"{name}.query_proj")[:, first : last + 1].mT
        scores = queries @ keys.mT + to_distances.gather(2, places) + from_distances.gather(2, places.mT).mT
        mixed = torch.softmax(scores * (3 * queries.shape[2]) ** -0.5, dim=-1) @ values
        return mixed.transpose(0, 1).reshape(tokens, -1)

    def _distance_table(self, name: str) -> Tensor:
        """The updates leave it as it is."""
        if name not in self._projected:
            table = functional.linear(self._distances, self._base[f"{name}.weight"], self._base[f"{name}.bias"])
            self._projected[name] = self._by_head(table).contiguous()
        return self._projected[name]

    def _by_head(self, rows: Tensor) -> Tensor:
        return rows.reshape(len(rows), self._heads, -1).transpose(0, 1)

    def _dense(self, states: Tensor, name: str) -> Tensor:
        result = self._frozen[name](states)
        if f"{name}.up" not in self.trained:
            return result
        return torch.addmm(result, states @ self.trained[f"{name}.down"].T, self.trained[f"{name}.up"].T)

    def _normalize(self, states: Tensor, name: str) -> Tensor:
        gain = self._base[f"{name}.weight"]
        shift = self._base[f"{name}.bias"]
        return functional.layer_norm(states, gain.shape, gain, shift, self._config["layer_norm_eps"])
