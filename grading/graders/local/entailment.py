"""The model: does this text bear out that claim, deny it, or neither? Or does the claim state no fact?"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from connectors.inference.hub import ModelRef, Network, damaged, open_tokenizer
from grading.graders.local.conversion import onnx_file
from grading.graders.local.labels import LABELS
from truthlock.core.errors import ModelUnavailableError

_MOST_TOKENS = 512
_NAMES = {
    "supported": ("entail", "support", "consistent"),
    "contradicted": ("contradict", "refute"),
    "conversation": ("conversation",),
    "opinion": ("opinion",),
}
"""How the labels that matter begin, in a model's `config.json`."""


@dataclass(frozen=True, slots=True)
class Probabilities:
    """What they leave of 1 is "neither"."""

    supported: float
    contradicted: float = 0
    conversation: float = 0
    opinion: float = 0

    @property
    def no_fact(self) -> float:
        return self.conversation + self.opinion

    @property
    def neither(self) -> float:
        return max(0, 1 - self.supported - self.contradicted - self.no_fact)


class Entailment(Protocol):
    def fits(self, premise: str, claim: str) -> bool: ...

    def read(self, premise: str, claim: str) -> Probabilities: ...


class OnnxEntailment:
    def __init__(self, model: ModelRef, adapter: Path | None = None) -> None:
        path = model.file("config.json")
        try:
            config = dict(json.loads(path.read_bytes()))
        except (TypeError, ValueError) as error:
            raise damaged(model, path) from error
        labels = dict(enumerate(LABELS)) if adapter else config.get("id2label", {})
        self._outputs = _outputs(labels)
        if "supported" not in self._outputs:
            raise ModelUnavailableError(f"The model {model.label} has no label `entailment` in its config.json.")
        self._tokenizer = open_tokenizer(model)
        markers = [token.content for token in self._tokenizer.get_added_tokens_decoder().values() if token.special]
        self._markers = re.compile("|".join(map(re.escape, markers)) or "(?!)")
        self._network = Network(model, onnx_file(model, config, adapter))
        self._capacity: int = min(_MOST_TOKENS, config.get("max_position_embeddings", _MOST_TOKENS))
        if (width := len(self._network.run(self._encode("a", "a")))) != len(labels):
            raise ModelUnavailableError(f"The model {model.label} has {width} outputs, but {len(labels)} labels.")

    def fits(self, premise: str, claim: str) -> bool:
        return len(self._encode(premise, claim).ids) <= self._capacity

    def read(self, premise: str, claim: str) -> Probabilities:
        logits = self._network.run(self._encode(premise, claim)).astype(np.float64)
        if len(logits) == 1:  # The log-odds of support.
            logits = np.append(logits, 0)
        shares = np.exp(logits - np.logaddexp.reduce(logits))
        return Probabilities(**{label: float(shares[index]) for label, index in self._outputs.items()})

    def _encode(self, premise: str, claim: str) -> Any:
        return self._tokenizer.encode(self._inert(premise), self._inert(claim))

    def _inert(self, text: str) -> str:
        """Break up the model's own markers. Otherwise a source could write "[SEP]" and then a claim of its choice."""
        return self._markers.sub(lambda marker: " ".join(marker[0]), text)


def _outputs(labels: dict[Any, str]) -> dict[str, int]:
    if len(labels) == 1:
        return {"supported": 0}
    named = {name.casefold(): int(index) for index, name in labels.items()}
    return {
        label: index for label, starts in _NAMES.items() for name, index in named.items() if name.startswith(starts)
    }
