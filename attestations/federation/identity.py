"""An organization's own `did:web`, and resolving those of others."""

from typing import Any

from attestations import signing
from attestations.models import SigningKey
from connectors.outside.resilience.deadlines import remaining
from orgs.organizations import current_org
from orgs.outbound import guard
from truthlock.core.errors import UnavailableError
from truthlock.proofs import dids
from truthlock.proofs.canonical import Json, parse_json
from truthlock.proofs.federation import REVOCATION_SERVICE


def home(site: str) -> str:
    """Return the address under which the organization's public routes are."""
    return f"{site}/orgs/{current_org().slug}"


def own_did(site: str) -> str:
    return dids.web_did(home(site))


def own_document(site: str) -> Json:
    """A retired key stays, since what it signed keeps verifying. A revoked one is left out."""
    did = own_did(site)
    rows = SigningKey.objects.exclude(status=SigningKey.Status.REVOKED).order_by("-created_at")
    service = {
        "id": f"{did}#revocations",
        "type": REVOCATION_SERVICE,
        "serviceEndpoint": f"{home(site)}/federation/revocations",
    }
    keys = {row.kid: dids.VerificationKey.from_jwk(row.jwk) for row in rows}
    return dids.document_of(did, keys) | {"alsoKnownAs": [signing.issuer()], "service": [service]}


def resolve(did: str) -> dids.Identity:
    """Raise UnavailableError if the document cannot be had, and a ProofError if it is not this DID's."""
    document = dids.key_document(did) if did.startswith("did:key:") else fetch(dids.web_address(did), "DID document")
    return dids.Identity.of(did, document)


def fetch(url: str, what: str) -> Any:
    reply = guard().request("GET", url, headers={"Accept": "application/json"}, timeout=remaining())
    if not reply.ok:
        raise UnavailableError(f"The peer's {what} could not be read: HTTP {reply.status}.")
    return parse_json(reply.body)
