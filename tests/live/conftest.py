"""Each test that takes `services` has two forms: one on stand-ins, which always runs, and one that is live."""

import os
import socket

import pytest
from django.core.cache import cache

from tests.live.consent import why_not
from tests.live.played import PlayedServices
from tests.live.real import RealServices


@pytest.fixture(params=["stand-in", pytest.param("live", marks=pytest.mark.live)])
def services(request, settings, monkeypatch, tmp_path):
    if request.param == "live":
        if reason := why_not(os.environ, publishes=bool(request.node.get_closest_marker("publishes"))):
            pytest.skip(reason)
        settings.OUTBOUND_PROXY = os.environ.get("TRUTHLOCK_TEST_OUTBOUND_PROXY") or None
        yield RealServices(os.environ)
        return
    _keep_to_loopback(monkeypatch)
    monkeypatch.setattr("connectors.outside.resilience.rate_limit._reserve_start", lambda *booking: 0)
    cache.clear()  # Ports are used again, and a pause is kept by port.
    with PlayedServices(tmp_path) as played:
        yield played


def _keep_to_loopback(monkeypatch):
    """Most of these services have a public address as their default, which a stand-in might forget to replace."""
    resolve = socket.getaddrinfo

    def loopback(host, *args, **kwargs):
        if host not in ("127.0.0.1", "localhost"):
            pytest.fail(f"{host} was looked up")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", loopback)
