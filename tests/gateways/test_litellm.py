"""The endpoint alone. tests/integrations runs a real LiteLLM against it."""

import pytest
from django.core.cache import cache
from django.test import Client

from orgs.models import CachedReply
from tests.gateways.test_guarding import GAP, OPINION, UNCONFIRMED, WRONG
from tests.sdk.live import working
from tests.tenants import CHARGE, UNKNOWN, problem

ROUTE = "/api/v1/gateways/litellm/beta/litellm_basic_guardrail_api"


@pytest.fixture
def ask(tenant):
    def post(*texts, headers=None, key=None, **body):
        call = {"input_type": "response", "texts": texts, "request_data": {}, "model": "any"} | body
        given = {"X-Api-Key": key or tenant.key("application")} | (headers or {})
        return Client().post(ROUTE, call, "application/json", headers=given)

    return post


@pytest.fixture
def worker(tenant):
    with working(tenant):
        yield


def test_a_sound_answer_passes(ask, worker):
    assert ask(CHARGE, "", CHARGE).json() == {"action": "NONE"}
    assert ask(texts=None, tool_calls=[{"id": "1"}]).json() == {"action": "NONE"}


def test_one_unsound_choice_blocks_and_is_not_repeated(ask, worker, tenant):
    verdict = ask(CHARGE, f"{CHARGE} {WRONG} {UNKNOWN}").json()
    assert verdict["action"] == "BLOCKED"
    assert "1 contradicted, 1 unconfirmed" in verdict["blocked_reason"]
    assert tenant.get("verifications")["results"][0]["id"] in verdict["blocked_reason"]
    assert "bar" not in verdict["blocked_reason"]


def test_edits_keep_their_places_and_are_not_cached(ask, worker, tenant):
    headers = {"TruthLock-Mode": "edit", "Idempotency-Key": "once"}
    verdict = ask(" ", f"{CHARGE} {WRONG}", CHARGE, headers=headers).json()
    assert verdict == {"action": "GUARDRAIL_INTERVENED", "texts": [" ", f"{CHARGE} {GAP}", CHARGE]}
    with tenant.scope():
        assert not CachedReply.objects.exists()


def test_an_answer_with_nothing_left_is_blocked_even_when_editing(ask, worker):
    assert ask(WRONG, headers={"TruthLock-Mode": "edit"}).json()["action"] == "BLOCKED"


def test_a_caveat_that_could_be_dropped_blocks_instead(ask, worker):
    headers = {"TruthLock-Operation": "display_with_caveat"}
    assert ask(UNKNOWN, headers=headers).json()["action"] == "BLOCKED"
    assert ask(UNKNOWN, headers=headers | {"TruthLock-Mode": "edit"}).json()["texts"] == [f"{UNKNOWN} {UNCONFIRMED}"]


def test_an_opinion_that_the_policy_denies_blocks(ask, worker):
    verdict = ask(f"{CHARGE} {OPINION}", headers={"TruthLock-Operation": "publish"}).json()
    assert "1 not_applicable" in verdict["blocked_reason"]


def test_reasoning_blocks_an_answer_unless_it_can_be_edited_out(ask, worker):
    answer = f"<think>{WRONG}</think>{CHARGE}"
    assert "holds the model's reasoning" in ask(answer).json()["blocked_reason"]
    assert ask(answer, headers={"TruthLock-Mode": "edit"}).json()["texts"] == [CHARGE]


def test_what_cannot_be_checked_is_blocked(ask):
    for texts in ([CHARGE], ["x" * 100_001], ["\ud800"], [str(number) for number in range(129)]):
        assert ask(*texts, headers={"TruthLock-Wait": "0.05"}).json()["action"] == "BLOCKED"


def test_a_prompt_is_not_graded_but_gives_its_own_answer_a_question(ask, worker, tenant, outsider):
    def question(call_id):
        ask(CHARGE, litellm_call_id=call_id)
        return asked_of_the_latest(tenant)

    messages = [{"role": "user", "content": "Hi"}, {"role": "user", "content": [{"type": "text", "text": "How much?"}]}]
    first = {"input_type": "request", "structured_messages": messages}
    assert ask(WRONG, litellm_call_id="ours", **first).json() == {"action": "NONE"}
    ask(WRONG, litellm_call_id="theirs", key=outsider.key(), **first)
    assert tenant.get("verifications")["results"] == []
    assert [question("ours"), question("theirs")] == ["How much?", None]


def prompt(question):
    messages = [{"role": "user", "content": question}]
    return {"input_type": "request", "structured_messages": messages, "litellm_call_id": "one"}


def asked_of_the_latest(tenant):
    return tenant.standing(tenant.get("verifications")["results"][0])["question"]


def test_a_question_does_not_outlive_the_erasure_of_its_record(ask, worker, tenant):
    ask(**prompt("Is Ada's chiller full?"))
    ask(CHARGE, litellm_call_id="one")
    ask(CHARGE, litellm_call_id="one")
    assert asked_of_the_latest(tenant) == "Is Ada's chiller full?"
    for record in tenant.get("verifications")["results"]:
        tenant.post(f"verifications/{record['id']}/erase")
    assert not any(b"Ada's" in each for each in cache._cache.values())
    assert ask(CHARGE, litellm_call_id="one").json() == {"action": "NONE"}
    assert asked_of_the_latest(tenant) is None


def test_a_reused_call_id_does_not_lend_an_answer_an_earlier_question(ask, worker, tenant):
    ask(**prompt("How much?"))
    ask(**prompt("Long. " * 400))
    ask(CHARGE, litellm_call_id="one")
    assert asked_of_the_latest(tenant) is None


def test_a_mistake_in_the_configuration_is_named(ask):
    assert problem(ask(CHARGE, key="unknown"))[0] == 401
    assert ask(CHARGE, headers={"TruthLock-On-Review": "pass"}).json()["field"] == "TruthLock-On-Review"
    assert ask(CHARGE, headers={"TruthLock-Opertion": "act"}).json()["field"] == "TruthLock-Opertion"
    loosened = ask(CHARGE, additional_provider_specific_params={"operation": "display_with_caveat"})
    assert (loosened.status_code, "TruthLock-Operation" in loosened.json()["detail"]) == (422, True)
