"""The one way out to an address that a tenant chose.

The host is resolved once, every address is checked, and the connection goes to a checked address. So a name cannot
pass the check and then point somewhere else. Redirects are not followed.

A proxy resolves a name again, so it is given one only if a certificate must prove it, or the operator lists it.
"""

import ipaddress
import re
import selectors
import socket
import ssl
import threading
import time
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from http.client import HTTPConnection, HTTPException, IncompleteRead
from typing import Annotated, Any

import httpx
from pydantic import AfterValidator

from truthlock.core.destinations import Address, AllowedHost, is_metadata, is_public, is_same_machine
from truthlock.core.errors import UnavailableError

MAX_REPLY_BYTES = 10_000_000
DEFAULT_PORTS = {"http": 80, "https": 443}

_LONGEST_PROXY_REPLY = 16_384
_OTHER_ENCODINGS = ("br", "compress", "deflate", "zstd")


class OutboundError(UnavailableError):
    """No usable reply. The message names at most the host, since the rest of a URL may be a secret."""

    code = "outbound_failed"


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def _web_url(text: str) -> str:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 80) < 65_536:
        raise ValueError("this must be an http or https URL")
    if url.userinfo:
        raise ValueError("a URL must not hold credentials; send them in a header, as ${NAME}")
    return text


WebUrl = Annotated[str, AfterValidator(_web_url)]


def _lookup(host: str) -> list[Address]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise OutboundError(f"The host {host} was not found.") from error
    return list(dict.fromkeys(ipaddress.ip_address(entry[4][0]) for entry in found))


@cache
def _default_tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@dataclass(frozen=True)
class Route:
    hosts: Sequence[str]
    """The checked addresses to try in turn, or the one address or name to ask the proxy for."""
    proxy: str | None = None


