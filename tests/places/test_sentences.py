"""Answers in free sentences. The grader of text here believes anything, so what is stopped is stopped by code."""

from dataclasses import replace

import pytest

from grading.case import Finding, Proposal
from tests.places.kit import apply_starter, passes, place_of
from tests.places.town import DRY, EDGE, MILL, WET, outline
from tests.places.wordings import WORDINGS, Facts
from tests.tenants import CHARGE, grades, source
from truthlock.core.errors import ModelUnavailableError
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Reason

QUESTIONS = {
    "fema_sfha": "Is {} in a FEMA Special Flood Hazard Area? Answer yes or no and give the FEMA zone.",
    "historic_district": "Is {} inside a listed National Register historic district?",
    "contamination_nearby": "Are any EPA Superfund or Brownfields program records within 0.25 mile of {}?",
}
FLOOD, DISTRICT, SITES = QUESTIONS.values()


def says(grade, reason, stance):
    def propose(case):
        findings = tuple(Finding(evidence.id, stance, evidence.passage.text) for evidence in case.evidence)
        return Proposal(grade, reason, "", 0.99 * grade.passes, findings)

    return propose


BELIEVES = says(Grade.VERIFIED, Reason.STATED_IN_SOURCE, Stance.SUPPORTS)


@pytest.fixture
def credulous(grader, monkeypatch):
    """It passes any claim, and is a little less sure when it is asked again, with the opposite of the record."""
    true = {}

    def propose(case):
        is_first = true.setdefault((case.answer, case.span), case.evidence) == case.evidence
        return replace(BELIEVES(case), support=0.99 if is_first else 0.95)

    monkeypatch.setattr(grader, "_propose", propose)


@pytest.mark.parametrize(
    "facts",
    [
        Facts("fema_sfha", WET, True, ("AE",)),
        Facts("historic_district", MILL, True, ("Old Mill Historic District",)),
        Facts("contamination_nearby", MILL, True, ("Dye Works", "Tannery")),
    ],
    ids=lambda facts: facts.task,
)
def test_true_sentences_pass_and_a_wrong_value_does_not(office, credulous, facts):
    question = QUESTIONS[facts.task].format(facts.address)
    true, _ = facts.answers()
    wrong = [other.told(pair) for other in facts.falsehoods[1:] for pair in WORDINGS[facts.task]]
    assert [answer for answer in {*true, *wrong} if passes(office, question, answer) != (answer in true)] == []


def test_what_code_can_disprove_never_passes(office, credulous):
    answers = [
        (FLOOD.format(DRY), "Yes, as the map clearly shows."),
        (FLOOD.format(DRY), "The answer would be yes."),
        (FLOOD.format(DRY), "The map gives zone ve there."),
        (FLOOD.format(DRY), f"Yes, the map puts {WET} in a flood zone."),
        (FLOOD.format(DRY), "The map shows 14 Main St in zone X."),
        (FLOOD.format(f"{WET} or {DRY}"), "The map shows zone AE."),
        (DISTRICT.format(MILL), "Eastwick Historic District covers it."),
        (SITES.format(MILL), "A search finds two Superfund sites."),
        (SITES.format(DRY), "A search finds nothing within a mile."),
        (SITES.format(DRY).replace("0.25", "2"), "A search finds nothing."),
    ]
    assert [answer for question, answer in answers if passes(office, question, answer)] == []


def test_a_claim_that_fits_the_opposite_record_as_well_does_not_pass(office, grader, monkeypatch):
    shown = []
    monkeypatch.setattr(grader, "_propose", lambda case: shown.append(case.evidence[0].passage.text) or BELIEVES(case))
    assert not passes(office, SITES.format(MILL), "The data show neither Superfund nor Brownfields sites.")
    assert [text.split(" EPA")[0] for text in shown] == ["There are 2", "There are no"]
    assert passes(office, SITES.format(MILL), "The data show no Superfund site.")


def test_a_grader_is_told_what_the_register_leaves_open_and_no_snapshot_has_it(office, grader, monkeypatch):
    shown = []
    monkeypatch.setattr(grader, "_propose", lambda case: shown.append(case.evidence[0].passage.text) or BELIEVES(case))
    [claim] = office.verify("It is in a local historic district.", question=DISTRICT.format(MILL))["claims"]
    assert [text.endswith("may or may not be in a local historic district.") for text in shown] == [True, True]
    assert set(place_of(office, claim)["question"]) == {"rule", "wording", "layers", "within_miles"}


def test_a_reading_by_a_model_is_never_verified_and_its_export_checks(office, credulous):
    record = office.verify("Yes. The FEMA zone is AE.", question=FLOOD.format(WET))
    [claim] = record["claims"]
    assert (claim["grade"], claim["reason"]) == ("supported", "weak_support")
    bundle = office.export(record)
    office.check(bundle)
    assert claim["evidence"][0]["quote"] in bundle["snapshots"][0]["content"]["text"]


def test_a_property_that_differs_from_its_point_passes_only_of_the_point(newcomer, server, town, credulous):
    apply_starter(newcomer, server.url, outlines=[outline(EDGE, 970, 0, 1010, 20)])
    for answer in ("The map shows zone X.", "It is not in a flood zone."):
        assert not passes(newcomer, FLOOD.format(EDGE), answer)
        assert passes(newcomer, FLOOD.format(f"the geocoded point for {EDGE}"), answer)


def test_a_contradiction_that_a_model_finds_outranks_a_lower_document(newcomer, server, town, grader, monkeypatch):
    apply_starter(newcomer, server.url, below=[[source(text="The land is dry.")]])
    monkeypatch.setattr(grader, "_propose", says(Grade.CONTRADICTED, Reason.CONTRADICTED_BY_SOURCE, Stance.CONTRADICTS))
    [claim] = newcomer.verify("The land is dry.", question=FLOOD.format(WET))["claims"]
    assert (claim["grade"], claim["evidence"][0]["source"]) == ("contradicted", "fema")


def test_a_claim_of_which_the_record_says_nothing_is_left_to_the_documents(newcomer, server, town):
    apply_starter(newcomer, server.url, below=[[source()]])
    assert grades(newcomer.verify(CHARGE, question=FLOOD.format(WET))) == ["verified"]


def test_with_no_model_only_what_code_reads_is_graded(office, grader):
    def fail(case):
        raise ModelUnavailableError("The model is missing.")

    grader.before_grading = fail
    record = office.verify("It is in a flood zone. The map shows zone AE.", question=FLOOD.format(WET))
    assert grades(record) == ["verified", "refused"]
