"""The audit log: reading it, and taking it away as CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from orgs.console.audit_words import DescribedEntry, in_words
from orgs.console.listing import DatedFilter, names_of, paged
from orgs.console.pages import OrgPage
from orgs.console.tags import words
from orgs.models import AuditEntry
from orgs.roles import Capability
from orgs.scope import org_scope
from truthlock.proofs.canonical import timestamp

_BATCH = 1_000
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
"""Where a spreadsheet could see a formula begin. Some also start a new cell at a semicolon or a tab."""


class AuditFilter(DatedFilter):
    field_order = ["action", "actor"]

    action = forms.ChoiceField()
    actor = forms.ChoiceField(label="By")

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        pairs = list(AuditEntry.objects.values_list("action", "actor").distinct())
        actions = {action for action, _ in pairs}
        actors = {actor for _, actor in pairs}
        self.names = names_of(actors)
        actions.add("organization.renamed")  # Settings links to these, whether or not there are any.
        self.offer("action", {"": "Any"} | {action: words(action).replace(".", ": ") for action in sorted(actions)})
        by_name = sorted(actors, key=self.names.__getitem__)
        self.offer("actor", {"": "Anyone"} | {actor: self.names[actor] for actor in by_name})

    def entries(self) -> QuerySet[AuditEntry]:
        if not self.is_valid():
            return AuditEntry.objects.none()
        return AuditEntry.objects.filter(self.period("at"), **self.chosen("action", "actor"))


class AuditLog(OrgPage):
    needs = {"GET": Capability.AUDIT}

    def get(self, request: HttpRequest) -> HttpResponse:
        asked = AuditFilter(request.GET)
        listing = paged(request, asked.entries().order_by("-number"))
        return self.page("audit", filter=asked, listing=listing, rows=in_words(listing.rows))


class ExportLog(OrgPage):
    needs = {"GET": Capability.AUDIT}

    def get(self, request: HttpRequest) -> HttpResponseBase:
        asked = AuditFilter(request.GET)
        if not asked.is_valid():
            return self.page("audit", 422, filter=asked, listing=paged(request, []))
        return StreamingHttpResponse(
            _export(self.org.id, asked.entries().order_by("number")),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": f'attachment; filename="{self.org.slug}-audit-log.csv"'},
        )


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    written = io.StringIO()
    writer = csv.writer(written)
    for row in rows:
        writer.writerow(_FORMULA.sub(r"\1'", str(cell)) for cell in row)
    return written.getvalue()


def _export(org_id: UUID, entries: QuerySet[AuditEntry]) -> Iterator[str]:
    """Excel reads UTF-8 only after a byte order mark."""
    yield "\ufeff" + as_csv([["number", "at", "actor", "actor_name", "action", "details", "sha256", "description"]])
    last = 0
    while batch := list(entries.filter(number__gt=last)[:_BATCH]):
        with org_scope(org_id):  # The view has returned by now.
            rows = in_words(batch)
        yield as_csv(map(_cells, rows))
        last = batch[-1].number


def _cells(row: DescribedEntry) -> list[object]:
    entry = row.entry
    details = json.dumps(entry.details)
    return [
        entry.number,
        timestamp(entry.at),
        entry.actor,
        row.actor,
        entry.action,
        details,
        entry.sha256,
        row.sentence,
    ]
