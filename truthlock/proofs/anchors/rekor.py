"""Entries of Rekor, versions 1 and 2, and the Sigstore bundles that carry them."""

import hashlib
import json
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
from cryptography.hazmat.primitives.serialization import load_der_public_key, load_pem_public_key

from truthlock.proofs import merkle
from truthlock.proofs.anchors import keyless
from truthlock.proofs.anchors.findings import UNKNOWN_LOG, AnchorFinding, AnchorOutcome, reading
from truthlock.proofs.anchors.notes import TreeHead, body_of, has_signed, log_that_signed
from truthlock.proofs.anchors.roots import LogKey, Roots
from truthlock.proofs.anchors.timestamps import check_timestamp
from truthlock.proofs.canonical import Json, canonical, from_base64, to_base64
from truthlock.proofs.errors import SignatureError, require
from truthlock.proofs.keys import spki

MEDIA_TYPE = "application/vnd.dev.sigstore.bundle.v0.3+json"


@dataclass(frozen=True)
class Logged:
    """What the body of a `hashedrekord` entry says."""

    digest: bytes
    signature: bytes
    key: PublicKeyTypes
    certificate: x509.Certificate | None

    @classmethod
    def of(cls, body: bytes) -> Self:
        with reading("A Rekor entry"):
            spec = json.loads(body)["spec"]
            if spec_2 := spec.get("hashedRekordV002"):
                digest = b64decode(spec_2["data"]["digest"])
                signed = spec_2["signature"]
                held = signed["verifier"].get("x509Certificate")
                der = b64decode((held or signed["verifier"]["publicKey"])["rawBytes"])
                certificate = x509.load_der_x509_certificate(der) if held else None
                key = certificate.public_key() if certificate else load_der_public_key(der)
            else:
                digest = bytes.fromhex(spec["data"]["hash"]["value"])
                signed = spec["signature"]
                pem = b64decode(signed["publicKey"]["content"])
                certificate = x509.load_pem_x509_certificate(pem) if b"BEGIN CERTIFICATE" in pem else None
                key = certificate.public_key() if certificate else load_pem_public_key(pem)
            return cls(digest, b64decode(signed["content"]), key, certificate)

    def check(self, message: bytes, signature: bytes) -> None:
        if not has_signed(self.key, message, signature):
            raise SignatureError("The signature is not of this content by the key in its Rekor entry.")
        require(
            (self.digest, self.signature) == (hashlib.sha256(message).digest(), signature),
            "A Rekor entry is of something else.",
        )


def check_inclusion(body: bytes, index: int, path: Sequence[bytes], note: str, roots: Roots) -> LogKey | None:
    """Check an entry against the checkpoint that came with it. Return the log's key, if that is trusted."""
    head = TreeHead.of(body_of(note))
    require(
        merkle.is_included(merkle.hash_leaf(body), index, head.size, path, head.root),
        "A Rekor entry is not in the log that its proof names.",
    )
    return log_that_signed(note, roots)


def check_sigstore_bundle(
    bundle: Json, message: bytes, roots: Roots, signers: Sequence[PublicKeyTypes] | None
) -> AnchorFinding:
    """`signers` are the keys that may have signed. Only the signer itself passes None, to check the log alone."""
    with reading("A Sigstore bundle"):
        material = bundle["verificationMaterial"]
        signed = bundle["messageSignature"]
        (entry,) = material["tlogEntries"]
        body = from_base64(entry["canonicalizedBody"])
        signature = from_base64(signed["signature"])
        logged = Logged.of(body)
        require(
            from_base64(signed["messageDigest"]["digest"]) == hashlib.sha256(message).digest(),
            "A Sigstore bundle is of something else.",
        )
        logged.check(message, signature)
        log = _check_proof(body, entry["inclusionProof"], roots)
        if log is None:
            return UNKNOWN_LOG
        stamps = [
            check_timestamp(from_base64(stamp["signedTimestamp"]), signature, roots)
            for stamp in material.get("timestampVerificationData", {}).get("rfc3161Timestamps", ())
        ]
        times = [_promised_time(entry, log), *(stamp.time for stamp in stamps if stamp.confirmed)]
        time = min(filter(None, times), default=None)
        place = f"Rekor entry {int(entry.get('logIndex', 0))}"
    if not log.period.holds(time):
        return AnchorFinding(AnchorOutcome.UNCHECKED, "the key of its Rekor log was not trusted at that time")
    if signers is None or spki(logged.key) in map(spki, signers):
        return AnchorFinding(AnchorOutcome.CONFIRMED, place, time)
    if logged.certificate is None:
        return AnchorFinding(AnchorOutcome.UNCHECKED, "the key that signed it is not trusted")
    certifier = keyless.certifier_of(logged.certificate, roots, time)
    if certifier is None or roots.identity is None:
        return AnchorFinding(
            AnchorOutcome.UNCHECKED, "it is keyless, and its identity or that one's authorities were not given"
        )
    keyless.check_with_sigstore(bundle, message, certifier, roots.identity)
    return AnchorFinding(AnchorOutcome.CONFIRMED, f"{place}, signed by {roots.identity.name}", time)


def entry_from_v1(reply: Json) -> Json:
    """Return what version 1 answers in the form of version 2, which is the form that a bundle holds."""
    (entry,) = reply.values()
    proof = entry["verification"]["inclusionProof"]
    return {
        "logIndex": str(entry["logIndex"]),
        "logId": {"keyId": to_base64(bytes.fromhex(entry["logID"]))},
        "kindVersion": {"kind": "hashedrekord", "version": "0.0.1"},
        "integratedTime": str(entry["integratedTime"]),
        "inclusionPromise": {"signedEntryTimestamp": entry["verification"]["signedEntryTimestamp"]},
        "inclusionProof": {
            "logIndex": str(proof["logIndex"]),
            "rootHash": to_base64(bytes.fromhex(proof["rootHash"])),
            "treeSize": str(proof["treeSize"]),
            "hashes": [to_base64(bytes.fromhex(node)) for node in proof["hashes"]],
            "checkpoint": {"envelope": proof["checkpoint"]},
        },
        "canonicalizedBody": entry["body"],
    }


def _check_proof(body: bytes, proof: Json, roots: Roots) -> LogKey | None:
    note = proof["checkpoint"]["envelope"]
    head = TreeHead.of(body_of(note))
    require(
        (int(proof["treeSize"]), from_base64(proof["rootHash"])) == (head.size, head.root),
        "A Rekor proof and its checkpoint disagree.",
    )
    # Protocol buffers leave out a zero and an empty list.
    index = int(proof.get("logIndex", 0))
    path = [from_base64(node) for node in proof.get("hashes", ())]
    return check_inclusion(body, index, path, note, roots)


def _promised_time(entry: Json, log: LogKey) -> datetime | None:
    """An entry's time is outside the log's tree, so it counts only where the log has signed it."""
    if not entry.get("inclusionPromise"):
        return None
    seconds = int(entry["integratedTime"])
    promise = {
        "body": entry["canonicalizedBody"],
        "integratedTime": seconds,
        "logID": from_base64(entry["logId"]["keyId"]).hex(),
        "logIndex": int(entry.get("logIndex", 0)),
    }
    if not has_signed(log.key, canonical(promise), from_base64(entry["inclusionPromise"]["signedEntryTimestamp"])):
        raise SignatureError("The signed time of a Rekor entry is wrong.")
    return datetime.fromtimestamp(seconds, UTC)
