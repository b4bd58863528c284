"""PubMed, through the E-utilities."""

import re
from datetime import date
from html import escape
from typing import Any, Literal

from connectors.outside.documents import printable_line
from connectors.outside.resilience.rate_limit import Pace
from connectors.outside.scholarly.abstracts import inner_html
from connectors.outside.scholarly.indexes import IndexSpec
from connectors.outside.scholarly.papers import PREPRINT, PUBLISHED, Paper, day_of, names_of
from connectors.outside.service import Service, xml
from connectors.outside.spec import Credential, StoreUrl

_RETRACTED_TYPES = {"Retracted Publication", "Retraction of Publication", "Retraction Notice"}


class PubmedSpec(IndexSpec):
    label = "PubMed"
    third_party = "the US National Library of Medicine"

    type: Literal["pubmed"]
    url: StoreUrl = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    api_key: Credential | None = None

    def papers(self, words: list[str]) -> list[Paper]:
        always = {"db": "pubmed", "tool": "truthlock", "email": self.contact, "api_key": self.api_key}
        pace = Pace(0.11 if self.api_key else 0.35)
        service = Service(self.url, self.label, {"Accept": "text/xml"}, always, pace, by_address=True)
        asked = {"term": f"({' OR '.join(words)}) AND hasabstract", "sort": "relevance", "retmax": str(self.limit)}
        found = _without_error(service.get("/esearch.fcgi", asked).body, "eSearchResult")
        if int(found.findtext("Count")) == 0:
            return []
        ids = [pmid.text for pmid in found.iterfind("IdList/Id")]
        reply = service.get("/efetch.fcgi", {"id": ",".join(ids), "retmode": "xml"})
        articles = _without_error(reply.body, "PubmedArticleSet")
        if not ids or len(articles) == 0:
            raise ValueError("matches, but no records of them")
        return [_paper(article) for article in articles.iterfind("PubmedArticle")]


def _without_error(body: bytes, root: str) -> Any:
    """An `ErrorList` is no failure: it only names the words that nothing matched."""
    tree = xml(body, root)
    if tree.find(".//ERROR") is not None:
        raise ValueError("an error inside a 200")
    return tree


def _paper(record: Any) -> Paper:
    citation = record.find("MedlineCitation")
    article = record.find("MedlineCitation/Article")
    types = {kind.text for kind in article.iterfind("PublicationTypeList/PublicationType")}
    doi = record.findtext("PubmedData/ArticleIdList/ArticleId[@IdType='doi']")
    has_notice = citation.find("CommentsCorrectionsList/CommentsCorrections[@RefType='RetractionIn']") is not None
    return Paper(
        names=names_of([doi, article.findtext("ELocationID[@EIdType='doi']")], pmid=citation.findtext("PMID")),
        title=printable_line("".join(article.find("ArticleTitle").itertext())),
        abstract="".join(map(_section, article.iterfind("Abstract/AbstractText"))),
        published=_published(record),
        revision=PREPRINT if "Preprint" in types else PUBLISHED,
        flagged=has_notice or bool(types & _RETRACTED_TYPES),
    )


def _section(text: Any) -> str:
    heading = f"<h4>{escape(text.get('Label'))}</h4>" if text.get("Label") else ""
    return f"{heading}<p>{inner_html(text)}</p>"


def _published(record: Any) -> date | None:
    """An issue may be dated well after the paper was online, and names its month in words or as a season."""
    for path in (".//ArticleDate", ".//PubMedPubDate[@PubStatus='pubmed']"):
        if (day := record.find(path)) is not None:
            return day_of(*(day.findtext(part) for part in ("Year", "Month", "Day")))
    year = re.search(r"\d{4}", " ".join(record.find(".//PubDate").itertext()))
    return day_of(year[0]) if year else None
