import asyncio

import pytest
from truthlock_client import AsyncTruthLock, TruthLock, calls

from tests.sdk.live import serving, working


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(calls, "_FIRST_PAUSE", 0.001)


@pytest.fixture(scope="package")
def site(migrated_database):
    with serving() as url:
        yield url


class Awaited:
    """The async client, with each call run to its end."""

    def __init__(self, *args, **options):
        self._client = AsyncTruthLock(*args, **options)
        self._runner = asyncio.Runner()

    def __getattr__(self, name):
        return lambda *args, **options: self._runner.run(getattr(self._client, name)(*args, **options))

    def close(self):
        self.aclose()
        self._runner.close()


@pytest.fixture(params=[TruthLock, Awaited], ids=["sync", "async"])
def connect(request):
    clients = []

    def connect(*args, **options):
        clients.append(request.param(*args, **options))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()


@pytest.fixture
def client(connect, site, tenant):
    with working(tenant):
        yield connect(site, tenant.key("application"))
