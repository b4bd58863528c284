"""Attestations, their exports and proofs, and which records rely on a source."""

from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from attestations.api import schemas
from attestations.exports import as_download, export
from attestations.models import Attestation, Citation
from attestations.records.invalidation import invalidate
from attestations.records.tree import RecordTree
from hierarchies.spec import HIERARCHY
from orgs.api.base import OrgView, public_url, reply
from orgs.api.paging import Page, Paging, page_of_rows
from orgs.api.schema import documented
from orgs.roles import Capability
from truthlock.core.errors import NotFoundError


class AttestationView(OrgView):
    needs = {"GET": Capability.READ}

    @documented("Get an attestation", {200: schemas.Attestation})
    def get(self, request: Request, attestation_id: UUID) -> Response:
        """Its signed statement, and its place in its chain."""
        return reply(schemas.Attestation.of(Attestation.objects.find(attestation_id), public_url(request)))


class ExportView(OrgView):
    needs = {"GET": Capability.EXPORT}

    @documented("Export a record", {200: dict}, query=(schemas.Withholding,))
    def get(self, request: Request, attestation_id: UUID) -> Response:
        """The whole chain as of now, in one file that `truthlock check-bundle` checks offline."""
        verification_id = Attestation.objects.find(attestation_id).verification_id
        bundle = export(verification_id, self.query(schemas.Withholding).withhold)
        return Response(bundle, headers=as_download(verification_id))


class ClaimProofView(OrgView):
    needs = {"GET": Capability.EXPORT}

    @documented("Prove one claim", {200: schemas.ClaimProof})
    def get(self, request: Request, attestation_id: UUID, claim_id: UUID) -> Response:
        """One claim's leaf and its path to the signed root. It shows nothing of the other claims."""
        row = Attestation.objects.find(attestation_id)
        index = next((index for index, leaf in enumerate(row.claims, 1) if leaf["id"] == str(claim_id)), None)
        if index is None:
            raise NotFoundError("There is no such claim.")
        path = RecordTree(row.leaves).path(index)
        leaf = row.leaves[index]
        proof = schemas.ClaimProof(statement=row.statement, signature=row.signature, leaf=leaf, index=index, path=path)
        return reply(proof)


class InvalidationView(OrgView):
    needs = {"POST": Capability.INVALIDATE}

    @documented("Invalidate a record", {201: schemas.Attestation}, body=schemas.Invalidation)
    def post(self, request: Request, attestation_id: UUID) -> Response:
        """Ends the attestation's chain with a successor whose status is `invalidated`. This is final."""
        verification_id = Attestation.objects.find(attestation_id).verification_id
        self.reply_holds_texts_of(verification_id)
        successor = invalidate(verification_id, reason=self.body(schemas.Invalidation).reason, actor=self.actor)
        return reply(schemas.Attestation.of(successor, public_url(request)), 201)


class ImpactView(OrgView):
    needs = {"GET": Capability.READ}

    @documented("List the records that rely on a source", {200: Page[schemas.Dependent]}, query=(Paging,))
    def get(self, request: Request, source_id: str) -> Response:
        """These are graded again at once if the source is changed, superseded or removed, or expires."""
        HIERARCHY.current().spec.find(source_id)
        return page_of_rows(
            request,
            Citation.objects.filter(source=source_id),
            lambda row: schemas.Dependent(verification=row.verification_id, claims=row.claims),
            order="-id",
        )
