"""Calling an HTTP service: through the guard, with its secrets, at its pace and within the time limit."""

import json
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlsplit

from django.utils.crypto import salted_hmac
from lxml import etree

from connectors.base import ConnectorUnavailableError
from connectors.outside.credentials import reveal
from connectors.outside.resilience import rate_limit
from connectors.outside.resilience.deadlines import remaining
from orgs.outbound import guard
from orgs.scope import current_org_id
from orgs.secrets import REFERENCE
from truthlock.core.errors import UnavailableError
from truthlock.core.outbound import MAX_REPLY_BYTES, Reply

__all__ = ["Service", "expected_shape", "listed"]

_ADVICE = dict.fromkeys((301, 302, 307, 308), " Redirects are not followed, so check the address.") | {
    401: " Check the credentials.",
    403: " Check the credentials.",
    429: " Its rate limit was reached.",
}


@dataclass(frozen=True)
class Service:
    """`url`, `headers` and `params` are configuration, and may name secrets. What a call passes is sent as it is."""

    url: str
    name: str = "The store"
    headers: Mapping[str, str | None] = field(default_factory=dict)
    params: Mapping[str, str | None] = field(default_factory=dict)
    pace: rate_limit.Pace = field(default_factory=rate_limit.Pace)
    by_address: bool = False
    """Whether the service counts keyless requests by where they come from, so that organizations share a limit."""

    def get(self, path: str = "", params: Mapping[str, str] | None = None, *, also: Collection[int] = ()) -> Reply:
        return self.send("GET", path, params=params, also=also)

    def post(self, path: str, body: Any, *, also: Collection[int] = ()) -> Reply:
        headers = {"Content-Type": "application/json"}
        return self.send("POST", path, headers=headers, content=json.dumps(body).encode(), also=also)

    def send(
        self,
        method: str,
        path: str = "",
        *,
        params: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        content: bytes | None = None,
        also: Collection[int] = (),
    ) -> Reply:
        """Return a reply whose status is a success or in `also`, or raise ConnectorUnavailableError."""
        with unavailable_as_connector():
            url = REFERENCE.sub(lambda reference: quote(reveal(reference[0]).strip(), safe=":/"), self.url)
            base, mark, query = url.partition("#")[0].partition("?")
            return self.exchange(
                method,
                base.rstrip("/") + path + mark + query if path else url,
                params=_revealed(self.params) | dict(params or {}),
                headers={"Accept": "application/json"} | _revealed(self.headers) | dict(headers or {}),
                content=content,
                also=also,
            )

    def exchange(
        self, method: str, url: str, *, also: Collection[int] = (), most_bytes: int = MAX_REPLY_BYTES, **request: Any
    ) -> Reply:
        """Like `send`, to a whole URL and with no secret. After a pause that the service asks for, try once more."""
        account = self._account()
        for _ in range(2):
            with rate_limit.turn(account, self.pace), unavailable_as_connector():
                reply = guard().request(method, url, timeout=remaining(), most_bytes=most_bytes, **request)
                pause = rate_limit.pause_asked(reply.status, reply.headers, time.time())
                rate_limit.pause(account, pause)
            if reply.ok or reply.status in also:
                return reply
            if reply.status not in (429, 503) or not pause:
                break
        # The body is left out, since it may repeat a key or the claim.
        advice = _ADVICE.get(reply.status, "")
        raise ConnectorUnavailableError(f"{self.name} answered with HTTP {reply.status}.{advice}")

    def _account(self) -> str:
        """Return what the service counts requests against. A pause ends with the key that it was asked of."""
        place = f"{quote(self.name)}:{urlsplit(self.url).netloc.lower()}"
        with unavailable_as_connector():
            keys = [
                reveal(reference[0]) for reference in REFERENCE.finditer(f"{self.url} {self.headers} {self.params}")
            ]
        if self.by_address and not keys:  # One organization's spent key must not pause the rest.
            return place
        return f"{current_org_id()}:{place}:{salted_hmac(__name__, repr(keys), algorithm='sha256').hexdigest()}"


def _revealed(values: Mapping[str, str | None]) -> dict[str, str]:
    # A key that was read from a file often ends in a line break.
    return {name: reveal(value).strip() for name, value in values.items() if value}


@contextmanager
def unavailable_as_connector() -> Iterator[None]:
    """Wrap the guard and the secrets, whose messages are safe to show."""
    try:
        yield
    except ConnectorUnavailableError:
        raise
    except UnavailableError as error:
        raise ConnectorUnavailableError(error.message) from None


@contextmanager
def expected_shape(name: str = "The store") -> Iterator[None]:
    """Wrap the reading of a reply. A missing or mistyped part is a failure, and never an empty result."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, etree.LxmlError):
        raise ConnectorUnavailableError(f"{name} sent a reply that is not of the expected shape.") from None


def listed(value: Any) -> list[Any]:
    """Many services report failure inside a 200. Only a list, even an empty one, says that a search ran."""
    if not isinstance(value, list):
        raise TypeError("not a list")
    return value


def written(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("not text")
    return value


def xml(body: bytes, root: str) -> Any:
    """Parse a reply, with no DTD or entity loaded. An error page has another root, and so fails."""
    tree = etree.fromstring(body, etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True))
    if etree.QName(tree).localname != root:
        raise ValueError("another root")
    return tree
