"""Turns the model's probabilities into the support that an organization's thresholds are set against."""

from dataclasses import dataclass

import numpy as np

from grading.graders.local.entailment import Probabilities

_SUPPORTS = (0, 0.5, 0.7, 0.9, 1)
_TINY = 1e-9


@dataclass(frozen=True)
class Calibration:
    """The model's probabilities at which each outcome begins. By default, support is the model's own probability."""

    balanced: float = 0.5
    """Gives a support of 0.5, which is `supported` under the balanced thresholds."""
    supported: float = 0.7
    """Gives 0.7, which is `supported` under the strict ones."""
    verified: float = 0.9
    """Gives 0.9, which is `verified` under both."""
    contradicted: float = 0.9
    """From this, a passage is said to contradict a claim."""
    no_fact: float = 0.8
    """From this, a claim goes unscored."""

    def support(self, probabilities: Probabilities) -> float:
        of_a_fact = probabilities.supported / (1 - probabilities.no_fact + _TINY)
        return float(np.interp(of_a_fact, (0, self.balanced, self.supported, self.verified, 1), _SUPPORTS))


TRAINED = Calibration(balanced=0.28, supported=0.45, verified=0.96, contradicted=0.98)
"""Of the shipped adapter, from `python -m training.calibrate`. It contradicts under 1% of held-out true claims."""
