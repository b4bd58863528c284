"""What the model is shown."""

import pytest

from claims.extraction.base import Turn
from grading.graders.local.entailment import Probabilities
from grading.graders.local.selection import BUDGET
from tests.grading.graders.local.standins import (
    ANYTHING,
    BACKS,
    COURTESY,
    DENIES,
    SILENT,
    ScriptedModel,
    premise_for,
    proposal_on,
    verdict_on,
    within,
)
from tests.grading.resolver.scripted import source
from truthlock.core.errors import AgentError
from truthlock.core.grades import Grade
from truthlock.core.reasons import Reason

FUEL = "The kiln burns gas."
COLOURS = "red blue green yellow black white brown grey pink violet amber olive cream silver golden purple".split()  # noqa: SIM905
GLAZES = "\n\n".join(
    f"The kiln fires the {colour} glaze on the middle shelf, where the heat is most even." for colour in COLOURS
)
"""Sentences that bear equally on GLAZE, and would fill the budget nearly twice."""
GLAZE = "The kiln fires glaze on the middle shelf."
EARLIER = Turn("user", "Which kilns do you sell?"), Turn("assistant", "Only the Ember.")


def evidence_in(premise):
    return premise.removesuffix(" Assistant:")


def test_the_evidence_comes_first_then_the_conversation_then_what_leads_up_to_the_claim():
    context = within("It is a small kiln. It burns gas.", "It burns gas.", "What does it burn?", EARLIER)
    assert premise_for("It burns gas.", source(FUEL, title="Ember manual"), **context) == (
        f"# Ember manual: {FUEL} User: Which kilns do you sell? Assistant: Only the Ember."
        " User: What does it burn? Assistant: It is a small kiln."
    )


def test_sentences_keep_their_order_and_one_on_another_matter_is_left_out():
    text = f"{FUEL}\n\nVisitors sign in at reception.\n\nThe kiln has a steel door."
    assert f": {FUEL} The kiln has a steel door. Assistant:" in premise_for(
        "The kiln has a steel door and burns gas.", text
    )


def test_the_question_finds_the_evidence_for_a_bare_answer():
    text = "Visitors sign in at reception.\n\nInvoices are due monthly.\n\nThe kiln burns natural gas."
    context = within("Yes.", question="Does the kiln burn natural gas?")
    proposal = proposal_on("Yes.", text, model=ScriptedModel({"burns natural gas": BACKS}), **context)
    assert [finding.quote for finding in proposal.findings if finding.quote] == ["The kiln burns natural gas."]


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("It burns gas.", "Ours arrived in March. It burns gas."),
        (FUEL, f"{FUEL} However, that stopped in winter."),
        ("Children may use the kiln.", "May children use the kiln? Not without an adult."),
    ],
    ids=["a pronoun", "a retraction", "a question"],
)
def test_a_sentence_brings_the_one_without_which_it_would_be_misread(claim, text):
    assert text in premise_for(claim, text)


def test_each_section_has_its_title_and_headings_once():
    manual = source("# Door\n\nThe door is steel.\n\nThe door is heavy.\n\n# Fuel\n\nThe fuel is gas.", title="Kiln")
    assert evidence_in(premise_for("The heavy door is steel, and the fuel is gas.", manual)) == (
        "# Kiln > Door: The door is steel. The door is heavy. # Kiln > Fuel: The fuel is gas."
    )


@pytest.mark.parametrize("title", ["Kiln", "https://pottery.example/kiln"])
def test_a_title_that_is_an_address_or_repeats_the_heading_is_left_out(title):
    assert evidence_in(premise_for(FUEL, source(f"# Kiln\n\n{FUEL}", title=title))) == f"# Kiln: {FUEL}"


def test_the_items_of_a_list_stand_under_their_lead_in_once():
    premise = premise_for("Fire wet clay and wet glaze.", "Never do these:\n\n- Fire wet clay\n- Fire wet glaze")
    assert "Never do these: Fire wet clay. Fire wet glaze." in premise
    assert premise.count("Never") == 1


def test_a_table_row_has_each_cell_after_its_column():
    table = "| Part | Mass (kg) |\n|---|---|\n| Door | 12 |\n| Shelf | 3 |"
    assert "Part: Door; Mass (kg): 12." in premise_for("The door has a mass of 12 kg.", table)


@pytest.mark.parametrize(
    ("claim", "read_as"),
    [
        ("The tank holds 40,000 ml.", "The tank holds 40 litres."),
        ("The tank holds 55,000 ml.", "The tank holds 55,000 ml."),
        ("The tank holds more than 30,000 ml.", "The tank holds more than 30,000 ml."),
    ],
)
def test_a_value_is_spelled_as_in_the_source_only_if_it_is_the_same_value(claim, read_as):
    model = ScriptedModel()
    proposal_on(claim, "The tank holds 40 litres.", model=model)
    assert model.claims[0] == read_as


