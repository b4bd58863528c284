"""Managed stores: their health and counts, and making and removing one."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from hierarchies import services, stores
from hierarchies.spec import DEFAULT_STORE, Store
from orgs.console.form_pages import FormPage, SpecPage
from orgs.console.listing import paged
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.console.spec_fields import Hint
from orgs.roles import Capability


class Stores(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.page("stores/list", listing=paged(request, stores.reports()), default=DEFAULT_STORE)


class AddStore(SpecPage):
    template = "stores/new"
    spec = Store
    hints = {".id": Hint("Name", "Letters, digits and hyphens. It cannot be changed.")}

    def save(self, value: Store) -> HttpResponse:
        services.add_store(value, actor=self.actor)
        return self.go("stores", saying="The store is ready for documents.")


class RemoveStore(FormPage):
    needs = ADMINS_ONLY
    template = "stores/remove"

    def load(self, store_id: str) -> None:
        self.store = stores.report(store_id)

    def context(self) -> dict[str, Any]:
        return {"store": self.store}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        services.remove_store(self.store.id, actor=self.actor)
        return self.go("stores", saying="The store is removed.")
