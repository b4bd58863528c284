import pytest
from hypothesis import given
from hypothesis import strategies as st

from grading.graders.local.calibration import TRAINED, Calibration
from grading.graders.local.entailment import Probabilities
from hierarchies.rules import Thresholds

SHARES = st.floats(0, 1)


@given(SHARES)
def test_by_default_support_is_the_models_own_probability(probability):
    assert Calibration().support(Probabilities(probability)) == pytest.approx(probability, abs=1e-6)


def test_support_is_reckoned_as_if_the_claim_states_a_fact():
    assert Calibration().support(Probabilities(0.4, contradicted=0.1, opinion=0.5)) == pytest.approx(0.8)


@given(SHARES, SHARES)
def test_the_shipped_calibration_gives_a_share_that_rises_with_the_probability(one, other):
    lower, higher = (TRAINED.support(Probabilities(probability)) for probability in sorted((one, other)))
    assert 0 <= lower <= higher <= 1


def test_each_calibrated_probability_gives_the_support_of_its_threshold():
    strict = Thresholds()
    balanced = Thresholds.model_validate("balanced")
    supports = [
        TRAINED.support(Probabilities(share)) for share in (TRAINED.balanced, TRAINED.supported, TRAINED.verified)
    ]
    assert supports == pytest.approx([balanced.supported, strict.supported, strict.verified])
