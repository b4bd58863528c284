"""A pass must rest on the evidence, and not on what the model believes anyway."""

import pytest

from grading.graders.local.entailment import Probabilities
from tests.grading.graders.local.standins import ScriptedModel, verdict_on, within
from tests.grading.resolver.scripted import source

SURE = Probabilities(0.99, 0)
RAILS = source("The rails are of iron. The sleepers are of oak.")
CREDULOUS = {"Assistant:": SURE}
"""Every premise has that word, even one with no evidence."""


@pytest.mark.parametrize(("script", "passes"), [(CREDULOUS, False), ({"rails": SURE}, True)])
def test_a_claim_that_the_model_passes_with_no_evidence_does_not_pass_on_a_stray_word(script, passes):
    assert verdict_on("Iron is a magnetic metal.", RAILS, model=ScriptedModel(script)).grade.passes is passes


def test_a_source_that_has_the_claims_words_backs_it_whatever_the_model_believes():
    assert verdict_on("The rails are iron.", RAILS, model=ScriptedModel(CREDULOUS)).grade.passes


def test_a_bare_answer_takes_its_words_from_the_question():
    asked = within("Yes.", question="Are the rails of iron?")
    assert verdict_on("Yes.", RAILS, model=ScriptedModel(CREDULOUS), **asked).grade.passes


@pytest.mark.parametrize(("read", "passes"), [("iron. The sleepers", False), ("# ", True)])
def test_with_no_word_in_common_the_quote_alone_must_bear_it_out(read, passes):
    context = within("The rails and sleepers are new. Saturn is a planet.", "Saturn is a planet.")
    assert verdict_on("Saturn is a planet.", RAILS, model=ScriptedModel({read: SURE}), **context).grade.passes is passes
