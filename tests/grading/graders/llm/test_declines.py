"""A claim that a provider will never grade is refused alone, and is not paid for again."""

import json

import pytest

from tests.claims.llm.providers import Failure, Refusal, leaves, literal_verdict
from tests.grading.graders.llm.kit import use
from tests.tenants import CHARGE, SWITCH, UNCLAIMED, UNKNOWN, grades, source

ANSWER = f"{CHARGE} {UNKNOWN} {SWITCH} {UNCLAIMED}"
CORRECTED = source(text=f"{CHARGE.replace('4.2', '5.0')}\n\n{SWITCH}\n\n{UNCLAIMED}")
FILTERS = {
    "azure": Failure(400, "The response was filtered", code="content_filter"),
    "anthropic": Failure(400, "Output blocked by content filtering policy"),
}


def stopping(said):
    """Like a real filter, it reads the whole request: the answer as well as the claims."""
    return lambda asked: said if UNKNOWN in json.dumps(asked) else literal_verdict(asked)


def test_only_the_claim_that_a_model_declines_is_refused(newcomer, model):
    model.script = stopping(Refusal())
    use(newcomer, model.preset())
    record = newcomer.verify(ANSWER)
    assert grades(record) == ["verified", "refused", "verified", "verified"]
    assert record["claims"][1]["reason"] == "model_declined"
    bodies = [request.body for request in model.requests]
    assert len(set(bodies)) == len(bodies) == len(leaves(newcomer, record)[-1]["calls"])
    assert model.asked(model.requests[-1])["answer"] == f"{SWITCH}\n{UNCLAIMED}"


@pytest.mark.parametrize("said", [*FILTERS.values(), Refusal()], ids=[*FILTERS, "refusal"])
def test_a_declined_claim_holds_up_no_refresh_and_costs_nothing_to_read(newcomer, one_model, said):
    one_model.script = stopping(said)
    use(newcomer, one_model.preset())
    record = newcomer.verify(ANSWER)
    use(newcomer, one_model.preset(), [CORRECTED])
    refreshed = newcomer.refreshed(record)
    assert (grades(refreshed), refreshed["stale"]) == (["unconfirmed", "refused", "verified", "verified"], False)
    one_model.requests.clear()
    assert (newcomer.refreshed(record), one_model.requests) == (refreshed, [])


def test_a_declined_claim_goes_to_the_next_grader(newcomer, one_model):
    one_model.script = stopping(FILTERS["azure"])
    use(newcomer, one_model.preset(), rest=[{"type": "local"}])
    assert [leaf["agent"] for leaf in leaves(newcomer, newcomer.verify(ANSWER))[1:]] == [0, 1, 0, 0]


@pytest.mark.parametrize("said", [Failure(400, "Not this one."), "No JSON."], ids=["an unknown 400", "unusable"])
def test_a_claim_that_always_fails_while_the_model_is_up_is_given_up(newcomer, one_model, said):
    def script(asked):
        return said if UNKNOWN in [claim["text"] for claim in asked["claims"]] else literal_verdict(asked)

    use(newcomer, one_model.preset())
    record = newcomer.verify(ANSWER)
    one_model.script = script
    use(newcomer, one_model.preset(), [CORRECTED])
    for _ in range(3):
        refreshed = newcomer.refreshed(record)
    assert (grades(refreshed), refreshed["stale"]) == (["unconfirmed", "refused", "verified", "verified"], False)
    one_model.requests.clear()
    assert (newcomer.refreshed(record), one_model.requests) == (refreshed, [])


def test_a_long_outage_is_never_taken_for_a_claims_own_fault(newcomer, one_model):
    use(newcomer, one_model.preset())
    record = newcomer.verify(CHARGE)
    one_model.script = lambda asked: Failure(503)
    use(newcomer, one_model.preset(), [CORRECTED])
    for _ in range(5):
        refreshed = newcomer.refreshed(record)
    assert (refreshed["stale"], refreshed["attestation"]) == (True, record["attestation"])
