import pytest
from django.core.cache import cache


@pytest.fixture(autouse=True)
def _unpaced(monkeypatch):
    """A loopback server needs no rest, and one test's 429 must not pause the next that gets its port."""
    monkeypatch.setattr("connectors.outside.resilience.rate_limit._reserve_start", lambda *booking: 0)
    cache.clear()
