"""How news travels up the layers, and out to webhooks."""

from enum import StrEnum

from django.db import transaction
from django.utils.module_loading import import_string

from orgs.models import Event
from truthlock.core.wiring import wiring


class EventType(StrEnum):
    HIERARCHY_CHANGED = "hierarchy.changed"
    COMPLETED = "verification.completed"
    FAILED = "verification.failed"
    SUPERSEDED = "attestation.superseded"
    INVALIDATED = "attestation.invalidated"
    REVIEW_OPENED = "review.opened"
    REVIEW_DECIDED = "review.decided"
    CONNECTOR_DOWN = "connector.down"


@transaction.atomic
def emit(event_type: EventType, **data: str | None) -> None:
    """Store an event and tell its listeners, in the transaction of its cause. It holds ids and codes, never texts."""
    event = Event.objects.create(type=event_type, data=data)
    for listener in wiring().LISTENERS[event_type]:
        import_string(listener)(event)
