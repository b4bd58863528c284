"""A record's page, with what the policy would allow. Looking is not a check: it leaves no row and opens no review."""

from typing import Any
from uuid import UUID

from attestations.console.record import RecordPage
from attestations.records.standing import ClaimStanding, Standing
from reliance.checks import POLICY, decide
from review.models import ReviewItem
from truthlock.core.operations import Operation


class RecordWithReliance(RecordPage):
    def more(self, standing: Standing, claim: ClaimStanding | None) -> dict[str, Any]:
        policy = POLICY.current()
        allowances = []
        for operation in Operation:
            whole, decisions = decide(policy.spec, operation, standing, standing.claims)
            allowances.append((operation, whole, claim and decisions[standing.claims.index(claim)]))
        review = claim and ReviewItem.objects.filter(claim=UUID(claim.id), graded_in=claim.leaf["graded_in"]).first()
        return {"allowances": allowances, "policy": policy, "review": review}
