"""OpenAlex, an index of works of every kind."""

import json
from typing import Any, Literal

from connectors.outside.resilience.rate_limit import Pace
from connectors.outside.scholarly.abstracts import as_html, as_line
from connectors.outside.scholarly.indexes import IndexSpec
from connectors.outside.scholarly.papers import PREPRINT, PUBLISHED, Paper, day_of, names_of
from connectors.outside.service import Service, listed
from connectors.outside.spec import Credential, StoreUrl

_SELECTED = "id,doi,ids,title,type,publication_date,is_retracted,abstract_inverted_index"


class OpenAlexSpec(IndexSpec):
    label = third_party = "OpenAlex"

    type: Literal["openalex"]
    url: StoreUrl = "https://api.openalex.org"
    api_key: Credential | None = None

    def papers(self, words: list[str]) -> list[Paper]:
        key = {"api_key": self.api_key}
        # A search with more than five operators gets one a second, or five with a key.
        pace = Pace(0.21 if self.api_key else 1.05)
        service = Service(self.url, self.label, params=key, pace=pace, by_address=True)
        asked = {"search": " OR ".join(words), "filter": "has_abstract:true", "select": _SELECTED}
        reply = service.get("/works", asked | {"per_page": str(self.limit)})
        return [_paper(work) for work in listed(json.loads(reply.body)["results"])]


def _paper(work: Any) -> Paper:
    inverted_index = work["abstract_inverted_index"] or {}
    words = {place: word for word, places in inverted_index.items() for place in places}
    return Paper(
        names=names_of([work["doi"]], pmid=work["ids"].get("pmid"), openalex=work["id"]),
        title=as_line(work["title"]),
        abstract=as_html(" ".join(words[place] for place in sorted(words))),
        published=day_of(work["publication_date"]),
        revision=PREPRINT if work["type"] == "preprint" else PUBLISHED,
        flagged=bool(work["is_retracted"]) or work["type"] == "retraction",
    )
