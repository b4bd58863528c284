"""An outsider's attestation of a challenge. The organizer's own signature cannot show that a test was independent."""

from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from interfaces.evaluation import signers
from interfaces.evaluation.challenges import Challenge
from interfaces.evaluation.signers import Declaration, PrivateKey, PublicKey
from interfaces.orgfile.files import read_file
from truthlock.core.schema import FieldError, Name
from truthlock.proofs.canonical import Json, digest, sha256
from truthlock.proofs.errors import require

DECLARATIONS = {
    "participant": "I have no tie to the organizer, and made this submission without seeing the answers.",
    "reviewer": "I have no tie to the organizer or the participant, and examined the answers and this submission.",
}


class ChallengeAttestation(Declaration):
    type: Literal["truthlock.challenge.attestation"] = "truthlock.challenge.attestation"
    role: Literal["participant", "reviewer"]
    declaration: Name
    challenge: str
    commitment_sha256: str
    submission_sha256: str

    @model_validator(mode="after")
    def _check_role(self) -> Self:
        if self.role == "reviewer" and not self.qualification.strip():
            raise FieldError(("qualification",), "a reviewer must state one")
        if self.declaration != DECLARATIONS[self.role]:
            raise FieldError(("declaration",), f"this is not what a {self.role} declares")
        return self


def attest(challenge: Challenge, submission: Path, answers: Path | None, signer: Json, key: PrivateKey) -> bytes:
    """Whoever has the `answers` signs as a reviewer, once they prove to be those committed to."""
    if answers:
        challenge.score(submission, answers)
    else:
        challenge.read_submission(submission)
    role = "reviewer" if answers else "participant"
    declared = {"role": role, "declaration": DECLARATIONS[role]}
    return signers.sign(ChallengeAttestation, signer | declared | _subject(challenge, submission), key)[1]


def read_attestation(path: Path, signer: PublicKey, challenge: Challenge, submission: Path) -> ChallengeAttestation:
    attestation = signers.read(ChallengeAttestation, path, signer)
    subject = _subject(challenge, submission)
    require(attestation.model_dump(include=set(subject)) == subject, f"{path} is of another challenge or submission.")
    return attestation


def _subject(challenge: Challenge, submission: Path) -> Json:
    return {
        "challenge": challenge.statement.id,
        "commitment_sha256": digest(challenge.statement.model_dump()),
        "submission_sha256": sha256(read_file(submission)),
    }
