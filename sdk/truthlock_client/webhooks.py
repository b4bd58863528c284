"""Checking that a delivery came from TruthLock."""

from collections.abc import Mapping
from datetime import datetime

from standardwebhooks import Webhook, WebhookVerificationError

from truthlock_client.errors import WebhookError
from truthlock_client.shapes import Shape


class Event(Shape):
    id: str
    """The same in every delivery of one event, so a repeat can be told."""
    type: str
    timestamp: datetime
    data: dict[str, str | None]


def check_webhook(body: bytes | str, headers: Mapping[str, str], secret: str) -> Event:
    """Return the event, or raise WebhookError. `body` must be exactly as it was received."""
    checker = Webhook(secret)
    lowered = {name.lower(): value for name, value in headers.items()}
    try:
        return Event.model_validate(checker.verify(body, lowered) | {"id": lowered["webhook-id"]})
    except (WebhookVerificationError, ValueError) as error:
        raise WebhookError(f"This is not a delivery from TruthLock: {error}.") from error
