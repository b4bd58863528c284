"""A SearXNG instance, with `json` among the formats in its settings."""

import json
from typing import Literal

from connectors.base import ConnectorUnavailableError
from connectors.outside.service import Service, expected_shape, listed, written
from connectors.outside.spec import Headers, StoreUrl
from connectors.outside.web.spec import WebSearchSpec


class SearxngSpec(WebSearchSpec):
    label = "SearXNG"
    third_party = "the search engines behind SearXNG"

    type: Literal["searxng"]
    url: StoreUrl
    headers: Headers = {}

    def links(self, query: str) -> tuple[list[str], bool]:
        reply = Service(self.url, self.label, self.headers).get("/search", {"q": query, "format": "json"}, also=[403])
        if not reply.ok:
            raise ConnectorUnavailableError("SearXNG answered with HTTP 403. Add `json` to its `search.formats`.")
        with expected_shape(self.label):
            body = json.loads(reply.body)
            links = [written(result["url"] or "") for result in listed(body["results"])]
            return links, not body["unresponsive_engines"]
