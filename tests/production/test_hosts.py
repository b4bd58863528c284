"""The names that the server answers to."""

import pytest
from django.test import Client

from interfaces.cli.web_process import advise_on_hosts
from truthlock.environment import Environment


def status(path, host):
    return Client().get(path, headers={"Host": host}).status_code


@pytest.mark.parametrize(
    "path", ["/", "/api/v1/verifications", "/console/", "/mcp", "/verify/abc", "/static/any.css", "/healthy"]
)
def test_every_route_refuses_another_host_and_says_what_to_set(database, path):
    reply = Client().get(path, headers={"Host": "elsewhere.example"})
    assert (reply.status_code, reply.json()["code"]) == (400, "unknown_host")
    assert "TRUTHLOCK_ALLOWED_HOSTS" in reply.json()["detail"]


def test_a_browser_is_told_too(database):
    reply = Client().get("/", headers={"Host": "elsewhere.example", "Accept": "text/html"})
    assert (reply.status_code, "TRUTHLOCK_ALLOWED_HOSTS" in reply.text) == (400, True)


def test_loopback_the_public_url_and_listed_names_are_answered(database, settings):
    given = {"TRUTHLOCK_PUBLIC_URL": "http://[fd00::5]:8000", "TRUTHLOCK_ALLOWED_HOSTS": "Lock.example"}
    settings.ALLOWED_HOSTS = Environment.read(given).hosts
    for host in ("localhost:8000", "127.0.0.1", "[::1]:8000", "[fd00::5]:8000", "lock.example"):
        assert status("/api/v1/verifications", host) == 401
    assert status("/api/v1/verifications", "localhost.example") == 400


def test_a_probe_may_call_the_machine_by_its_address(database):
    assert [status(path, "10.0.0.5:8000") for path in ("/health", "/health/live", "/metrics")] == [200, 200, 404]


def test_serving_beyond_loopback_with_no_name_says_what_to_set(settings, capsys):
    advise_on_hosts("http://127.0.0.1:8000")
    assert capsys.readouterr().err == ""
    advise_on_hosts("http://0.0.0.0:8000")
    assert "TRUTHLOCK_PUBLIC_URL" in capsys.readouterr().err
    settings.PUBLIC_URL = "https://lock.example"
    advise_on_hosts("http://0.0.0.0:8000")
    assert capsys.readouterr().err == ""
