import base64

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from orgs.models import Secret
from orgs.webhooks import RETRY_DELAYS
from tests.tenants import CHARGE, UNKNOWN, source
from truthlock.core.errors import InvalidInputError

SECRET = "whsec_" + base64.b64encode(b"0123456789abcdef0123456789abcdef").decode()


def subscribe(tenant, url, secret=SECRET, **more):
    hook = {"id": "hook", "url": f"{url}/events", "secret": "${HOOK}", **more}
    tenant.apply([source()], webhooks=[hook], environ={"HOOK": secret})


def deliveries(tenant):
    return tenant.get("webhook-deliveries")["results"]


def test_the_reference_library_verifies_a_delivery(newcomer, server):
    subscribe(newcomer, server.url)
    record = newcomer.verify(CHARGE)
    newcomer.work()
    (request,) = server.requests
    event = Webhook(SECRET).verify(request.body, request.headers)
    assert (event["type"], event["data"]["verification"]) == ("verification.completed", record["id"])
    with pytest.raises(WebhookVerificationError):
        Webhook(SECRET).verify(request.body.replace(b"completed", b"withdrawn"), request.headers)


def test_each_step_of_a_records_life_is_sent_by_id_alone(newcomer, server):
    subscribe(newcomer, server.url)
    record = newcomer.verify(UNKNOWN)
    newcomer.decision("display", record)
    newcomer.rule(newcomer.open_reviews()[0], "verified")
    newcomer.invalidate(record)
    newcomer.work()
    assert sorted(request.json["type"] for request in server.requests) == [
        "attestation.invalidated",
        "attestation.superseded",
        "review.decided",
        "review.opened",
        "verification.completed",
    ]
    assert not any(word in request.body for request in server.requests for word in (b"chiller", b"measured", b"wrong"))


def test_a_webhook_gets_only_the_events_that_it_lists(newcomer, server):
    subscribe(newcomer, server.url, events=["attestation.invalidated"])
    newcomer.invalidate(newcomer.verify(CHARGE))
    assert [delivery["event"]["type"] for delivery in deliveries(newcomer)] == ["attestation.invalidated"]


def test_a_failing_delivery_backs_off_gives_up_and_can_be_replayed(newcomer, server):
    server.answer = lambda request: (500, {})
    subscribe(newcomer, server.url)
    newcomer.verify(CHARGE)
    newcomer.work()
    newcomer.work()
    assert len(server.requests) == 1
    for _ in range(12):
        newcomer.work(early=True)
    (failed,) = deliveries(newcomer)
    assert (failed["status"], failed["attempts"], failed["last_result"]) == (
        "failed",
        len(RETRY_DELAYS) + 1,
        "HTTP 500",
    )
    server.answer = lambda request: (204, b"")
    newcomer.post(f"webhook-deliveries/{failed['id']}/replay")
    newcomer.work()
    assert [delivery["status"] for delivery in deliveries(newcomer)] == ["delivered", "failed"]
    assert len({request.headers["webhook-id"] for request in server.requests}) == 1


def test_a_private_address_that_the_operator_has_not_listed_is_not_called(newcomer, server, settings):
    subscribe(newcomer, server.url)
    settings.ALLOWED_PRIVATE_HOSTS = ()
    newcomer.verify(CHARGE)
    newcomer.work()
    assert (server.requests, "private address" in deliveries(newcomer)[0]["last_result"]) == ([], True)


def test_the_secret_is_checked_and_stored_encrypted(newcomer, server):
    with pytest.raises(InvalidInputError, match="base64"):
        subscribe(newcomer, server.url, secret="hunter2")
    subscribe(newcomer, server.url)
    with newcomer.scope():
        assert SECRET[6:] not in Secret.objects.get().ciphertext
