"""The outbound guard, as the operator has set it for the current organization."""

from collections.abc import Iterator, Mapping
from itertools import cycle
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from orgs.infra import database
from orgs.organizations import current_org
from orgs.scope import org_id_if_any
from truthlock.core.grants import EVERYONE, granted, split_owner
from truthlock.core.outbound import DEFAULT_PORTS, Guard, Route

_PORTS = DEFAULT_PORTS | {"redis": 6379, "rediss": 6379}
_POSTGRES_PORT = 5432


class _ConnectionReleasingGuard(Guard):
    def route(self, host: str, port: int, *, is_https: bool = False) -> Route:
        database.release_connection()  # A slow host must not keep a connection from the pool.
        return super().route(host, port, is_https=is_https)


def guard() -> Guard:
    entries = settings.ALLOWED_PRIVATE_HOSTS
    names_an_org = any(owner not in (None, EVERYONE) for owner, _ in map(split_owner, entries))
    slug = current_org().slug if names_an_org and org_id_if_any() else None
    return _ConnectionReleasingGuard(
        granted(entries, slug), own_services=list(_own_services()), proxy=settings.OUTBOUND_PROXY
    )


def _own_services() -> Iterator[tuple[str, int]]:
    for url in filter(None, (settings.REDIS_URL, settings.OUTBOUND_PROXY, *settings.AWS_ENDPOINTS.values())):
        parts = urlsplit(url)
        yield parts.hostname or "localhost", parts.port or _PORTS[parts.scheme]
    if database.is_postgres():
        yield from postgres_servers(settings.DATABASES["default"]["OPTIONS"])


def postgres_servers(options: Mapping[str, Any]) -> Iterator[tuple[str, int]]:
    """A URL may name several servers, with one port for all, or a Unix socket, whose server is on this machine."""
    hosts = str(options.get("hostaddr") or options.get("host", "")).lower().split(",")
    ports = str(options.get("port", "")).split(",")
    for host, port in zip(hosts, cycle(ports)):
        is_socket = not host or host.startswith(("/", "@"))
        yield "localhost" if is_socket else host, int(port or _POSTGRES_PORT)
