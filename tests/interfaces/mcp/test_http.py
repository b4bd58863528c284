"""`/mcp` stands behind the API's keys, roles, limits and scope."""

import json
from dataclasses import replace

import pytest
from django.test import Client

from orgs.models import CachedReply
from tests.tenants import CHARGE, problem, source


def send(key, method="tools/list", params=None, *, body=None, **headers):
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}})
    headers = {"Authorization": f"Bearer {key}", "Accept": "application/json, text/event-stream"} | headers
    return Client().post("/mcp", body or message, "application/json", headers=headers)


def call(key, name, **arguments):
    return send(key, "tools/call", {"name": name, "arguments": arguments}).json()["result"]


def refusal(result):
    assert result["isError"]
    return result["content"][0]["text"]


def test_it_needs_a_key(database):
    reply = send("tl_unknown")
    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")


def test_a_role_sees_and_calls_only_its_own_tools(tenant):
    listed = [tool["name"] for tool in send(tenant.key("auditor")).json()["result"]["tools"]]
    assert listed == ["get_verification", "get_attestation"]
    assert refusal(call(tenant.key("auditor"), "verify_answer", response=CHARGE)).startswith("forbidden: ")
    assert tenant.get("verifications")["results"] == []


def test_another_organization_finds_nothing(tenant, outsider):
    record = tenant.verify(CHARGE)
    key = outsider.key()
    attempts = [
        call(key, "get_verification", id=record["id"]),
        call(key, "get_attestation", id=record["attestation"]["id"]),
        call(key, "check_reliance", operation="act", claim=record["claims"][0]["id"]),
    ]
    assert {refusal(attempt).partition(":")[0] for attempt in attempts} == {"not_found"}
    assert "refrigerant" not in json.dumps(call(key, "retrieve_facts", query=CHARGE))


def test_the_rate_limit_and_the_size_limit_hold(tenant, settings):
    limits = settings.LIMITS
    settings.LIMITS = replace(limits, requests_per_minute=0)
    assert problem(send(tenant.key())) == (429, "throttled")
    settings.LIMITS = replace(limits, request_bytes=10)
    assert problem(send(tenant.key())) == (413, "limit_exceeded")


def test_a_page_of_another_site_is_refused(tenant):
    assert send(tenant.key(), Origin="https://elsewhere.example").status_code == 403
    assert send(tenant.key(), Origin="http://testserver").status_code == 200


def test_there_is_no_session_and_no_stream(tenant):
    reply = send(tenant.key())
    assert (reply["Content-Type"], "Mcp-Session-Id" in reply) == ("application/json", False)
    assert Client().get("/mcp", headers={"Authorization": f"Bearer {tenant.key()}"}).status_code == 405


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b'{"jsonrpc": "2.0", "id": 1, "method": "\\ud800"}'])
def test_a_malformed_message_gets_the_protocols_error(tenant, body):
    reply = send(tenant.key(), body=body)
    assert reply.status_code == 400
    assert reply.json()["error"]["code"] < 0


def test_no_reply_is_cached_under_an_idempotency_key(tenant):
    replies = [send(tenant.key(), method, **{"Idempotency-Key": "same"}) for method in ("tools/list", "ping")]
    assert [reply.status_code for reply in replies] == [200, 200]
    with tenant.scope():
        assert not CachedReply.objects.exists()


def test_an_unfinished_verification_can_be_asked_for_again(tenant):
    queued = call(tenant.key(), "verify_answer", response=CHARGE, wait=0)["structuredContent"]
    assert (queued["status"], queued["grade"]) == ("queued", None)
    tenant.work()
    assert call(tenant.key(), "get_verification", id=queued["id"])["structuredContent"]["grade"] == "verified"


def test_a_bug_tells_the_caller_nothing_of_itself(tenant, monkeypatch):
    monkeypatch.setattr("interfaces.mcp.tools.checks.perform", lambda asked: {}["a secret"])
    text = refusal(call(tenant.key(), "check_math", expression="1", claimed_result=1))
    assert text.startswith("internal_error: ")
    assert "secret" not in text


@pytest.mark.parametrize(("tool", "field"), [("verify_answer", "response"), ("verify_claim", "claim")])
def test_a_retry_makes_no_second_record(tenant, tool, field):
    call(tenant.key(), tool, **{field: CHARGE}, wait=0)
    tenant.work()
    assert call(tenant.key(), tool, **{field: CHARGE}, wait=1)["structuredContent"]["status"] == "completed"
    assert len(tenant.get("verifications")["results"]) == 1


def test_only_the_same_call_for_a_record_that_stands_is_a_retry(tenant):
    def submitted(role="admin", **more):
        return call(tenant.key(role), "verify_answer", response=CHARGE, wait=0, **more)["structuredContent"]["id"]

    ids = [submitted(), submitted(question="How much?"), submitted("application")]
    tenant.work()
    tenant.invalidate(tenant.standing({"id": ids[0]}))
    ids.append(submitted())
    assert submitted() == ids[-1]
    tenant.apply([source(revision="2")])
    assert len({*ids, submitted()}) == 5
