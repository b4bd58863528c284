"""Semantic Scholar's Academic Graph."""

import json
from typing import Any, Literal

from connectors.outside.resilience.rate_limit import Pace
from connectors.outside.scholarly.abstracts import as_html, as_line
from connectors.outside.scholarly.indexes import IndexSpec
from connectors.outside.scholarly.papers import PREPRINT, PUBLISHED, Paper, day_of, dois_among, names_of
from connectors.outside.service import Service, listed
from connectors.outside.spec import Credential, StoreUrl

_FIELDS = "title,abstract,externalIds,publicationDate,year"
PACE = Pace(1)


class SemanticScholarSpec(IndexSpec):
    label = third_party = "Semantic Scholar"

    type: Literal["semantic_scholar"]
    url: StoreUrl = "https://api.semanticscholar.org/graph/v1"
    api_key: Credential | None = None

    def papers(self, words: list[str]) -> list[Paper]:
        service = Service(self.url, self.label, {"x-api-key": self.api_key}, pace=PACE, by_address=True)
        reply = service.get("/paper/search", {"query": " ".join(words), "limit": str(self.limit), "fields": _FIELDS})
        body = json.loads(reply.body)
        return [] if body["total"] == 0 else [_paper(record) for record in listed(body["data"])]


def _paper(record: Any) -> Paper:
    ids = record.get("externalIds") or {}
    names = names_of([ids.get("DOI")], arxiv=ids.get("ArXiv"), pmid=ids.get("PubMed"), s2=record["paperId"])
    return Paper(
        names=names,
        title=as_line(record["title"]),
        abstract=as_html(record.get("abstract")),
        published=day_of(record.get("publicationDate") or record.get("year")),
        revision=PREPRINT if "ArXiv" in ids and not dois_among(names) else PUBLISHED,
    )
