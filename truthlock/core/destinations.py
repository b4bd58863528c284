"""Which addresses are public, and which others the operator has opened. Pure."""

import re
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_network
from typing import Self

Address = IPv4Address | IPv6Address

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
_METADATA = (
    ip_network("100.100.100.200/32"),
    ip_network("168.63.129.16/32"),
    ip_network("192.0.0.0/24"),
    ip_network("fd00:ec2::/32"),
    ip_network("fd20:ce::254/128"),
)
"""Clouds serve their machines' own credentials at these, and at link-local addresses."""

_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?")
_WITH_PORT = re.compile(r"(?:\[(?P<bracketed>.+)\]|(?P<plain>[^:]+)):(?P<port>\*|[1-9][0-9]{0,4})")


def embedded_ipv4(address: Address) -> Address:
    """Return the IPv4 address that an IPv6 one stands for, or else the address itself."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address


def is_metadata(address: Address) -> bool:
    address = embedded_ipv4(address)
    return address.is_link_local or any(address in network for network in _METADATA)


def is_public(address: Address) -> bool:
    address = embedded_ipv4(address)
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not is_metadata(address)


def is_same_machine(one: Address, other: Address) -> bool:
    """A server that listens on this machine may answer at any loopback address."""
    pair = (embedded_ipv4(one), embedded_ipv4(other))
    return pair[0] == pair[1] or all(address.is_loopback or address.is_unspecified for address in pair)


@dataclass(frozen=True)
class AllowedHost:
    """An entry of TRUTHLOCK_ALLOWED_PRIVATE_HOSTS, without its owner."""

    place: str | IPv4Network | IPv6Network
    """A host's name, or a network, which may be of one address."""
    port: str | None
    """A number, or `*` for all. None where the entry does not say, which also opens all."""

    @classmethod
    def read(cls, text: str) -> Self:
        """Read `HOST`, `HOST:PORT` or `[IPV6]:PORT`, or raise ValueError."""
        parts = _WITH_PORT.fullmatch(text)
        place = (parts["bracketed"] or parts["plain"]) if parts else text
        port = parts["port"] if parts else None
        if port is None or port == "*" or int(port) < 65_536:
            with suppress(ValueError):
                return cls(ip_network(place, strict=False), port)
            if _NAME.fullmatch(place):
                return cls(place, port)
        raise ValueError(f"{text!r} is not a host or a network; write SLUG=HOST:PORT, or SLUG=[IPV6]:PORT")

    @property
    def is_every_address(self) -> bool:
        return not isinstance(self.place, str) and self.place.prefixlen == 0

    @property
    def is_loopback(self) -> bool:
        return self.place == "localhost" if isinstance(self.place, str) else self.place.is_loopback

    def allows_name(self, host: str, port: int) -> bool:
        return self.place == host and self._allows_port(port)

    def allows_address(self, address: Address, port: int) -> bool:
        return not isinstance(self.place, str) and address in self.place and self._allows_port(port)

    def is_exactly(self, place: str | Address, port: int) -> bool:
        """Whether the entry is for this host and port, and for no other."""
        return self.port == str(port) and self.place == (place if isinstance(place, str) else ip_network(place))

    def _allows_port(self, port: int) -> bool:
        return self.port in (None, "*", str(port))
