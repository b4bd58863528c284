"""Claims in a source's own words that say something else. The grader verifies everything. All are model-labelled."""

import pytest

from tests.grading.resolver.scripted import verdict_on
from truthlock.core.grades import Grade

TURNED = [
    ("Low pressure causes cavitation.", "Cavitation causes low pressure."),
    ("Deleting a project deletes its snapshots.", "Deleting a snapshot deletes its project."),
    ("Orvane acquired Tessel Mills in 2019.", "Tessel Mills acquired Orvane in 2019."),
    ("The guarantor must reimburse the lender for fees.", "The lender must reimburse the guarantor for fees."),
    ("Steel is heavier than aluminium.", "Aluminium is heavier than steel."),
    ("Add the acid to the water.", "Add the water to the acid."),
    ("Drain the tank before removing the filter.", "Drain the filter before removing the tank."),
    ("Ferries from Oslo to Kiel sail overnight.", "Ferries from Kiel to Oslo sail overnight."),
    ("All inspectors are engineers.", "All engineers are inspectors."),
    ("If the lamp flashes, the battery is faulty.", "If the battery is faulty, the lamp flashes."),
]
FIRMER = [
    ("The board proposed raising the fee.", "The board raised the fee."),
    ("The council plans to close the library.", "The council closed the library."),
    ("The trial examined whether coffee prevents gout.", "Coffee prevents gout."),
    ("Tenants can repaint the hallway.", "Tenants must repaint the hallway."),
    ("A client SHOULD retry the request.", "A client must retry the request."),
]
THE_SAME = [
    ("Low pressure causes cavitation.", "Cavitation is caused by low pressure."),
    ("The kit has gloves and goggles.", "The kit has goggles and gloves."),
    ("It grows in Chile, New Zealand, Peru and Fiji.", "It grows in Peru, New Zealand, Chile and Fiji."),
    ("Lisbon is the capital.", "The capital is Lisbon."),
    ("Veltramine interacts with grapefruit.", "Grapefruit interacts with veltramine."),
    ("The pump is noisy but reliable.", "The pump is reliable but noisy."),
    ("Heat drives corrosion, and corrosion drives heat.", "Corrosion drives heat."),
    ("If the lamp flashes, the battery is faulty.", "The battery is faulty if the lamp flashes."),
    ("The council plans to close the library.", "The council will close the library."),
    ("The trial examined whether coffee prevents gout.", "The trial looked at whether coffee prevents gout."),
    ("We tested whether coffee prevents gout. Coffee prevents gout.", "Coffee prevents gout."),
    ("The warden advises visitors on routes.", "The warden advised visitors on routes."),
    ("The union organizes the ballot.", "The union organises the ballot."),
]


@pytest.mark.parametrize(("text", "claim"), TURNED + FIRMER)
def test_reversed_roles_and_dropped_hedges_never_pass(text, claim):
    assert verdict_on(text, text).grade is Grade.VERIFIED
    assert verdict_on(claim, text).grade is Grade.UNCONFIRMED


@pytest.mark.parametrize(("text", "claim"), THE_SAME)
def test_another_order_or_form_is_no_reversal(text, claim):
    verdict = verdict_on(claim, text)
    assert verdict.grade is Grade.VERIFIED, verdict.explanation


@pytest.mark.parametrize(
    ("text", "claim", "rule"),
    [
        ("The bosun signs the stores log each evening.", "The captain signs the stores log each evening.", "wording"),
        ("Flush the feed line with paraffin.", "Flush the feed line with petrol.", "wording"),
        ("Visitors should wear a helmet.", "Visitors must wear a helmet.", "condition"),
    ],
)
def test_a_word_that_may_or_may_not_mean_the_same_is_only_supported(text, claim, rule):
    verdict = verdict_on(claim, text)
    assert (verdict.grade, verdict.lowered_by) == (Grade.SUPPORTED, rule)


def test_a_denial_in_the_sentence_before_is_not_taken_for_an_assertion():
    text = "Wardens found no reason to doubt the story. They said that her brother rang on 9 May to report her missing."
    claim = "Her brother reported her missing on 9 May, and wardens found no reason to doubt the story."
    assert verdict_on(claim, text).grade.passes