@dataclass(frozen=True)
class Guard:
    allowed_private: Sequence[str] = ()
    """The hosts and networks that the operator has opened to this tenant, as `AllowedHost` reads them."""
    lookup: Callable[[str], list[Address]] = _lookup
    own_services: Sequence[tuple[str, int]] = ()
    """The host and port of the installation's own database and the like."""
    proxy: str | None = None
    tls: Callable[[], ssl.SSLContext] = _default_tls

    def route(self, host: str, port: int, *, is_https: bool = False) -> Route:
        """Return the route to a host, or raise OutboundError if any of its addresses is off limits."""
        host = host.lower()
        try:
            found = self.lookup(host)
        except OutboundError:
            if not self.proxy:
                raise
            return self._route_to_unresolved(host, port, is_https)
        for address in found:
            self._require_permitted(host, address, port)
        return self._route_to(host, port, found, is_https)

    @property
    def _allowed_hosts(self) -> list[AllowedHost]:
        return [AllowedHost.read(entry) for entry in self.allowed_private]

    def _is_listed(self, host: str, port: int) -> bool:
        return any(allowed.allows_name(host, port) for allowed in self._allowed_hosts)

    def _is_listed_exactly(self, place: str | Address, port: int) -> bool:
        return any(allowed.is_exactly(place, port) for allowed in self._allowed_hosts)

    def _require_permitted(self, host: str, address: Address, port: int) -> None:
        if is_public(address) or self._is_listed_exactly(address, port):
            return
        is_allowed = any(allowed.allows_address(address, port) for allowed in self._allowed_hosts)
        if not is_allowed and not self._is_listed(host, port):
            raise OutboundError(
                f"The host {host} has a private address. "
                f"The operator can list it, with port {port}, in TRUTHLOCK_ALLOWED_PRIVATE_HOSTS."
            )
        # A network, a whole host or a name that a tenant controls may take these in without the operator's knowing.
        if is_metadata(address) or self._is_unshared_service(address, port):
            raise OutboundError(f"Port {port} of {host} is kept for the installation's own use.")

    def _route_to(self, host: str, port: int, found: Sequence[Address], is_https: bool) -> Route:
        if not self.proxy or not all(map(is_public, found)):
            return Route([str(address) for address in found])
        if is_https or self._is_listed(host, port):
            return Route([host], self.proxy)
        # The proxy is asked once, and not every proxy has a way to IPv6.
        return Route([str(min(found, key=lambda address: address.version))], self.proxy)

    def _route_to_unresolved(self, host: str, port: int, is_https: bool) -> Route:
        if self._is_listed(host, port) or (is_https and port == DEFAULT_PORTS["https"]):
            return Route([host], self.proxy)
        raise OutboundError(
            f"The host {host} was not found. The proxy is asked for such a name only over https on port 443, "
            "or if the operator lists it in TRUTHLOCK_ALLOWED_PRIVATE_HOSTS."
        ) from None

    def _is_unshared_service(self, address: Address, port: int) -> bool:
        hosts = (host for host, own_port in self.own_services if own_port == port)
        return any(self._may_be_at(host, address) for host in hosts if not self._is_listed_exactly(host, port))

    def _may_be_at(self, host: str, address: Address) -> bool:
        try:
            return any(is_same_machine(address, own) for own in self.lookup(host))
        except OutboundError:
            return True

    def request(
        self,
        method: str,
        url: str,
        *,
        params: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        content: bytes | None = None,
        timeout: float = 10,
        most_bytes: int = MAX_REPLY_BYTES,
    ) -> Reply:
        """Send one request. The whole reply must arrive within the timeout, and within `most_bytes`."""
        try:
            target = httpx.URL(_web_url(url))
            if params:
                target = target.copy_merge_params(params)
        except (ValueError, httpx.InvalidURL):
            raise OutboundError("The URL is malformed, or too long.") from None
        host = target.raw_host.decode()
        budget = _Budget(host, timeout, most_bytes)
        port = target.port or DEFAULT_PORTS[target.scheme]
        route = self.route(host, port, is_https=target.scheme == "https")
        try:
            sent = httpx.Headers({"User-Agent": "TruthLock"})
            sent.update(headers)
            sent.update({"Host": target.netloc.decode(), "Accept-Encoding": "identity"})
            if route.proxy and host not in route.hosts:
                # A proxy that forwards a request puts the address in place of `Host`, which loses the site's name.
                with _connect(route, port, budget) as connection:
                    request = httpx.Request(method, target, headers=sent, content=content)
                    return _exchange(connection, request, budget)
            # A transport, unlike a client, logs no URL and takes no proxy or login from the environment.
            with httpx.HTTPTransport(verify=self.tls(), proxy=route.proxy) as transport, budget.enforced() as trace:
                for address, connect_seconds in budget.attempts(route.hosts):
                    timeouts = httpx.Timeout(timeout, connect=connect_seconds).as_dict()
                    options = {"sni_hostname": host, "timeout": timeouts, "trace": trace}
                    pinned = target.copy_with(host=address)
                    request = httpx.Request(method, pinned, headers=sent, content=content, extensions=options)
                    try:
                        return _read(transport.handle_request(request), budget)
                    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                        if "CERTIFICATE_VERIFY_FAILED" in str(error):
                            raise OutboundError(f"The certificate of {host} is not trusted.") from None
        except httpx.ProxyError:
            raise _refused_by_proxy(host) from None
        except (httpx.HTTPError, httpx.InvalidURL, HTTPException, OSError, ValueError, zlib.error) as error:
            budget.check()
            raise OutboundError(f"The request to {host} failed ({type(error).__name__}).") from None
        budget.check()
        raise _unreachable(host, route)

    @contextmanager
    def tunnel(
        self, host: str, port: int, *, timeout: float, most_bytes: int = MAX_REPLY_BYTES
    ) -> Iterator[socket.socket]:
        """Give a database driver a socket that leads to the host, and that is cut when time or bytes run out."""
        budget = _Budget(host, timeout, most_bytes)
        with _connect(self.route(host, port), port, budget) as far:
            near, ours = socket.socketpair()
            relay = threading.Thread(target=_relay, args=[ours, far, budget], name="tunnel", daemon=True)
            relay.start()
            try:
                with near:
                    yield near
            except Exception:
                budget.check()  # To the driver, a cut looks like any broken connection.
                raise
            finally:
                _shut_down(far)
                _shut_down(ours)
                relay.join()
                ours.close()


class _Budget:
    """The time and the bytes that one exchange may use."""

    def __init__(self, host: str, seconds: float, most_bytes: int) -> None:
        self.host = host
        self._seconds = seconds
        self._ends = time.monotonic() + seconds
        self.most_bytes = most_bytes
        self.received = 0

    @property
    def seconds_left(self) -> float:
        return max(self._ends - time.monotonic(), 0.001)

    def check(self) -> None:
        if self.received > self.most_bytes:
            raise OutboundError(f"The reply from {self.host} is larger than {self.most_bytes:,} bytes.") from None
        if time.monotonic() >= self._ends:
            raise OutboundError(f"{self.host} did not answer within {round(self._seconds, 1):g} seconds.") from None

    def attempts(self, addresses: Sequence[str]) -> Iterator[tuple[str, float]]:
        """Yield each address with the time to connect to it, so that a silent one leaves time for the next."""
        for index, address in enumerate(addresses, 1):
            self.check()
            yield address, self.seconds_left / (1 if index == len(addresses) else 2)

    @contextmanager
    def enforced(self) -> Iterator[Callable[[str, dict[str, Any]], None]]:
        """Give httpx a `trace` hook that cuts its socket in time. Its own timeouts start again with every byte."""
        with ExitStack() as stack:

            def trace(event: str, details: dict[str, Any]) -> None:
                if event == "connection.connect_tcp.complete":
                    stack.enter_context(self.closing_at_deadline(details["return_value"].get_extra_info("socket")))

            yield trace

    @contextmanager
    def closing_at_deadline(self, connection: socket.socket) -> Iterator[None]:
        """Cut the connection when the time is up."""
        with connection.dup() as copy:
            timer = threading.Timer(self.seconds_left, _shut_down, [copy])
            timer.daemon = True
            timer.start()
            try:
                yield
            finally:
                timer.cancel()


