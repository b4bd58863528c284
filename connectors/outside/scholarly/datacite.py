"""DataCite, which registers the DOIs of data sets, software and arXiv's preprints. It is only looked up in."""

import json
from urllib.parse import quote

from connectors.outside.resilience.rate_limit import Pace
from connectors.outside.scholarly.abstracts import as_html, as_line
from connectors.outside.scholarly.papers import Paper, day_of, names_of, plain_doi
from connectors.outside.service import Service, expected_shape, listed

URL = "https://api.datacite.org"


def datacite(url: str) -> Service:
    return Service(url, "DataCite", {"Accept": "application/vnd.api+json"}, pace=Pace(0.6), by_address=True)


def look_up(doi: str, service: Service) -> Paper | None:
    """None says only that the DOI is not DataCite's."""
    if not (plain := plain_doi(doi)):
        return None
    reply = service.get(f"/dois/{quote(plain, safe='')}", also=[404])
    with expected_shape("DataCite"):
        body = json.loads(reply.body)
        if not reply.ok and str(body["errors"][0]["status"]) == "404":
            return None
        record = body["data"]["attributes"]
        descriptions = record.get("descriptions") or []
        abstracts = (entry for entry in descriptions if entry.get("descriptionType") == "Abstract")
        return Paper(
            names=names_of([record["doi"]]),
            title=as_line(next((entry["title"] for entry in listed(record["titles"])), "")),
            abstract=as_html(next((entry.get("description") for entry in abstracts), "")),
            published=day_of(record.get("publicationYear")),
            authors=tuple(as_line(creator.get("name")) for creator in record.get("creators") or []),
        )
