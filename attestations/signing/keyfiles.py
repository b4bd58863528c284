"""Private keys, as files that only their owner can read."""

from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings

from orgs.scope import current_org_id
from truthlock.core.errors import UnavailableError
from truthlock.core.files import write_once
from truthlock.proofs.keys import ALGORITHM, PublicKey

SUFFIX = ".pem"


def generate() -> PublicKey:
    private = ec.generate_private_key(ec.SECP256R1())
    public = PublicKey(private.public_key())
    pem = private.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    write_once(_path(public.kid), pem)
    return public


def sign(kid: str, message: bytes) -> bytes:
    try:
        private = read(_path(kid).read_bytes(), kid)
    except OSError:
        private = None
    if private is None:
        raise UnavailableError(
            f"The file of the signing key {kid} is missing or damaged. "
            "Restore it, or run `truthlock signing-keys rotate --org SLUG`.",
            code="signing_key_unavailable",
        )
    return private.sign(message, ALGORITHM)


def read(pem: bytes, kid: str) -> ec.EllipticCurvePrivateKey | None:
    """Return the private half of the key with this thumbprint, or None if the file holds anything else."""
    try:
        private = serialization.load_pem_private_key(pem, password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        return None
    if not isinstance(private, ec.EllipticCurvePrivateKey) or not isinstance(private.curve, ec.SECP256R1):
        return None
    return private if PublicKey(private.public_key()).kid == kid else None


def name_of(kid: str) -> str:
    """Return a key's path in a home folder."""
    return f"orgs/{current_org_id()}/keys/{kid}{SUFFIX}"


def all_in(home: Path) -> dict[str, str]:
    """Return every organization's keys as PEM, by name."""
    paths = home.glob(f"orgs/*/keys/*{SUFFIX}")
    return {path.relative_to(home).as_posix(): path.read_text(errors="replace") for path in paths}


def _path(kid: str) -> Path:
    return Path(settings.HOME, name_of(kid))
