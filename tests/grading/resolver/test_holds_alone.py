"""What the resolver stops even under a grader that verifies everything: values, rank, currency and quotes."""

import pytest

from claims.extraction.base import Answer, Turn
from hierarchies.rules import Rules
from tests.grading.resolver.corpus import claims
from tests.grading.resolver.scripted import EXPIRED, FUTURE, SUPERSEDED, UNDATED, outcome, source, verdict_on
from truthlock.core.grades import Grade, Stance

CLAIM = "The crate weighs 12 kg."
OTHER = "The crate weighs 15 kg."
LID = "The lid is made of tin."
BOTH = "The crate weighs 12 kg and the lid is made of tin."


def name(value):
    return value.split("\n")[0]


@pytest.mark.parametrize(("text", "claim"), claims("verified"), ids=name)
def test_the_same_values_in_other_words_are_verified(text, claim):
    verdict = verdict_on(claim, text)
    assert verdict.grade is Grade.VERIFIED, verdict.explanation


@pytest.mark.parametrize(("text", "claim"), claims("supported"), ids=name)
def test_rounded_and_derived_values_are_only_supported(text, claim):
    assert outcome(verdict_on(claim, text)) == ("supported", "derived_value", "derived_value")


@pytest.mark.parametrize(("text", "claim"), claims("passing"), ids=name)
def test_a_true_paraphrase_passes(text, claim):
    verdict = verdict_on(claim, text)
    assert verdict.grade.passes, verdict.explanation


@pytest.mark.parametrize(("text", "claim"), claims("false"), ids=name)
def test_a_value_that_the_source_lacks_never_passes(text, claim):
    assert outcome(verdict_on(claim, text)) == ("unconfirmed", "value_not_found", "values")


def test_whose_value_it_is_is_left_to_the_grader():
    assert verdict_on("The lid weighs 12 kg.", CLAIM).grade is Grade.VERIFIED


def test_a_quote_cut_out_of_a_larger_number_does_not_pass():
    verdict = verdict_on("The crate weighs 2 kg.", CLAIM, script={"quote": lambda *_: "2 kg"})
    assert verdict.lowered_by == "values"


@pytest.mark.parametrize(
    ("role", "grade"), [("user", Grade.SUPPORTED), ("assistant", Grade.UNCONFIRMED)], ids=["user", "assistant"]
)
def test_the_users_own_figure_is_supported_at_most_and_the_assistants_is_nothing(role, grade):
    claim = "Your 14 kg bag is under the 20 kg limit."
    answer = Answer(claim, "Is that allowed?", (Turn(role, "The bag weighs 14 kg."),))
    assert verdict_on(claim, "The limit for a bag is 20 kg.", answer=answer).grade is grade


def test_the_users_words_are_no_evidence():
    assert verdict_on(CLAIM, answer=Answer(CLAIM, CLAIM)).grade is Grade.UNCONFIRMED


@pytest.mark.parametrize(("calculation", "grade"), [("3 * 12", "supported"), ("4 * 9", "unconfirmed")])
def test_a_calculated_value_is_supported_only_if_code_can_redo_it(calculation, grade):
    claim = "They weigh 36 kg."
    script = {"calculations": (calculation,)}
    assert verdict_on(claim, CLAIM, script=script, answer=Answer(claim, "I have 3 crates.")).grade == grade


def test_a_german_source_does_not_back_the_english_reading_of_its_figure():
    text = "Die Tageshöchstdosis für Erwachsene beträgt 1.500 mg."
    assert verdict_on("Adults may take up to 1,500 mg.", text).grade is Grade.VERIFIED
    assert verdict_on("Adults may take up to 1.5 mg.", text).lowered_by == "values"


@pytest.mark.parametrize(
    ("rank", "expected"),
    [
        (1, ("contradicted", "overruled", "contradiction")),
        (2, ("unconfirmed", "sources_disagree", "disagreement")),
        (3, ("verified", "stated_in_source", None)),
    ],
)
def test_rank_settles_a_conflict_whatever_grade_was_proposed(rank, expected):
    script = {"stances": {"s2": Stance.CONTRADICTS}}
    verdict = verdict_on(CLAIM, source(CLAIM, 2), source(OTHER, rank), script=script)
    assert (outcome(verdict), verdict.deciding_rank) == (expected, min(rank, 2))


