import json

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.shared import SHARED, needs_shared
from truthlock.proofs.dids import Identity, VerificationKey, document_of, key_document, web_address, web_did
from truthlock.proofs.errors import UnreadableError, UntrustedIssuerError
from truthlock.proofs.keys import ALGORITHM, PublicKey

CURVES = ("Ed25519", "P-256", "secp256k1")
DID = "did:web:a.example"


class Signer:
    """A new key on one of the three curves."""

    def __init__(self, curve="P-256"):
        if curve == "Ed25519":
            self.private = ed25519.Ed25519PrivateKey.generate()
            point = self.private.public_key().public_bytes_raw()
        else:
            self.private = ec.generate_private_key(ec.SECP256R1() if curve == "P-256" else ec.SECP256K1())
            point = self.private.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.key = VerificationKey.of(curve, point)
        self.did = f"did:key:{self.key.multikey}"

    def sign(self, message):
        return self.private.sign(message, *([] if self.key.curve == "Ed25519" else [ALGORITHM]))


def keys_of(did):
    return list(Identity.of(did, key_document(did)).keys.values())


def keys_or_none(did):
    try:
        return keys_of(did)
    except UnreadableError:
        return None


@needs_shared
def test_each_did_key_vector_resolves_to_the_key_of_its_document_and_no_twin_does():
    files = (SHARED / "vectors/did-key").glob("*.json")
    vectors = {did: vector["didDocument"] for file in files for did, vector in json.loads(file.read_bytes()).items()}
    curves = []
    for did, document in vectors.items():
        stated = list(Identity.of(did, document).keys.values())
        assert keys_or_none(did) == (stated or None)
        curves += [key.curve for key in stated]
        for twin in did[:-1] + ("2" if did[-1] != "2" else "3"), did[:-1], did + "1", did.replace(":z", ":u"):
            assert keys_or_none(twin) != stated
    assert ([curves.count(curve) for curve in CURVES], len(vectors)) == ([5, 3, 6], 18)


@pytest.mark.parametrize("curve", CURVES)
def test_a_did_key_verifies_what_its_key_signed(curve):
    signer = Signer(curve)
    [key] = keys_of(signer.did)
    assert key == VerificationKey.from_jwk(key.jwk)
    assert key.signed(b"words", signer.sign(b"words"), der=True)
    assert not key.signed(b"other words", signer.sign(b"words"), der=True)
    assert not key.signed(b"words", b"", der=True)


def test_a_key_has_the_same_id_as_in_a_jwks():
    signer = Signer()
    assert signer.key.kid == PublicKey(signer.private.public_key()).kid


@pytest.mark.parametrize("did", ["did:key:", "did:key:z", "did:key:z0OIl", "did:key:z" + "2" * 10_000, DID])
def test_what_is_not_a_did_key_is_refused(did):
    assert keys_or_none(did) is None


@pytest.mark.parametrize(
    ("did", "address"),
    [
        (DID, "https://a.example/.well-known/did.json"),
        (f"{DID}:orgs:chillers", "https://a.example/orgs/chillers/did.json"),
        (f"{DID}%3A8443:team", "https://a.example:8443/team/did.json"),
        ("did:web:127.0.0.1%3A8000:orgs:x", "http://127.0.0.1:8000/orgs/x/did.json"),
        ("did:web:127.0.0.1.a.example:x", "https://127.0.0.1.a.example/x/did.json"),
    ],
)
def test_a_did_web_names_an_address(did, address):
    assert web_address(did) == address
    assert web_did(address.removesuffix("/did.json").removesuffix("/.well-known")) == did


@pytest.mark.parametrize(
    "rest", ["/x", ":..:x", ":%2e%2E", "::x", "@b.example", "%40b", "%3A0", "%3A70000", "#k", "\n"]
)
def test_a_did_web_names_nothing_but_its_host_and_path(rest):
    with pytest.raises(UnreadableError):
        web_address(DID + rest)


def test_only_the_assertion_keys_of_the_right_document_count():
    asserting, other, embedded = (Signer(curve).key for curve in CURVES)
    document = document_of(DID, {"a": asserting, "b": other})
    document["assertionMethod"] = ["#a", "#absent", {"id": "#c", "publicKeyJwk": embedded.jwk}, {"id": "#d"}]
    assert Identity.of(DID, document).keys == {f"{DID}#a": asserting, f"{DID}#c": embedded}
    with pytest.raises(UntrustedIssuerError):
        Identity.of("did:web:b.example", document)
    for malformed in [], {}, document | {"assertionMethod": [1]}, document | {"service": "x"}:
        with pytest.raises(UnreadableError):
            Identity.of(DID, malformed)
