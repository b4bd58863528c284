"""The route at which anyone who holds a receipt's id can check it."""

from contextlib import suppress
from uuid import UUID

from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response

from attestations import signing
from attestations.models import Receipt
from attestations.receipts import api
from attestations.receipts.issuing import with_proof
from attestations.sections import RECORDS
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
from truthlock.proofs.receipts import check_binding, open_receipt

_UNKNOWN = "There is no such receipt."


class Expected(Spec):
    """Strict, since a misspelt parameter would otherwise skip the comparison and still say `valid`."""

    content_sha256: api.Sha256 | None = None


class CheckedReceipt(BaseModel):
    valid: bool
    reason: str
    organization: str
    slug: str
    receipt: api.Receipt


class CheckView(PublicView):
    @documented("Check a receipt", {200: CheckedReceipt}, query=(Expected,))
    def get(self, request: Request, receipt_id: str) -> Response:
        """The server's copy, against the organization's keys as they are now, and against the hash if one is given."""
        # The query is read first, or a faulty one would tell a hidden receipt from an unknown one.
        expected, row = parse(Expected, request.query_params.dict()).content_sha256, _find(receipt_id)
        with org_scope(row.org_id):
            if RECORDS.current().spec.public_page == "off":
                raise NotFoundError(_UNKNOWN)
            org, receipt = current_org(), with_proof(row)
            verdict = verdict_on(receipt, signing.trust(), expected)
        return reply(CheckedReceipt(**verdict, organization=org.name, slug=org.slug, receipt=api.Receipt(**receipt)))


def _find(receipt_id: str) -> Receipt:
    with suppress(ValueError, Receipt.DoesNotExist):
        return Receipt.objects.across_orgs().get(pk=UUID(receipt_id))
    raise NotFoundError(_UNKNOWN)


def verdict_on(receipt: Json, trust: Trust, expected: str | None) -> Json:
    try:
        statement = open_receipt(receipt, trust)
        if expected:
            check_binding(statement, expected)
    except ProofError as error:
        return {"valid": False, "reason": str(error)}
    scope = ", and is for this content." if expected else ". It was compared with no content."
    return {"valid": True, "reason": f"The receipt is genuine{scope}"}
