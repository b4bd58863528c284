"""RFC 3161 timestamps."""

import hashlib
from collections.abc import Sequence

from cryptography import x509

from truthlock.proofs.anchors.findings import AnchorFinding, AnchorOutcome, has_library, reading, require_library
from truthlock.proofs.anchors.roots import Roots, issuers_of
from truthlock.proofs.errors import SignatureError, require

_NO_ROOT = "no trust root was given for its timestamp authority"
_HASHES = {"2.16.840.1.101.3.4.2.1": "sha256", "2.16.840.1.101.3.4.2.2": "sha384", "2.16.840.1.101.3.4.2.3": "sha512"}


def check_timestamp(response: bytes, message: bytes, roots: Roots, nonce: int | None = None) -> AnchorFinding:
    """Check a DER TimeStampResp. Certificates are judged at its own time, so it outlives them."""
    if not roots.timestampers and not (has_library("rfc3161_client") and has_library("asn1crypto")):
        return AnchorFinding(AnchorOutcome.UNCHECKED, _NO_ROOT)
    require_library("rfc3161_client", "anchors")
    from rfc3161_client import VerificationError, VerifierBuilder, decode_timestamp_response

    with reading("A timestamp"):
        token = decode_timestamp_response(in_der_order(response))
        time = token.tst_info.gen_time
        imprint = token.tst_info.message_imprint
        hashed = hashlib.new(_HASHES[imprint.hash_algorithm.dotted_string], message).digest()
        require(imprint.message == hashed, "A timestamp is of something else.")
        require(nonce is None or token.tst_info.nonce == nonce, "A timestamp answers another request.")
        trusted = [authority.certificate for authority in roots.timestampers if authority.period.holds(time)]
        carried = [x509.load_der_x509_certificate(der) for der in token.signed_data.certificates]
        (named,) = token.signed_data.signer_infos
        signers = [
            certificate
            for certificate in carried or trusted
            if (certificate.issuer, certificate.serial_number) == (named.issuer, named.serial_number)
        ]
        if not signers or not _leads_to_a_root(signers[0], carried, trusted):
            return AnchorFinding(AnchorOutcome.UNCHECKED, _NO_ROOT, time)
        try:
            VerifierBuilder(tsa_certificate=signers[0], roots=trusted).build().verify(token, hashed)
        except VerificationError as error:
            raise SignatureError("A timestamp's signature or certificate is not valid.") from error
        return AnchorFinding(AnchorOutcome.CONFIRMED, f"timestamped by {signers[0].subject.rfc4514_string()}", time)


def in_der_order(response: bytes) -> bytes:
    """Sort a token's certificates, which its signature does not cover.

    DigiCert and others list them as a chain, and `rfc3161_client` reads a set only in the order that DER prescribes.
    """
    require_library("asn1crypto", "anchors")
    from asn1crypto.tsp import TimeStampResp

    with reading("A timestamp"):
        certificates = TimeStampResp.load(response)["time_stamp_token"]["content"]["certificates"]
        listed = [certificate.dump() for certificate in certificates]
    return response.replace(b"".join(listed), b"".join(sorted(listed)), 1)


def _leads_to_a_root(
    signer: x509.Certificate, carried: Sequence[x509.Certificate], trusted: Sequence[x509.Certificate]
) -> bool:
    """Tell a stranger's token from a bad one. This decides no trust: the verifier builds the chain again."""
    reached = [signer]
    for certificate in reached:
        reached += set(issuers_of(certificate, [*trusted, *carried])).difference(reached)
    return any(certificate in trusted and certificate.subject == certificate.issuer for certificate in reached)
