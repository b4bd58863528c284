import gzip
import logging
import socket
import ssl
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from truthlock.core.destinations import is_public
from truthlock.core.outbound import Guard, OutboundError, Route

LOOPBACK = ip_address("127.0.0.1")
LOCAL = Guard(["127.0.0.1"], lambda host: [LOOPBACK])
"""Takes every name for loopback, and may go there."""


def resolving_to(*addresses, allowed=()):
    return Guard(allowed, lambda host: [ip_address(address) for address in addresses])


@contextmanager
def raw_server(serve):
    """Yield a loopback port, on which `serve` is given the first connection."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def run():
            with suppress(OSError), listener.accept()[0] as connection:
                serve(connection)

        threading.Thread(target=run, daemon=True).start()
        yield listener.getsockname()[1]


def dripping(start):
    def serve(connection):
        connection.sendall(start)
        while True:
            connection.sendall(b"a")
            time.sleep(0.01)

    return serve


@pytest.mark.parametrize(
    "address",
    """0.0.0.0 10.1.2.3 100.100.100.200 127.0.0.2 168.63.129.16 169.254.169.254 172.16.0.1 192.0.0.192 192.168.1.1
    224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2001::1 2002:7f00:1::
    fd00:ec2::254 fe80::1 fec0::1 ff02::1""".split(),  # noqa: SIM905
)
def test_an_inner_address_is_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:4700::1111", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"])
def test_an_outer_address_is_public(address):
    assert is_public(ip_address(address))


def test_one_private_address_among_a_hosts_bars_it():
    with pytest.raises(OutboundError, match="TRUTHLOCK_ALLOWED_PRIVATE_HOSTS"):
        resolving_to("93.184.216.34", "10.0.0.5").route("kb.test", 80)


@pytest.mark.parametrize("entry", ["kb.test", "10.0.0.5", "10.0.0.0/24"])
def test_the_operator_opens_a_host_an_address_or_a_network_and_no_more(entry):
    assert resolving_to("10.0.0.5", allowed=[entry]).route("KB.test", 80) == Route(["10.0.0.5"])
    with pytest.raises(OutboundError):
        resolving_to("10.0.1.5", allowed=[entry]).route("other.kb.test", 80)


def test_neither_a_request_nor_a_tunnel_reaches_an_unlisted_address(server):
    closed = resolving_to("127.0.0.1")
    port = int(server.url.rpartition(":")[2])
    with pytest.raises(OutboundError, match="private address"):
        closed.request("GET", server.url)
    with pytest.raises(OutboundError, match="private address"), closed.tunnel("db.test", port, timeout=5):
        pass
    assert server.requests == []


def test_the_host_is_resolved_once_and_keeps_its_name(server):
    lookups = []
    guard = Guard(["127.0.0.1"], lambda host: lookups.append(host) or [LOOPBACK])
    url = server.url.replace("127.0.0.1", "kb.test")
    assert guard.request("GET", f"{url}/?a=1", params={"q": "b&c"}, headers={"host": "other.test"}).ok
    assert lookups == ["kb.test"]
    assert (server.requests[0].headers["host"], server.requests[0].path) == (url[7:], "/?a=1&q=b%26c")


def test_a_redirect_is_not_followed(server):
    server.answer = lambda request: (302, b"", {"Location": "/next"})
    assert LOCAL.request("GET", server.url).status == 302
    assert len(server.requests) == 1


def test_no_proxy_is_taken_from_the_environment_and_no_url_is_logged(server, monkeypatch, caplog):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy", raising=False)
    with caplog.at_level(logging.DEBUG):
        LOCAL.request("GET", f"{server.url}/search?key=hush")
    assert server.requests[0].path == "/search?key=hush"  # A proxy would be sent the whole URL.
    assert "hush" not in caplog.text


@pytest.mark.parametrize("url", ["ftp://kb.test/", "http://me:hush@kb.test/", "kb.test", "http://kb.test:99999/"])
def test_only_a_plain_web_url_is_taken(url):
    with pytest.raises(OutboundError, match="malformed"):
        Guard(lookup=pytest.fail).request("GET", url)


@pytest.mark.parametrize("packed", [False, True])
def test_a_reply_is_capped_in_size(server, packed):
    body = b"a" * 5_000
    server.answer = lambda request: (200, gzip.compress(body), {"Content-Encoding": "gzip"}) if packed else (200, body)
    assert LOCAL.request("GET", server.url, most_bytes=5_000).body == body
    with pytest.raises(OutboundError, match="larger than 4,999 bytes"):
        LOCAL.request("GET", server.url, most_bytes=4_999)


@pytest.mark.parametrize(
    ("body", "headers"),
    [(b"half", {"Content-Length": 8}), (gzip.compress(b"whole")[:-6], {"Content-Encoding": "gzip"})],
    ids=["plain", "packed"],
)
def test_a_reply_that_is_cut_short_is_no_reply(server, body, headers):
    server.answer = lambda request: (200, body, headers)
    with pytest.raises(OutboundError, match="failed"):
        LOCAL.request("GET", server.url)


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nSlow: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["header", "body"])
def test_a_reply_that_drips_is_capped_in_time(start):
    with raw_server(dripping(start)) as port, pytest.raises(OutboundError, match=r"within 0\.2 seconds"):
        LOCAL.request("GET", f"http://kb.test:{port}/", timeout=0.2)


def read_all(port, **limits):
    with LOCAL.tunnel("db.test", port, **limits) as opened:
        while opened.recv(65_536):
            pass
        raise ConnectionError("as a driver does when its socket ends")


def test_a_tunnel_carries_both_ways():
    with raw_server(lambda it: it.sendall(it.recv(9).upper())) as port, LOCAL.tunnel("db.test", port, timeout=30) as it:
        it.sendall(b"ping")
        assert it.recv(9) == b"PING"


def test_a_driver_can_say_goodbye_to_a_server_that_has_hung_up():
    """PostgreSQL refuses a login and hangs up. An error from the driver's goodbye would hide the reason."""
    with raw_server(lambda it: it.sendall(b"refused")) as port, LOCAL.tunnel("db.test", port, timeout=30) as it:
        assert b"".join(iter(lambda: it.recv(9), b"")) == b"refused"
        for _ in range(100):
            it.sendall(b"goodbye" * 1_000)


