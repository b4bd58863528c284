"""Brave's web search API."""

import json
from typing import Literal

from connectors.outside.service import Service, expected_shape, listed, written
from connectors.outside.spec import Credential, StoreUrl
from connectors.outside.web.spec import WebSearchSpec


class BraveSpec(WebSearchSpec):
    label = "Brave Search"
    third_party = "Brave"

    type: Literal["brave"]
    api_key: Credential
    url: StoreUrl = "https://api.search.brave.com/res/v1"

    def links(self, query: str) -> tuple[list[str], bool]:
        service = Service(self.url, self.label, {"X-Subscription-Token": self.api_key})
        # Its spell check is on by default, and searches for the corrected words instead: for another part, say.
        reply = service.get("/web/search", {"q": query, "count": "20", "result_filter": "web", "spellcheck": "false"})
        with expected_shape(self.label):
            body = json.loads(reply.body)
            if body["type"] != "search":
                raise ValueError("an error")
            results = listed(body["web"]["results"]) if "web" in body else []
            return [written(result["url"]) for result in results], True
