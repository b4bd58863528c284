"""Retraction Watch, through Crossref: evidence for claims that a paper was retracted."""

import re
from functools import partial
from typing import Any, Literal

from connectors.base import Connector
from connectors.inference.embedder import Embedder
from connectors.outside.documents import Document, DocumentStore
from connectors.outside.queries import keywords
from connectors.outside.scholarly.crossref import SELECTED, paper_of
from connectors.outside.scholarly.papers import plain_doi
from connectors.outside.scholarly.punctuation import without_tail
from connectors.outside.scholarly.retractions import crossref, earliest, kind_of, retracting, search_works, works
from connectors.outside.scholarly.spec import ScholarlySpec
from connectors.outside.service import expected_shape
from connectors.passages import Passage, Validity

_OUTCOMES = {
    "retraction": "was retracted",
    "withdrawal": "was withdrawn",
    "removal": "was removed",
    "partial_retraction": "had only a part of it retracted",
}
"""The gravest first. Each ends a paper as evidence, but only the first bears out that it was retracted."""


class RetractionWatchSpec(ScholarlySpec):
    label = "Retraction Watch"
    third_party = "Crossref"

    type: Literal["retraction_watch"]

    def connect(self, embedder: Embedder) -> Connector:
        return DocumentStore(self.fetch, embedder, check=partial(self.fetch, "A paper on health was retracted."))

    def fetch(self, claim: str) -> list[Document]:
        # For any other claim, the title of a retracted paper could be read as backing what that paper claimed.
        if not re.search(r"\bretract(ed|ions?)\b", claim, re.IGNORECASE):
            return []
        service = crossref(self.crossref_url, self.contact)
        dois = {without_tail(doi) for word in claim.split() if (doi := plain_doi(word))}
        with expected_shape("Crossref"):
            if not dois:
                asked = {"query.bibliographic": " ".join(keywords(claim)), "filter": "update-type:retraction"}
                notices = search_works(service, asked | {"rows": str(self.limit), "select": "DOI,update-to"})
                updates = [update for notice in notices for update in retracting(notice, "update-to")]
                dois = {update["DOI"] for update in updates}
            return [_statement(work) for work in works(dois, service, SELECTED) if retracting(work)]


def _statement(work: Any) -> Document:
    paper = paper_of(work)
    notices = retracting(work)
    kinds = set(map(kind_of, notices))
    kind = next(kind for kind in _OUTCOMES if kind in kinds)
    day = earliest([notice for notice in notices if kind_of(notice) == kind])
    title = re.sub(r"(?i)^\W*retracted( article)?\s*:\s*", "", paper.title)
    by = f" by {paper.authors[0]}" if paper.authors else ""
    if len(paper.authors) > 1:
        by += " and others"
    year = f"{paper.published.year} " if paper.published else ""
    when = f" in {day:%B %Y}" if day else ""
    text = f"The {year}paper “{title}”{by} ({paper.names[0]}) {_OUTCOMES[kind]}{when}."
    name = f"retraction:{paper.names[0]}"
    heading = f"Notice of {kind.replace('_', ' ')}"
    return Document(name, heading, [Passage(text)], Validity(day, revision="notice"), paper.url)
