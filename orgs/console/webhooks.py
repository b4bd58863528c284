"""Webhooks, and what has been sent to them."""

import base64
import secrets
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from pydantic import Field

from orgs import webhooks
from orgs.console.form_pages import FormPage, SpecPage
from orgs.console.listing import Filter, paged
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.console.spec_fields import Hint
from orgs.models import Delivery
from orgs.organizations import org_lock
from orgs.roles import Actor, Capability
from orgs.secrets import forget_unused_secrets, set_secrets
from orgs.webhooks import SENDABLE, WEBHOOKS, Webhook, Webhooks
from truthlock.core.errors import NotFoundError
from truthlock.core.outbound import WebUrl
from truthlock.core.schema import FieldError, Identifier, Spec, parse


class Endpoint(Spec):
    """A webhook without its signing secret, which the console makes."""

    id: Identifier
    url: WebUrl
    events: tuple[str, ...] = Field(tuple(map(str, SENDABLE)), min_length=1)
    new_secret: bool = False


class DeliveryFilterForm(Filter):
    status = forms.ChoiceField(
        choices={"": "Any", "pending": "Waiting or retrying", "delivered": "Delivered", "failed": "Failed"}
    )


def _find(webhook_id: str) -> Webhook:
    webhook = WEBHOOKS.current().spec.get(webhook_id)
    if webhook is None:
        raise NotFoundError("There is no such webhook.")
    return webhook


def _put(webhook_id: str, webhook: Webhook | None, actor: Actor) -> None:
    with org_lock():
        listed = {stored.id: stored for stored in WEBHOOKS.current().spec.root} | {webhook_id: webhook}
        WEBHOOKS.publish(Webhooks(tuple(kept for kept in listed.values() if kept)), actor=actor)
        forget_unused_secrets()


class WebhookList(OrgPage):
    needs = {"GET": Capability.AUDIT}

    def get(self, request: HttpRequest) -> HttpResponse:
        listing = paged(request, WEBHOOKS.current().spec.root)
        return self.page("webhooks/list", listing=listing, failing=webhooks.failing_webhooks())


class EditWebhook(SpecPage):
    template = "webhooks/edit"
    spec = Endpoint
    takes_secrets = True

    def load(self, webhook_id: str | None = None) -> None:
        self.webhook = _find(webhook_id) if webhook_id else None
        self.hints = {
            "id": Hint("Name", "Letters, digits and hyphens.", readonly=bool(self.webhook)),
            "url": Hint(placeholder="https://"),
            "events": Hint(choices={event: event for event in SENDABLE}),
            "new_secret": Hint("Make a new signing secret", "The old one stops at once.", hidden=not self.webhook),
        }

    def stored(self) -> dict[str, Any]:
        return _find(self.webhook.id).model_dump(mode="json") if self.webhook else {}

    def context(self) -> dict[str, Any]:
        return {"webhook": self.webhook}

    def save(self, value: Endpoint) -> HttpResponse:
        if not self.webhook and WEBHOOKS.current().spec.get(value.id):
            raise FieldError(("id",), "there is a webhook of this name already")
        given = value.model_dump(exclude={"new_secret"}) | {"id": self.webhook.id if self.webhook else value.id}
        if self.webhook and not value.new_secret:
            _put(given["id"], parse(Webhook, given | {"secret": self.webhook.secret}), self.actor)
            return self.go("webhooks", saying="The webhook is saved.")
        name = f"WEBHOOK_{secrets.token_hex(4).upper()}"
        secret = base64.b64encode(secrets.token_bytes(32)).decode()
        set_secrets({name: f"whsec_{secret}"}, actor=self.actor)
        _put(given["id"], parse(Webhook, given | {"secret": f"${{{name}}}"}), self.actor)
        return self.page_with_secret("webhooks/secret", name=given["id"], secret=f"whsec_{secret}")


class RemoveWebhook(FormPage):
    needs = ADMINS_ONLY
    template = "webhooks/remove"

    def load(self, webhook_id: str) -> None:
        self.webhook = _find(webhook_id)

    def context(self) -> dict[str, Any]:
        return {"webhook": self.webhook}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        _put(self.webhook.id, None, self.actor)
        return self.go("webhooks", saying="The webhook is removed.")


class Deliveries(OrgPage):
    needs = {"GET": Capability.AUDIT}

    def get(self, request: HttpRequest) -> HttpResponse:
        asked = DeliveryFilterForm(request.GET)
        rows = Delivery.objects.select_related("event").order_by("-created_at")
        rows = rows.filter(**asked.chosen("status")) if asked.is_valid() else rows.none()
        return self.page("webhooks/deliveries", filter=asked, listing=paged(request, rows))


class Replay(OrgPage):
    needs = {"POST": Capability.ADMINISTER}

    def load(self, delivery_id: UUID) -> None:
        self.delivery = Delivery.objects.find(delivery_id)

    def post(self, request: HttpRequest) -> HttpResponse:
        webhooks.replay(self.delivery, actor=self.actor)
        return self.go("deliveries", saying="The event will be sent again.")
