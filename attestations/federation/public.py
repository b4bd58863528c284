"""The federation routes that need no account. What is revoked answers 410."""

from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from attestations import signing
from attestations.federation import identity
from attestations.federation.revocations import RevokedError, require_unrevoked_key, revocation_list
from attestations.models import Attestation
from attestations.public.proofs import Jwk
from attestations.records.standing import refresh_if_stale, signed_standing
from orgs.api.base import public_url, reply
from orgs.api.public import PublicView
from orgs.api.schema import documented
from orgs.organizations import find_org
from orgs.scope import org_scope
from truthlock.core.errors import NotFoundError
from truthlock.proofs.federation import Revoked


class RevocationList(BaseModel):
    statement: dict[str, Any] = Field(description="It holds the digest of `revoked`.")
    signature: str
    revoked: Revoked


class AttestationStatus(BaseModel):
    id: UUID
    status: Literal["current", "stale"]


class DidDocumentView(PublicView):
    @documented("Get the DID document", {200: dict})
    def get(self, request: Request, slug: str) -> Response:
        """That of the organization's `did:web`."""
        with org_scope(find_org(slug).id):
            return Response(identity.own_document(public_url(request)))


class RevocationListView(PublicView):
    @documented("Get the revocation list", {200: RevocationList})
    def get(self, request: Request, slug: str) -> Response:
        """The keys that the organization has revoked, and the answers to peers that no longer stand."""
        with org_scope(find_org(slug).id):
            return Response(revocation_list(identity.own_did(public_url(request))))


class KeyStatusView(PublicView):
    @documented("Get a signing key", {200: Jwk})
    def get(self, request: Request, slug: str, kid: str) -> Response:
        """410 if it has been revoked."""
        with org_scope(find_org(slug).id):
            jwks = signing.jwks()
        if kid in jwks["revoked"]:
            raise RevokedError("This key has been revoked.")
        for key in jwks["keys"]:
            if key["kid"] == kid:
                return Response(key)
        raise NotFoundError("There is no such key.")


class AttestationStatusView(PublicView):
    @documented("Get the status of an attestation", {200: AttestationStatus})
    def get(self, request: Request, slug: str, attestation_id: UUID) -> Response:
        """410 once it no longer stands. It tells nothing of the claims, so it answers where the verify page is off."""
        with org_scope(find_org(slug).id):
            attestation = Attestation.objects.find(attestation_id)
            standing = refresh_if_stale(signed_standing(attestation.verification_id))
        require_unrevoked_key(standing)
        if standing.invalidated:
            raise RevokedError("This record has been invalidated.", code="invalidated")
        if standing.head != attestation:
            raise RevokedError("This attestation has been superseded.", code="superseded")
        return reply(AttestationStatus(id=attestation.id, status="stale" if standing.stale else "current"))
