"""Proofs that the real services gave, each beside corrupted twins."""

import copy
import hashlib
import json
from base64 import b64decode
from datetime import date

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from tests.proofs.anchors.services import new_key, pem, roots_of
from tests.shared import SHARED, needs_shared
from truthlock.proofs.anchors.bitcoin import check_ots
from truthlock.proofs.anchors.findings import AnchorOutcome
from truthlock.proofs.anchors.rekor import Logged, check_inclusion, check_sigstore_bundle, entry_from_v1
from truthlock.proofs.anchors.roots import Identity
from truthlock.proofs.anchors.timestamps import check_timestamp
from truthlock.proofs.canonical import to_base64
from truthlock.proofs.errors import MismatchError, ProofError, SignatureError, UnreadableError

pytestmark = needs_shared

BEACON = Identity(
    "https://github.com/sigstore-conformance/extremely-dangerous-public-oidc-beacon"
    "/.github/workflows/extremely-dangerous-oidc-beacon.yml@refs/heads/main",
    "https://token.actions.githubusercontent.com",
)
TOKENS = {
    "sigstage-response-sha256.tsr": ("sigstage-chain.pem", date(2025, 5, 9)),
    "sigstage-response-sha512.tsr": ("sigstage-chain.pem", date(2025, 5, 9)),
    "sigstage-response-no-embedded-cert.tsr": ("sigstage-chain.pem", date(2025, 6, 18)),
    "identrust-response-sha512.tsr": ("identrust-root.der", date(2025, 3, 11)),
}
BUNDLES = {"rekor1-keyless": "production", "rekor2-keyless": "staging", "managed-key": "production"}
# The vector's notes give this root. The time is not part of the proof.
BLOCK = {"height": 358391, "merkleroot": "8a1b66ecb7cbd07d8139a7e7d7f2c41aab1f5009b8364aaf61d03ad245e47e00", "time": 1}


def vector(name):
    return (SHARED / "vectors" / name).read_bytes()


def flipped(data, at=-1):
    changed = bytearray(data)
    changed[at] ^= 1
    return bytes(changed)


@pytest.mark.parametrize("name", TOKENS)
def test_a_timestamp_holds_at_its_own_time_and_its_twins_fail(name):
    token = vector(f"rfc3161/{name}")
    (root, day) = TOKENS[name]
    message = vector("rfc3161/hello.bin")
    roots = roots_of(vector(f"rfc3161/{root}"))
    finding = check_timestamp(token, message, roots)
    assert (finding.outcome, finding.time.date()) == (AnchorOutcome.CONFIRMED, day)
    with pytest.raises(MismatchError):
        check_timestamp(token, flipped(message), roots)
    for twin in flipped(token), flipped(token, token.index(f"{finding.time:%Y%m%d%H%M%S}".encode()) + 13):
        with pytest.raises(SignatureError):
            check_timestamp(twin, message, roots)
    with pytest.raises(UnreadableError):
        check_timestamp(token[:-1], message, roots)


@pytest.mark.parametrize("name", TOKENS)
def test_a_timestamp_is_unchecked_without_its_own_root(name):
    (other,) = {root for root, _ in TOKENS.values()} - {TOKENS[name][0]}
    for roots in roots_of(), roots_of(vector(f"rfc3161/{other}")):
        assert check_timestamp(vector(f"rfc3161/{name}"), b"hello", roots).outcome == AnchorOutcome.UNCHECKED


def sigstore(name, change=lambda bundle: None, *, message=None, identity=BEACON, root=None, has_key=True):
    bundle = json.loads(vector(f"sigstore/{name}.sigstore.json"))
    change(bundle)
    roots = roots_of(root or vector(f"sigstore/trusted-root-{BUNDLES[name]}.json"), identity=identity)
    signers = [load_pem_public_key(vector("sigstore/managed-key.pub"))] if has_key else []
    return check_sigstore_bundle(bundle, message or vector("sigstore/a.txt"), roots, signers)


def entry(bundle):
    return bundle["verificationMaterial"]["tlogEntries"][0]


def spoil(holder, key, at=-1):
    holder[key] = to_base64(flipped(b64decode(holder[key]), at))


def spoil_checkpoint(bundle):
    held = entry(bundle)["inclusionProof"]["checkpoint"]
    text, _, signature = held["envelope"].rpartition(" ")
    held["envelope"] = f"{text} {to_base64(flipped(b64decode(signature)))}\n"


def spoil_time(bundle):
    if "inclusionPromise" in entry(bundle):
        entry(bundle)["integratedTime"] = str(int(entry(bundle)["integratedTime"]) - 1)
    else:
        spoil(bundle["verificationMaterial"]["timestampVerificationData"]["rfc3161Timestamps"][0], "signedTimestamp")


