"""What every search engine's configuration has, and the way from a claim to pages."""

from abc import abstractmethod
from functools import partial
from typing import Annotated

import httpx
from pydantic import AfterValidator, Field

from connectors.base import Connector, ConnectorUnavailableError
from connectors.inference.embedder import Embedder
from connectors.outside.documents import PROBE, Document, DocumentSpec, DocumentStore
from connectors.outside.queries import keywords
from connectors.outside.resilience import deadlines
from connectors.outside.spec import Host, Timeout
from connectors.outside.web.pages import read_page, within

_LONGEST_QUERY = 400
"""Brave's limit, in characters."""


def _site_terms(domains: tuple[str, ...]) -> str:
    return " OR ".join(f"site:{domain}" for domain in domains)


def _few_enough(domains: tuple[str, ...]) -> tuple[str, ...]:
    if not domains:
        raise ValueError("list the domains whose pages count as evidence")
    if len(domains) > 10 or len(_site_terms(domains)) > _LONGEST_QUERY * 0.7:
        raise ValueError("these leave no room in a query for the claim; share them among several connectors")
    return domains


class WebSearchSpec(DocumentSpec):
    domains: Annotated[tuple[Host, ...], AfterValidator(_few_enough)]
    pages: int = Field(3, ge=1, le=10)
    timeout: Timeout = 20

    @abstractmethod
    def links(self, query: str) -> tuple[list[str], bool]:
        """Return the addresses that the engine finds, best first, and whether it searched all that it should have."""

    def connect(self, embedder: Embedder) -> Connector:
        return DocumentStore(self.fetch, embedder, check=partial(self._found, PROBE))

    def fetch(self, claim: str) -> list[Document]:
        urls = self._found(claim)
        reads = [deadlines.begin(partial(read_page, url, self.domains), 2 * self.timeout) for url in urls]
        return [document for finish in reads if (document := finish())]

    def _found(self, claim: str) -> list[httpx.URL]:
        """Some engines ignore `site:`, so each result is also checked against the declared domains."""
        sites = _site_terms(self.domains)
        words = " ".join(keywords(claim))[: _LONGEST_QUERY - len(sites) - 1]
        links, is_whole = self.links(f"{words} {sites}")
        urls = [url for url in dict.fromkeys(within(link, self.domains) for link in links) if url]
        if not urls and not is_whole:
            raise ConnectorUnavailableError(f"{self.label} found nothing, but some of its engines did not answer.")
        return urls[: self.pages]
