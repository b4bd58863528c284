from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from orgs.jobs.queue import enqueue
from orgs.models import CachedReply
from tests.tenants import CHARGE, SWITCH, UNKNOWN, problem, source


def submit(tenant, answer=CHARGE, key="order-1"):
    return tenant.call("POST", "verifications", {"response": answer}, headers={"Idempotency-Key": key})


def count(tenant):
    return len(tenant.get("verifications")["results"])


def test_a_repeat_gets_the_first_reply(tenant):
    first = submit(tenant)
    tenant.work()
    again = submit(tenant)
    assert (again.status_code, again.content, count(tenant)) == (202, first.content, 1)


def test_the_same_key_with_another_body_is_refused(tenant):
    submit(tenant)
    assert problem(submit(tenant, SWITCH)) == (422, "idempotency_key_reused")


def test_a_refused_request_frees_its_key(tenant):
    assert [submit(tenant, response).status_code for response in (" ", CHARGE)] == [422, 202]


def test_a_repeat_of_a_request_whose_server_died_finds_its_verification(tenant):
    first = submit(tenant).json()
    with tenant.scope():
        CachedReply.objects.update(status=None)
    assert problem(submit(tenant)) == (409, "in_flight")
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        assert (submit(tenant).json()["id"], count(tenant)) == (first["id"], 1)


def test_a_key_is_forgotten_after_a_day(tenant):
    submit(tenant)
    with time_machine.travel(timezone.now() + timedelta(hours=25)), tenant.scope():
        enqueue("forget_replies")
        tenant.work("forget_replies")
        assert submit(tenant, SWITCH).status_code == 202


def test_a_repeated_invalidation_gets_its_first_reply(tenant):
    path = f"attestations/{tenant.verify(CHARGE)['attestation']['id']}/invalidate"
    replies = [tenant.post(path, {"reason": "Wrong."}, headers={"Idempotency-Key": "k"}) for _ in range(2)]
    assert replies[0] == replies[1]


ONCE = {"Idempotency-Key": "once"}
CHANGES = {
    "invalidated": lambda tenant, record: tenant.invalidate(record),
    "erased": lambda tenant, record: tenant.post(f"verifications/{record['id']}/erase"),
    "stale": lambda tenant, record: tenant.apply([source(), source("bulletin", UNKNOWN)]),
    "policy": lambda tenant, record: tenant.apply([source()], reliance={"grid": {"act": {"verified": "deny"}}}),
}


def check(tenant, record):
    return tenant.post("reliance-checks", {"operation": "act", "verification": record["id"]}, headers=ONCE)


def guard(tenant, record, operation="act"):
    return tenant.post(f"verifications/{record['id']}/guard", {"operation": operation}, headers=ONCE)


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("ask", [check, guard])
def test_a_repeat_gets_its_first_allow_only_while_the_record_allows_it(tenant, ask, change):
    record = tenant.verify(CHARGE)
    first = ask(tenant, record)
    assert (first["decision"], ask(tenant, record)) == ("allow", first)
    CHANGES[change](tenant, record)
    later = ask(tenant, record)
    assert (later["decision"], later.get("text", ""), ask(tenant, record)) == ("deny", "", later)
    assert len(tenant.get("reliance-checks")["results"]) == 2


def test_a_repeated_guard_gains_the_caveat_that_the_record_has_come_to_need(tenant):
    record = tenant.verify(CHARGE)
    assert guard(tenant, record, "display_with_caveat")["text"] == CHARGE
    tenant.invalidate(record)
    assert "withdrawn" in guard(tenant, record, "display_with_caveat")["text"]


@pytest.mark.parametrize("ask", [check, guard])
def test_a_denial_is_repeated_whatever_has_changed(tenant, ask):
    record = tenant.verify(UNKNOWN)
    first = ask(tenant, record)
    CHANGES["stale"](tenant, record)
    assert (tenant.refreshed(record)["grade"], ask(tenant, record)) == ("verified", first)


def graded(tenant, path, body):
    """Return the first reply that has a grade, and a way to repeat its request."""

    def ask():
        headers = ONCE | {"Authorization": f"Bearer {tenant.key('application')}"}
        return Client().post(f"{path}?wait=0", body, "application/json", headers=headers)

    ask()
    tenant.work()
    with tenant.scope():  # As if the first request had waited.
        CachedReply.objects.update(status=None, started_at=timezone.now() - timedelta(minutes=2))
    return ask(), ask


def passes(reply):
    body = reply.json()
    if "envelope" in body:
        return body["envelope"]["verdict"] == "VERIFIED"
    return body["grade"] == "verified" and not body["stale"]


@pytest.mark.parametrize("change", ["invalidated", "stale", "graded again"])
@pytest.mark.parametrize(("path", "field"), [("/api/v1/verifications", "response"), ("/tools/verify_claim", "claim")])
def test_a_repeat_gets_its_first_grade_only_while_the_record_has_it(tenant, path, field, change):
    first, ask = graded(tenant, path, {field: CHARGE})
    again = ask()
    assert (passes(first), again.content, again["Idempotent-Replayed"]) == (True, first.content, "true")
    record = tenant.standing(tenant.get("verifications")["results"][0])
    if change == "graded again":
        tenant.apply([source(text=SWITCH)])
        tenant.refreshed(record)
    else:
        CHANGES[change](tenant, record)
    later = ask()
    assert (passes(later), "Idempotent-Replayed" in later) == (False, False)
    assert (ask().content, count(tenant)) == (later.content, 1)
