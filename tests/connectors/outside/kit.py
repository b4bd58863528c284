"""What the connectors' tests share: the documentation's examples, and a line to a store that can be made to fail."""

import re
import selectors
import socket
import socketserver
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
import yaml
from pydantic import TypeAdapter

from connectors.base import ConnectorUnavailableError
from connectors.outside.registry import ConnectorSpec, connect
from interfaces.orgfile.schema import OrgFile
from tests.doubles import HashingEmbedder
from tests.tenants import CHARGE
from truthlock.core.schema import FieldError, parse

DOCS = Path(__file__).parents[3] / "docs/reference"
SECRET = "s3cret-of-the-tenant"
ARTICLE = {"id": "a1", "title": "R5 manual", "body": CHARGE, "revision": "4", "issued": "2025-03-01", "expires": None}
AWKWARD = (
    "chiller'; DROP TABLE articles; --",
    'chiller" }} UNION { ?s ?p ?text } # \\u0022 \\',
    "chiller AND NOT (site:elsewhere title:* !bang) %s %(claim)s :limit $limit ? ${KB_TOKEN}",
    "chiller\x00\r\n\t 冷却機 🙂",
)
"""Claims that are syntax in some query language."""


@cache
def examples():
    blocks = re.findall(r"```yaml\n(- .*?)```", "".join(map(_page, ("connectors", "scholarly"))), re.DOTALL)
    return {config["type"]: config for block in blocks for config in yaml.safe_load(block)}


def _page(name):
    return (DOCS / f"{name}.md").read_text()


def spec_of(config):
    return TypeAdapter(ConnectorSpec).validate_python(config)


def connector(config, **changes):
    return connect(spec_of(config | changes), HashingEmbedder())


def search(config, claim=CHARGE, **changes):
    return connector(config, **changes).search(claim, limit=8)


def refusal(config, claim=CHARGE, **changes):
    """Return why a search was refused. A fault that only the breaker's last resort caught fails the test."""
    with pytest.raises(ConnectorUnavailableError) as caught:
        search(config, claim, **changes)
    assert "unexpected" not in caught.value.message
    assert SECRET not in caught.value.message
    return caught.value.message


def asked(request):
    return dict(parse_qsl(urlsplit(request.path).query))


class Line:
    """Carries bytes to a loopback port. `fault` is None, "down", "slow", or bytes to answer with instead."""

    def __init__(self, port):
        self.fault = None
        self.calls = 0
        line = self

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                line.calls += 1
                with suppress(OSError):
                    line._serve(self.request, port)

        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads = True
        self.port = self._server.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def _serve(self, near, port):
        fault = self.fault
        if fault is None:
            with socket.create_connection(("127.0.0.1", port)) as far:
                _carry(near, far)
        elif fault != "down":
            if fault != "slow":
                near.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(fault), fault))
                near.shutdown(socket.SHUT_WR)
            while near.recv(65_536):
                pass


def _carry(near, far):
    with selectors.DefaultSelector() as selector:
        selector.register(near, selectors.EVENT_READ, far)
        selector.register(far, selectors.EVENT_READ, near)
        while True:
            for ready, _ in selector.select():
                if not (chunk := ready.fileobj.recv(65_536)):
                    return
                ready.data.sendall(chunk)


def port_of(server):
    return int(server.url.rpartition(":")[2])


def mistake(config):
    """Return the place and the problem that an organization file with this connector is refused for."""
    with pytest.raises(FieldError) as caught:
        parse(OrgFile, {"org": {"slug": "any"}, "hierarchy": {"tiers": []}, "connectors": [config]})
    return caught.value.message.removeprefix("connectors[0]")
