"""Checking the audit log against its last signed checkpoint, which catches a log that was cut short or hashed anew."""

from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from attestations import signing
from attestations.models import SignedCheckpoint
from orgs.audit import EMPTY_HEAD, check_audit_log
from orgs.console.pages import OrgPage
from orgs.roles import Capability
from truthlock.proofs.checkpoints import open_checkpoint
from truthlock.proofs.errors import ProofError, UntrustedLogError


class CheckChain(OrgPage):
    needs = {"POST": Capability.AUDIT}

    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            pinned = _signed_head()
            size = check_audit_log(pinned)
        except ProofError as error:
            messages.error(request, f"The chain is broken. {error}")
            return self.go("audit")
        signed = (
            f"A signed checkpoint covers the first {pinned[0]:,}."
            if pinned[0]
            else "No trusted checkpoint covers them yet."
        )
        return self.go("audit", saying=f"The chain holds, through all {size:,} entries. {signed}")


def _signed_head() -> tuple[int, str]:
    if row := SignedCheckpoint.objects.order_by("-size", "-audit_size").first():
        with suppress(UntrustedLogError):  # Its key has been revoked.
            checkpoint = open_checkpoint(row.note, signing.trust())
            return checkpoint.audit_size, checkpoint.audit_head
    return EMPTY_HEAD
