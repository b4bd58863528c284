"""A server that is down, slow or not TruthLock at all."""

import socket

import httpx
import pytest
from truthlock_client import ApiError, UnavailableError, UnfinishedError, calls, plans

from tests.sdk.live import working
from tests.tenants import CHARGE


def assert_denied(guarded, cause):
    assert (guarded.decision, guarded.text, bool(guarded)) == ("deny", "", False)
    assert cause in guarded.error


def test_a_lost_reply_is_asked_for_again_and_nothing_is_done_twice(connect, server, site, tenant):
    def lossy(request):
        url = site + request.path
        reply = httpx.request(request.method, url, headers=request.headers, content=request.body, timeout=120)
        return (502, b"<html>") if len(server.requests) % 2 else (reply.status_code, reply.content)

    server.answer = lossy
    with working(tenant):
        assert connect(server.url, tenant.key()).guard(CHARGE).text == CHARGE
    assert len(server.requests) == 4
    assert [len(tenant.get(path)["results"]) for path in ("verifications", "reliance-checks")] == [1, 1]


@pytest.mark.parametrize(
    ("reply", "attempts", "error"),
    [
        ((503, {}), 3, UnavailableError),
        ((429, {}, {"Retry-After": "0"}), 3, UnavailableError),
        ((429, {}, {"Retry-After": "3600"}), 1, UnavailableError),
        ((401, {"code": "authentication_failed", "detail": "No."}), 1, ApiError),
        ((302, b"", {"Location": "/sign-in"}), 1, ApiError),
        ((200, b"<html>Sign in</html>"), 1, UnavailableError),
        ((200, {"decision": "allow"}), 1, UnavailableError),
    ],
)
def test_only_what_may_pass_is_retried_and_guard_denies(connect, server, reply, attempts, error):
    server.answer = lambda request: reply
    client = connect(server.url, "key", retries=2)
    with pytest.raises(error) as raised:
        client.verify(CHARGE)
    assert len(server.requests) == attempts
    assert len({request.headers["idempotency-key"] for request in server.requests}) == 1
    assert_denied(client.guard(CHARGE, "display_with_caveat"), str(raised.value))


def test_waiting_for_an_earlier_attempt_uses_no_retries(connect, server):
    busy = (409, {"code": "in_flight", "detail": "Wait."})
    server.answer = lambda request: busy if len(server.requests) < 4 else (201, {"signature": "here"})
    assert connect(server.url, "key", retries=0).issue_receipt(CHARGE)["signature"] == "here"


def test_guard_denies_when_nothing_listens_or_nothing_answers(connect, caplog):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert_denied(connect(url, "key").guard(CHARGE), "ConnectError")
        silent.listen()
        assert_denied(connect(url, "key", timeout=0.2).guard(CHARGE), "Timeout")
    assert "could not be checked" in caplog.text


def test_an_unfinished_answer_is_denied_and_can_be_fetched_later(connect, site, tenant, monkeypatch):
    monkeypatch.setattr(calls, "_LONGEST_POLL", 0.01)
    monkeypatch.setattr(plans, "_POLL_PAUSE", 60)  # So that there is no time to ask again.
    client = connect(site, tenant.key(), timeout=100)
    guarded = client.guard(CHARGE, "display_with_caveat")
    assert_denied(guarded, "not graded in time")
    with pytest.raises(UnfinishedError):
        client.standing(guarded.verification)
    tenant.work()
    assert client.standing(guarded.verification).grade == "verified"


def test_a_failed_verification_is_never_returned(connect, server):
    failed = {"id": "v", "status": "failed", "error": "It broke.", "grade": None, "attestation": None, "claims": []}
    server.answer = lambda request: (200, failed | {"stale": False, "invalidated": False})
    with pytest.raises(UnfinishedError, match="It broke"):
        connect(server.url, "key").verify(CHARGE)


def test_an_answer_that_the_server_refuses_is_denied(client):
    assert_denied(client.guard(" "), "blank")
    assert_denied(client.guard("x" * 100_001), "limit")
    assert_denied(client.guard("\ud800"), "surrogate")


def test_full_storage_is_not_tried_again(connect, server):
    server.answer = lambda request: (429, {"code": "storage_full", "detail": "There is no room."})
    with pytest.raises(ApiError, match="no room"):
        connect(server.url, "key").submit(CHARGE)
    assert len(server.requests) == 1