def test_a_tunnel_ends_though_its_driver_keeps_a_copy_of_the_socket():
    with raw_server(lambda it: None) as port, LOCAL.tunnel("db.test", port, timeout=30) as it:
        kept = it.dup()
    with kept, pytest.raises(BrokenPipeError):
        kept.sendall(b"late")


def test_a_tunnel_is_capped_in_time_and_size():
    with raw_server(dripping(b"")) as port, pytest.raises(OutboundError, match=r"within 0\.2 seconds"):
        read_all(port, timeout=0.2)
    with raw_server(dripping(b"a" * 200)) as port, pytest.raises(OutboundError, match="larger than 100 bytes"):
        read_all(port, timeout=30, most_bytes=100)


def certificate_for(host):
    key = ec.generate_private_key(ec.SECP256R1())
    now = datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={host}")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    signed = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return signed.public_bytes(pem).decode(), secret.decode()


def test_a_certificate_must_fit_the_name_and_not_the_address(tmp_path):
    certificate, key = certificate_for("kb.test")
    (tmp_path / "pair.pem").write_text(certificate + key)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "pair.pem")
    trusting = replace(LOCAL, tls=lambda: ssl.create_default_context(cadata=certificate))

    def serve(connection):
        with context.wrap_socket(connection, server_side=True) as secured:
            secured.recv(65_536)
            secured.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")

    with raw_server(serve) as port:
        assert trusting.request("GET", f"https://kb.test:{port}/").body == b"ok"
    with raw_server(serve) as port, pytest.raises(OutboundError, match=r"certificate of other\.test"):
        trusting.request("GET", f"https://other.test:{port}/")


def test_packed_bytes_are_never_taken_for_the_reply(server):
    server.answer = lambda request: (200, gzip.compress(b"whole"), {"Content-Encoding": request.path[1:]})
    assert LOCAL.request("GET", f"{server.url}/X-GZIP").body == b"whole"
    for packing in ("br", "gzip,br"):
        with pytest.raises(OutboundError, match="DecodingError"):
            LOCAL.request("GET", f"{server.url}/{packing}")