TWINS = {
    "signature": lambda bundle: spoil(bundle["messageSignature"], "signature"),
    "digest": lambda bundle: spoil(bundle["messageSignature"]["messageDigest"], "digest"),
    "body": lambda bundle: spoil(entry(bundle), "canonicalizedBody", 20),
    "path": lambda bundle: spoil(entry(bundle)["inclusionProof"]["hashes"], 0),
    "root": lambda bundle: spoil(entry(bundle)["inclusionProof"], "rootHash"),
    "index": lambda bundle: entry(bundle)["inclusionProof"].update(logIndex="7"),
    "no proof": lambda bundle: entry(bundle).pop("inclusionProof"),
    "checkpoint": spoil_checkpoint,
    "time": spoil_time,
}


@pytest.mark.parametrize("name", BUNDLES)
def test_a_sigstore_bundle_holds_for_its_own_message(name):
    finding = sigstore(name)
    assert finding.confirmed
    assert finding.time.year >= 2023
    with pytest.raises(MismatchError):
        sigstore(name, message=b"Other words.")


@pytest.mark.parametrize("twin", TWINS)
@pytest.mark.parametrize("name", BUNDLES)
def test_a_corrupted_sigstore_bundle_fails(name, twin):
    with pytest.raises(ProofError):
        sigstore(name, TWINS[twin])


@pytest.mark.parametrize("name", BUNDLES)
def test_a_sigstore_bundle_is_unchecked_unless_its_log_and_its_signer_are_trusted(name):
    root = json.loads(vector(f"sigstore/trusted-root-{BUNDLES[name]}.json"))
    retired = copy.deepcopy(root)
    for log in retired["tlogs"]:
        log["publicKey"]["validFor"]["end"] = "2022-01-01T00:00:00Z"
    doubts = [
        {"root": pem(new_key().public_key())},
        {"root": retired},
        {"root": root | {"certificateAuthorities": []}, "has_key": False},
        {"identity": None, "has_key": False},
        {"identity": Identity("someone@else.example", BEACON.oidc_issuer), "has_key": False},
        {"identity": Identity(BEACON.name, "https://login.example"), "has_key": False},
    ]
    assert {sigstore(name, **doubt).outcome for doubt in doubts} == {AnchorOutcome.UNCHECKED}


def test_a_real_entry_of_the_public_log_needs_no_trust_root():
    assert sigstore("managed-key", root=BLOCK).confirmed
    with pytest.raises(SignatureError):
        sigstore("managed-key", spoil_checkpoint, root=BLOCK)


def test_a_recorded_reply_of_rekor_1_is_read():
    read = entry_from_v1(json.loads((SHARED / "services/rekor/v1-entry.json").read_bytes()))
    body = b64decode(read["canonicalizedBody"])
    proof = read["inclusionProof"]
    roots = roots_of((SHARED / "services/rekor/v1-staging-key.pub").read_bytes())
    path = [b64decode(node) for node in proof["hashes"]]
    assert check_inclusion(body, int(proof["logIndex"]), path, proof["checkpoint"]["envelope"], roots) == roots.logs[0]
    assert len(Logged.of(body).digest) == 32


def ots(name):
    return vector(f"opentimestamps/{name}.txt.ots"), vector(f"opentimestamps/{name}.txt")


def test_a_complete_ots_proof_needs_its_block_and_its_twins_fail():
    proof, message = ots("hello-world")
    assert check_ots(proof, message, roots_of(BLOCK)).confirmed
    assert "358391" in check_ots(proof, message, roots_of(BLOCK | {"height": 1})).detail
    assert check_ots(proof, message, roots_of()).outcome == AnchorOutcome.UNCHECKED
    for twin in (flipped(proof, 100), message, BLOCK), (proof, message, BLOCK | {"merkleroot": "00" * 32}):
        with pytest.raises(MismatchError):
            check_ots(*twin[:2], roots_of(twin[2]))


@pytest.mark.parametrize("name", ["incomplete", "two-calendars", "unknown-notary"])
def test_an_ots_proof_that_reaches_no_block_is_pending(name):
    assert check_ots(*ots(name), roots_of(BLOCK)).outcome == AnchorOutcome.PENDING


@pytest.mark.parametrize("name", ["hello-world", "incomplete", "two-calendars", "unknown-notary"])
def test_an_ots_proof_of_something_else_or_cut_short_fails(name):
    proof, message = ots(name)
    with pytest.raises(MismatchError):
        check_ots(flipped(proof, proof.index(hashlib.sha256(message).digest())), message, roots_of(BLOCK))
    with pytest.raises(UnreadableError):
        check_ots(proof[:-1], message, roots_of(BLOCK))
