"""Reliance checks, their history, and the policy behind them."""

import json
from datetime import datetime
from typing import Self
from uuid import UUID

from pydantic import BaseModel, Field, model_validator
from rest_framework.request import Request
from rest_framework.response import Response

from claims.models import Claim
from orgs.api.base import OrgView, reply
from orgs.api.paging import Page, Paging, page_of_rows
from orgs.api.queries import Wait, WhichVersion
from orgs.api.schema import documented
from orgs.roles import Capability
from reliance import models
from reliance.api.repeats import still_holds
from reliance.checks import POLICY, check_reliance
from reliance.policy import Decision, Grid
from truthlock.core.grades import Grade
from truthlock.core.operations import Operation
from truthlock.core.reasons import Remark
from truthlock.core.schema import Spec


class RelianceQuestion(Spec):
    operation: Operation
    verification: UUID | None = None
    claim: UUID | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.verification is None) == (self.claim is None):
            raise ValueError("name either a verification or a claim")
        return self


class ClaimDecision(BaseModel):
    id: UUID
    grade: Grade
    counts_as: Grade = Field(description="At most `unconfirmed`, for a claim that is stale or historical.")
    stale: bool
    decision: Decision


class RelianceCheck(BaseModel):
    id: UUID
    decision: Decision
    operation: Operation
    claims: list[ClaimDecision]
    policy_version: int
    attestation: UUID = Field(validation_alias="attestation_id")
    verification: UUID = Field(validation_alias="verification_id")
    claim: UUID | None
    asked_by: str
    in_shadow: bool | None = Field(None, description="True if it was made for a trial, and nothing was blocked by it.")
    created_at: datetime

    @classmethod
    def of(cls, row: models.RelianceCheck) -> Self:
        return cls.model_validate(row, from_attributes=True)


class CheckFilter(Paging):
    verification: UUID | None = None


class PolicyVersion(BaseModel):
    version: int
    grid: Grid = Field(description="Every cell.")
    claim_types: dict[str, Grid] = Field(description="The cells that differ for one type of claim.")
    remarks: dict[Remark, Decision] = Field(description="The most that a claim with each remark is allowed.")


class RelianceChecksView(OrgView):
    needs = {"GET": Capability.READ, "POST": Capability.CHECK}

    @documented("Check reliance", {200: RelianceCheck}, body=RelianceQuestion, query=(Wait,))
    def post(self, request: Request) -> Response:
        """Whether an operation is allowed, by the current standing. `wait` lets a stale record be refreshed."""
        asked = self.body(RelianceQuestion)
        wait = self.query(Wait).seconds
        verification_id = asked.verification or Claim.objects.find(str(asked.claim)).verification_id
        check = check_reliance(asked.operation, verification_id, asked.claim, wait=wait, actor=self.actor)
        return reply(RelianceCheck.of(check))

    def may_repeat(self, first_reply: bytes) -> bool:
        first = json.loads(first_reply)
        decisions = [first["decision"], *(claim["decision"] for claim in first["claims"])]
        return Decision.ALLOW not in decisions or still_holds(UUID(first["id"]))

    @documented("List reliance checks", {200: Page[RelianceCheck]}, query=(CheckFilter,))
    def get(self, request: Request) -> Response:
        """Who asked, and what they were told. Newest first."""
        rows = models.RelianceCheck.objects.filter(**self.query(CheckFilter).filters)
        return page_of_rows(request, rows, RelianceCheck.of)


class PolicyView(OrgView):
    needs = {"GET": Capability.READ}

    @documented("Get the reliance policy", {200: PolicyVersion}, query=(WhichVersion,))
    def get(self, request: Request) -> Response:
        """Now, or in the version that a check names."""
        version = self.query(WhichVersion).of(POLICY)
        grid = version.spec.full_grid()
        remarks = {remark: version.spec.on_remark(remark) for remark in Remark}
        return reply(
            PolicyVersion(version=version.number, grid=grid, claim_types=version.spec.claim_types, remarks=remarks)
        )
