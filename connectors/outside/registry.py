"""The kinds of outside store: ours, and those that other packages add through an entry point."""

import logging
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from connectors.embedder import Embedder
from connectors.outside.breaker import Breaker
from connectors.outside.spec import OutsideSpec
from truthlock.core.schema import FieldError, parse

logger = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "truthlock.connectors"

_BUILT_IN = {
    "rest": "connectors.outside.rest:RestSpec",
    "postgresql": "connectors.outside.sql.postgresql:PostgresqlSpec",
    "mysql": "connectors.outside.sql.mysql:MysqlSpec",
    "sqlite": "connectors.outside.sql.sqlite:SqliteSpec",
    "pgvector": "connectors.outside.vector.pgvector:PgvectorSpec",
    "qdrant": "connectors.outside.vector.qdrant:QdrantSpec",
    "chroma": "connectors.outside.vector.chroma:ChromaSpec",
    "sparql": "connectors.outside.graph.sparql:SparqlSpec",
    "neo4j": "connectors.outside.graph.neo4j:Neo4jSpec",
    "s3": "connectors.outside.s3.spec:S3Spec",
    "brave": "connectors.outside.web.brave:BraveSpec",
    "searxng": "connectors.outside.web.searxng:SearxngSpec",
    "arxiv": "connectors.outside.scholarly.arxiv:ArxivSpec",
    "crossref": "connectors.outside.scholarly.crossref:CrossrefSpec",
    "inspire_hep": "connectors.outside.scholarly.inspire:InspireSpec",
    "openalex": "connectors.outside.scholarly.openalex:OpenAlexSpec",
    "pubmed": "connectors.outside.scholarly.pubmed:PubmedSpec",
    "semantic_scholar": "connectors.outside.scholarly.semantic_scholar:SemanticScholarSpec",
    "retraction_watch": "connectors.outside.scholarly.retraction_watch:RetractionWatchSpec",
    "nist_constants": "connectors.outside.scholarly.nist:NistSpec",
    "peer": "attestations.federation.peer:PeerSpec",
    "arcgis": "connectors.places.spec:ArcgisSpec",
    "fema_flood": "connectors.places.federal:FloodSpec",
    "national_register": "connectors.places.federal:HistoricDistrictSpec",
    "epa_sites": "connectors.places.federal:EpaSitesSpec",
}


@cache
def kinds() -> Mapping[str, type[OutsideSpec]]:
    """Return each `type` with its spec class. Another package cannot replace one of ours, or break the rest."""
    found = {name: resolve_name(path) for name, path in _BUILT_IN.items()}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            kind = entry.load()
            if entry.name in found or not issubclass(kind, OutsideSpec) or not kind.label:
                raise TypeError("it must be an OutsideSpec with a label, under a name of its own")
        except Exception as error:
            logger.error("The connector type %s is left out: %s", entry.name, error)
        else:
            found[entry.name] = kind
    return found


def _of_its_kind(value: Any) -> Any:
    """A union of pydantic's own would put the type's name into the path of every error."""
    if not isinstance(value, Mapping):
        return value
    name = value.get("type")
    if isinstance(name, str) and name in kinds():
        return parse(kinds()[name], value)
    problem = "this is required" if name is None else f"there is no connector type {str(name)[:40]!r}"
    close = get_close_matches(str(name), kinds(), n=1)
    advice = f"the closest is {close[0]!r}" if close else f"use one of {', '.join(kinds())}"
    raise FieldError(("type",), f"{problem}; {advice}")


ConnectorSpec = Annotated[SerializeAsAny[OutsideSpec], BeforeValidator(_of_its_kind)]
"""The spec of whichever kind its `type` names."""


def connect(spec: OutsideSpec, embedder: Embedder) -> Breaker:
    return Breaker(spec, spec.connect(embedder))
