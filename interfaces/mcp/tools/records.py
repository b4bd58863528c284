"""Verifying an answer, reading its record, and asking what may be done with it."""

from uuid import UUID

from pydantic import Field

from attestations.api import schemas
from attestations.api.services import read_verification
from attestations.models import Attestation
from claims.models import Claim
from claims.submission import Submission
from interfaces.mcp.retries import submit_once
from interfaces.mcp.tool import USUAL_WAIT, Caller, Seconds
from reliance import checks
from reliance.api.views import RelianceCheck, RelianceQuestion
from truthlock.core.schema import Spec


class AnswerToVerify(Submission):
    wait: Seconds = USUAL_WAIT


class WhichVerification(Spec):
    id: UUID
    wait: Seconds = USUAL_WAIT


class WhichAttestation(Spec):
    id: UUID = Field(description="The `attestation.id` of a verification.")


class Intention(RelianceQuestion):
    wait: Seconds = USUAL_WAIT


def verify_answer(asked: AnswerToVerify, caller: Caller) -> schemas.Verification:
    """Split an answer into claims, grade each against the organization's sources, and sign the record.

    Give the user's `question`, and the `history` before it, so that each claim is read as the user would read it.
    Only `verified` and `supported` pass. `unconfirmed` found no usable evidence, `contradicted` found evidence against,
    and `refused` could not be checked. If `status` is `queued` or `running`, call get_verification with the id.
    """
    return read_verification(submit_once(asked, caller.actor), caller.site, asked.wait)


def get_verification(asked: WhichVerification, caller: Caller) -> schemas.Verification:
    """Get a verification as it stands now. It waits for one that is unfinished, or stale because a source changed."""
    return read_verification(asked.id, caller.site, asked.wait)


def get_attestation(asked: WhichAttestation, caller: Caller) -> schemas.Attestation:
    """Get a signed record's statement and signature, its public page, and whether it is still current."""
    return schemas.Attestation.of(Attestation.objects.find(asked.id), caller.site)


def check_reliance(asked: Intention, caller: Caller) -> RelianceCheck:
    """Ask whether the organization allows an operation, such as `display`, `cite` or `act`, on something verified.

    Give the id of either a whole verification or one of its claims. Go ahead only if `decision` is `allow`.
    `review` means that a person must rule first.
    """
    verification_id = asked.verification or Claim.objects.find(str(asked.claim)).verification_id
    return RelianceCheck.of(
        checks.check_reliance(asked.operation, verification_id, asked.claim, wait=asked.wait, actor=caller.actor)
    )
