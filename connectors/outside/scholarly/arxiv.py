"""arXiv's preprints."""

import re
from collections.abc import Collection
from functools import partial
from html import escape
from typing import Any, Literal

from connectors.outside.documents import printable_line
from connectors.outside.resilience.rate_limit import Pace
from connectors.outside.scholarly.papers import Paper, day_of, names_of, plain_arxiv, preprints_among
from connectors.outside.scholarly.registers import Register, Retracted
from connectors.outside.scholarly.spec import PaperSearchSpec, RetractionCheck
from connectors.outside.service import Service, expected_shape, xml
from connectors.outside.spec import StoreUrl

URL = "https://export.arxiv.org/api"
PACE = Pace(3, at_once=1)
_IDS_PER_REQUEST = 40

# arXiv has no field for this. Its authors say so in the comment, or in place of the abstract.
_WITHDRAWN_IN_COMMENT = re.compile(r"\b(withdraw[ns]?|withdrawal|retracted)\b", re.IGNORECASE)
_WITHDRAWN_IN_ABSTRACT = re.compile(r"\bthis \w+ (has been|is|was) (withdrawn|retracted)", re.IGNORECASE)


def arxiv(url: str) -> Service:
    return Service(url, "arXiv", {"Accept": "application/atom+xml"}, pace=PACE, by_address=True)


def look_up(identifier: str, service: Service) -> Paper | None:
    """An id that is not of arXiv's form is absent, and the service is not asked."""
    if not (plain := plain_arxiv(identifier, with_version=True)):
        return None
    with expected_shape("arXiv"):
        return next(iter(_query(service, {"id_list": plain})), None)


def withdrawals(ids: Collection[str], service: Service) -> Retracted:
    """Return those whose latest version is withdrawn. arXiv gives no day for that."""
    asked = sorted(set(map(_without_subject, ids)))
    withdrawn = set[str]()
    for start in range(0, len(asked), _IDS_PER_REQUEST):
        wanted = {"id_list": ",".join(asked[start : start + _IDS_PER_REQUEST]), "max_results": str(_IDS_PER_REQUEST)}
        with expected_shape("arXiv"):
            papers = _query(service, wanted)
        withdrawn.update(name for paper in papers if paper.retracted for name in preprints_among(paper.names))
    return {name: None for name in ids if _without_subject(name) in withdrawn}


def withdrawn_among(documents: Collection[str], url: str) -> set[str]:
    """Return those of the documents, found earlier, that have been withdrawn from arXiv."""
    return {f"arxiv:{name}" for name in Register(arxiv(url), withdrawals).fresh(preprints_among(documents))}


def _without_subject(name: str) -> str:
    """Others may write an old id as math.GT/0309136, which arXiv itself knows as math/0309136."""
    return re.sub(r"\.[a-z-]+/", "/", name)


class ArxivSpec(PaperSearchSpec):
    label = third_party = "arXiv"

    type: Literal["arxiv"]
    url: StoreUrl = URL

    def papers(self, words: list[str]) -> list[Paper]:
        query = " OR ".join(f"abs:{word}" for word in words)
        return _query(arxiv(self.url), {"search_query": query, "sortBy": "relevance", "max_results": str(self.limit)})

    def retraction_checks(self) -> list[RetractionCheck]:
        return [*super().retraction_checks(), partial(withdrawn_among, url=self.url)]


def _query(service: Service, params: dict[str, str]) -> list[Paper]:
    feed = xml(service.get("/query", params).body, "feed")
    entries = feed.findall("{*}entry")
    if int(feed.findtext("{*}totalResults")) and not entries:
        raise ValueError("a page that is empty by mistake")
    return [_paper(entry) for entry in entries]


def _paper(entry: Any) -> Paper:
    """An error is sent as an entry too. It has no arXiv id, and so fails here."""
    link = entry.findtext("{*}id")
    abstract = printable_line(entry.findtext("{*}summary"))
    version = re.search(r"v\d+$", link)
    comment = entry.findtext("{*}comment") or ""
    return Paper(
        names=names_of((entry.findtext("{*}doi") or "").split(), arxiv=link),
        title=printable_line(entry.findtext("{*}title")),
        abstract=escape(abstract),
        published=day_of(entry.findtext("{*}updated")),  # The abstract is that of this version.
        revision=version[0] if version else "v1",
        authors=tuple(printable_line(name.text or "") for name in entry.iterfind("{*}author/{*}name")),
        flagged=bool(_WITHDRAWN_IN_COMMENT.search(comment) or _WITHDRAWN_IN_ABSTRACT.search(abstract)),
    )
