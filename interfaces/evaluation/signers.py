"""Statements that a person outside the organization signs, with an Ed25519 key of their own."""

from pathlib import Path
from typing import Any, Literal, TypeVar

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key
from django.utils import timezone

from interfaces.evaluation.folders import as_file
from interfaces.orgfile.files import read_file
from truthlock.core.errors import InvalidInputError
from truthlock.core.schema import FieldError, Line, Name, Spec, parse
from truthlock.proofs.canonical import Json, canonical, from_base64, parse_json, timestamp, to_base64
from truthlock.proofs.errors import SignatureError, UnreadableError, UntrustedIssuerError

PrivateKey = Ed25519PrivateKey
PublicKey = Ed25519PublicKey


class Declaration(Spec):
    """A subclass adds its `type`, and what is declared."""

    version: Literal[1] = 1
    name: Name
    affiliation: Line = ""
    qualification: Line = ""
    signed_at: str
    public_key: str

    @property
    def signer(self) -> str:
        details = "; ".join(filter(None, (self.affiliation, self.qualification)))
        return f"{self.name} ({details})" if details else self.name


class _Signed(Spec):
    statement: dict[str, Any]
    signature: str


DeclarationT = TypeVar("DeclarationT", bound=Declaration)


def is_locked(path: Path) -> bool:
    return b"BEGIN ENCRYPTED" in read_file(path)


def private_key(path: Path, passphrase: str | None) -> PrivateKey:
    try:
        key = load_pem_private_key(read_file(path), passphrase.encode() if passphrase else None)
    except (TypeError, ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        problem = "the passphrase is wrong, or this is" if passphrase else "this is"
        raise InvalidInputError(
            f"{path}: {problem} not an Ed25519 private key in PEM. `openssl genpkey -algorithm ed25519` makes one."
        )
    return key


def public_key(path: Path) -> PublicKey:
    try:
        key = load_pem_public_key(read_file(path))
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise UnreadableError(f"{path}: this is not an Ed25519 public key in PEM. `openssl pkey -pubout` writes one.")
    return key


def sign(shape: type[DeclarationT], fields: Json, key: PrivateKey) -> tuple[DeclarationT, bytes]:
    """Return a statement, and the file that holds it with its signature."""
    own = {"signed_at": timestamp(timezone.now()), "public_key": to_base64(key.public_key().public_bytes_raw())}
    statement = parse(shape, fields | own)
    written = statement.model_dump(mode="json")
    return statement, as_file({"statement": written, "signature": to_base64(key.sign(canonical(written)))})


def read(shape: type[DeclarationT], path: Path, signer: PublicKey | None) -> DeclarationT:
    """With no `signer`, the signature is held against the key in the file, which shows nothing of who made it."""
    try:
        signed = parse(_Signed, parse_json(read_file(path)))
        statement = parse(shape, signed.statement)
    except FieldError as error:
        raise UnreadableError(f"{path}: {error.message}.") from None
    try:
        key = Ed25519PublicKey.from_public_bytes(from_base64(statement.public_key))
        key.verify(from_base64(signed.signature), canonical(signed.statement))
    except (InvalidSignature, ValueError):
        raise SignatureError(f"{path}: the signature is wrong.") from None
    if signer and signer != key:
        raise UntrustedIssuerError(f"{path} was signed with another key than the one given.")
    return statement
