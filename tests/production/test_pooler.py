"""PostgreSQL behind a pooler, which refuses a connection that starts with settings that it does not track."""

import socketserver
import struct
import threading
from contextlib import contextmanager

import psycopg
import pytest
from django.db.utils import ConnectionHandler

from orgs.infra import database
from tests.stack.servers import Postgres
from truthlock.settings import databases

TRACKED = {b"user", b"database", b"application_name", b"client_encoding", b"datestyle", b"timezone"}
REPORTED = {b"server_version": b"17.0", b"client_encoding": b"UTF8", b"TimeZone": b"UTC"}


class PgBouncer(socketserver.StreamRequestHandler):
    """It starts a connection as the real one does, and then says yes to every query."""

    def handle(self):
        names = self.read_body()[4:].split(b"\0")[::2]
        if untracked := set(names) - TRACKED - {b""}:
            self.send(b"E", b"SFATAL\0C08P01\0Munsupported startup parameter: %s\0\0" % min(untracked))
            return
        self.send(b"R", bytes(4))
        for name, value in REPORTED.items():
            self.send(b"S", b"%s\0%s\0" % (name, value))
        self.send(b"Z", b"I")
        while self.rfile.read(1) == b"Q":
            self.server.queries.append(self.read_body().rstrip(b"\0").decode())
            self.send(b"C", b"SET\0")
            self.send(b"Z", b"I")

    def read_body(self):
        return self.rfile.read(int.from_bytes(self.rfile.read(4)) - 4)

    def send(self, kind, body):
        self.wfile.write(kind + struct.pack("!I", len(body) + 4) + body)


@pytest.fixture
def pooler():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), PgBouncer) as server:
        server.daemon_threads = True
        server.queries = []
        server.url = f"postgresql://app@127.0.0.1:{server.server_address[1]}/app?sslmode=disable&gssencmode=disable"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def connected(django_db_blocker):
    @contextmanager
    def connect(url):
        connection = ConnectionHandler({"default": {}, "own": databases.postgres(url, connections=1)})["own"]
        with django_db_blocker.unblock():
            try:
                connection.ensure_connection()
                yield connection
            finally:
                connection.close()
                connection.close_pool()

    return connect


def test_a_pooler_takes_the_connection_and_the_time_limits_are_set_once(pooler, connected):
    with connected(pooler.url) as connection:
        connection.close()
        connection.ensure_connection()
    assert [query for query in pooler.queries if query] == [
        "SET lock_timeout = '10s'",
        "SET idle_in_transaction_session_timeout = '60s'",
    ]


def test_the_stand_in_refuses_what_pgbouncer_does(pooler):
    with pytest.raises(psycopg.OperationalError, match="unsupported startup parameter: options"):
        psycopg.connect(pooler.url, options="-c lock_timeout=10s")


@pytest.mark.service
@pytest.mark.parametrize(("query", "lock_timeout"), [("", "10s"), ("?options=-c%20lock_timeout%3D3s", "3s")])
def test_the_time_limits_outlast_the_setup_lock_and_yield_to_the_operators(connected, monkeypatch, query, lock_timeout):
    with Postgres() as postgres, connected(postgres.create_database("limits") + query) as connection:

        def shown(name):
            with connection.cursor() as cursor:
                return cursor.execute(f"SHOW {name}").fetchone()[0]

        monkeypatch.setattr(database, "connection", connection)
        with database.setup_lock():
            assert shown("lock_timeout") == "0"
        assert (shown("lock_timeout"), shown("idle_in_transaction_session_timeout")) == (lock_timeout, "1min")
