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
    ("Steel is 3 times heavier than aluminium.", "Aluminium is 3 times heavier than steel."),
    ("The warden called the ranger.", "The ranger called the warden."),
    ("The hauler shall indemnify the shipper.", "The shipper must indemnify the hauler."),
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
    ("The courier allegedly took the parcel.", "The courier took the parcel."),
    ("The diet might prevent gout.", "The diet prevents gout."),
    ("During the pilot, delivery is free.", "Delivery is free."),
    ("The deputy registrar signs each licence.", "The registrar signs each licence."),
    ("Visitors need not sign the book.", "Visitors must not sign the book."),
    ("The diet might cut the risk of gout.", "The diet cuts the risk of gout."),
    ("The clerk allegedly forged the report.", "The clerk forged the report."),
    ("To save money, the council plans to close the library.", "To save money, the council closed the library."),
    ("A client need not retry the request.", "A client MUST NOT retry the request."),
    ("Visitors need not sign the book.", "Visitors are not allowed to sign the book."),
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
    ("The courier allegedly took the parcel.", "The courier is alleged to have taken the parcel."),
    ("During the pilot, delivery is free.", "Delivery is free during the pilot."),
    ("In addition, delivery is free.", "Delivery is free."),
    ("In Bergen, the firm opened a depot.", "The firm opened a depot."),
    ("The deputy registrar signs each licence.", "Each licence is signed by the deputy registrar."),
    ("The yard stopped selling diesel.", "The yard no longer sells diesel."),
    ("The fast-acting fuse is rated at 5 A.", "The fuse is rated at 5 A."),
    ("A pension is offered to all staff.", "All staff are offered a pension."),
    ("The scheme is intended to cover floods.", "The scheme covers floods."),
    ("The pump is connected to the tank.", "The tank is connected to the pump."),
    ("Send the form by email by Friday.", "Send the form by Friday by email."),
    ("The mesh can be cleaned in water, and it has to be cleaned monthly.", "The mesh must be cleaned monthly."),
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
        ("The baggage policy covers theft.", "The baggage policy covers loss.", "wording"),
        ("In ferrets, the compound shrinks tumours.", "The compound shrinks tumours.", "condition"),
        ("The tablets may cause a rash.", "The tablets cause a rash.", "condition"),
        ("Staff may carry over up to 5 days.", "Staff must carry over up to 5 days.", "condition"),
        ("Visitors should wear a helmet.", "Visitors must wear a helmet.", "condition"),
    ],
)
def test_what_may_or_may_not_mean_the_same_is_only_supported(text, claim, rule):
    verdict = verdict_on(claim, text)
    assert (verdict.grade, verdict.lowered_by) == (Grade.SUPPORTED, rule)


@pytest.mark.parametrize(
    ("plain", "negated"),
    [
        ("The pump stops when the tank is empty.", "The pump does not stop when the tank is empty."),
        ("The policy excludes flood damage.", "The policy does not exclude flood damage."),
        ("The coating prevents rust.", "The coating does not prevent rust."),
        ("The key unlocks the hatch.", "The key does not unlock the hatch."),
    ],
)
def test_a_word_that_denies_can_itself_be_denied(plain, negated):
    assert not verdict_on(negated, plain).grade.passes
    assert not verdict_on(plain, negated).grade.passes


def test_a_denial_in_the_sentence_before_is_not_taken_for_an_assertion():
    text = "Wardens found no reason to doubt the story. They said that her brother rang on 9 May to report her missing."
    claim = "Her brother reported her missing on 9 May, and wardens found no reason to doubt the story."
    assert verdict_on(claim, text).grade.passes
