"""Asking for receipts, and reading them."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema
from rest_framework.request import Request
from rest_framework.response import Response

from attestations import models
from attestations.formats.receipts.issuing import issue, with_proof
from orgs.api.base import OrgView, reply
from orgs.api.paging import Page, Paging, page_of_rows
from orgs.api.schema import documented
from orgs.roles import Capability
from truthlock.core.schema import Spec
from truthlock.proofs.receipts import plain_sha256
from truthlock.proofs.schemas import Anchor, LogProof

Sha256 = Annotated[
    str, AfterValidator(plain_sha256), WithJsonSchema({"type": "string", "pattern": "^(sha256:)?[0-9a-fA-F]{64}$"})
]


class ContentHash(Spec):
    content_sha256: Sha256 = Field(description="In hex. The content itself is never sent.")


class Receipt(BaseModel):
    statement: dict[str, Any] = Field(description="What is signed: `id`, `content_sha256`, `issued_at` and more.")
    signature: str
    log: LogProof
    checkpoint: str
    anchors: list[Anchor] = Field(
        [],
        exclude_if=lambda anchors: not anchors,
        description="Its outside timestamps, if they were asked for and its checkpoint has been anchored.",
    )


class WithAnchors(BaseModel):
    anchors: bool = Field(False, description="Have the receipt carry the outside timestamps that it has so far.")


class ReceiptSummary(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    content_sha256: str
    issued_at: datetime = Field(validation_alias="created_at")
    asked_by: str


class ReceiptFilter(Paging):
    content_sha256: Sha256 | None = None


class ReceiptsView(OrgView):
    needs = {"GET": Capability.READ, "POST": Capability.SUBMIT}

    @documented("Anchor a content hash", {201: Receipt}, body=ContentHash)
    def post(self, request: Request) -> Response:
        """Appends it to the log and returns a signed receipt. Nothing is graded."""
        row = issue(self.body(ContentHash).content_sha256, actor=self.actor, receipt_id=self.request_id)
        return reply(Receipt(**with_proof(row)), 201)

    @documented("List receipts", {200: Page[ReceiptSummary]}, query=(ReceiptFilter,))
    def get(self, request: Request) -> Response:
        """Newest first."""
        rows = models.Receipt.objects.filter(**self.query(ReceiptFilter).filters)
        return page_of_rows(request, rows, ReceiptSummary.model_validate)


class ReceiptView(OrgView):
    needs = {"GET": Capability.READ}

    @documented("Get a receipt", {200: Receipt}, query=(WithAnchors,))
    def get(self, request: Request, receipt_id: UUID) -> Response:
        """As it was first given out, or with its outside timestamps."""
        row = models.Receipt.objects.find(receipt_id)
        return reply(Receipt(**with_proof(row, anchors=self.query(WithAnchors).anchors)))