def _connect(route: Route, port: int, budget: _Budget) -> socket.socket:
    for address, connect_seconds in budget.attempts(route.hosts):
        with suppress(OSError):
            if route.proxy:
                return _through_proxy(httpx.Proxy(route.proxy), address, port, budget)
            return socket.create_connection((address, port), connect_seconds)
    budget.check()
    raise _unreachable(budget.host, route)


def _exchange(connection: socket.socket, request: httpx.Request, budget: _Budget) -> Reply:
    """Speak plain http over a socket that is open already, which httpx cannot do."""
    client = HTTPConnection(budget.host)
    client.sock = connection
    with budget.closing_at_deadline(connection):
        client.request(request.method, request.url.raw_path.decode(), request.content or None, request.headers)
        with client.getresponse() as answer:
            headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in answer.getheaders()]
            chunks = iter(partial(answer.read1, 65_536), b"")
            reply = _read(httpx.Response(answer.status, headers=headers, content=chunks), budget)
            if answer.length:
                raise IncompleteRead(reply.body)
            return reply


def _unreachable(host: str, route: Route) -> OutboundError:
    return OutboundError(f"No connection could be made to {host}{' through the proxy' if route.proxy else ''}.")


def _refused_by_proxy(host: str) -> OutboundError:
    return OutboundError(f"The proxy in TRUTHLOCK_OUTBOUND_PROXY did not connect to {host}.")


def _through_proxy(proxy: httpx.Proxy, host: str, port: int, budget: _Budget) -> socket.socket:
    """The reply is read byte by byte. `http.client` reads ahead, and would swallow the greeting of a MySQL server."""
    target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    lines = [f"CONNECT {target} HTTP/1.1", f"Host: {target}"]
    if proxy.raw_auth:
        lines.append(f"Proxy-Authorization: Basic {b64encode(b':'.join(proxy.raw_auth)).decode()}")
    place = (proxy.url.host, proxy.url.port or DEFAULT_PORTS["http"])
    with socket.create_connection(place, budget.seconds_left) as connection:
        connection.sendall("\r\n".join([*lines, "", ""]).encode())
        reply = bytearray()
        while not reply.endswith(b"\r\n\r\n"):
            budget.check()
            connection.settimeout(budget.seconds_left)
            byte = connection.recv(1)
            if not byte or len(reply) > _LONGEST_PROXY_REPLY:
                raise _refused_by_proxy(budget.host)
            reply += byte
        if not re.match(rb"HTTP/1\.[01] 2\d\d\b", reply):
            raise _refused_by_proxy(budget.host)
        return connection.dup()


def _shut_down(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _read(response: httpx.Response, budget: _Budget) -> Reply:
    """Some servers compress though they were asked not to. Such a reply is unpacked no further than the limit."""
    encoding = response.headers.get("Content-Encoding", "").strip().lower()
    if encoding in _OTHER_ENCODINGS or "," in encoding:
        raise httpx.DecodingError("packed bytes would be taken for the reply")
    decompressor = zlib.decompressobj(wbits=31) if encoding in ("gzip", "x-gzip") else None
    body = bytearray()
    for chunk in response.iter_raw():
        body += decompressor.decompress(chunk, budget.most_bytes + 1) if decompressor else chunk
        budget.received = max(len(body), response.num_bytes_downloaded)
        budget.check()
    budget.check()  # Where no length was declared, a cut looks like the end.
    if decompressor and body and (not decompressor.eof or decompressor.unused_data):
        raise zlib.error("not one whole stream")
    return Reply(response.status_code, response.headers, bytes(body))


def _relay(near: socket.socket, far: socket.socket, budget: _Budget) -> None:
    """When the server has hung up, the driver may still write. An error from that write would hide the reason."""
    with suppress(OSError, OutboundError):
        _forward(near, far, budget)
    with suppress(OSError):
        near.shutdown(socket.SHUT_WR)
        near.settimeout(None)
        while near.recv(65_536):
            pass


def _forward(near: socket.socket, far: socket.socket, budget: _Budget) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(near, selectors.EVENT_READ, (near, far))
        selector.register(far, selectors.EVENT_READ, (far, near))
        while True:
            budget.check()
            for ready, _ in selector.select(budget.seconds_left):
                origin, destination = ready.data
                if not (chunk := origin.recv(65_536)):
                    return
                if origin is far:
                    budget.received += len(chunk)
                destination.settimeout(budget.seconds_left)
                with suppress(ConnectionError):  # The peer's last bytes may still be waiting to be read.
                    destination.sendall(chunk)
