"""INSPIRE-HEP, the literature of high-energy physics."""

import json
from typing import Any, Literal

from connectors.outside.resilience.rate_limit import Pace
from connectors.outside.scholarly.abstracts import as_html, as_line
from connectors.outside.scholarly.indexes import IndexSpec
from connectors.outside.scholarly.papers import PREPRINT, PUBLISHED, Paper, day_of, names_of
from connectors.outside.service import Service, listed
from connectors.outside.spec import StoreUrl

_FIELDS = "titles,abstracts,dois,arxiv_eprints,earliest_date,publication_info.journal_title,withdrawn"


class InspireSpec(IndexSpec):
    label = third_party = "INSPIRE-HEP"

    type: Literal["inspire_hep"]
    url: StoreUrl = "https://inspirehep.net/api"

    def papers(self, words: list[str]) -> list[Paper]:
        service = Service(self.url, self.label, pace=Pace(5 / 14), by_address=True)  # 15 in any 5 seconds.
        # Bare, a word such as `author` or `date` would be read as the name of a field.
        query = " or ".join(f"abstracts.value:{word}" for word in words)
        reply = service.get("/literature", {"q": query, "size": str(self.limit), "fields": _FIELDS})
        return [_paper(hit["id"], hit["metadata"]) for hit in listed(json.loads(reply.body)["hits"]["hits"])]


def _paper(number: str, record: Any) -> Paper:
    def first(part: str, name: str) -> Any:
        return next((entry[name] for entry in listed(record.get(part, [])) if name in entry), None)

    dois = [doi["value"] for doi in record.get("dois", []) if doi.get("material", "publication") == "publication"]
    return Paper(
        names=names_of(dois, arxiv=first("arxiv_eprints", "value"), inspire=number),
        title=as_line(first("titles", "title")),
        abstract=as_html(first("abstracts", "value")),
        published=day_of(record.get("earliest_date")),
        revision=PUBLISHED if first("publication_info", "journal_title") else PREPRINT,
        flagged=bool(record.get("withdrawn")),
    )
