"""What the clients of all the services share."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import httpx

from orgs.outbound import guard
from orgs.secrets import reveal
from truthlock.core.errors import UnavailableError
from truthlock.proofs.anchors.findings import MissingLibraryError
from truthlock.proofs.canonical import Json, canonical
from truthlock.proofs.errors import ProofError

TIMEOUT_SECONDS = 30
"""Version 2 of Rekor answers only once its next checkpoint is out."""
MOST_BYTES = 100_000


@dataclass(frozen=True)
class ServiceProof:
    """What one service gave for one checkpoint."""

    service: str
    proof: Json
    time: datetime | None = None
    reference: str = ""
    confirmed: bool = True

    def __post_init__(self) -> None:
        # Once stored, a proof is in every export of every record that it covers, and must break none of them.
        if b"\\u0000" in canonical(self.proof):
            raise ValueError("PostgreSQL cannot store this")


def host_of(url: str) -> str:
    return httpx.URL(url).host


def send(
    url: str, content: bytes | None = None, headers: Mapping[str, str] | None = None, most_bytes: int = MOST_BYTES
) -> bytes:
    """POST the content, or GET if there is none. Only a success returns."""
    method = "GET" if content is None else "POST"
    reply = guard().request(
        method, reveal(url), headers=headers, content=content, timeout=TIMEOUT_SECONDS, most_bytes=most_bytes
    )
    if not reply.ok:
        raise UnavailableError(f"{host_of(url)} answered HTTP {reply.status}.")
    return reply.body


def post_json(base: str, path: str, body: Json, headers: Mapping[str, str] | None = None) -> Any:
    sent = {"Content-Type": "application/json", "Accept": "application/json", **(headers or {})}
    # A float might not come back from the database as it went in.
    return json.loads(send(base.rstrip("/") + path, canonical(body), sent), parse_float=str)


@contextmanager
def bad_reply_as_outage(name: str) -> Iterator[None]:
    """A reply that proves nothing is an outage: nothing is stored, and the job tries again."""
    try:
        yield
    except MissingLibraryError as error:
        raise UnavailableError(f"{name}: {error}") from error
    except ProofError as error:
        raise UnavailableError(f"{name}: the service's reply was refused. {error}") from error
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise UnavailableError(f"{name}: the service's reply cannot be read.") from error
