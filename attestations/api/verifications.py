"""Submitting answers, reading their standing, and erasing them."""

import json
from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from attestations.api import schemas
from attestations.api.services import read_verification
from attestations.records import erasure
from attestations.records.standing import signed_standing
from claims.models import Verification
from claims.submission import Submission, submit
from orgs.api.base import OrgView, public_url, reply
from orgs.api.paging import Page, Paging, page_of_rows
from orgs.api.queries import Wait
from orgs.api.schema import documented
from orgs.roles import Capability


class VerificationsView(OrgView):
    needs = {"GET": Capability.READ, "POST": Capability.SUBMIT}
    queues_posts = True

    @documented(
        "Verify an answer", {201: schemas.Verification, 202: schemas.Verification}, body=Submission, query=(Wait,)
    )
    def post(self, request: Request) -> Response:
        """201 if it finished within `wait`, and 202 if not. Once accepted, it is finished whatever happens."""
        submission = self.body(Submission)
        wait = self.query(Wait).seconds
        verification = submit(submission, actor=self.actor, verification_id=self.request_id)
        self.reply_holds_texts_of(verification.id)
        if wait:
            self.leave_queue()
        shown = read_verification(verification.id, public_url(request), wait)
        return reply(shown, 201 if shown.attestation or shown.error else 202)

    def may_repeat(self, first_reply: bytes) -> bool:
        first = json.loads(first_reply)
        if first["attestation"] is None:  # It gave no grade.
            return True
        standing = signed_standing(UUID(first["id"]))
        return bool(
            first["attestation"]["id"] == str(standing.head.id)
            and first["invalidated"] == standing.invalidated
            and {claim["id"] for claim in first["claims"] if claim["stale"]} == standing.stale_claims
        )

    @documented("List verifications", {200: Page[schemas.VerificationSummary]}, query=(Paging,))
    def get(self, request: Request) -> Response:
        """Newest first."""
        return page_of_rows(request, Verification.objects.all(), schemas.VerificationSummary.model_validate)


class VerificationView(OrgView):
    needs = {"GET": Capability.READ}

    @documented("Get a verification", {200: schemas.Verification}, query=(Wait,))
    def get(self, request: Request, verification_id: UUID) -> Response:
        """Its current standing. `wait` lets it finish, or be refreshed if it is stale."""
        return reply(read_verification(verification_id, public_url(request), self.query(Wait).seconds))


class ErasureView(OrgView):
    needs = {"POST": Capability.ADMINISTER}

    @documented("Erase a verification", {200: schemas.Verification})
    def post(self, request: Request, verification_id: UUID) -> Response:
        """Deletes its texts for good and invalidates it. Its proofs still hold."""
        erasure.erase(verification_id, actor=self.actor)
        return reply(read_verification(verification_id, public_url(request)))


class LegalHoldView(OrgView):
    needs = {"PUT": Capability.ADMINISTER, "DELETE": Capability.ADMINISTER}

    @documented("Place a legal hold", {204: None})
    def put(self, request: Request, verification_id: UUID) -> Response:
        """Keeps the record from erasure, by request or by the retention period."""
        erasure.set_legal_hold(verification_id, held=True, actor=self.actor)
        return Response(status=204)

    @documented("Lift a legal hold", {204: None})
    def delete(self, request: Request, verification_id: UUID) -> Response:
        """A record past its retention period is then erased within the hour."""
        erasure.set_legal_hold(verification_id, held=False, actor=self.actor)
        return Response(status=204)
