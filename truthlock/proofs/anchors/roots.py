"""What the user trusts to vouch for anchors. Nothing in a bundle ever gets in here."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes

from truthlock.proofs.anchors.findings import reading
from truthlock.proofs.canonical import Json, parse_json
from truthlock.proofs.errors import UnreadableError

if TYPE_CHECKING:
    from cryptography import x509

_PEM = re.compile(r"-----BEGIN (CERTIFICATE|PUBLIC KEY)-----(.*?)-----END \1-----", re.DOTALL)
_NO_ROOT = "It holds no certificate, public key, Sigstore trusted root or Bitcoin block header."


@dataclass(frozen=True)
class Period:
    start: datetime | None = None
    end: datetime | None = None

    def holds(self, time: datetime | None) -> bool:
        """With no time to go by, only what is still trusted counts."""
        if time is None:
            return self.end is None
        return (self.start or time) <= time <= (self.end or time)


@dataclass(frozen=True)
class Certified:
    certificate: x509.Certificate
    period: Period = Period()
    origin: Json | None = None
    """The Sigstore trusted root that lists it."""


@dataclass(frozen=True)
class LogKey:
    key: PublicKeyTypes
    period: Period = Period()


@dataclass(frozen=True)
class BitcoinBlock:
    merkle_root: bytes
    """In the header's byte order, which is the reverse of how it is displayed."""
    time: datetime


@dataclass(frozen=True)
class Identity:
    """Who may sign without a key of their own."""

    name: str
    oidc_issuer: str


@dataclass
class Roots:
    timestampers: list[Certified] = field(default_factory=list)
    logs: list[LogKey] = field(default_factory=list)
    fulcios: list[Certified] = field(default_factory=list)
    blocks: dict[int, BitcoinBlock] = field(default_factory=dict)
    identity: Identity | None = None

    def add(self, data: bytes, name: str = "The trust root") -> None:
        """Add what a file holds, which is told from its content."""
        text = data.decode(json.detect_encoding(data), errors="replace").strip()
        try:
            with reading("It"):
                self._add_content(data, text)
        except UnreadableError as error:
            raise UnreadableError(f"{name}: {error}") from error

    def _add_content(self, data: bytes, text: str) -> None:
        if found := _PEM.findall(text):
            for label, content in found:
                self._add_der(base64.b64decode(content), is_key=label == "PUBLIC KEY")
        elif text.startswith(("{", "[")) and (value := parse_json(data)):
            self._add_json(value)
        elif data.startswith(b"\x30\x82"):
            self._add_der(data, is_key=False)
        else:
            raise UnreadableError(_NO_ROOT)

    def _add_der(self, der: bytes, *, is_key: bool) -> None:
        if is_key:
            self.logs.append(LogKey(serialization.load_der_public_key(der)))
        else:
            self.timestampers.append(Certified(_certificate(der)))

    def _add_json(self, value: Json | list[Json]) -> None:
        for document in value if isinstance(value, list) else [value]:
            if document.get("mediaType", "").startswith("application/vnd.dev.sigstore.trustedroot"):
                self._add_sigstore(document)
            elif "height" in document:
                self._add_block(document)
            else:
                raise UnreadableError(_NO_ROOT)

    def _add_sigstore(self, root: Json) -> None:
        for log in root.get("tlogs", ()):
            key = serialization.load_der_public_key(base64.b64decode(log["publicKey"]["rawBytes"]))
            self.logs.append(LogKey(key, _period(log["publicKey"])))
        self.timestampers += _certificates(root, "timestampAuthorities")
        self.fulcios += _certificates(root, "certificateAuthorities")

    def _add_block(self, header: Json) -> None:
        """Bitcoin Core and Esplora spell a header's members differently."""
        root = header.get("merkleroot", header.get("merkle_root"))
        time = header.get("time", header.get("timestamp"))
        if not re.fullmatch(r"[0-9a-fA-F]{64}", str(root)):
            raise UnreadableError("A block's Merkle root must be 64 hex digits.")
        with reading("A block's height, or its time in seconds since 1970,"):
            block = BitcoinBlock(bytes.fromhex(str(root))[::-1], datetime.fromtimestamp(float(str(time)), UTC))
            self.blocks[int(header["height"])] = block


def issuers_of(certificate: x509.Certificate, candidates: Iterable[x509.Certificate]) -> list[x509.Certificate]:
    found = []
    for candidate in candidates:
        try:
            certificate.verify_directly_issued_by(candidate)
        except (InvalidSignature, TypeError, UnsupportedAlgorithm, ValueError):
            continue
        found.append(candidate)
    return found


def _certificates(root: Json, member: str) -> list[Certified]:
    """Return every certificate of one kind of authority in a Sigstore trusted root."""
    found = []
    for authority in root.get(member, ()):
        for encoded in authority["certChain"]["certificates"]:
            certificate = _certificate(base64.b64decode(encoded["rawBytes"]))
            found.append(Certified(certificate, _period(authority), root))
    return found


def _certificate(der: bytes) -> x509.Certificate:
    from cryptography import x509  # It is slow to load, and most checks are given no certificate.

    return x509.load_der_x509_certificate(der)


def _period(holder: Json) -> Period:
    limits = holder.get("validFor", {})
    return Period(_in_utc(limits.get("start")), _in_utc(limits.get("end")))


def _in_utc(written: str | None) -> datetime | None:
    return datetime.fromisoformat(written).astimezone(UTC) if written else None
