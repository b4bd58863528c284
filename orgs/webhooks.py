"""Webhooks, in the Standard Webhooks format."""

import base64
from datetime import timedelta
from typing import Annotated, Self

from django.db import transaction
from django.db.models import Q, Subquery
from django.utils import timezone
from pydantic import AfterValidator, ConfigDict, RootModel, model_validator
from standardwebhooks import Webhook as Signer

from orgs.audit import audit
from orgs.config import Section
from orgs.events import EventType
from orgs.jobs.queue import Lease, RetryLaterError, enqueue
from orgs.models import Delivery, Event
from orgs.outbound import guard
from orgs.roles import Actor
from orgs.secrets import SecretReference, reveal
from truthlock.core.errors import ConflictError, UnavailableError
from truthlock.core.outbound import WebUrl
from truthlock.core.schema import Identifier, Spec, refuse_repeated_ids
from truthlock.proofs.canonical import canonical, timestamp

SENDABLE = tuple(event_type for event_type in EventType if event_type != EventType.HIERARCHY_CHANGED)
RETRY_DELAYS = [timedelta(seconds=seconds) for seconds in (5, 60, 300, 1_800, 7_200, 18_000, 36_000, 86_400)]


def _sendable(name: str) -> str:
    if name not in SENDABLE:
        raise ValueError(f"choose from {', '.join(SENDABLE)}")
    return name


class Webhook(Spec):
    id: Identifier
    url: WebUrl
    secret: SecretReference
    events: tuple[Annotated[str, AfterValidator(_sendable)], ...] = tuple(map(str, SENDABLE))


class Webhooks(RootModel[tuple[Webhook, ...]]):
    model_config = ConfigDict(frozen=True)

    root: tuple[Webhook, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        refuse_repeated_ids("webhook id", self.root)
        return self

    def get(self, webhook_id: str) -> Webhook | None:
        return next((webhook for webhook in self.root if webhook.id == webhook_id), None)


WEBHOOKS = Section("webhooks", Webhooks)


def is_valid_secret(secret: str) -> bool:
    try:
        return 24 <= len(base64.b64decode(secret.removeprefix("whsec_"), validate=True)) <= 64
    except ValueError:
        return False


def on_event(event: Event) -> None:
    for webhook in WEBHOOKS.current().spec.root:
        if event.type in webhook.events:
            _start_delivery(event, webhook.id)


@transaction.atomic
def replay(delivery: Delivery, *, actor: Actor) -> Delivery:
    """Send the event again, as a new delivery with the same `webhook-id`. It takes over from one that is retrying."""
    if WEBHOOKS.current().spec.get(delivery.webhook) is None:
        raise ConflictError(f"The webhook {delivery.webhook} has been removed.", code="webhook_removed")
    retrying = Delivery.objects.filter(pk=delivery.pk, status=Delivery.Status.PENDING, attempts__gt=0)
    retrying.update(status=Delivery.Status.FAILED)
    audit("delivery.replayed", actor, delivery=str(delivery.id), webhook=delivery.webhook)
    return _start_delivery(delivery.event, delivery.webhook)


def failing_webhooks() -> dict[str, Delivery]:
    """Return each webhook whose latest attempt failed, with that delivery."""
    attempted = Delivery.objects.filter(last_attempt_at__isnull=False).order_by("-last_attempt_at")
    latest = Q(pk__in=[])
    for webhook in WEBHOOKS.current().spec.root:
        latest |= Q(pk=Subquery(attempted.filter(webhook=webhook.id).values("pk")[:1]))
    failed = Delivery.objects.filter(latest).exclude(status=Delivery.Status.DELIVERED)
    return {delivery.webhook: delivery for delivery in failed}


def _start_delivery(event: Event, webhook_id: str) -> Delivery:
    delivery = Delivery.objects.create(event=event, webhook=webhook_id)
    enqueue("deliver", delivery.id)
    return delivery


def deliver_job(lease: Lease) -> None:
    delivery = Delivery.objects.find(lease.subject)
    if delivery.status != Delivery.Status.PENDING:
        return
    webhook = WEBHOOKS.current().spec.get(delivery.webhook)
    if webhook:
        delivered, delivery.last_result = _send(delivery.event, webhook)
    else:
        delivered = False
        delivery.last_result = "The webhook was removed."
    delivery.attempts += 1
    delivery.last_attempt_at = timezone.now()
    if delivered:
        delivery.status = Delivery.Status.DELIVERED
    elif webhook is None or delivery.attempts > len(RETRY_DELAYS):
        delivery.status = Delivery.Status.FAILED
    # Its status is written only when it ends, since a replay may have ended it meanwhile.
    ended = [] if delivery.status == Delivery.Status.PENDING else ["status"]
    delivery.save(update_fields=["attempts", "last_attempt_at", "last_result", *ended])
    if delivery.status == Delivery.Status.PENDING:
        raise RetryLaterError(RETRY_DELAYS[delivery.attempts - 1])


def _send(event: Event, webhook: Webhook) -> tuple[bool, str]:
    body = canonical({"type": event.type, "timestamp": timestamp(event.created_at), "data": event.data})
    now = timezone.now()
    try:
        headers = {
            "Content-Type": "application/json",
            "webhook-id": str(event.id),
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Signer(reveal(webhook.secret)).sign(str(event.id), now, body.decode()),
        }
        reply = guard().request("POST", reveal(webhook.url), headers=headers, content=body, timeout=15)
    except UnavailableError as error:
        return False, error.message
    return reply.ok, f"HTTP {reply.status}"
