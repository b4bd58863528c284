"""Leaving through a proxy. It plays the far host itself, under names that nothing else can resolve."""

import ssl
from base64 import b64encode
from contextlib import contextmanager
from dataclasses import replace
from ipaddress import ip_address

import pytest

from orgs.outbound import guard
from tests.core.test_outbound import certificate_for, dripping, raw_server
from truthlock.core import outbound
from truthlock.core.outbound import Guard, OutboundError

CONNECTED = b"HTTP/1.1 200 Connection established\r\n\r\n"
LOGIN = b"Proxy-Authorization: Basic " + b64encode(b"me:hu@sh")


def unknown(host):
    raise OutboundError("It was not found.")


@contextmanager
def behind_proxy(serve):
    """Yield a guard whose proxy hands its connection to `serve`, and a list of what the proxy was asked."""
    asked = []

    def proxy(connection):
        asked.append(connection.recv(65_536))
        serve(connection)

    with raw_server(proxy) as port:
        yield Guard(["db.test:3306"], unknown, proxy=f"http://me:hu%40sh@127.0.0.1:{port}"), asked


def test_https_goes_through_the_proxy_and_the_site_must_still_prove_its_name(tmp_path):
    certificate, key = certificate_for("kb.test")
    (tmp_path / "pair.pem").write_text(certificate + key)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "pair.pem")
    trusted = ssl.create_default_context(cadata=certificate)

    def serve(connection):
        connection.sendall(CONNECTED)
        with context.wrap_socket(connection, server_side=True) as secured:
            assert LOGIN not in secured.recv(65_536)
            secured.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")

    with behind_proxy(serve) as (proxied, asked):
        assert replace(proxied, tls=lambda: trusted).request("GET", "https://kb.test/search").body == b"ok"
    assert asked[0].startswith(b"CONNECT kb.test:443 ")
    assert LOGIN in asked[0]
    with behind_proxy(serve) as (proxied, _), pytest.raises(OutboundError, match=r"certificate of other\.test"):
        replace(proxied, tls=lambda: trusted).request("GET", "https://other.test/")


def test_a_database_is_reached_through_the_proxy_with_its_greeting_whole():
    with (
        behind_proxy(lambda connection: connection.sendall(CONNECTED + b"hello")) as (proxied, asked),
        proxied.tunnel("db.test", 3306, timeout=30) as opened,
    ):
        assert b"".join(iter(lambda: opened.recv(9), b"")) == b"hello"
    assert asked[0].startswith(b"CONNECT db.test:3306 ")
    assert LOGIN in asked[0]


def test_a_proxy_that_refuses_is_named_as_the_cause():
    def refuse(connection):
        connection.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")

    refused = "TRUTHLOCK_OUTBOUND_PROXY did not connect"
    with behind_proxy(refuse) as (proxied, _), pytest.raises(OutboundError, match=refused):
        proxied.request("GET", "https://kb.test/")
    with (
        behind_proxy(refuse) as (proxied, _),
        pytest.raises(OutboundError, match=refused),
        proxied.tunnel("db.test", 3306, timeout=30),
    ):
        pass


@pytest.fixture
def over_http(monkeypatch):
    """Ask an unlisted site through the proxy. Loopback passes for its public address, so no other is ever named."""
    monkeypatch.setattr(outbound, "is_public", lambda address: True)

    def ask(answer, **options):
        def serve(connection):
            connection.sendall(CONNECTED)
            received = b""
            while not received.endswith(b"news") and (more := connection.recv(65_536)):
                received += more
            asked.append(received)
            answer(connection)

        with behind_proxy(serve) as (proxied, asked):
            proxied = replace(proxied, lookup=lambda host: [ip_address("127.0.0.1")])
            return proxied.request("POST", "http://site.test/in?a=1", content=b"news", **options), asked

    return ask


@pytest.mark.parametrize(
    "rest", [b"Content-Length: 2\r\n\r\nok", b"Transfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n", b"\r\nok"]
)
def test_plain_http_goes_to_the_checked_address_and_keeps_its_host_name(over_http, rest):
    reply, (to_proxy, to_site) = over_http(lambda it: it.sendall(b"HTTP/1.1 200 OK\r\nX-Name: caf\xe9\r\n" + rest))
    assert (reply.status, reply.headers["x-name"], reply.body) == (200, "café", b"ok")
    assert to_proxy.startswith(b"CONNECT 127.0.0.1:80 ")
    assert to_site.startswith(b"POST /in?a=1 HTTP/1.1\r\n")
    assert (to_site.lower().count(b"\r\nhost: "), b" site.test\r\n" in to_site, LOGIN in to_site) == (1, True, False)


@pytest.mark.parametrize(
    ("answer", "options", "reason"),
    [
        (lambda it: it.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nok"), {}, "failed"),
        (lambda it: it.sendall(b"hello\r\n"), {}, "failed"),
        (lambda it: it.sendall(b"HTTP/1.1 200 OK\r\n\r\n" + bytes(99)), {"most_bytes": 50}, "larger than"),
        (dripping(b"HTTP/1.1 200 OK\r\nX-Slow: "), {"timeout": 0.2}, "did not answer"),
    ],
)
def test_such_a_reply_must_be_whole_and_within_its_limits(over_http, answer, options, reason):
    with pytest.raises(OutboundError, match=reason):
        over_http(answer, **options)


def test_plain_http_to_a_listed_name_is_forwarded_by_the_proxy(server):
    proxied = Guard(["hooks.test:80"], unknown, proxy=server.url)
    assert proxied.request("POST", "http://hooks.test/in", content=b"news").ok
    assert (server.requests[0].path, server.requests[0].body) == ("http://hooks.test/in", b"news")


def test_a_listed_private_host_is_reached_directly(server, settings):
    with raw_server(lambda connection: None) as port:
        settings.OUTBOUND_PROXY = f"http://127.0.0.1:{port}"
        assert guard().proxy == settings.OUTBOUND_PROXY
        assert guard().request("GET", f"{server.url}/search").ok
    assert server.requests[0].path == "/search"
