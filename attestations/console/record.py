"""One record: its run while it lasts, then its standing, and what can be done to it."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse

from attestations.api import schemas
from attestations.config import RECORDS
from attestations.console.chain import versions_of
from attestations.console.claims import claim_details, marked_answer
from attestations.console.marking import WORST_FIRST
from attestations.console.stages import stages_of
from attestations.exports import as_download, export
from attestations.records import erasure
from attestations.records.invalidation import invalidate
from attestations.records.standing import ClaimStanding, Standing, refresh_if_stale, standing_of
from attestations.staleness import regrading
from claims.models import Verification
from claims.submission import submitted_answer
from claims.texts import Texts
from orgs.api.base import public_url
from orgs.console.form_pages import FormPage
from orgs.console.forms import Form, TextAreaField
from orgs.console.listing import names_of, paged
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.roles import Capability
from truthlock.core.schema import parse


class _OneRecord(OrgPage):
    def load(self, verification_id: UUID) -> None:
        self.row = Verification.objects.find(verification_id)

    def context(self) -> dict[str, Any]:
        return {"row": self.row}


class RecordPage(_OneRecord):
    needs = {"GET": Capability.READ}

    def more(self, standing: Standing, claim: ClaimStanding | None) -> dict[str, Any]:
        """What the layers above add to the page."""
        return {}

    def get(self, request: HttpRequest) -> HttpResponse:
        row = self.row
        standing = standing_of(self.row.id)
        texts = Texts(row.id)
        if standing is None:
            answer = submitted_answer(row.request, texts)
            return self.page("records/running", row=row, stages=stages_of(row), answer=answer)
        if standing.stale and request.headers.get("HX-Trigger") == "stale":
            return HttpResponse(status=204)  # The page is asking whether to reload, and somebody may be reading it.
        versions = versions_of(standing.head, texts)
        asked = request.GET.get("version")
        earlier = next((version for version in versions[:-1] if str(version.number) == asked), None)
        shown = Standing.as_signed(earlier.attestation) if earlier else refresh_if_stale(standing)
        record = schemas.Verification.of(row, shown, public_url(request))
        number = self._chosen(record)
        details = claim_details(record, number) if number else {}
        if not earlier:
            details |= self.more(standing, standing.claims[number - 1] if number else None)
        return self.page(
            "records/show",
            row=row,
            record=record,
            stages=stages_of(row, is_signed=True),
            pieces=marked_answer(record),
            listing=paged(request, list(enumerate(record.claims, 1))),
            head=standing.head,
            is_revoked=standing.revoked,
            is_invalidated=standing.invalidated,
            is_flagged=shown.flagged,
            may_regrade=regrading.may_regrade(standing),
            is_outdated=regrading.outdated().filter(verification=row.id).exists(),
            awaits_regrade=bool(standing.awaiting_regrade),
            versions=versions[::-1],
            earlier=earlier,
            fallbacks=[claim for claim in record.claims if claim.grader and claim.grader_failures],
            is_public=RECORDS.current().spec.public_page != "off",
            names=names_of([row.submitted_by, *(actor for version in versions for actor in version.actors)]),
            **details,
        )

    def _chosen(self, record: schemas.Verification) -> int | None:
        """Return the number of the claim that was asked for, or else of the weakest."""
        grades = {number: claim.grade for number, claim in enumerate(record.claims, 1)}
        for number in grades:
            if str(number) == self.request.GET.get("claim"):
                return number
        return min(grades, key=lambda number: WORST_FIRST.index(grades[number]), default=None)


class ExportForm(Form):
    withhold = forms.ChoiceField(
        label="Include",
        initial="nothing",
        widget=forms.RadioSelect,
        choices=[
            ("nothing", "Everything: the conversation, the answer, its claims and the evidence"),
            ("evidence", "The conversation, the answer and its claims, but no words of any source"),
            ("everything", "Grades and proofs only, with no text"),
        ],
    )


class Export(_OneRecord, FormPage):
    needs = {"GET": Capability.EXPORT, "POST": Capability.EXPORT}
    template = "records/export"
    form_class = ExportForm

    def save(self, data: dict[str, Any]) -> HttpResponse:
        return JsonResponse(export(self.row.id, data["withhold"]), headers=as_download(self.row.id))


class InvalidationForm(Form):
    reason = TextAreaField()

    def __init__(self, *posted: Any) -> None:
        super().__init__(*posted)
        is_public = RECORDS.current().spec.public_page == "full"
        self.fields["reason"].help_text = (
            "This is shown on the public page."
            if is_public
            else "Members and exports show this. The public page does so only if it is set to show claims."
        )


class Invalidate(_OneRecord, FormPage):
    needs = {"GET": Capability.INVALIDATE, "POST": Capability.INVALIDATE}
    template = "records/invalidate"
    form_class = InvalidationForm

    def save(self, data: dict[str, Any]) -> HttpResponse:
        invalidate(self.row.id, reason=parse(schemas.Invalidation, data).reason, actor=self.actor)
        return self.go("record", self.row.id, saying="The record is invalidated.")


class ErasureForm(Form):
    understood = forms.BooleanField(label="I understand that this cannot be undone")


class Erase(_OneRecord, FormPage):
    needs = ADMINS_ONLY
    template = "records/erase"
    form_class = ErasureForm

    def save(self, data: dict[str, Any]) -> HttpResponse:
        erasure.erase(self.row.id, actor=self.actor)
        return self.go("record", self.row.id, saying="The record's texts are erased.")


class RegradePage(_OneRecord):
    needs = {"POST": Capability.ADMINISTER}

    def post(self, request: HttpRequest) -> HttpResponse:
        regrading.regrade_one(self.row.id, actor=self.actor)
        return self.go("record", self.row.id)


class LegalHold(_OneRecord):
    needs = {"POST": Capability.ADMINISTER}

    def post(self, request: HttpRequest) -> HttpResponse:
        held = "lift" not in request.POST
        erasure.set_legal_hold(self.row.id, held=held, actor=self.actor)
        return self.go("record", self.row.id, saying=f"The legal hold is {'placed' if held else 'lifted'}.")
