"""A paper, whichever service described it, and the names by which all of them know it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from urllib.parse import quote

from connectors.outside.documents import Document, read_text
from connectors.passages import Validity

PREPRINT = "preprint"
PUBLISHED = "published"

_ARXIV = re.compile(r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z-]+)?/\d{7})(v\d+)?", re.IGNORECASE)
_ARXIV_DOI = "10.48550/arxiv."
_MARKED_TITLE = re.compile(
    r"""^\W*(retracted|withdrawn|removed|temporary\ removal|(notice\ of\ |statement\ of\ )?retraction)
        (\ (article|chapter|paper|manuscript))?\s*([:\])–—]|-\s|$)
    | ^\W*(retraction|withdrawal)\ (note|notice)\b
    | [(\[](retracted|withdrawn)(\ (article|publication)\b|[)\]])""",
    re.IGNORECASE | re.VERBOSE,
)
_MARKED_ABSTRACT = re.compile(
    r"""\bthis\ (article|paper|manuscript|preprint|submission|chapter|work)
        \ (has\ been|is|was)\ (withdrawn|retracted)
    | \bauthors?\ ha(ve|s)\ (withdrawn|retracted)\ (this|their)\ (article|paper|manuscript|preprint)""",
    re.IGNORECASE | re.VERBOSE,
)
_LINKS = {"doi": "https://doi.org/", "arxiv": "https://arxiv.org/abs/", "pmid": "https://pubmed.ncbi.nlm.nih.gov/"}
_KINDS = (*_LINKS, "inspire", "openalex", "s2")


@dataclass(frozen=True)
class Paper:
    names: tuple[str, ...]
    """Such as `doi:10.1000/x` and `arxiv:2101.00001`, the most widely known first. There is at least one."""
    title: str
    abstract: str = ""
    """HTML."""
    published: date | None = None
    revision: str = PUBLISHED
    authors: tuple[str, ...] = ()
    flagged: bool = False
    """Whether a service lists it as retracted or withdrawn."""
    retracted_on: date | None = None

    @property
    def retracted(self) -> bool:
        """This also holds for a notice of retraction, which often repeats what the paper claimed."""
        return self.flagged or bool(_MARKED_TITLE.search(self.title) or _MARKED_ABSTRACT.search(self.abstract))

    @property
    def dois(self) -> list[str]:
        return dois_among(self.names)

    @property
    def url(self) -> str:
        kind, _, name = self.names[0].partition(":")
        return _LINKS[kind] + quote(name, safe="/()") if kind in _LINKS else ""

    def document(self) -> Document:
        """Only the abstract is evidence. A title names a question as often as it states a finding."""
        title = self.title
        effective = self.published
        expires = None
        if self.retracted:
            title = title if _MARKED_TITLE.search(title) else f"Retracted: {title}"
            expires = max(self.retracted_on or effective or date.min, date(1, 1, 2)) - timedelta(days=1)
        passages = read_text(self.abstract, "html")
        stamp = Validity(effective, expires, self.revision)
        return Document(self.names[0], title, passages, stamp, self.url, frozenset(self.names), self.retracted)


def names_of(dois: Sequence[str | None] = (), **others: str | int | None) -> tuple[str, ...]:
    """Each of `others` is an id of that kind, perhaps as a URL."""
    found = []
    for doi in filter(None, map(plain_doi, filter(None, dois))):
        is_preprint = doi.startswith(_ARXIV_DOI) and plain_arxiv(doi)
        found.append(f"arxiv:{plain_arxiv(doi)}" if is_preprint else f"doi:{doi}")
    for kind, value in others.items():
        if not value:
            continue
        name = plain_arxiv(str(value)) if kind == "arxiv" else str(value).strip("/").split("/")[-1]
        if name:
            found.append(f"{kind}:{name}")
    if not found or not all(name.isprintable() for name in found):
        raise ValueError("a paper with no usable id")
    return tuple(sorted(dict.fromkeys(found), key=lambda name: _KINDS.index(name.partition(":")[0])))


def dois_among(names: Sequence[str]) -> list[str]:
    return [name.removeprefix("doi:") for name in names if name.startswith("doi:")]


def preprints_among(names: Collection[str]) -> list[str]:
    """Return the arXiv ids."""
    return [name.removeprefix("arxiv:") for name in names if name.startswith("arxiv:")]


def is_paper(document: str) -> bool:
    return document.startswith(tuple(f"{kind}:" for kind in _KINDS))


def plain_doi(text: str) -> str | None:
    found = re.search(r"10\.\d{4,9}/\S+", text)
    return found[0].lower() if found and found[0].isprintable() else None


def plain_arxiv(text: str, *, with_version: bool = False) -> str | None:
    found = _ARXIV.fullmatch(re.sub(r"(?i)^(.*/abs/|.*?arxiv[:.])", "", text.strip()))
    return found and found[0 if with_version else 1].lower()


def day_of(*parts: str | int | None) -> date | None:
    """Read a year, and a month and day where there are any. What is missing counts as the first."""
    numbers = [int(digits) for part in parts if part for digits in re.findall(r"\d+", str(part))]
    if not numbers:
        return None
    year, month, day = [*numbers, 1, 1][:3]
    return date(year, month, day)
