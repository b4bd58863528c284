"""What every search for papers has. Whichever service finds a paper, it is checked for a retraction."""

from abc import abstractmethod
from collections.abc import Callable, Collection
from dataclasses import replace

from connectors.base import Connector
from connectors.inference.embedder import Embedder
from connectors.outside.documents import PROBE, Document, DocumentSpec, DocumentStore
from connectors.outside.queries import keywords
from connectors.outside.scholarly.papers import Paper, dois_among
from connectors.outside.scholarly.registers import Register, Retracted
from connectors.outside.scholarly.retractions import CROSSREF_URL, crossref, retractions
from connectors.outside.service import expected_shape
from connectors.outside.spec import Contact, ResultCount, StoreUrl, Timeout

_MOST_WORDS = 12
_ANY_PAPER = "doi:10.5555/12345678"

RetractionCheck = Callable[[Collection[str]], set[str]]
"""Given documents that were found earlier, it returns those that one register lists as retracted or withdrawn."""


class ScholarlySpec(DocumentSpec):
    limit: ResultCount = 10
    contact: Contact | None = None
    crossref_url: StoreUrl = CROSSREF_URL
    timeout: Timeout = 30


class PaperSearchSpec(ScholarlySpec):
    @abstractmethod
    def papers(self, words: list[str]) -> list[Paper]:
        """Return the papers that match the words best. An error in reading the reply is turned into a refusal."""

    def fetch(self, claim: str) -> list[Document]:
        with expected_shape(self.label):
            found = self.papers(keywords(claim, numbers=False)[:_MOST_WORDS])
        papers = [paper for paper in found if paper.abstract or paper.retracted]
        return [paper.document() for paper in _distinct(self.checked(papers))]

    def connect(self, embedder: Embedder) -> Connector:
        return DocumentStore(self.fetch, embedder, check=self._health)

    def _health(self) -> None:
        """Crossref is asked first, so that its outage does not use up a metered service's searches."""
        self.retracted([_ANY_PAPER])
        self.fetch(PROBE)

    def checked(self, papers: list[Paper]) -> list[Paper]:
        """If Crossref cannot say, the search fails: a paper that was not checked must not pass."""
        days = self._crossref().recent({doi for paper in papers for doi in paper.dois})
        return [_with_retraction(paper, days) for paper in papers]

    def retraction_checks(self) -> list[RetractionCheck]:
        return [self.retracted]

    def retracted(self, documents: Collection[str]) -> set[str]:
        """Return those of the documents, found earlier, that Crossref now lists as retracted."""
        return {f"doi:{doi}" for doi in self._crossref().fresh(dois_among(list(documents)))}

    def _crossref(self) -> Register:
        return Register(crossref(self.crossref_url, self.contact), retractions)


def _with_retraction(paper: Paper, days: Retracted) -> Paper:
    for doi in paper.dois:
        if doi in days:
            return replace(paper, flagged=True, retracted_on=days[doi])
    return paper


def _distinct(papers: list[Paper]) -> list[Paper]:
    """A service may list a paper twice. A retracted copy is the one that is kept."""
    kept = []
    seen = set[str]()
    for paper in sorted(papers, key=lambda paper: not paper.retracted):
        if seen.isdisjoint(paper.names):
            kept.append(paper)
        seen.update(paper.names)
    return kept
