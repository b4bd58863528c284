"""A source with the records that rely on it: on its own page, and before it is superseded or removed."""

from typing import Any

from django import forms
from django.http import HttpResponse

from attestations.console.records import openings
from attestations.models import Citation, FormerCitation
from hierarchies import services
from hierarchies.console.sources import MANAGERS_ONLY, OneSource, SourcePage
from orgs.console.form_pages import FormPage
from orgs.console.forms import Form
from orgs.console.listing import paged


class SourceWithRecords(SourcePage):
    def more(self) -> dict[str, Any]:
        return {
            "relying": Citation.objects.filter(source=self.source.id).count(),
            "once_relying": FormerCitation.objects.filter(source=self.source.id).count(),
        }


class SuccessorForm(Form):
    by = forms.ChoiceField(label="Superseded by", help_text="It leaves force on the day that this one is effective.")


class _WithImpact(OneSource, FormPage):
    needs = MANAGERS_ONLY

    def context(self) -> dict[str, Any]:
        relying = Citation.objects.filter(source=self.source.id)
        listing = paged(self.request, relying.select_related("verification").order_by("-id"), size=10)
        texts = openings([citation.verification for citation in listing.rows])
        return {
            "source": self.listed,
            "count": relying.count(),
            "listing": listing,
            "openings": texts,
            "twins": self.twins,
        }


class Supersede(_WithImpact):
    template = "sources/supersede"

    def form(self, *posted: Any) -> Form:
        form = SuccessorForm(*posted)
        others = {"": "Choose a source"}
        for source in self.version.spec.sources.values():
            if source.id not in (self.source.id, *self.source.superseded_by):
                revision = f", revision {source.revision}" if source.revision else ""
                others[source.id] = f"{source.title or source.id}{revision} ({source.effective or 'undated'})"
        form.offer("by", others)
        return form

    def save(self, data: dict[str, Any]) -> HttpResponse:
        services.supersede_source(self.source.id, by=[data["by"]], actor=self.actor)
        return self.go("source", self.source.id, saying="Saved. The records that rely on it will be graded again.")


class RemoveSource(_WithImpact):
    template = "sources/remove"

    def save(self, data: dict[str, Any]) -> HttpResponse:
        services.remove_source(self.source.id, actor=self.actor)
        return self.go("sources", saying="The source is removed.")
