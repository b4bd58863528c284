"""Reading a web page, without ever leaving the declared domains. The check of quotations fetches with this too."""

import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import date
from email.message import Message
from typing import Any

import httpx
import lxml.html
from django.conf import settings
from lxml import etree

from connectors import reading
from connectors.outside.documents import Document, UnreadDocumentError, printable_line
from connectors.outside.service import Service
from connectors.outside.web.block_pages import is_block_page
from connectors.passages import Validity
from truthlock.core.outbound import Reply

HEADERS = {"Accept": "text/html, */*;q=0.8"}
WHOLE = (200, 203)

_MOST_REDIRECTS = 5
_MOVED = (301, 308)
_REDIRECTS = (*_MOVED, 302, 303, 307)
_GONE = (404, 410)
_BARRED = (401, 403, 451)
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "text/csv": ".csv",
    "application/pdf": ".pdf",
}
_DATE_NAMES = {
    *("article:published_time", "article:modified_time", "dc.date", "dcterms.issued", "dcterms.modified"),
    *("datepublished", "datemodified"),
}
_EXPIRY_NAMES = {"article:expiration_time", "expires"}


def within(url: str, domains: Collection[str] | None, base: str = "") -> httpx.URL | None:
    """Return the URL if its host is one of the domains, or under one. None admits any.

    It is parsed here as the guard will parse it.
    """
    try:
        target = httpx.URL(base).join(url).copy_with(fragment=None)
    except (httpx.InvalidURL, ValueError):
        return None
    host = target.raw_host.decode().lower().removesuffix(".")
    is_declared = domains is None or any(host == domain or host.endswith(f".{domain}") for domain in domains)
    return target if is_declared and target.scheme in ("http", "https") and not target.userinfo else None


def follow(
    url: httpx.URL, domains: Collection[str] | None, get: Callable[[httpx.URL], Reply]
) -> tuple[httpx.URL, Reply]:
    """Return the last address and its reply. That is a redirect only if it may not be followed."""
    for _ in range(_MOST_REDIRECTS + 1):
        reply = get(url)
        moved = within(reply.headers.get("Location", ""), domains, base=str(url))
        if reply.status not in _REDIRECTS or moved is None:
            return url, reply
        url = moved
    raise UnreadDocumentError(f"A page of {url.raw_host.decode()} redirects too often.")


def content_of(reply: Reply, name: str) -> reading.Content:
    """Decode a reply, or raise UnreadableFileError. `name` tells its format where its Content-Type does not."""
    declared = _declared(reply)
    data = reply.body
    kind = declared.get_content_type()
    if data.strip() and kind.startswith("text/") and (charset := declared.get_content_charset()):
        # A byte order mark outranks whatever the page says of itself, as the header does.
        with suppress(LookupError, ValueError):
            data = data.decode("cp1252" if charset == "iso-8859-1" else charset).encode("utf-8-sig")
    content = reading.load(f"page{_SUFFIXES[kind]}" if kind in _SUFFIXES else name, data)
    if content.format == "doc":  # A stranger's file is not given to LibreOffice.
        raise reading.UnreadableFileError(reading.Fault.UNSUPPORTED, "A DOC file is not read from the web; upload it.")
    return content


def read_page(url: httpx.URL, domains: Collection[str]) -> Document | None:
    """Return None for a page that is gone, or has left the domains for good. One that cannot be read is a failure."""
    url, reply = follow(url, domains, _get)
    if reply.status in WHOLE:
        return _document(url, reply)
    if reply.status in (*_GONE, *_MOVED):
        return None
    if reply.status in _REDIRECTS:  # To a sign-in or a notice of an outage, often. The page is still there.
        raise UnreadDocumentError(f"A page of {url.host} redirects outside `domains` for now.")
    # A check for robots may answer with a 202.
    raise UnreadDocumentError(f"A page of {url.host} answered with HTTP {reply.status}, and not with the page.")


def _get(url: httpx.URL) -> Reply:
    site = Service(str(url), f"A page of {url.host}")
    return site.exchange("GET", site.url, also=(*_REDIRECTS, *_GONE, *_BARRED), headers=HEADERS)


def _declared(reply: Reply) -> Message:
    declared = Message()
    declared["Content-Type"] = reply.headers.get("Content-Type", "application/octet-stream")
    return declared


def _document(url: httpx.URL, reply: Reply) -> Document | None:
    if _declared(reply).get_content_maintype() in ("image", "audio", "video"):
        return None
    try:
        content = content_of(reply, url.path)
        passages = reading.read(content, max_pages=settings.LIMITS.file_pages)
    except reading.UnreadableFileError as error:
        raise UnreadDocumentError(f"A page of {url.host} cannot be read. {error.message}") from None
    title, stamp = _head(content.data) if content.format == "html" else ("", Validity())
    if is_block_page(title, "\n".join(part for passage in passages for part in (*passage.headings, passage.text))):
        raise UnreadDocumentError(f"A page of {url.host} is empty, or shows a notice in place of its text.")
    return Document(str(url), title, passages, stamp, str(url))


def _head(html: bytes) -> tuple[str, Validity]:
    """Return the title and the stamp. The text is known to stand since the latest date that the page gives itself."""
    try:
        page = lxml.html.document_fromstring(html, lxml.html.HTMLParser(encoding="utf-8"))
    except etree.LxmlError:
        return "", Validity()
    facts = [
        (meta.get("property") or meta.get("name") or meta.get("itemprop") or "", meta.get("content", ""))
        for meta in page.iterfind("head//meta")
    ]
    for script in page.iterfind(".//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            facts += _facts_in(json.loads(script.text or ""))
    days = [(name.lower(), day) for name, value in facts if (day := _day(value))]
    effective = max((day for name, day in days if name in _DATE_NAMES), default=None)
    expires = min((day for name, day in days if name in _EXPIRY_NAMES), default=None)
    stamp = Validity(effective, expires, effective.isoformat() if effective else None)
    return printable_line(page.findtext("head/title") or ""), stamp


def _facts_in(data: Any) -> list[tuple[str, str]]:
    """Only those of the page's own items, and not of the comments or other articles that they list."""
    if isinstance(data, list):
        return [fact for entry in data for fact in _facts_in(entry)]
    if not isinstance(data, dict):
        return []
    return [(name, value) for name, value in data.items() if isinstance(value, str)] + _facts_in(data.get("@graph"))


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text.strip()[:10]) if re.match(r"\s*\d{4}-\d\d-\d\d", text) else None
    return None
