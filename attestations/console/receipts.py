"""Receipts: signed notes that some content existed."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse

from attestations import signing
from attestations.anchors.coverage import anchors_covering
from attestations.formats.receipts.api import ContentHash, WithAnchors
from attestations.formats.receipts.issuing import carried_anchors, issue, with_proof
from attestations.formats.receipts.public import verdict_on
from attestations.models import Receipt
from attestations.public.anchors import TITLES
from orgs.console.form_pages import FormPage
from orgs.console.forms import Form
from orgs.console.listing import DatedFilter, names_of, paged
from orgs.console.pages import OrgPage
from orgs.roles import Capability
from truthlock.core.schema import parse
from truthlock.proofs.receipts import plain_sha256


class ReceiptFilterForm(DatedFilter):
    field_order = ["q"]

    q = forms.CharField(label="Search", max_length=200, widget=forms.SearchInput({"placeholder": "A whole hash or id"}))

    def receipts(self) -> QuerySet[Receipt]:
        if not self.is_valid():
            return Receipt.objects.none()
        rows = Receipt.objects.filter(self.period("created_at"))
        if not (query := self.cleaned_data["q"]):
            return rows
        with suppress(ValueError):
            return rows.filter(pk=UUID(query))
        with suppress(ValueError):
            return rows.filter(content_sha256=plain_sha256(query))
        return rows.none()


class Receipts(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        asked = ReceiptFilterForm(request.GET)
        listing = paged(request, asked.receipts().order_by("-created_at"))
        names = names_of(receipt.asked_by for receipt in listing.rows)
        return self.page("receipts/list", filter=asked, listing=listing, names=names)


class HashForm(Form):
    content_sha256 = forms.CharField(
        label="SHA-256 of the content",
        help_text="In hexadecimal, as sha256sum prints it. A hash of a short text can be guessed, so salt that first.",
    )


class NewReceipt(FormPage):
    needs = {"GET": Capability.SUBMIT, "POST": Capability.SUBMIT}
    template = "receipts/new"
    form_class = HashForm

    def save(self, data: dict[str, Any]) -> HttpResponse:
        receipt = issue(parse(ContentHash, data).content_sha256, actor=self.actor)
        return self.go("receipt", receipt.id, saying="The receipt is signed.")


class _OneReceipt(OrgPage):
    needs = {"GET": Capability.READ}

    def load(self, receipt_id: UUID) -> None:
        self.receipt = Receipt.objects.find(receipt_id)


class ReceiptPage(_OneReceipt):
    def get(self, request: HttpRequest) -> HttpResponse:
        receipt = self.receipt
        anchors = anchors_covering(receipt.log_index)
        return self.page(
            "receipts/show",
            receipt=receipt,
            verdict=verdict_on(with_proof(receipt), signing.trust(), None),
            anchors=[(TITLES[name], anchor.state) for name, anchor in anchors.items() if anchor.state != "off"],
            is_timestamped=bool(carried_anchors(receipt)),
            names=names_of([receipt.asked_by]),
        )


class ReceiptFile(_OneReceipt):
    def get(self, request: HttpRequest) -> HttpResponse:
        name = f'attachment; filename="receipt-{self.receipt.id}.json"'
        anchors = parse(WithAnchors, request.GET.dict()).anchors
        return JsonResponse(with_proof(self.receipt, anchors=anchors), headers={"Content-Disposition": name})