def test_a_lower_tier_does_not_win_when_the_grader_overlooks_a_higher_tiers_other_value():
    assert outcome(verdict_on(CLAIM, OTHER, source(CLAIM, 2))) == ("unconfirmed", "value_not_found", "values")
    assert verdict_on(CLAIM, "The crate is heavy.", source(CLAIM, 2)).grade is Grade.VERIFIED


@pytest.mark.parametrize(
    ("stamp", "reason"),
    [
        (SUPERSEDED, "superseded_source"),
        (EXPIRED, "expired_source"),
        (UNDATED, "undated_source"),
        (FUTURE, "future_source"),
    ],
)
class TestASourceThatIsNotInForce:
    def test_backs_nothing(self, stamp, reason):
        assert outcome(verdict_on(CLAIM, source(CLAIM, stamp=stamp))) == ("unconfirmed", reason, "currency")

    def test_gives_its_reason_to_a_claim_that_the_grader_left_unconfirmed(self, stamp, reason):
        verdict = verdict_on(CLAIM, source(CLAIM, stamp=stamp), script={"grade": Grade.UNCONFIRMED})
        assert outcome(verdict) == ("unconfirmed", reason, None)

    def test_overrules_nothing(self, stamp, reason):
        script = {"stances": {"s1": Stance.CONTRADICTS}}
        assert verdict_on(CLAIM, source(OTHER, 1, stamp), source(CLAIM, 2), script=script).grade is Grade.VERIFIED

    def test_cannot_supply_a_part_of_a_claim(self, stamp, reason):
        assert not verdict_on(BOTH, CLAIM, source(LID, stamp=stamp), script={"partial": True}).grade.passes


@pytest.mark.parametrize(
    ("stamp", "rules", "grade"),
    [
        (UNDATED, Rules(on_undated_source="supported"), Grade.SUPPORTED),
        (UNDATED, Rules(on_undated_source="allow"), Grade.VERIFIED),
        (SUPERSEDED, Rules(on_superseded_source="supported"), Grade.SUPPORTED),
        (EXPIRED, Rules(on_superseded_source="supported"), Grade.UNCONFIRMED),
    ],
)
def test_an_organization_can_loosen_currency(stamp, rules, grade):
    assert verdict_on(CLAIM, source(CLAIM, stamp=stamp), rules=rules).grade is grade


def test_any_source_in_force_overrules_a_superseded_one():
    sources = source(CLAIM, 1, SUPERSEDED), source(OTHER, 2)
    script = {"stances": {"s2": Stance.CONTRADICTS}}
    rules = Rules(on_superseded_source="supported")
    assert verdict_on(CLAIM, *sources, script=script, rules=rules).grade is Grade.CONTRADICTED


def test_a_claim_in_parts_is_held_to_the_cap_and_rank_of_its_weakest_part():
    verdict = verdict_on(BOTH, CLAIM, source(LID, 2, max_grade=Grade.SUPPORTED), script={"partial": True})
    assert (verdict.lowered_by, verdict.deciding_rank) == ("tier_cap", 2)


def test_a_quote_may_differ_in_spacing_and_typography_and_is_kept_as_the_source_has_it():
    text = "The crate’s weight is 10–12 kg."
    verdict = verdict_on(text, text, script={"quote": lambda *_: "The crate's  weight is 10-12kg."})
    assert (verdict.grade, verdict.findings[0].quote) == (Grade.VERIFIED, text)


def misquoting(wronged):
    return lambda claim, text: "Made up." if text == wronged else text


def test_a_claim_in_parts_does_not_pass_on_those_that_were_quoted_rightly():
    verdict = verdict_on(BOTH, CLAIM, LID, script={"partial": True, "quote": misquoting(LID)})
    assert outcome(verdict) == ("unconfirmed", "quote_not_found", "quotes")


@pytest.mark.parametrize(("rank", "rule"), [(1, "quotes"), (2, "quotes"), (3, None)])
def test_a_misquoted_objection_does_not_hand_the_claim_to_the_other_side(rank, rule):
    script = {"stances": {"s2": Stance.CONTRADICTS}, "quote": misquoting(OTHER)}
    assert verdict_on(CLAIM, source(CLAIM, 2), source(OTHER, rank), script=script).lowered_by == rule


def test_a_question_states_nothing():
    assert not verdict_on(CLAIM, "Does the crate weigh 12 kg?").grade.passes
