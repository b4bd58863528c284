"""Sigstore's keyless signatures, whose short-lived certificates name an identity."""

import json
from datetime import datetime

from cryptography import x509

from truthlock.proofs.anchors.findings import reading, require_library
from truthlock.proofs.anchors.roots import Certified, Identity, Roots, issuers_of
from truthlock.proofs.canonical import Json
from truthlock.proofs.errors import SignatureError

_OIDC_ISSUER = x509.ObjectIdentifier("1.3.6.1.4.1.57264.1.1")


def certifier_of(certificate: x509.Certificate, roots: Roots, time: datetime | None) -> Certified | None:
    """Return the trusted authority that certified the identity that the user expects, for signing at that time."""
    if time is None or roots.identity not in identities_in(certificate):
        return None
    if not certificate.not_valid_before_utc <= time <= certificate.not_valid_after_utc:
        raise SignatureError("A keyless certificate was not valid at the time of signing.")
    trusted = (authority for authority in roots.fulcios if authority.period.holds(time))
    return next((authority for authority in trusted if issuers_of(certificate, [authority.certificate])), None)


def check_with_sigstore(bundle: Json, message: bytes, certifier: Certified, identity: Identity) -> None:
    """Have Sigstore's own verifier check the bundle, the certificate's transparency proof included."""
    require_library("sigstore", "sigstore")
    from sigstore.errors import Error
    from sigstore.models import Bundle, TrustedRoot
    from sigstore.verify import Verifier, policy
    from sigstore_models.trustroot import v1

    with reading("A keyless Sigstore bundle"):
        root = TrustedRoot(v1.TrustedRoot.from_json(json.dumps(certifier.origin)))
        parsed = json.dumps(bundle)
        expected = policy.Identity(identity=identity.name, issuer=identity.oidc_issuer)
        try:
            Verifier(trusted_root=root).verify_artifact(message, Bundle.from_json(parsed), expected)
        except Error as error:
            raise SignatureError(f"Sigstore rejects a keyless signature: {error}") from error


def identities_in(certificate: x509.Certificate) -> list[Identity]:
    with reading("A keyless certificate"):
        try:
            issuer = certificate.extensions.get_extension_for_oid(_OIDC_ISSUER).value.public_bytes().decode()
            names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        except x509.ExtensionNotFound:
            return []
        return [Identity(name.value, issuer) for name in names]
