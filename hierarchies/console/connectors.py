"""Connectors to outside stores: their settings, their health, and a trial."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from connectors.outside import breaker
from connectors.outside.registry import kinds
from connectors.outside.s3.index import progress_of
from connectors.outside.s3.spec import S3Spec
from connectors.outside.spec import OutsideSpec
from hierarchies import services
from hierarchies.console.jobs import TRY_CONNECTOR
from hierarchies.spec import HIERARCHY
from orgs.console.form_pages import FormPage, SpecPage
from orgs.console.forms import Form
from orgs.console.listing import paged
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.console.spec_fields import Hint
from orgs.jobs import watched_jobs
from orgs.models import Availability, WatchedJob
from orgs.roles import Capability
from truthlock.core.errors import NotFoundError

_PARAMETERS = (
    "A query that only reads, best match first. It takes the claim as :claim, its words as :keywords or :pattern, and "
    ":limit. Write $ for : in SPARQL and Cypher. With pgvector, use :vector."
)
_HINTS = {
    "timeout": Hint("Timeout in seconds", last=True),
    "searches_per_minute": Hint(help="Leave it blank for no limit of your own.", last=True),
    "limit": Hint(last=True),
    "query": Hint(help=_PARAMETERS, lines=5, is_code=True),
    "query_param": Hint("Query parameter", "The one that carries the claim."),
    "results": Hint(help="Where the list of results is in the reply, in JMESPath."),
    "error": Hint(help="Where the reply reports a failure, if it can."),
    "ca_certificate": Hint(
        "CA certificate", "As PEM text, if no public authority signed the server's.", lines=2, is_code=True
    ),
    "embedding": Hint(
        "Embed claims with a model of your own", "It must be the one that made the store's vectors.", last=True
    ),
    "contact": Hint(help="An email address, for which Crossref allows more requests."),
    "layers": Hint(placeholder="layer"),
    "prefix": Hint(verbatim=True),
    "relist_seconds": Hint(
        "Seconds within which a change is noticed",
        "Left blank, it is at once for up to 1,000 documents, and 60 for more.",
        last=True,
    ),
    "domains": Hint(help="Pages of other sites are ignored.", commas=True),
    "fields": Hint(help="Where each part of a document is, within one result, in JMESPath.", last=True),
} | dict.fromkeys(("api_key", "password", "access_key_id", "secret_access_key"), Hint(placeholder="${NAME}"))


class ConnectorTestForm(Form):
    query = forms.CharField(label="A claim to search for (optional)", required=False, max_length=500)


def with_health(specs: Sequence[OutsideSpec]) -> list[tuple[OutsideSpec, breaker.BreakerState]]:
    failing = set(Availability.objects.filter(failures__gt=0).values_list("name", flat=True))
    return [
        (spec, breaker.state(spec.id) if breaker.dependency(spec.id) in failing else breaker.BreakerState())
        for spec in specs
    ]


def _find(connector_id: str) -> OutsideSpec:
    spec = HIERARCHY.current().spec.connector(connector_id)
    if spec is None:
        raise NotFoundError("There is no such connector.")
    return spec


class Connectors(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.page("connectors/list", listing=paged(request, with_health(HIERARCHY.current().spec.connectors)))


class Kinds(OrgPage):
    needs = {"GET": Capability.ADMINISTER}

    def get(self, request: HttpRequest) -> HttpResponse:
        listed = [(name, kind.label, kind.third_party) for name, kind in kinds().items()]
        return self.page("connectors/kinds", kinds=listed)


class _OneConnector(FormPage):
    def load(self, connector_id: str) -> None:
        self.connector = _find(connector_id)

    def context(self) -> dict[str, Any]:
        return {"connector": self.connector}


class ConnectorPage(_OneConnector):
    needs = {"GET": Capability.READ, "POST": Capability.MANAGE_SOURCES}
    template = "connectors/show"
    form_class = ConnectorTestForm

    def context(self) -> dict[str, Any]:
        name = self.connector.id
        return super().context() | {
            "health": breaker.state(name),
            "index": progress_of(self.connector) if isinstance(self.connector, S3Spec) else None,
            "sources": [source for source in HIERARCHY.current().spec.sources.values() if source.connector == name],
            "trial": WatchedJob.objects.filter(kind=TRY_CONNECTOR, subject=name).order_by("-created_at").first(),
        }

    def save(self, data: dict[str, Any]) -> HttpResponse:
        watched_jobs.start(TRY_CONNECTOR, self.connector.id, actor=self.actor, interactive=True, query=data["query"])
        return self.go("connector", self.connector.id)


class EditConnector(SpecPage):
    template = "connectors/edit"
    takes_secrets = True
    spec: type[OutsideSpec]

    def load(self, connector_id: str | None = None, kind: str = "") -> None:
        self.connector = _find(connector_id) if connector_id else None
        if not self.connector and kind not in kinds():
            raise NotFoundError("There is no such kind of connector.")
        self.spec = type(self.connector) if self.connector else kinds()[kind]
        self.hints = _HINTS | {".id": Hint("Name", "Letters, digits and hyphens.", readonly=bool(self.connector))}

    def stored(self) -> dict[str, Any]:
        return _find(self.connector.id).model_dump(mode="json", by_alias=True) if self.connector else {}

    def context(self) -> dict[str, Any]:
        parties = self.connector.third_parties if self.connector else filter(None, [self.spec.third_party])
        return {
            "connector": self.connector,
            "kind": self.spec.label,
            "third_parties": list(parties),
            "keeps": self.spec.keeps,
        }

    def save(self, value: OutsideSpec) -> HttpResponse:
        is_new = services.save_connector(value, replace=bool(self.connector), actor=self.actor)
        watched_jobs.start(TRY_CONNECTOR, value.id, actor=self.actor, interactive=True, query="")
        return self.go("connector", value.id, saying=self.saved(is_new))


class RemoveConnector(_OneConnector):
    needs = ADMINS_ONLY
    template = "connectors/remove"

    def save(self, data: dict[str, Any]) -> HttpResponse:
        services.remove_connector(self.connector.id, actor=self.actor)
        return self.go("connectors", saying="The connector is removed.")
