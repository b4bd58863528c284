from dataclasses import replace

import pytest
from grading.local.appraisal import Appraiser
from grading.local.signals import Signals
from grading.local.support import Calibration
from hypothesis import given
from hypothesis import strategies as st

from grading.local import DEFAULT_MODEL
from grading.local.entailment import Odds
from hierarchies.rules import Thresholds
from tests.doubles import HashingEmbedder
from tests.grading.local.standins import WordModel
from tests.grading.resolver.scripted import case_of

FITTED = Calibration.of(DEFAULT_MODEL)
STRICT = Thresholds()


@st.composite
def signals(draw, most_entailment=1.0):
    entailment, terms = draw(st.floats(0, most_entailment)), draw(st.integers(1, 150))
    in_premise = draw(st.floats(0, 1))
    return Signals(
        Odds(entailment, draw(st.floats(0, 1 - entailment))),
        terms,
        in_premise,
        draw(st.floats(0, in_premise)),
        draw(st.integers(0, terms)),
        draw(st.integers(1, 4)),
        draw(st.integers(0, 6)),
    )


def test_the_weights_are_for_the_signals_that_are_measured():
    assert list(FITTED.weights) == list(Signals(Odds(0.5, 0.1), 5, 1, 1, 0, 1, 0).inputs)


def test_another_model_does_not_get_the_default_models_weights():
    other = Calibration.of("someone/another-model")
    assert other.support(Signals(Odds(0.8, 0.1), 5, 1, 1, 0, 1, 0)) == 0.8
    assert other.digest != FITTED.digest


@given(signals())
def test_support_is_a_share_that_a_word_found_nowhere_never_raises(measured):
    assert 0 <= FITTED.support(replace(measured, nowhere=measured.nowhere + 1)) <= FITTED.support(measured) <= 1


@given(signals(most_entailment=0.49))
def test_shared_words_alone_never_pass_the_strict_threshold(measured):
    assert FITTED.support(measured) < STRICT.supported


@pytest.mark.parametrize("terms", [2, 5, 30])
def test_a_repeated_sentence_that_the_model_is_sure_of_is_verified(terms):
    assert FITTED.support(Signals(Odds(0.97, 0.005), terms, 1, 1, 0, 1, 0)) >= STRICT.verified


def test_signals_count_the_claims_words_in_the_sentence_the_premise_and_the_evidence():
    case = case_of("The kiln burns gas behind steel shutters.", "The kiln burns gas.\n\nThe steel rusts.")
    measured = Appraiser(case.claim, case.evidence, WordModel(), HashingEmbedder(), FITTED).backing().signals
    assert (measured.terms, measured.nowhere) == (6, 2)
    assert (measured.in_sentence, measured.in_premise) == pytest.approx((3 / 6, 4 / 6))


def test_a_copy_with_a_new_word_that_the_model_rejects_passes_no_preset():
    assert FITTED.support(Signals(Odds(0.04, 0.001), 20, 0.95, 0.95, 1, 1, 0)) < 0.5


def test_a_short_claim_that_the_model_doubts_passes_no_preset():
    assert FITTED.support(Signals(Odds(0.3, 0.001), 4, 1, 1, 0, 1, 0)) < 0.5
