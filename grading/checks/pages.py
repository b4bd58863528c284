"""Fetching a page through the outbound guard, and reading its words."""

import re
import time
from collections.abc import Collection
from dataclasses import dataclass

import httpx
import lxml.html
from lxml import etree

from connectors import reading
from connectors.outside.web.block_pages import is_block_page
from connectors.outside.web.pages import HEADERS, WHOLE, content_of, follow, within
from connectors.reading.blocks import Options, text_of
from orgs.outbound import guard
from truthlock.core.errors import UnavailableError
from truthlock.core.outbound import Reply

SECONDS = 20
MOST_PAGES = 200

_ACTS = re.compile(r"\(|\.\w+ ?\+?=|\bimport\b")
"""A script that calls nothing, sets no property and loads nothing cannot change its page."""


@dataclass(frozen=True)
class FetchedPage:
    shown: str
    """What a reader sees."""
    written: str = ""
    """All but its tags, scripts and styles: the title, menus, and what is hidden or struck out too."""
    is_scripted: bool = False
    """Whether it has a script that may add words to it. None is run."""

    @property
    def is_stand_in(self) -> bool:
        return is_block_page(self.written, self.shown)


def fetch_page(url: str, domains: Collection[str] | None = None) -> FetchedPage:
    """Raise UnavailableError if it cannot be had or read in time. `domains` holds for each redirect too."""
    ends = time.monotonic() + SECONDS

    def time_left() -> float:
        if (left := ends - time.monotonic()) <= 0:
            raise UnavailableError(f"The page was not read within {SECONDS} seconds.")
        return left

    def keep_time(done: int, total: int) -> None:
        time_left()

    def get(target: httpx.URL) -> Reply:
        return guard().request("GET", str(_admitted(str(target), domains)), headers=HEADERS, timeout=time_left())

    target, reply = follow(_admitted(url.strip(), domains), None, get)
    if reply.status in WHOLE:
        return _read(reply, Options(MOST_PAGES, keep_time))
    raise UnavailableError(f"The site {target.host} answered with HTTP {reply.status}.")


def _admitted(url: str, domains: Collection[str] | None) -> httpx.URL:
    target = within(url, None)
    if target is None or not _has_host(target):
        raise UnavailableError("The address is not an http or https URL without credentials.")
    if not within(url, domains):
        raise UnavailableError(f"The site {target.host} is not among the organization's checks.domains.")
    return target


def _has_host(url: httpx.URL) -> bool:
    try:
        return bool(re.fullmatch(r"[\w.:-]+", url.host))
    except ValueError:  # It is not valid Punycode.
        return False


def _read(reply: Reply, options: Options) -> FetchedPage:
    try:
        content = content_of(reply, "page")
        format = reading.FORMATS[content.format]
        if format.is_text and content.format != "html":
            shown = content.data.decode()
        else:
            shown = "\n".join(map(text_of, format.read_blocks(content.data, options)))
    except reading.UnreadableFileError as error:
        raise UnavailableError(f"The page cannot be read. {error.message}") from None
    except RecursionError:
        raise UnavailableError("The page is nested too deeply to be read.") from None
    return _with_markup(shown, content.data) if format.is_text else FetchedPage(shown)


def _with_markup(shown: str, html: bytes) -> FetchedPage:
    try:
        root = lxml.html.document_fromstring(html, lxml.html.HTMLParser(encoding="utf-8"))
    except etree.LxmlError:
        return FetchedPage(shown)
    scripts = [script for script in root.iter("script") if "json" not in script.get("type", "")]
    is_scripted = any(script.get("src") or _ACTS.search(script.text or "") for script in scripts)
    etree.strip_elements(root, "script", "style", with_tail=False)
    return FetchedPage(shown, str(root.text_content()), is_scripted)
