"""gtv's route, and the envelope of any record."""

import json
from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from attestations.api.services import read_verification
from attestations.federation.peer import FROM_A_PEER
from attestations.federation.questions import submit_for_peer
from attestations.formats.envelopes.building import envelope_of, is_up_to_date
from attestations.formats.envelopes.request import ClaimRequest, Presentation
from attestations.models import Attestation
from claims.submission import submit
from orgs.api.base import OrgView, public_url, reply
from orgs.api.queries import LONGEST_WAIT, Wait
from orgs.api.schema import documented
from orgs.roles import Capability
from truthlock.core.errors import UnavailableError


class Enveloped(BaseModel):
    envelope: dict[str, Any]
    verification: UUID = Field(description="The record that it is a view of.")


class VerifyClaimView(OrgView):
    needs = {"POST": Capability.SUBMIT}

    @documented("Verify a claim", {200: Enveloped}, body=ClaimRequest, query=(Wait,))
    def post(self, request: Request) -> Response:
        """Takes gtv's request and gives its envelope. After `wait`, or else 60 seconds, it answers 503."""
        asked = self.body(ClaimRequest)
        site = public_url(request)
        wait = self.query(Wait).seconds if "wait" in request.query_params else LONGEST_WAIT
        verification = (
            submit_for_peer(asked.submission(), actor=self.actor, verification_id=self.request_id)
            if FROM_A_PEER in request.headers
            else submit(asked.submission(), actor=self.actor, verification_id=self.request_id)
        )
        self.reply_holds_texts_of(verification.id)
        record = read_verification(verification.id, site, wait)
        if record.attestation is None:
            unfinished = f"It is not finished yet. Follow it at /api/v1/verifications/{record.id}."
            raise UnavailableError(record.error or unfinished, code="failed" if record.error else "unfinished")
        return reply(Enveloped(envelope=envelope_of(record.id, site, asked, asked.max_sources), verification=record.id))

    def may_repeat(self, first_reply: bytes) -> bool:
        first = json.loads(first_reply)
        site = public_url(self.request)
        return is_up_to_date(first["envelope"], UUID(first["verification"]), site, self.body(ClaimRequest))


class EnvelopeView(OrgView):
    needs = {"GET": Capability.EXPORT}

    @documented("Get a record as an envelope", {200: Enveloped}, query=(Presentation,))
    def get(self, request: Request, attestation_id: UUID) -> Response:
        """The standing of its chain now, with all the evidence that took a side."""
        verification_id = Attestation.objects.find(attestation_id).verification_id
        envelope = envelope_of(verification_id, public_url(request), self.query(Presentation))
        return reply(Enveloped(envelope=envelope, verification=verification_id))
