"""Reading a DOI or an arXiv id as people write it. Pure."""

import re
from urllib.parse import unquote

from connectors.outside.scholarly.punctuation import without_tail

_ARXIV = r"(?:\d{4}\.\d{4,5}|[a-z-]{2,20}(?:\.[a-z-]{2,20})?/\d{7})(?:v\d{1,3})?"
_ARXIV_LABEL = r"(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/|arxiv(?: preprint)?[: ] ?"
_DOI = r"10\.\d{4,9}(?:\.\d{1,9}){0,3}/"
_RESOLVER = r"(?:https?://)?(?:dx\.|www\.)?doi\.org/"

IN_PROSE = re.compile(
    rf"(?:{_ARXIV_LABEL}){_ARXIV}(?!\d)"
    rf"|(?:{_RESOLVER}|\bdoi[: ] ?|(?<![\w/.=:?&-])(?={_DOI}[^\s/]{{0,200}}[a-z][^\s/]{{0,200}}\d))"
    rf"{_DOI}(?:(?!\]\(|[,;]10\.\d|</|<br)[^\s\"“”|`—]){{1,300}}",
    re.IGNORECASE,
)
"""An arXiv id needs its label here, or it is any decimal. A DOI inside a publisher's URL has no sure end."""


def identify(text: str) -> str | None:
    """Return `doi:...` or `arxiv:...`. The whole text must be the id: many a DOI ends in what looks like arXiv's."""
    text = without_tail(text.strip().lstrip("<([").replace("\\", "")).lower()
    if resolver := re.match(_RESOLVER, text):
        text = unquote(re.split("[?#]", text[resolver.end() :])[0]).lower().rstrip("/")
    text = re.sub(r"^doi[: ]\s*", "", text)
    if found := re.fullmatch(rf"(?:{_ARXIV_LABEL}|10\.48550/arxiv\.)?({_ARXIV})(?:\.pdf|/)?", text):
        return f"arxiv:{found[1]}"
    return f"doi:{text}" if re.fullmatch(rf"{_DOI}\S+", text) and text.isprintable() and text.isascii() else None