@pytest.mark.parametrize(
    ("text", "claim", "read_as"),
    [
        ("The kiln costs $3150.", "The kiln costs $3,150.", "The kiln costs $3150."),
        ("The gap is 0,75 mm.", "The gap is 0.75 mm.", "The gap is 0,75 mm."),
        ("The gap is 0,75 mm.", "The gap is 7.5 mm.", "The gap is 7.5 mm."),
        ("| Part | Fee (USD) |\n|---|---|\n| Kiln | 3150 |", "The kiln's fee is $3,150.", "The kiln's fee is $3150."),
    ],
)
def test_the_same_number_is_read_with_the_sources_separators(text, claim, read_as):
    model = ScriptedModel()
    proposal_on(claim, text, model=model)
    assert model.claims[0] == read_as


def test_a_premise_fills_its_budget_and_keeps_to_it():
    assert 0.8 * BUDGET < len(evidence_in(premise_for(GLAZE, GLAZES))) <= BUDGET


def test_the_best_sentence_is_read_whole_even_if_it_is_over_the_budget():
    sentence = f"The kiln burns gas{', and it is very warm' * 40}."
    assert len(sentence) > BUDGET
    assert sentence in premise_for(FUEL, sentence)


@pytest.mark.parametrize("answer", [BACKS, DENIES, COURTESY], ids=["backed", "denied", "no fact"])
def test_a_claim_that_the_first_look_settles_gets_no_second(answer):
    model = ScriptedModel({ANYTHING: answer})
    proposal_on(GLAZE, GLAZES, model=model)
    assert len(model.premises) == 1


def test_a_claim_left_open_is_read_again_with_twice_the_budget_and_that_reading_counts():
    answers = iter([SILENT, BACKS])
    model = ScriptedModel({ANYTHING: lambda claim: next(answers)})
    assert proposal_on(GLAZE, GLAZES, model=model).grade is Grade.VERIFIED
    first, second = (len(evidence_in(premise)) for premise in model.premises)
    assert first <= BUDGET < second <= 2 * BUDGET


def test_a_backed_claim_whose_value_was_not_seen_gets_a_second_look():
    model = ScriptedModel({ANYTHING: BACKS})
    verdict = verdict_on("The kiln fires glaze on the middle shelf for 9 hours.", GLAZES, model=model)
    assert (len(model.premises), verdict.reason) == (2, Reason.VALUE_NOT_FOUND)


def test_there_is_no_second_look_where_there_is_no_more_to_show():
    model = ScriptedModel()
    proposal_on("The kiln burns wood.", FUEL, model=model)
    assert len(model.premises) == 1


def test_a_sentence_that_does_not_fit_the_model_is_left_out_whole_and_is_not_quoted():
    text = f"{FUEL}\n\nThe door is {'very ' * 40}heavy."
    model = ScriptedModel({ANYTHING: BACKS}, capacity=40)
    proposal = proposal_on("The kiln burns gas behind a door.", text, model=model)
    assert not model.has_read("very")
    assert [finding.quote for finding in proposal.findings] == [FUEL, ""]


def test_the_oldest_turns_make_room_before_the_question_does():
    premise = premise_for(FUEL, FUEL, capacity=18, **within(FUEL, question="What does it burn?", history=EARLIER))
    assert premise.endswith(f"{FUEL} User: What does it burn? Assistant:")


def test_a_claim_too_long_for_the_model_is_refused_and_not_cut():
    model = ScriptedModel({ANYTHING: BACKS}, capacity=40)
    with pytest.raises(AgentError) as raised:
        proposal_on(f"The kiln burns {'very ' * 40}little gas.", FUEL, model=model)
    assert (raised.value.reason, model.claims) == (Reason.CLAIM_TOO_LONG, [])


@pytest.mark.parametrize(
    ("of_rewording", "of_own_words", "grade"),
    [
        (BACKS, BACKS, Grade.VERIFIED),
        (BACKS, Probabilities(supported=0.8), Grade.SUPPORTED),
        (BACKS, SILENT, Grade.UNCONFIRMED),
        (SILENT, BACKS, Grade.UNCONFIRMED),
        (BACKS, DENIES, Grade.CONTRADICTED),
        (COURTESY, DENIES, Grade.CONTRADICTED),
    ],
)
def test_a_reworded_claim_holds_only_as_far_as_the_answers_own_words_do(of_rewording, of_own_words, grade):
    model = ScriptedModel({FUEL: {FUEL: of_rewording, "It burns only gas.": of_own_words}.get})
    assert proposal_on(FUEL, FUEL, model=model, **within("It burns only gas.")).grade is grade


@pytest.mark.parametrize(
    ("claim", "context"),
    [
        (FUEL, within("The kiln burns **gas**.")),
        ("The kiln burns gas", within("The kiln burns gas at night.", FUEL[:-1])),
    ],
    ids=["without its markup", "a part of its sentence"],
)
def test_a_claim_in_the_answers_own_words_is_read_once(claim, context):
    model = ScriptedModel({FUEL: BACKS})
    proposal_on(claim, FUEL, model=model, **context)
    assert model.claims == [claim]


def test_a_sentence_is_never_read_without_the_one_that_takes_it_back():
    text = f"{FUEL} However, {'very ' * 40}few do."
    model = ScriptedModel({"However": SILENT, FUEL: BACKS}, capacity=40)
    try:
        grade = proposal_on(FUEL, text, model=model).grade
    except AgentError:
        grade = Grade.REFUSED
    assert not grade.passes
