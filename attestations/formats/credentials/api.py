"""The route that exports a credential."""

from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from attestations.formats.credentials.issuing import credential_of
from attestations.models import Attestation
from orgs.api.base import OrgView, public_url
from orgs.api.schema import documented
from orgs.roles import Capability


class CredentialView(OrgView):
    needs = {"GET": Capability.EXPORT}

    @documented("Get a record as a credential", {200: dict})
    def get(self, request: Request, attestation_id: UUID) -> Response:
        """The standing of its chain now, as a W3C Verifiable Credential 2.0 signed with `ecdsa-jcs-2019`."""
        return Response(credential_of(Attestation.objects.find(attestation_id).verification_id, public_url(request)))
