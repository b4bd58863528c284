"""API keys."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse

from orgs.accounts import access
from orgs.api.base import public_url
from orgs.console.form_pages import FormPage
from orgs.console.forms import Form
from orgs.console.listing import names_of, paged
from orgs.console.members import role_field
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.models import ApiKey
from orgs.roles import Capability, Role


class KeyForm(Form):
    name = forms.CharField(max_length=200, help_text="What it is for, such as the application that will hold it.")
    role = role_field(Role.APPLICATION)
    member = forms.EmailField(
        label="Acts as (optional)",
        required=False,
        help_text="A member's email address. The key ends when they leave, or you do.",
    )


class Keys(OrgPage):
    needs = {"GET": Capability.ADMINISTER}

    def get(self, request: HttpRequest) -> HttpResponse:
        rows = ApiKey.objects.select_related("person").order_by("-created_at")
        makers = access.key_makers()
        return self.page("keys/list", listing=paged(request, rows), makers=makers, names=names_of(makers.values()))


class NewKey(FormPage):
    needs = ADMINS_ONLY
    template = "keys/new"
    form_class = KeyForm

    def save(self, data: dict[str, Any]) -> HttpResponse:
        token = access.create_key(role=Role(data["role"]), name=data["name"], email=data["member"], actor=self.actor)
        return self.page_with_secret("keys/created", token=token, site=public_url(self.request))


class RevokeKey(FormPage):
    needs = ADMINS_ONLY
    template = "keys/revoke"

    def load(self, key_id: UUID) -> None:
        self.key = ApiKey.objects.find(key_id)

    def context(self) -> dict[str, Any]:
        return {"key": self.key}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        access.revoke_key(self.key, actor=self.actor)
        return self.go("keys", saying="The key is revoked.")
