"""Entering a signature in Rekor: the organization's own, or a keyless one."""

import hashlib
import json
from datetime import UTC, datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from attestations import signing
from attestations.anchors import rfc3161
from attestations.anchors.exchange import ServiceProof, host_of, post_json, send
from attestations.anchors.spec import ANCHORS, Keyless, Rekor
from attestations.models import Anchor
from orgs.secrets import reveal
from truthlock.core.errors import UnavailableError
from truthlock.proofs.anchors.notes import body_of
from truthlock.proofs.anchors.public_logs import PUBLIC_LOGS
from truthlock.proofs.anchors.rekor import MEDIA_TYPE, check_sigstore_bundle, entry_from_v1
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.canonical import Json, to_base64
from truthlock.proofs.errors import ProofError
from truthlock.proofs.keys import ALGORITHM, spki

Signer = ec.EllipticCurvePublicKey | x509.Certificate


def submit(rekor: Rekor, message: bytes) -> ServiceProof:
    """Each attempt signs afresh. An entry whose reply was lost is thus no duplicate, which Rekor would refuse."""
    roots = _roots_of(rekor)
    signer, signature = _sign_keyless(rekor.keyless, message) if rekor.keyless else _sign(message)
    digest = hashlib.sha256(message).digest()
    # Entries are permanent, so whatever else can fail comes first.
    stamp = rfc3161.submit(rekor.timestamps, signature) if rekor.timestamps else None
    enter = _enter_v1 if rekor.version == 1 else _enter_v2
    entry = enter(rekor.url, digest, signature, signer)
    material = _material(signer) | {"tlogEntries": [entry]}
    if stamp:
        material["timestampVerificationData"] = {"rfc3161Timestamps": [{"signedTimestamp": stamp.proof["response"]}]}
    bundle = {
        "mediaType": MEDIA_TYPE,
        "verificationMaterial": material,
        "messageSignature": {
            "messageDigest": {"algorithm": "SHA2_256", "digest": to_base64(digest)},
            "signature": to_base64(signature),
        },
    }
    if not check_sigstore_bundle(bundle, message, roots, None).confirmed:
        raise UnavailableError(f"{host_of(rekor.url)} does not sign with the key that we hold. Check `log_key`.")
    time = stamp.time if stamp else datetime.fromtimestamp(int(entry["integratedTime"]), UTC)
    return ServiceProof(host_of(rekor.url), {"bundle": bundle}, time, f"entry {int(entry.get('logIndex', 0))}")


def is_signed_by_its_log(anchor: Anchor) -> bool:
    """Version 1.0.0 kept a log's reply unchecked where no `log_key` was given."""
    roots = Roots()
    roots.logs.extend(PUBLIC_LOGS.values())
    for version in (ANCHORS.current(anchor.created_at), ANCHORS.current()):
        if (rekor := version.spec.rekor) and rekor.log_key:
            roots.add(rekor.log_key.encode())
    message = body_of(anchor.checkpoint.note).encode()
    try:
        return check_sigstore_bundle(anchor.proof["bundle"], message, roots, None).confirmed
    except ProofError:
        return False


def _roots_of(rekor: Rekor) -> Roots:
    """Return the one key that this log must sign with."""
    roots = Roots()
    if rekor.log_key:
        roots.add(rekor.log_key.encode())
    elif public := PUBLIC_LOGS.get(rekor.url.rstrip("/")):
        roots.logs.append(public)
    else:
        raise UnavailableError(f"The signatures of {host_of(rekor.url)} cannot be checked. Give its `log_key`.")
    return roots


def _sign(message: bytes) -> tuple[Signer, bytes]:
    key = signing.active_key()
    return key.public.key, signing.sign(key, message)


def _sign_keyless(keyless: Keyless, message: bytes) -> tuple[Signer, bytes]:
    key = ec.generate_private_key(ec.SECP256R1())
    request = x509.CertificateSigningRequestBuilder().subject_name(x509.Name([])).sign(key, hashes.SHA256())
    reply = post_json(
        keyless.fulcio_url,
        "/api/v2/signingCert",
        {"certificateSigningRequest": to_base64(request.public_bytes(Encoding.PEM))},
        {"Authorization": f"Bearer {_identity_token(keyless)}"},
    )
    pem = reply["signedCertificateEmbeddedSct"]["chain"]["certificates"][0]
    return x509.load_pem_x509_certificate(pem.encode()), key.sign(message, ALGORITHM)


def _identity_token(keyless: Keyless) -> str:
    secret = reveal(keyless.token)
    if keyless.token_url is None:
        return secret
    text = send(keyless.token_url, headers={"Authorization": f"Bearer {secret}"}).decode().strip()
    reply = json.loads(text) if text.startswith("{") else {"value": text}
    return str(reply.get("id_token") or reply["value"])


def _material(signer: Signer) -> Json:
    if isinstance(signer, x509.Certificate):
        return {"certificate": {"rawBytes": to_base64(signer.public_bytes(Encoding.DER))}}
    return {"publicKey": {"hint": to_base64(hashlib.sha256(spki(signer)).digest())}}


def _enter_v1(url: str, digest: bytes, signature: bytes, signer: Signer) -> Json:
    if isinstance(signer, x509.Certificate):
        pem = signer.public_bytes(Encoding.PEM)
    else:
        pem = signer.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    spec = {
        "data": {"hash": {"algorithm": "sha256", "value": digest.hex()}},
        "signature": {"content": to_base64(signature), "publicKey": {"content": to_base64(pem)}},
    }
    proposed = {"apiVersion": "0.0.1", "kind": "hashedrekord", "spec": spec}
    return entry_from_v1(post_json(url, "/api/v1/log/entries", proposed))


def _enter_v2(url: str, digest: bytes, signature: bytes, signer: Signer) -> Json:
    if isinstance(signer, x509.Certificate):
        held = {"x509Certificate": _material(signer)["certificate"]}
    else:
        held = {"publicKey": {"rawBytes": to_base64(spki(signer))}}
    signed = {"content": to_base64(signature), "verifier": held | {"keyDetails": "PKIX_ECDSA_P256_SHA_256"}}
    proposed = {"hashedRekordRequestV002": {"digest": to_base64(digest), "signature": signed}}
    entry = post_json(url, "/api/v2/log/entries", proposed)
    # Version 2 gives no time and no promise, but may still send those members, as "0" and null.
    return {name: value for name, value in entry.items() if name not in ("integratedTime", "inclusionPromise")}
