"""The endpoint alone. tests/integrations runs a real LiteLLM against it."""

import socket

import pytest
from django.core.cache import cache
from django.test import Client

from orgs.infra.shared_redis import Cache
from orgs.models import CachedReply
from reliance.gateways import prompts
from tests.reliance.gateways.test_guarding import GAP, OPINION, UNCONFIRMED, WRONG
from tests.sdk.live import working
from tests.tenants import CHARGE, HISTORY, QUESTION, SWITCH, UNKNOWN, problem, source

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


@pytest.mark.parametrize("part", [{"tool_calls": [{"id": "1"}]}, {"images": ["data:image/png;base64,"]}])
def test_tool_calls_and_images_pass_only_where_the_operator_lets_them(ask, worker, part):
    passing = {"TruthLock-Unchecked": "pass"}
    assert "tool calls or images" in ask(**part).json()["blocked_reason"]
    assert ask(CHARGE, headers=passing, **part).json() == {"action": "NONE"}
    assert ask(WRONG, headers=passing, **part).json()["action"] == "BLOCKED"
    assert ask(input_type="request", **part).json() == {"action": "NONE"}


def test_a_stream_that_is_not_buffered_is_stopped(ask, worker):
    assert ask(CHARGE, litellm_call_id="one").json() == {"action": "NONE"}
    grown = ask(f"{CHARGE} {SWITCH}", litellm_call_id="one").json()
    assert "streaming_buffer_until_moderated" in grown["blocked_reason"]
    ask(**prompt("And now?"))
    assert ask(f"{CHARGE} {SWITCH}", litellm_call_id="one").json() == {"action": "NONE"}


def test_an_answer_is_blocked_where_its_edits_may_be_lost(ask, worker):
    options = {"headers": {"TruthLock-Mode": "edit"}, "request_headers": {"Anthropic-Version": "[present]"}}
    assert ask(f"{CHARGE} {WRONG}", **options).json()["action"] == "BLOCKED"
    assert ask(CHARGE, **options).json() == {"action": "NONE"}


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
        assert bytes(CachedReply.objects.get().body) == b""


@pytest.mark.parametrize("answer", [CHARGE, f"{CHARGE} {WRONG}"])
def test_a_repeat_is_judged_by_the_first_record_as_it_stands(ask, worker, tenant, answer):
    headers = {"TruthLock-Mode": "edit", "Idempotency-Key": "once"}
    first = ask(answer, headers=headers).json()
    assert (first["action"] != "BLOCKED", ask(answer, headers=headers).json()) == (True, first)
    (record,) = tenant.get("verifications")["results"]
    tenant.invalidate(tenant.standing(record))
    assert ask(answer, headers=headers).json()["action"] == "BLOCKED"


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
    assert not any(b"Ada's" in cached for cached in cache._cache.values())
    assert ask(CHARGE, litellm_call_id="one").json() == {"action": "NONE"}
    assert asked_of_the_latest(tenant) is None


def test_a_reused_call_id_does_not_lend_an_answer_an_earlier_question(ask, worker, tenant):
    ask(**prompt("How much?"))
    ask(**prompt(None))
    ask(CHARGE, litellm_call_id="one")
    assert asked_of_the_latest(tenant) is None


def test_a_long_prompt_keeps_its_two_ends(ask, worker, tenant):
    ask(**prompt(f"About the R5: {'Filler. ' * 50_000}How much does it hold?"))
    ask(CHARGE, litellm_call_id="one")
    question = asked_of_the_latest(tenant)
    assert question.startswith("About the R5")
    assert question.endswith("How much does it hold?")
    assert len(question) < 2_100


def test_a_follow_up_is_graded_with_the_turns_before_it(ask, worker, tenant):
    messages = [{"role": "system", "content": "Be brief."}, *HISTORY, {"role": "user", "content": QUESTION}]
    ask(**prompt("") | {"structured_messages": messages})
    for _ in range(2):
        ask(CHARGE, litellm_call_id="one")
        record = tenant.standing(tenant.get("verifications")["results"][0])
        assert (record["history"], record["question"]) == (HISTORY, QUESTION)


def test_no_answer_is_graded_without_its_question_while_redis_is_down(ask, tenant, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setattr(prompts, "cache", Cache(f"redis://127.0.0.1:{unheard.getsockname()[1]}", {}))
        for reply in (ask(**prompt("How much?")), ask(CHARGE, litellm_call_id="one")):
            assert "out of reach" in reply.json()["blocked_reason"]
    assert tenant.get("verifications")["results"] == []


def test_a_mistake_in_the_configuration_is_named(ask):
    assert problem(ask(CHARGE, key="unknown"))[0] == 401
    assert ask(CHARGE, headers={"TruthLock-On-Review": "pass"}).json()["field"] == "TruthLock-On-Review"
    assert ask(CHARGE, headers={"TruthLock-Opertion": "act"}).json()["field"] == "TruthLock-Opertion"
    loosened = ask(CHARGE, additional_provider_specific_params={"operation": "display_with_caveat"})
    assert (loosened.status_code, "TruthLock-Operation" in loosened.json()["detail"]) == (422, True)


@pytest.mark.parametrize(("role", "action"), [("tool", "NONE"), ("system", "NONE"), ("user", "BLOCKED")])
def test_what_the_assistant_retrieved_is_evidence_only_where_it_is_admitted(ask, worker, tenant, role, action):
    messages = [{"role": "user", "content": "How heavy is it?"}, {"role": role, "content": UNKNOWN}]
    assert ask(UNKNOWN, structured_messages=messages).json()["action"] == "BLOCKED"
    tenant.apply([source()], hierarchy={"request_documents": {"assume_current": True}})
    ask(input_type="request", structured_messages=messages, litellm_call_id="one")
    assert ask(UNKNOWN, litellm_call_id="one").json()["action"] == action


def test_the_gateway_takes_a_scope_and_repairs_only_where_it_may_edit(ask, tenant):
    tenant.apply([source(applies_to={"model": ["R5"]})])
    options = {"TruthLock-Repair": "true", "TruthLock-Scope": '{"model": "R5"}'}
    assert "TruthLock-Mode" in ask(WRONG, headers=options).content.decode()
    with working(tenant, ("verify", "repair")):
        assert ask(WRONG, headers=options | {"TruthLock-Mode": "edit"}).json()["texts"] == [SWITCH]


@pytest.mark.parametrize("answer", [WRONG, "x" * 100_001], ids=["wrong", "too long"])
def test_in_shadow_nothing_is_blocked_or_waited_for(ask, answer):
    assert ask(answer, headers={"TruthLock-Mode": "shadow"}, tool_calls=[{}]).json() == {"action": "NONE"}


def test_a_tool_result_past_the_limits_blocks_no_answer(ask, worker, tenant):
    tenant.apply([source()], hierarchy={"request_documents": {"assume_current": True}})
    messages = [{"role": "tool", "content": "[*]" * 100_000}, {"role": "user", "content": "How much?"}]
    assert ask(CHARGE, structured_messages=messages).json() == {"action": "NONE"}
