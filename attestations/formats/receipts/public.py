"""The route at which anyone who holds a receipt's id can check it."""

from contextlib import suppress
from uuid import UUID

from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from attestations import signing
from attestations.config import RECORDS
from attestations.formats.receipts import api
from attestations.formats.receipts.issuing import with_proof
from attestations.models import Receipt
from attestations.public.anchors import PublicAnchor, public_anchors
from orgs.api.base import reply
from orgs.api.public import PublicView
from orgs.api.schema import documented
from orgs.organizations import current_org
from orgs.scope import org_scope
from truthlock.core.errors import NotFoundError
from truthlock.core.schema import Spec, parse
from truthlock.proofs.canonical import Json
from truthlock.proofs.errors import ProofError
from truthlock.proofs.keys import Trust
from truthlock.proofs.receipts import open_receipt

_UNKNOWN = "There is no such receipt."


class Expected(Spec, api.WithAnchors):
    """Strict, since a misspelt parameter would otherwise skip the comparison and still say `valid`."""

    content_sha256: api.Sha256 | None = None


class CheckedReceipt(BaseModel):
    valid: bool
    reason: str
    organization: str
    slug: str
    receipt: api.Receipt
    anchors: list[PublicAnchor] = Field(description="How each outside anchor stands, on this server's word.")


class ReceiptCheckView(PublicView):
    @documented("Check a receipt", {200: CheckedReceipt}, query=(Expected,))
    def get(self, request: Request, receipt_id: str) -> Response:
        """The server's copy, against the organization's keys as they are now, and against the hash if one is given."""
        # The query is read first, or a faulty one would tell a hidden receipt from an unknown one.
        asked = parse(Expected, request.query_params.dict())
        row = _find(receipt_id)
        with org_scope(row.org_id):
            if RECORDS.current().spec.public_page == "off":
                raise NotFoundError(_UNKNOWN)
            org = current_org()
            receipt = with_proof(row, anchors=asked.anchors)
            checked = CheckedReceipt(
                **verdict_on(receipt, signing.trust(), asked.content_sha256),
                organization=org.name,
                slug=org.slug,
                receipt=api.Receipt(**receipt),
                anchors=public_anchors(row.log_index, None),
            )
        return reply(checked)


def _find(receipt_id: str) -> Receipt:
    with suppress(ValueError, Receipt.DoesNotExist):
        return Receipt.objects.across_orgs().get(pk=UUID(receipt_id))
    raise NotFoundError(_UNKNOWN)


def verdict_on(receipt: Json, trust: Trust, expected: str | None) -> Json:
    try:
        opened = open_receipt(receipt, trust)
        if expected:
            opened.check_content(expected)
    except ProofError as error:
        return {"valid": False, "reason": str(error)}
    scope = ", and is for this content." if expected else ". It was compared with no content."
    return {"valid": True, "reason": f"The receipt is genuine{scope}"}
