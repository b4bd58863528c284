"""The one way out to an address that a tenant chose.

The host is resolved once, every address is checked, and the connection goes to a checked address. So a name cannot
pass the check and then point somewhere else. Redirects are not followed.
"""

import ipaddress
import selectors
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import httpx
from pydantic import AfterValidator

from truthlock.core.errors import UnavailableError

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

MAX_REPLY_BYTES = 10_000_000
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
_INTERNAL = (ipaddress.ip_network("168.63.129.16/32"), ipaddress.ip_network("192.0.0.0/24"))
"""Clouds serve their own machines at these, though Python may count them as global."""
_OTHER_PACKINGS = ("br", "compress", "deflate", "zstd")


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


def is_public(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        carried = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or carried:
            return is_public(inner)
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _INTERNAL)


def _lookup(host: str) -> list[Address]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise OutboundError(f"The host {host} was not found.") from error
    return list(dict.fromkeys(ipaddress.ip_address(each[4][0]) for each in found))


@dataclass(frozen=True)
class Guard:
    allowed_private: Sequence[str] = ()
    """Host names, addresses and networks that the operator has opened to tenants."""
    lookup: Callable[[str], list[Address]] = _lookup

    def addresses(self, host: str) -> list[Address]:
        """Return the addresses to connect to, or raise OutboundError if any of the host's is off limits."""
        found = self.lookup(host)
        if host.lower() not in self.allowed_private and not all(map(self._permits, found)):
            raise OutboundError(
                f"The host {host} has a private address. The operator can list it in TRUTHLOCK_ALLOWED_PRIVATE_HOSTS."
            )
        return found

    def _permits(self, address: Address) -> bool:
        return is_public(address) or any(_holds(entry, address) for entry in self.allowed_private)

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
            target = httpx.URL(_web_url(url)).copy_merge_params(params) if params else httpx.URL(_web_url(url))
        except (ValueError, httpx.InvalidURL):
            raise OutboundError("The URL is malformed, or too long.") from None
        host = target.raw_host.decode()
        allowance = _Allowance(host, timeout, most_bytes)
        try:
            sent = httpx.Headers({"User-Agent": "TruthLock"})
            sent.update(headers)
            sent.update({"Host": target.netloc.decode(), "Accept-Encoding": "identity"})
            # A transport, unlike a client, logs no URL and takes no proxy or login from the environment.
            with httpx.HTTPTransport(verify=_tls()) as transport, allowance.enforced() as trace:
                for address, patience in allowance.attempts(self.addresses(host)):
                    timeouts = httpx.Timeout(timeout, connect=patience).as_dict()
                    options = {"sni_hostname": host, "timeout": timeouts, "trace": trace}
                    pinned = target.copy_with(host=str(address))
                    request = httpx.Request(method, pinned, headers=sent, content=content, extensions=options)
                    try:
                        return _read(transport.handle_request(request), allowance)
                    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                        if "CERTIFICATE_VERIFY_FAILED" in str(error):
                            raise OutboundError(f"The certificate of {host} is not trusted.") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, zlib.error) as error:
            allowance.check()
            raise OutboundError(f"The request to {host} failed ({type(error).__name__}).") from None
        allowance.check()
        raise OutboundError(f"No connection could be made to {host}.")

    @contextmanager
    def tunnel(
        self, host: str, port: int, *, timeout: float, most_bytes: int = MAX_REPLY_BYTES
    ) -> Iterator[socket.socket]:
        """Give a database driver a socket that leads to the host, and that is cut when time or bytes run out."""
        allowance = _Allowance(host, timeout, most_bytes)
        with self._dial(host, port, allowance) as far:
            near, ours = socket.socketpair()
            relay = threading.Thread(target=_relay, args=[ours, far, allowance], name="tunnel", daemon=True)
            relay.start()
            try:
                with near:
                    yield near
            except Exception:
                allowance.check()  # To the driver, a cut looks like any broken connection.
                raise
            finally:
                _cut(far)
                _cut(ours)
                relay.join()
                ours.close()

    def _dial(self, host: str, port: int, allowance: "_Allowance") -> socket.socket:
        for address, patience in allowance.attempts(self.addresses(host)):
            with suppress(OSError):
                return socket.create_connection((str(address), port), patience)
        allowance.check()
        raise OutboundError(f"No connection could be made to {host}.")


class _Allowance:
    """The time and the bytes that one exchange may use."""

    def __init__(self, host: str, seconds: float, most_bytes: int) -> None:
        self._host, self._seconds, self._ends = host, seconds, time.monotonic() + seconds
        self.most_bytes, self.received = most_bytes, 0

    @property
    def seconds_left(self) -> float:
        return max(self._ends - time.monotonic(), 0.001)

    def check(self) -> None:
        if self.received > self.most_bytes:
            raise OutboundError(f"The reply from {self._host} is larger than {self.most_bytes:,} bytes.") from None
        if time.monotonic() >= self._ends:
            raise OutboundError(f"{self._host} did not answer within {round(self._seconds, 1):g} seconds.") from None

    def attempts(self, addresses: Sequence[Address]) -> Iterator[tuple[Address, float]]:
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
                    copy = stack.enter_context(details["return_value"].get_extra_info("socket").dup())
                    timer = threading.Timer(self.seconds_left, _cut, [copy])
                    timer.daemon = True
                    stack.callback(timer.cancel)
                    timer.start()

            yield trace


def _holds(entry: str, address: Address) -> bool:
    try:
        return address in ipaddress.ip_network(entry, strict=False)
    except ValueError:
        return False


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _cut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _read(response: httpx.Response, allowance: _Allowance) -> Reply:
    """Some servers compress though they were asked not to. Such a reply is unpacked no further than the limit."""
    packing = response.headers.get("Content-Encoding", "").strip().lower()
    if packing in _OTHER_PACKINGS or "," in packing:
        raise httpx.DecodingError("packed bytes would be taken for the reply")
    unpacker = zlib.decompressobj(wbits=31) if packing in ("gzip", "x-gzip") else None
    body = bytearray()
    for chunk in response.iter_raw():
        body += unpacker.decompress(chunk, allowance.most_bytes + 1) if unpacker else chunk
        allowance.received = max(len(body), response.num_bytes_downloaded)
        allowance.check()
    allowance.check()  # Where no length was declared, a cut looks like the end.
    if unpacker and body and (not unpacker.eof or unpacker.unused_data):
        raise zlib.error("not one whole stream")
    return Reply(response.status_code, response.headers, bytes(body))


def _relay(near: socket.socket, far: socket.socket, allowance: _Allowance) -> None:
    """When the server has hung up, the driver may still write. An error from its goodbye would hide the reason."""
    with suppress(OSError, OutboundError):
        _carry(near, far, allowance)
    with suppress(OSError):
        near.shutdown(socket.SHUT_WR)
        near.settimeout(None)
        while near.recv(65_536):
            pass


def _carry(near: socket.socket, far: socket.socket, allowance: _Allowance) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(near, selectors.EVENT_READ, (near, far))
        selector.register(far, selectors.EVENT_READ, (far, near))
        while True:
            allowance.check()
            for ready, _ in selector.select(allowance.seconds_left):
                origin, destination = ready.data
                if not (chunk := origin.recv(65_536)):
                    return
                allowance.received += len(chunk) if origin is far else 0
                destination.settimeout(allowance.seconds_left)
                with suppress(ConnectionError):  # Its last words may be waiting to be read.
                    destination.sendall(chunk)
