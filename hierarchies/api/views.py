"""Sources, the managed stores that hold them, and the hierarchy that ranks them."""

from typing import Any

from django.utils import timezone
from pydantic_core import from_json
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from connectors import reading
from connectors.index.documents import notices_by_key
from hierarchies import services, stores
from hierarchies.api.schemas import HierarchyVersion, ListedSource, NewSource, Successors
from hierarchies.spec import HIERARCHY, Store
from hierarchies.stores import StoreReport
from orgs.api import bodies
from orgs.api.base import OrgView, reply
from orgs.api.paging import Page, Paging, page_of_items
from orgs.api.queries import WhichVersion
from orgs.api.schema import documented
from orgs.roles import Capability
from truthlock.core.schema import FieldError, parse

_FIELDS = NewSource.model_json_schema(ref_template="#/components/schemas/{model}")["properties"]
_FORM = {
    "type": "object",
    "properties": _FIELDS | {"file": {"type": "string", "format": "binary"}},
    "required": ["id", "tier", "file"],
}
_LISTS = ("supersedes", "superseded_by")
_JSON_OR_FORM = {"application/json": NewSource, "multipart/form-data": _FORM}


def _field(name: str, values: list[str]) -> Any:
    if name != "applies_to":
        return values if name in _LISTS else values[-1]
    try:
        return from_json(values[-1])
    except ValueError:
        raise FieldError((name,), "in a form, this is written as JSON") from None


def _shown(source_id: str, status: int = 200) -> Response:
    version = HIERARCHY.current()
    tier, source = version.spec.find(source_id)
    return reply(ListedSource.of(version, tier, source, timezone.now().date(), notices_by_key()), status)


class _SourceWriter(OrgView):
    takes_uploads = True
    parser_classes = [MultiPartParser]

    def save(self, source_id: str | None) -> Response:
        """Replace the source with this id, or add one."""
        if bodies.is_upload(self.request):
            form, upload = bodies.form(self.request)
            new = parse(NewSource, {name: _field(name, values) for name, values in form.items()})
        else:
            new = self.body(NewSource)
            upload = None
        if source_id not in (None, new.id):
            raise FieldError(("id",), "this must be the id in the address")
        if source_id:  # Leaving these out must not put a source back in force, for any case.
            _, old = HIERARCHY.current().spec.find(source_id)
            kept = {"superseded_by", "expires", "applies_to", "store"} - new.model_fields_set
            new = new.model_copy(update={name: getattr(old, name) for name in kept})
        if upload is not None and new.text is None:
            content = reading.load(upload.name or "", upload.read())
        elif upload is None and new.text is not None:
            content = reading.from_text(new.text, new.format)
        else:
            raise FieldError(("text",), "send either text or a file")
        services.save_source(
            new,
            content,
            tier=new.tier,
            store=new.store,
            supersedes=new.supersedes,
            replace=source_id is not None,
            actor=self.actor,
        )
        return _shown(new.id, 200 if source_id else 201)


class SourcesView(_SourceWriter):
    needs = {"GET": Capability.READ, "POST": Capability.MANAGE_SOURCES}

    @documented("List sources", {200: Page[ListedSource]}, query=(Paging,))
    def get(self, request: Request) -> Response:
        """Highest tier first."""
        version = HIERARCHY.current()
        today = timezone.now().date()
        placed = [(tier, source) for tier in version.spec.tiers for source in tier.sources]
        notices = notices_by_key()
        return page_of_items(request, placed, lambda place: ListedSource.of(version, *place, today, notices))

    @documented("Add a source", {201: ListedSource}, body=_JSON_OR_FORM)
    def post(self, request: Request) -> Response:
        """From text or an uploaded file. When the reply arrives it is searchable, and the claims below it are stale."""
        return self.save(None)


class SourceView(_SourceWriter):
    needs = {"GET": Capability.READ, "PUT": Capability.MANAGE_SOURCES, "DELETE": Capability.MANAGE_SOURCES}

    @documented("Get a source", {200: ListedSource})
    def get(self, request: Request, source_id: str) -> Response:
        """Its place, its dates and whether it is in force."""
        return _shown(source_id)

    @documented("Replace a source", {200: ListedSource}, body=_JSON_OR_FORM)
    def put(self, request: Request, source_id: str) -> Response:
        """Corrects a source. `superseded_by`, `expires`, `applies_to` and `store` stay unless you give them.

        For a new revision, add a source that `supersedes` this one instead.
        """
        return self.save(source_id)

    @documented("Remove a source", {204: None})
    def delete(self, request: Request, source_id: str) -> Response:
        """Records keep the passages that they cited."""
        services.remove_source(source_id, actor=self.actor)
        return Response(status=204)


class SupersedeView(OrgView):
    needs = {"POST": Capability.MANAGE_SOURCES}

    @documented("Supersede a source", {200: ListedSource}, body=Successors)
    def post(self, request: Request, source_id: str) -> Response:
        """The source leaves force on the day that the first of its successors is effective."""
        services.supersede_source(source_id, by=self.body(Successors).by, actor=self.actor)
        return _shown(source_id)


class StoresView(OrgView):
    needs = {"GET": Capability.READ, "POST": Capability.ADMINISTER}

    @documented("List managed stores", {200: Page[StoreReport]}, query=(Paging,))
    def get(self, request: Request) -> Response:
        """Each with its health and its counts. The default store is first."""
        return page_of_items(request, stores.reports(), lambda report: report)

    @documented("Provision a managed store", {201: StoreReport}, body=Store)
    def post(self, request: Request) -> Response:
        """To put a document in it, name it as the `store` of a source."""
        store = self.body(Store)
        services.add_store(store, actor=self.actor)
        return reply(stores.report(store.id), 201)


class StoreView(OrgView):
    needs = {"GET": Capability.READ, "DELETE": Capability.ADMINISTER}

    @documented("Get a managed store", {200: StoreReport})
    def get(self, request: Request, store_id: str) -> Response:
        """Its health and its counts."""
        return reply(stores.report(store_id))

    @documented("Remove a managed store", {204: None})
    def delete(self, request: Request, store_id: str) -> Response:
        """It must hold no source. Its index is then deleted in the background."""
        services.remove_store(store_id, actor=self.actor)
        return Response(status=204)


class HierarchyView(OrgView):
    needs = {"GET": Capability.READ}

    @documented("Get the hierarchy", {200: HierarchyVersion}, query=(WhichVersion,))
    def get(self, request: Request) -> Response:
        """The tiers and rules, now or in the version that a record pins."""
        return reply(HierarchyVersion.of(self.query(WhichVersion).of(HIERARCHY)))
