"""Signing through a stand-in for KMS, which has the real one's limit on a message."""

from base64 import b64decode

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from attestations import signing
from orgs.roles import COMMAND_LINE
from tests.proofs.anchors.services import new_key
from tests.stack.servers import AWS_ENVIRON
from tests.tenants import CHARGE, source
from truthlock.proofs.canonical import to_base64
from truthlock.proofs.keys import ALGORITHM, spki


class Kms:
    def __init__(self):
        self.key = new_key()
        self.is_moto = False

    def __call__(self, request):
        match request.headers["x-amz-target"].removeprefix("TrentService."):
            case "CreateKey":
                return 200, {"KeyMetadata": {"Arn": "arn:aws:kms:us-east-1:111122223333:key/1"}}
            case "GetPublicKey":
                return 200, {"PublicKey": to_base64(spki(self.key.public_key()))}
        message = b64decode(request.json["Message"])
        is_digest = request.json["MessageType"] == "DIGEST"
        if self.is_moto:  # It has no limit, and takes every message for a raw one.
            is_digest = False
        elif len(message) > 4096 or (is_digest and len(message) != 32):
            return 400, {"__type": "ValidationException"}
        algorithm = ec.ECDSA(utils.Prehashed(hashes.SHA256())) if is_digest else ALGORITHM
        return 200, {"Signature": to_base64(self.key.sign(message, algorithm))}


@pytest.fixture
def key(tenant, server, settings, monkeypatch):
    for name, value in AWS_ENVIRON.items():
        monkeypatch.setenv(name, value)
    server.answer = Kms()
    settings.SIGNER = "kms"
    settings.AWS_ENDPOINTS = settings.AWS_ENDPOINTS | {"kms": server.url}
    with tenant.scope():
        return signing.rotate(actor=COMMAND_LINE)


@pytest.mark.parametrize("length", [1, 4096, 4097, 100_000])
def test_a_message_of_any_length_is_signed_in_one_request(key, server, length):
    server.requests.clear()
    assert key.public.signed(bytes(length), signing.sign(key, bytes(length)))
    assert len(server.requests) == 1


def test_the_emulator_signs_a_long_message_too(key, server):
    server.answer.is_moto = True
    assert key.public.signed(bytes(5000), signing.sign(key, bytes(5000)))


def test_a_record_with_a_hundred_stale_claims_is_exported(tenant, key):
    claims = [CHARGE.replace("R5", f"R{number}") for number in range(100)]
    record = tenant.verify(" ".join(claims), claims=claims)
    tenant.apply([source(text=CHARGE.replace("4.2", "5.0"))])
    assert len(tenant.check(tenant.export(record)).manifest.stale_claims) == 100
