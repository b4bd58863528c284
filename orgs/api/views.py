"""The audit log and webhook deliveries."""

from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import BaseModel, ConfigDict
from rest_framework.request import Request
from rest_framework.response import Response

from orgs import models, webhooks
from orgs.api.base import OrgView, reply
from orgs.api.paging import Page, Paging, page_of_rows
from orgs.api.schema import documented
from orgs.models import Delivery
from orgs.roles import Capability


class AuditEntry(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    number: int
    at: datetime
    actor: str
    action: str
    details: dict[str, Any]
    sha256: str


class SentEvent(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    type: str
    data: dict[str, str | None]


class WebhookDelivery(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    webhook: str
    event: SentEvent
    status: Delivery.Status
    attempts: int
    created_at: datetime
    last_attempt_at: datetime | None
    last_result: str


class DeliveryFilter(Paging):
    status: Delivery.Status | None = None


class AuditLogView(OrgView):
    needs = {"GET": Capability.AUDIT}

    @documented("List audit entries", {200: Page[AuditEntry]}, query=(Paging,))
    def get(self, request: Request) -> Response:
        """Who changed what, newest first."""
        return page_of_rows(request, models.AuditEntry.objects.all(), AuditEntry.model_validate, order="-number")


class DeliveriesView(OrgView):
    needs = {"GET": Capability.AUDIT}

    @documented("List webhook deliveries", {200: Page[WebhookDelivery]}, query=(DeliveryFilter,))
    def get(self, request: Request) -> Response:
        """Newest first, each with the result of its last attempt."""
        rows = Delivery.objects.select_related("event").filter(**self.query(DeliveryFilter).filters)
        return page_of_rows(request, rows, WebhookDelivery.model_validate)


class ReplayView(OrgView):
    needs = {"POST": Capability.ADMINISTER}

    @documented("Replay a webhook delivery", {202: WebhookDelivery})
    def post(self, request: Request, delivery_id: UUID) -> Response:
        """Sends the event again, as a new delivery with the same `webhook-id`. One that is retrying ends as failed."""
        delivery = webhooks.replay(Delivery.objects.find(delivery_id), actor=self.actor)
        return reply(WebhookDelivery.model_validate(delivery), 202)
