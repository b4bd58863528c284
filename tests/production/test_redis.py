"""What goes to Redis, and what is taken from it, against a stand-in that speaks its protocol."""

import pickle
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from ipaddress import ip_address
from uuid import uuid4

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from kombu.exceptions import ContentDisallowed
from kombu.serialization import loads, prepare_accept_content
from redis import RedisError

from orgs.infra.shared_redis import Cache
from orgs.jobs.broker import celery_on
from tests.proofs.anchors.services import Certifier, new_key, pem

PASSWORD = "the-password-of-redis"
LOOPBACK = x509.IPAddress(ip_address("127.0.0.1"))


class Commands(socketserver.BaseRequestHandler):
    def handle(self):
        tls = self.server.tls
        with suppress(OSError), tls.wrap_socket(self.request, server_side=True) if tls else self.request as line:
            stream = line.makefile("rb")
            while count := stream.readline():
                words = [stream.read(int(stream.readline()[1:]) + 2)[:-2] for _ in range(int(count[1:]))]
                self.server.heard += words
                line.sendall(self.reply(*words))

    def reply(self, command, *words):
        held = self.server.held
        match command:
            case b"HELLO":
                return b"%1\r\n+proto\r\n:3\r\n"
            case b"PING":
                return b"+PONG\r\n"
            case b"MGET":
                return b"*%d\r\n" % len(words) + b"".join(self.reply(b"GET", key) for key in words)
            case b"GET":
                return b"$%d\r\n%s\r\n" % (len(held[words[0]]), held[words[0]]) if words[0] in held else b"_\r\n"
            case b"SET":
                held[words[0]] = words[1]
        return b"+OK\r\n"


@contextmanager
def stand_in(tls=None):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Commands) as server:
        server.daemon_threads = True
        server.tls = tls
        server.held = {}
        server.heard = []
        server.url = f"{'rediss' if tls else 'redis'}://:{PASSWORD}@127.0.0.1:{server.server_address[1]}/0"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    "value",
    [7, 1.5, True, None, "7", "冷却機\0", b"text", b"\x80\xff", uuid4(), [1.5], {"day": date(2025, 9, 2)}],
    ids=lambda value: type(value).__name__,
)
def test_what_is_cached_comes_back_as_it_was(value):
    with stand_in() as redis:
        cache = Cache(redis.url, {})
        cache.set("key", value)
        back = cache.get("key", "absent")
    assert (back, type(back), len(redis.held)) == (value, type(value), 1)


class Marker:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_what_is_not_our_json_counts_as_absent_and_is_never_unpickled(tmp_path):
    marker = Marker(tmp_path / "unpickled")
    left = [pickle.dumps(marker), pickle.dumps(marker, 0), b"", b'{"__type__": "uuid", "__value__": 1}']
    with stand_in() as redis:
        cache = Cache(redis.url, {})
        for data in left:
            redis.held[cache.make_key("key").encode()] = data
            assert cache.get("key", "absent") == "absent"
            assert cache.get_many(["key"]) == {}
        assert redis.heard.count(b"GET") == len(left)
    assert not marker.path.exists()


def test_a_worker_takes_no_pickled_message():
    accepted = prepare_accept_content(celery_on(None).conf.accept_content)
    with pytest.raises(ContentDisallowed):
        loads(pickle.dumps([]), "application/x-python-serialize", "binary", accept=accepted)


def certified(folder, name):
    """Return a server's side of TLS, and the file of the root that vouches for it."""
    certifier = Certifier("Root")
    key = new_key()
    draft = certifier.draft(x509.Name.from_rfc4514_string("CN=Redis"), key.public_key(), timedelta(days=1))
    certificate = certifier.sign(draft.add_extension(x509.SubjectAlternativeName([name]), False))
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()
    (folder / "server.pem").write_text(pem(certificate) + private)
    (folder / "root.pem").write_text(pem(certifier.root))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem")
    return context, folder / "root.pem"


def as_broker(url):
    with celery_on(url).connection_for_write() as connection, suppress(RedisError):
        connection.transport.create_channel(connection.transport).close()


def as_cache(url):
    Cache(url, {}).get("key")


@pytest.mark.parametrize("connect", [as_broker, as_cache])
@pytest.mark.parametrize(
    ("name", "query", "is_trusted"),
    [
        (LOOPBACK, "", False),
        (LOOPBACK, "?ssl_ca_certs={root}", True),
        (LOOPBACK, "?ssl_ca_certs={root}&ssl_cert_reqs=CERT_REQUIRED", True),
        (x509.DNSName("another.example"), "?ssl_ca_certs={root}", False),
    ],
)
def test_the_password_goes_only_to_a_redis_whose_certificate_holds(tmp_path, connect, name, query, is_trusted):
    tls, root = certified(tmp_path, name)
    with stand_in(tls) as redis:
        connect(redis.url + query.format(root=root))
    assert (PASSWORD.encode() in redis.heard) == is_trusted
