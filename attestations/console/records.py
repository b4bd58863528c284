"""Finding records."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse

from attestations.console.search import searched
from attestations.models import Citation, FormerCitation
from attestations.records.standing import standings_of
from attestations.staleness import regrading
from claims.models import Text, Verification
from orgs.console.form_pages import FormPage
from orgs.console.listing import DatedFilter, paged
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.labels import LABELS
from orgs.roles import Capability
from truthlock.core.grades import Grade

_OPENING = 200
_STATES = {
    "unfinished": ("Being graded", Q(status__in=[Verification.Status.QUEUED, Verification.Status.RUNNING])),
    "failed": ("Failed", Q(status=Verification.Status.FAILED)),
    "invalidated": ("Invalidated", Q(summary__invalidated=True)),
    "erased": ("Erased", Q(erased_at__isnull=False)),
    "held": ("Under legal hold", Q(legal_hold=True)),
}


class RecordFilter(DatedFilter):
    field_order = ["q", "grade", "state"]

    q = forms.CharField(label="Search", max_length=200, widget=forms.SearchInput({"placeholder": "Words, code or id"}))
    grade = forms.ChoiceField()
    state = forms.ChoiceField(choices=[("", "Any"), *((name, text) for name, (text, _) in _STATES.items())])
    relies_on = forms.CharField(widget=forms.HiddenInput)
    relied_on = forms.CharField(widget=forms.HiddenInput)

    def records(self) -> QuerySet[Verification]:
        if not self.is_valid():
            return Verification.objects.none()
        asked = self.cleaned_data
        rows = newest_first().filter(self.period("created_at"))
        if asked["grade"]:
            rows = rows.filter(summary__grade=asked["grade"])
        if asked["state"]:
            rows = rows.filter(_STATES[asked["state"]][1])
        if source := asked["relies_on"]:
            rows = rows.filter(pk__in=Citation.objects.filter(source=source).values("verification"))
        if source := asked["relied_on"]:
            rows = rows.filter(pk__in=FormerCitation.objects.filter(source=source).values("verification"))
        return searched(rows, asked["q"])


class RecordsPage(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        asked = RecordFilter(request.GET)
        labels = LABELS.current().spec
        asked.offer(
            "grade", {"": "Any"} | {grade: labels.text(grade) for grade in Grade if grade != Grade.NOT_APPLICABLE}
        )
        listing = paged(request, asked.records())
        regrade = {"outdated": regrading.outdated().count(), "is_requested": regrading.is_requested()}
        return self.page("records/list", filter=asked, listing=listing, **regrade, **table_of(listing.rows))


class RegradeAll(FormPage):
    needs = ADMINS_ONLY
    template = "records/regrade"

    def context(self) -> dict[str, Any]:
        return {"outdated": regrading.outdated().count()}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        regrading.regrade_all(actor=self.actor)
        return self.go("records", saying="The records will be graded again.")


def newest_first() -> QuerySet[Verification]:
    return Verification.objects.select_related("summary").order_by("-created_at")


def table_of(rows: Sequence[Verification]) -> dict[str, Any]:
    """Return the context of `records/_table.html`."""
    return {"rows": rows, "openings": openings(rows), "standings": standings_of([row.id for row in rows])}


def openings(rows: Sequence[Verification]) -> dict[UUID, str]:
    """Return how each response begins. An erased one has none."""
    commitments = [row.request["response"]["commitment"] for row in rows]
    texts = Text.objects.filter(verification__in=[row.id for row in rows], commitment__in=commitments)
    return {text.verification_id: " ".join(text.text.split())[:_OPENING] for text in texts}
