"""Turns the model's odds, and what code can see, into one support score. benchmarks/fit_grader.py fits it."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path

from grading.local.signals import SHORT, Signals, log_odds

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

_VERIFIED = 0.9
"""The threshold for verified in both presets."""
_DOUBTED = 0.69
"""Just under the strict threshold for supported."""
_ALTERED = 0.49
"""Just under the balanced one."""


@dataclass(frozen=True)
class Calibration:
    """With no weights, it gives the model's own probability, less something for words that the evidence lacks."""

    weights: dict[str, float] = field(default_factory=dict)
    verified_from: float = 0
    """The score from which few enough of the false claims in the fit were verified."""

    @classmethod
    def of(cls, model: str) -> "Calibration":
        """Weights hold only for the model that they were fitted to."""
        return cls(**json.loads(WEIGHTS_FILE.read_bytes()).get(model, {}))

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()

    def score(self, signals: Signals) -> float:
        """Return the log-odds that the claim is true, where true and false claims are equally common."""
        inputs = signals.inputs
        return sum(weight * inputs[name] for name, weight in self.weights.items())

    @staticmethod
    def may_verify(signals: Signals) -> bool:
        """Shared words can make up for a model in doubt, but never as far as the strict thresholds."""
        return signals.odds.entailment >= 0.5

    def support(self, signals: Signals) -> float:
        if not self.weights:
            return signals.odds.entailment * min(1.0, 0.5 + 0.6 * signals.in_premise)
        stretched = self.score(signals) * log_odds(_VERIFIED) / self.verified_from
        support = (1 + math.tanh(stretched / 2)) / 2
        if _words_mislead(signals):
            return min(support, _ALTERED)
        return support if self.may_verify(signals) else min(support, _DOUBTED)


def _words_mislead(signals: Signals) -> bool:
    """Whether the model doubts a short claim, or will have none of one sentence's words with a new one among them.

    It is long claims that the model wrongly doubts.
    """
    if signals.terms <= SHORT:
        return signals.odds.entailment < 1 / 3
    return signals.in_sentence >= 0.75 and signals.nowhere > 0 and signals.odds.entailment < 0.05
