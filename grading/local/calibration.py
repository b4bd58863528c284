"""Turns the model's probabilities into the support that an organization's thresholds are set against."""

import math
from dataclasses import dataclass

from grading.local.entailment import Probabilities

_TINY = 1e-9


@dataclass(frozen=True)
class Calibration:
    """By default, support is the model's own probability."""

    slope: float = 1
    shift: float = 0
    contradicted: float = 0.9
    """The probability from which a passage is said to contradict a claim."""
    no_fact: float = 0.8
    """The probability from which a claim goes unscored."""

    def support(self, probabilities: Probabilities) -> float:
        return 1 / (1 + math.exp(-self.slope * log_odds(probabilities) - self.shift))


def log_odds(probabilities: Probabilities) -> float:
    """Of support, given that the claim states a fact."""
    return math.log((probabilities.supported + _TINY) / (probabilities.neither + probabilities.contradicted + _TINY))


TRAINED = Calibration(slope=1.335, shift=-0.591)
"""Of the shipped adapter, from `python -m training.calibrate`."""
