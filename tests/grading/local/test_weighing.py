import pytest

from grading.local.entailment import Odds
from hierarchies.rules import Rules
from tests.grading.local.standins import WordModel, proposal_on
from tests.grading.resolver.scripted import EXPIRED, SUPERSEDED, UNDATED, source
from truthlock.core.errors import AgentError
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Reason

CLAIM = "The boiler tank holds 40 litres."
RIVAL = "The boiler tank holds 55 litres."


def outcome(*sources, claim=CLAIM, **fields):
    proposal = proposal_on(claim, *sources, **fields)
    return proposal.grade, proposal.reason


def stances(*sources, **fields):
    return [finding.stance for finding in proposal_on(CLAIM, *sources, **fields).findings]


def test_a_stated_claim_is_verified_with_its_quote_and_a_finding_for_every_passage():
    proposal = proposal_on(CLAIM, f"Vent the room. {CLAIM}", "Invoices are due monthly.")
    assert proposal.grade is Grade.VERIFIED
    assert [(each.stance, each.quote) for each in proposal.findings] == [(Stance.SUPPORTS, CLAIM), (Stance.NEUTRAL, "")]


def test_with_no_evidence_the_model_is_not_asked():
    model = WordModel()
    assert outcome(model=model) == (Grade.UNCONFIRMED, Reason.NO_EVIDENCE)
    assert not model.asked


def test_a_question_backs_nothing():
    assert outcome("Is it true that the boiler tank holds 40 litres?")[0] is Grade.UNCONFIRMED


def test_another_value_contradicts():
    assert outcome(RIVAL) == (Grade.CONTRADICTED, Reason.VALUE_MISMATCH)


def test_a_denial_contradicts():
    found = outcome("The boiler tank is not insulated.", claim="The boiler tank is insulated.")
    assert found == (Grade.CONTRADICTED, Reason.CONTRADICTED_BY_SOURCE)


def test_another_models_value_does_not_contradict():
    assert outcome("The B20 tank holds 55 litres.", claim="The B10 tank holds 40 litres.")[0] is Grade.UNCONFIRMED


def test_the_model_reads_a_converted_value_as_the_source_spells_it():
    model = WordModel()
    assert outcome(CLAIM, claim="The boiler tank holds 40,000 ml.", model=model)[0] is Grade.VERIFIED
    assert model.asked == [(CLAIM, CLAIM)]


def test_the_higher_tier_decides():
    assert outcome(source(CLAIM), source(RIVAL, rank=2))[0] is Grade.VERIFIED
    assert outcome(source(RIVAL), source(CLAIM, rank=2))[0] is Grade.CONTRADICTED


def test_a_silent_tier_leaves_it_to_the_next():
    assert outcome(source("Vent the room."), source(CLAIM, rank=2))[0] is Grade.VERIFIED


def test_lower_tiers_are_read_only_where_conflicts_are_reviewed():
    tiers = source(CLAIM), source(RIVAL, rank=2)
    assert stances(*tiers) == [Stance.SUPPORTS, Stance.NEUTRAL]
    assert stances(*tiers, rules=Rules(on_conflict="require_review")) == [Stance.SUPPORTS, Stance.CONTRADICTS]


def test_sources_of_one_tier_that_disagree_leave_it_unconfirmed():
    assert outcome(CLAIM, RIVAL) == (Grade.UNCONFIRMED, Reason.SOURCES_DISAGREE)


@pytest.mark.parametrize(
    ("stamp", "reason"),
    [(SUPERSEDED, Reason.SUPERSEDED_SOURCE), (EXPIRED, Reason.EXPIRED_SOURCE), (UNDATED, Reason.UNDATED_SOURCE)],
)
def test_evidence_out_of_force_neither_backs_nor_contradicts(stamp, reason):
    assert outcome(source(CLAIM, stamp=stamp)) == (Grade.UNCONFIRMED, reason)
    assert outcome(source(RIVAL, stamp=stamp), source(CLAIM, rank=2))[0] is Grade.VERIFIED


def test_a_claim_too_long_for_the_model_is_refused_and_not_cut():
    with pytest.raises(AgentError) as raised:
        outcome(CLAIM, model=WordModel(capacity=10))
    assert raised.value.reason is Reason.CLAIM_TOO_LONG


@pytest.mark.parametrize(
    "text",
    ["Der Kessel darf nicht ohne Wasser betrieben werden.", "Бак вмещает сорок литров.", "锅炉水箱可容纳四十升水。"],
)
def test_another_language_is_refused_as_a_claim_and_unread_as_evidence(text):
    model = WordModel()
    with pytest.raises(AgentError) as raised:
        outcome(text, claim=text, model=model)
    assert raised.value.reason is Reason.UNSUPPORTED_LANGUAGE
    assert outcome(text, model=model)[0] is Grade.UNCONFIRMED
    assert not model.asked


FOREIGN_RIVAL = "Der Tank des Kessels darf nicht mehr als 55 l fassen."
FOREIGN_TWIN = "Der Tank des Kessels ist für 40 l gebaut und darf nicht frieren."
FOREIGN_ASIDE = "Die Rechnung wird am Ende des Monats von der Bank bezahlt."


def test_an_unread_source_of_a_higher_tier_that_may_overrule_a_claim_refuses_it():
    with pytest.raises(AgentError, match="not in English") as raised:
        outcome(source(FOREIGN_RIVAL), source(CLAIM, rank=2))
    assert raised.value.reason is Reason.UNSUPPORTED_LANGUAGE


@pytest.mark.parametrize(
    ("text", "rank", "expected"),
    [
        (FOREIGN_TWIN, 1, Grade.SUPPORTED),
        (FOREIGN_ASIDE, 1, Grade.SUPPORTED),
        (FOREIGN_RIVAL, 2, Grade.SUPPORTED),
        (FOREIGN_TWIN, 2, Grade.VERIFIED),
        (FOREIGN_ASIDE, 2, Grade.VERIFIED),
        (FOREIGN_RIVAL, 3, Grade.VERIFIED),
        (f"Vent the boiler room before you start work. {FOREIGN_ASIDE}", 1, Grade.VERIFIED),
    ],
)
def test_nothing_is_verified_past_an_unread_source_that_could_disagree(text, rank, expected):
    assert outcome(source(text, rank=rank), source(CLAIM, rank=2))[0] is expected


def test_a_sentence_of_a_higher_tier_that_is_too_long_to_read_refuses_a_claim_about_it():
    long = f"The boiler tank holds {'rather ' * 40}more litres."
    with pytest.raises(AgentError, match="too long"):
        outcome(source(long), source(CLAIM, rank=2), model=WordModel(capacity=50))


def test_a_phrase_too_short_to_tell_its_language_passes_only_word_for_word():
    class Credulous(WordModel):
        def size(self, text):
            return 2 * len(text.split())

        def odds(self, premise, claim):
            return Odds(0.99, 0.0)

    assert outcome("Rauchen verboten.", claim="Rauchen erlaubt.", model=Credulous())[0] is Grade.UNCONFIRMED
    assert outcome("Deburr flanges.", claim="Deburr flanges.", model=Credulous())[0] is Grade.VERIFIED
