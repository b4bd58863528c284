"""What one organization may hold: unfinished work, stored text, and bodies in memory."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection
from django.test import Client, RequestFactory

from orgs.api import bursts
from orgs.api.in_flight import SMALL_BODY, room_for
from orgs.jobs import notifications
from orgs.models import Person, StorageUse
from orgs.organizations import find_org
from tests.console.visitors import Visitor
from tests.tenants import CHARGE, problem
from truthlock.core.errors import NoRoomError

LARGE = b'{"response": "It is red."}'.ljust(SMALL_BODY + 1)


@pytest.fixture
def limit(settings):
    def change(**limits):
        settings.LIMITS = replace(settings.LIMITS, **limits)

    return change


def submit(tenant, body=None, **options):
    return tenant.call("POST", "verifications", body or {"response": CHARGE}, **options)


def refusal(reply):
    """Return the status, the code, and the limit whose variable it names."""
    assert int(reply["Retry-After"]) > 0
    return *problem(reply), reply.json()["detail"].partition("TRUTHLOCK_MAX_")[2].rstrip(".").lower()


def large_request():
    return RequestFactory().post("/", LARGE, "application/json")


@pytest.mark.parametrize(("name", "most"), [("unfinished_verifications", 2), ("unfinished_bytes", 2 * len(CHARGE))])
def test_a_full_queue_refuses_only_its_own_organization_until_work_ends(tenant, outsider, limit, name, most):
    limit(**{name: most})
    first, last = ({"headers": {"Idempotency-Key": key}} for key in ("first", "last"))
    assert [submit(tenant, **first).status_code, submit(tenant).status_code] == [202, 202]
    assert refusal(submit(tenant, **last)) == (429, "queue_full", name)
    assert [submit(tenant, **first).status_code, submit(outsider).status_code] == [202, 202]
    tenant.work()
    assert submit(tenant, **last).status_code == 202
    assert len(tenant.get("verifications")["results"]) == 3


def test_an_empty_queue_takes_an_answer_of_any_size(tenant, limit):
    limit(unfinished_bytes=1)
    assert [submit(tenant).status_code for _ in range(2)] == [202, 429]


def test_a_burst_cannot_overfill_the_queue(tenant, limit):
    def attempt(_):
        try:
            return submit(tenant).status_code
        finally:
            connection.close()

    limit(unfinished_verifications=3)
    tenant.key()
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(attempt, range(8))) == [202] * 3 + [429] * 5


def test_a_key_with_a_full_queue_is_told_to_retry_and_holds_up_no_other(tenant, outsider, monkeypatch):
    monkeypatch.setattr(bursts, "MOST_QUEUED", 1)
    with bursts.one_at_a_time(f"Bearer {tenant.key()}"):
        assert refusal(submit(tenant))[:2] == (429, "busy")
        assert tenant.get("verifications")["results"] == []
        assert submit(outsider).status_code == 202
    assert submit(tenant).status_code == 202


def test_a_submission_that_waits_for_its_grade_leaves_the_queue(tenant, monkeypatch):
    def submit_another(look, *_, **__):
        monkeypatch.setattr(notifications, "wait_for", wait_for)
        statuses.append(submit(tenant).status_code)
        return look()

    statuses = []
    wait_for = notifications.wait_for
    monkeypatch.setattr(bursts, "MOST_QUEUED", 1)
    monkeypatch.setattr(notifications, "wait_for", submit_another)
    tenant.call("POST", "verifications?wait=1", {"response": CHARGE})
    assert statuses == [202]


@pytest.fixture
def two_answers_fit(tenant, outsider, limit):
    """Beside the sources, which may count too."""
    with tenant.scope():
        used = sum(StorageUse.objects.values_list("stored_bytes", flat=True))
    limit(stored_bytes=used + 2 * len(CHARGE))


def test_full_storage_refuses_only_its_own_organization(tenant, outsider, two_answers_fit, caplog):
    assert submit(tenant, {"response": CHARGE * 3}).status_code == 429  # And so takes nothing.
    assert [submit(tenant).status_code for _ in range(2)] == [202, 202]
    assert refusal(submit(tenant)) == (429, "storage_full", "stored_bytes")
    assert "TRUTHLOCK_MAX_STORED_BYTES" in caplog.text
    assert submit(outsider).status_code == 202


def test_an_erasure_gives_storage_back_once(tenant, two_answers_fit):
    record = tenant.verify(CHARGE)
    _ = tenant.verify(CHARGE)
    for _ in range(2):
        tenant.post(f"verifications/{record['id']}/erase")
    assert [submit(tenant).status_code for _ in range(2)] == [202, 429]


def test_one_organization_has_only_a_share_of_the_bodies_in_memory(tenant, outsider, limit):
    limit(bytes_in_flight=3 * len(LARGE))
    with room_for(large_request(), find_org(tenant.slug).id):
        assert refusal(submit(tenant, LARGE)) == (429, "busy", "bytes_in_flight")
        assert [submit(tenant).status_code, submit(outsider, LARGE).status_code] == [202, 202]
    assert [submit(tenant, body).status_code for body in (LARGE, b" " * len(LARGE), LARGE)] == [202, 400, 202]


def test_a_process_whose_memory_is_taken_asks_for_a_retry(tenant, limit):
    limit(bytes_in_flight=3 * len(LARGE))
    with room_for(large_request(), "a"), room_for(large_request(), "b"), room_for(large_request(), "c"):
        assert refusal(submit(tenant, LARGE)) == (503, "busy", "bytes_in_flight")
        assert submit(tenant).status_code == 202


def test_a_body_larger_than_a_share_is_taken_alone_and_a_refused_one_is_read_to_its_end(limit):
    limit(bytes_in_flight=300)
    refused = large_request()
    with room_for(large_request(), "a"), pytest.raises(NoRoomError), room_for(refused, "a"):
        pass
    assert refused.read() == b""


def test_the_console_has_a_share_too(tenant, limit):
    limit(bytes_in_flight=300)
    client = Client()
    client.force_login(Person.objects.create(email=f"{tenant.slug}@example.com"))
    with room_for(large_request(), "console"):
        reply = client.post("/console/", LARGE, "text/plain")
    assert (reply.status_code, reply["Retry-After"]) == (429, "2")
    assert b"TRUTHLOCK_MAX_BYTES_IN_FLIGHT" in reply.content


def test_a_console_upload_takes_only_its_own_organizations_share(tenant, outsider, limit):
    def status(visitor, page_of):
        return visitor.client.post(page_of.url("sources"), LARGE, "text/plain").status_code

    limit(bytes_in_flight=3 * len(LARGE))
    ours = Visitor(tenant, "admin")
    theirs = Visitor(outsider, "admin")
    past_the_room = 403  # These posts have no CSRF token.
    with room_for(large_request(), find_org(tenant.slug).id):
        assert [status(ours, ours), status(theirs, theirs)] == [429, past_the_room]
        assert status(theirs, ours) == past_the_room  # Somebody who is no member cannot take its share.
    with room_for(large_request(), "console"):
        assert status(ours, ours) == past_the_room
