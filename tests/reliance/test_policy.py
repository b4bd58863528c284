import pytest
from hypothesis import given
from hypothesis import strategies as st

from reliance.policy import Decision, Policy, Subject, strictest
from truthlock.core.grades import Grade
from truthlock.core.operations import Operation

operations = st.sampled_from(Operation)
any_grade = st.sampled_from(Grade)
policies = st.builds(Policy, grid=st.dictionaries(operations, st.dictionaries(any_grade, st.sampled_from(Decision))))


@pytest.mark.parametrize(
    ("grade", "allowed", "reviewed"),
    [
        ("verified", "display display_with_caveat cite reason_from propagate publish act", ""),
        ("supported", "display display_with_caveat cite", "reason_from propagate publish"),
        ("unconfirmed", "display_with_caveat", "display"),
        ("contradicted", "display_with_caveat", ""),
        ("refused", "display_with_caveat", ""),
        ("not_applicable", "display display_with_caveat", ""),
    ],
)
def test_the_strict_grid(grade, allowed, reviewed):
    decided = {operation: Policy().decide(operation, Subject(Grade(grade))) for operation in Operation}
    assert [operation for operation in decided if decided[operation] == "allow"] == allowed.split()
    assert [operation for operation in decided if decided[operation] == "review"] == reviewed.split()


@given(policies, operations, any_grade)
def test_being_flagged_or_outdated_never_earns_a_claim_more(policy, operation, grade):
    plain = policy.decide(operation, Subject(grade))
    for burdened in (Subject(grade, flagged=True), Subject(grade, outdated=True)):
        assert strictest([plain, policy.decide(operation, burdened)]) == policy.decide(operation, burdened)


def test_a_flag_turns_allow_into_review_but_for_a_caveat():
    flagged = Subject(Grade.VERIFIED, flagged=True)
    assert [operation for operation in Operation if Policy().decide(operation, flagged) != "review"] == [
        "display_with_caveat"
    ]


def test_the_strictest_scored_claim_decides_an_answer():
    verified = Subject(Grade.VERIFIED)
    supported = Subject(Grade.SUPPORTED)
    chat = Subject(Grade.NOT_APPLICABLE)
    answers = ([verified, chat], [verified, supported], [chat], [])
    assert [Policy().decide_answer(Operation.PUBLISH, claims) for claims in answers] == [
        "allow",
        "review",
        "deny",
        "deny",
    ]


def test_a_claim_types_cell_overrides_the_organizations():
    policy = Policy(grid={"act": {"supported": "allow"}}, claim_types={"procedure": {"act": {"supported": "deny"}}})
    decided = [
        policy.decide(Operation.ACT, Subject(Grade.SUPPORTED, claim_type)) for claim_type in ("fact", "procedure")
    ]
    assert decided == ["allow", "deny"]
