"""Asking a timestamp authority."""

from attestations.anchors.exchange import ServiceProof, host_of, send
from attestations.anchors.spec import Authority
from truthlock.core.errors import UnavailableError
from truthlock.proofs.anchors.findings import require_library
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.anchors.timestamps import check_timestamp, in_der_order
from truthlock.proofs.canonical import to_base64


def submit(authority: Authority, message: bytes) -> ServiceProof:
    require_library("rfc3161_client", "anchors")
    from rfc3161_client import HashAlgorithm, TimestampRequestBuilder

    request = TimestampRequestBuilder(message, HashAlgorithm.SHA256).build()
    host = host_of(authority.url)
    roots = Roots()
    roots.add(authority.roots.encode())
    response = send(authority.url, request.as_bytes(), {"Content-Type": "application/timestamp-query"})
    finding = check_timestamp(response, message, roots, request.nonce)
    if not finding.confirmed:
        raise UnavailableError(f"The certificate that {host} signs with does not lead to its `roots`.")
    # It is stored in DER order, because strict checkers, such as Sigstore's and ours, refuse any other.
    return ServiceProof(host, {"response": to_base64(in_der_order(response))}, finding.time)
