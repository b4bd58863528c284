"""Private keys that never leave AWS KMS."""

import hashlib

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from orgs.infra import aws
from orgs.scope import current_org_id
from truthlock.proofs.keys import PublicKey, with_low_s

_MOST_RAW_BYTES = 4096
_UNAVAILABLE = "signing_key_unavailable"


def generate() -> tuple[PublicKey, str]:
    """Return a new key of this organization's, and its ARN."""
    with aws.using("kms", code=_UNAVAILABLE) as kms:
        arn = kms.create_key(
            Description="Signs one TruthLock organization's records.",
            KeySpec="ECC_NIST_P256",
            KeyUsage="SIGN_VERIFY",
            Tags=[{"TagKey": "truthlock-organization", "TagValue": str(current_org_id())}],
        )["KeyMetadata"]["Arn"]
        public = serialization.load_der_public_key(kms.get_public_key(KeyId=arn)["PublicKey"])
    assert isinstance(public, ec.EllipticCurvePublicKey)
    return PublicKey(public), arn


def sign(arn: str, public: PublicKey, message: bytes) -> bytes:
    """KMS takes a long message only as its digest. The signature is of the same kind either way."""
    if len(message) > _MOST_RAW_BYTES:
        signature = _ask(arn, hashlib.sha256(message).digest(), "DIGEST")
        if public.signed(message, with_low_s(signature)):
            return signature
        # moto, the emulator in the compose file, hashes a digest again. It takes a raw message of any length.
    return _ask(arn, message, "RAW")


def _ask(arn: str, message: bytes, message_type: str) -> bytes:
    with aws.using("kms", code=_UNAVAILABLE) as kms:
        signed = kms.sign(KeyId=arn, Message=message, MessageType=message_type, SigningAlgorithm="ECDSA_SHA_256")
    return bytes(signed["Signature"])
