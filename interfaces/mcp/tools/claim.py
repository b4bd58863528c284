"""Verifying one claim, with gtv's request and its envelope."""

from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field

from attestations.api import schemas
from attestations.api.services import read_verification
from attestations.formats.envelopes.building import envelope_of
from attestations.formats.envelopes.request import ClaimRequest
from attestations.formats.envelopes.verdicts import deciding_claims
from claims.models import Verification
from claims.submission import Message, Submission
from hierarchies.applicability import Scope
from interfaces.mcp.retries import submit_once
from interfaces.mcp.tool import USUAL_WAIT, Caller, Seconds
from truthlock.core.schema import Day, FieldError, parse


class OneClaim(ClaimRequest):
    history: tuple[Message, ...] | None = Field(
        None, description="The conversation before `context`, oldest first. It is never evidence."
    )
    as_of: Day | None = Field(None, description="Grade against the sources in force on this UTC date.")
    scope: Scope | None = Field(None, description="The case that it is about, for sources that apply to some only.")
    wait: Seconds = USUAL_WAIT

    def submission(self) -> Submission:
        scope = self.domain_scope | (self.scope or {})
        if not self.domain_scope.items() <= scope.items():
            raise FieldError(("domain",), "`scope` names another domain")
        asked = {"response": self.claim, "question": self.context, "history": self.history, "as_of": self.as_of}
        return parse(Submission, asked | {"scope": scope})


class ClaimVerdict(BaseModel):
    verification: UUID
    status: Verification.Status
    claim: schemas.Claim | None = Field(description="Its weakest part, if it has several. Null until it has completed.")
    attestation: schemas.AttestationLink | None
    envelope: dict[str, Any] | None = Field(description="The same result, signed, in the format of gtv.")


def verify_claim(asked: OneClaim, caller: Caller) -> ClaimVerdict:
    """Grade one statement against the organization's sources, and sign the record. Only `claim` is needed.

    Only `verified` and `supported` pass. For a text of several statements, use verify_answer.
    """
    shown = read_verification(submit_once(asked.submission(), caller.actor), caller.site, asked.wait)
    return ClaimVerdict(
        verification=shown.id,
        status=shown.status,
        claim=next(iter(deciding_claims(shown)), None),
        attestation=shown.attestation,
        envelope=envelope_of(shown.id, caller.site, asked, asked.max_sources) if shown.attestation else None,
    )
