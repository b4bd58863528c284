"""Asking a service, and keeping what shows exactly what was asked and answered."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlencode

from connectors.outside.service import Service, expected_shape
from grading.places.records import LayerQuery
from truthlock.proofs.canonical import sha256

_kept: ContextVar[dict[str, Any] | None] = ContextVar("kept_replies", default=None)


@contextmanager
def kept_replies() -> Iterator[dict[str, Any]]:
    """Keep each whole reply that this thread gets, by its query's URL. A record keeps only their hashes."""
    replies: dict[str, Any] = {}
    token = _kept.set(replies)
    try:
        yield replies
    finally:
        _kept.reset(token)


def ask(service: Service, path: str, params: Mapping[str, str], purpose: str) -> tuple[Any, LayerQuery]:
    reply = service.get(path, params)
    with expected_shape(service.name):
        body = json.loads(reply.body)
        written = json.dumps(body, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
    url = f"{service.url.rstrip('/')}{path}?{urlencode(params)}"
    if (kept := _kept.get()) is not None:
        kept[url] = body
    return body, LayerQuery(purpose=purpose, url=url, sha256=sha256(written))
