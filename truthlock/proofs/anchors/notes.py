"""Any log's checkpoint in the C2SP form, and the signatures of Rekor's logs on theirs."""

import hashlib
import re
from dataclasses import dataclass
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes

from truthlock.proofs.anchors.findings import reading
from truthlock.proofs.anchors.public_logs import PUBLIC_LOGS
from truthlock.proofs.anchors.roots import LogKey, Roots
from truthlock.proofs.canonical import from_base64
from truthlock.proofs.errors import SignatureError, UnreadableError
from truthlock.proofs.keys import ALGORITHM, spki

_HEAD = re.compile(r"(?P<origin>.+)\n(?P<size>0|[1-9][0-9]{0,18})\n(?P<root>\S+)\n(?:.+\n)*")
_SIGNATURE = re.compile(r"^— (\S+) (\S+)$", re.MULTILINE)


@dataclass(frozen=True)
class TreeHead:
    origin: str
    size: int
    root: bytes

    @classmethod
    def of(cls, body: str) -> Self:
        head = _HEAD.fullmatch(body)
        if head is None:
            raise UnreadableError("An anchor's checkpoint cannot be read.")
        with reading("An anchor's checkpoint"):
            return cls(head["origin"], int(head["size"]), from_base64(head["root"]))


def body_of(note: str) -> str:
    """Return the text that a note's signatures are of."""
    return note.partition("\n\n")[0] + "\n"


def log_that_signed(note: str, roots: Roots) -> LogKey | None:
    """Return the trusted key that signed a note. Signatures by others, such as witnesses, are ignored.

    The user's own list of logs replaces the public ones, so that a key that Sigstore retires can be dropped.
    """
    for name, value in _SIGNATURE.findall(note.partition("\n\n")[2]):
        with reading("The signature of a Rekor checkpoint"):
            signature = from_base64(value)
        for log in roots.logs or PUBLIC_LOGS.values():
            if signature[:4] in _key_hints(name, log.key):
                if not has_signed(log.key, body_of(note).encode(), signature[4:]):
                    raise SignatureError("The signature of a Rekor checkpoint is wrong.")
                return log
    return None


def has_signed(key: PublicKeyTypes, message: bytes, signature: bytes) -> bool:
    try:
        if isinstance(key, ec.EllipticCurvePublicKey):
            key.verify(signature, message, ALGORITHM)
        elif isinstance(key, ed25519.Ed25519PublicKey):
            key.verify(signature, message)
        else:
            return False
    except InvalidSignature:
        return False
    return True


def _key_hints(name: str, key: PublicKeyTypes) -> list[bytes]:
    """Version 1 names any key by its own hash. Version 2 follows C2SP, which hashes an Ed25519 key with a name."""
    hashed = [spki(key)]
    if isinstance(key, ed25519.Ed25519PublicKey):
        hashed.append(name.encode() + b"\n\x01" + key.public_bytes_raw())
    return [hashlib.sha256(data).digest()[:4] for data in hashed]
