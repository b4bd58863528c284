"""What the configuration of every outside connector has, and the types for addresses and credentials."""

import re
from abc import abstractmethod
from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated, ClassVar

import httpx
from pydantic import AfterValidator, Field

from connectors.base import Connector
from connectors.inference.embedder import Embedder
from orgs.secrets import REFERENCE
from truthlock.core.outbound import WebUrl
from truthlock.core.schema import FieldError, Identifier, Spec, matching

__all__ = ["Credential", "Headers", "OutsideSpec", "StoreUrl"]

_BY_REFERENCE = "give a credential as ${NAME}, and set NAME in the environment"
_SECRET_HEADER = re.compile("auth|cookie|credential|key|passw|secret|signature|token", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(
    r"(.*[_.-]|api|access|app|subscription)?(auth|key|pass|pwd|sig)"
    r"|.*(authorization|credential|passw(or)?d|secret|signature|token)",
    re.IGNORECASE,
)


def _credential(text: str) -> str:
    if not REFERENCE.fullmatch(text):
        raise ValueError(_BY_REFERENCE)
    return text


def _headers(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not re.fullmatch(r"[A-Za-z0-9_-]+", name) or not (value.isascii() and value.isprintable()):
            raise FieldError((name,), "this is not a valid header")
        if _SECRET_HEADER.search(name) and not REFERENCE.search(value):
            raise FieldError((name,), _BY_REFERENCE)
    return headers


def _without_credentials(url: str) -> str:
    for name, value in httpx.URL(url).params.multi_items():
        if _SECRET_PARAMETER.fullmatch(name) and not REFERENCE.search(value):
            raise ValueError(f"its parameter {name} is a secret; {_BY_REFERENCE}")
    return url


def _host(text: str) -> str:
    with suppress(ValueError):
        return str(ip_address(text))
    with suppress(UnicodeError, httpx.InvalidURL):
        if re.fullmatch(r"[\w-]+(\.[\w-]+)*", text):
            return httpx.URL(scheme="https", host=text).raw_host.decode()
    raise ValueError("this must be a host name or address, with no scheme, port, path or wildcard")


Host = Annotated[str, AfterValidator(_host)]
ResultCount = Annotated[int, Field(ge=1, le=100, description="How many results to ask the store for.")]
Contact = Annotated[str, *matching(r"[^@\s]+@[^@\s]+", "this must be an email address")]
"""An e-mail address, for which Crossref allows more requests."""
Credential = Annotated[str, AfterValidator(_credential)]
Headers = Annotated[dict[str, str], AfterValidator(_headers)]
StoreUrl = Annotated[WebUrl, AfterValidator(_without_credentials)]
Timeout = Annotated[float, Field(gt=0, le=60, description="The seconds for all the requests of one search.")]


class OutsideSpec(Spec):
    """A subclass narrows `type` to a Literal with no default, and is listed in the registry."""

    label: ClassVar[str]
    third_party: ClassVar[str | None] = None
    """The outside party that every connector of this kind sends claim text to."""
    keeps: ClassVar[str | None] = None
    """What TruthLock stores of such a store, beside the passages that a grader saw, in words for the console."""

    id: Identifier
    type: str
    timeout: Timeout = 10
    searches_per_minute: float | None = Field(None, ge=1)

    @abstractmethod
    def connect(self, embedder: Embedder) -> Connector:
        """Return the connector, without yet calling the store. The registry puts a breaker around it."""

    @property
    def third_parties(self) -> list[str]:
        """Every outside party that this connector, as it is configured, sends claim text to."""
        return [self.third_party] if self.third_party else []
