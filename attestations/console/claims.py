"""One claim with its evidence, and its answer with the claims marked: what a record and a review both show."""

from dataclasses import dataclass
from typing import Any

from attestations.api import schemas
from attestations.console.marking import ClaimSpan, MarkedText, around, pieces
from grading.evidence import snapshots
from orgs.console.listing import names_of
from truthlock.core.errors import UnavailableError
from truthlock.core.grades import Stance
from truthlock.proofs.canonical import Json


@dataclass(frozen=True)
class ShownPassage:
    cited: schemas.Evidence
    snapshot: Json | None
    """None if it was erased, or cannot be read."""

    @property
    def parts(self) -> tuple[str, str, str]:
        return around(self.snapshot["text"] if self.snapshot else "", self.cited.quote)


def marked_answer(record: schemas.Verification) -> list[MarkedText]:
    spans = [
        ClaimSpan(number, graded.start, graded.end, graded.grade) for number, graded in enumerate(record.claims, 1)
    ]
    return pieces(record.response, spans) if record.response else []


def claim_details(record: schemas.Verification, number: int) -> dict[str, Any]:
    """Return the context of `records/_claim.html`, for the claim with this number."""
    claim = record.claims[number - 1]
    passages = [ShownPassage(cited, None if record.erased_at else _snapshot(cited.sha256)) for cited in claim.evidence]
    passages.sort(key=lambda passage: passage.cited.rank)
    return {
        "number": number,
        "claim": claim,
        "relied_on": [passage for passage in passages if passage.cited.stance != Stance.NEUTRAL],
        "also_seen": [passage for passage in passages if passage.cited.stance == Stance.NEUTRAL],
        "reviewers": names_of(opinion.reviewer for opinion in claim.ruling.opinions) if claim.ruling else {},
    }


def _snapshot(name: str) -> Json | None:
    try:
        return snapshots.load(name)
    except UnavailableError:
        return None
