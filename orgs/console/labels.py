"""The organization's words and colours for the grades."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.http import HttpRequest, HttpResponse

from orgs.console.form_pages import FormPage, saved
from orgs.console.forms import Form
from orgs.console.pages import OrgPage
from orgs.labels import LABELS, Labels
from orgs.roles import Capability
from truthlock.core.grades import Grade
from truthlock.core.schema import parse
from truthlock.proofs.canonical import Json

_MEANINGS = {
    Grade.VERIFIED: "A source in force states it, and every value matches.",
    Grade.SUPPORTED: "Evidence in force backs it, but less closely.",
    Grade.UNCONFIRMED: "There is no usable evidence, or the sources disagree.",
    Grade.CONTRADICTED: "Evidence in force says otherwise.",
    Grade.REFUSED: "It could not be checked.",
    Grade.NOT_APPLICABLE: "It is not the kind of statement that is checked.",
}


class LabelsForm(Form):
    def __init__(self, labels: Labels, *posted: Any, **options: Any) -> None:
        super().__init__(*posted, **options)
        for grade in Grade:
            self.fields[f"{grade}_text"] = forms.CharField(
                label=f"Word for {grade}", initial=labels.text(grade), max_length=200, required=False
            )
            self.fields[f"{grade}_colour"] = forms.CharField(
                label=f"Colour for {grade}",
                initial=labels.colour(grade),
                validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", "Write a colour as #rrggbb.")],
                widget=forms.ColorInput,
            )

    @property
    def rows(self) -> list[tuple[Grade, str, forms.BoundField, forms.BoundField]]:
        return [(grade, _MEANINGS[grade], self[f"{grade}_text"], self[f"{grade}_colour"]) for grade in Grade]


class EditLabels(FormPage):
    needs = {"GET": Capability.READ, "POST": Capability.ADMINISTER}
    template = "labels"

    def form(self, *posted: Any) -> Form:
        return LabelsForm(LABELS.current().spec, *posted)

    def stored(self) -> Json:
        labels = LABELS.current().spec
        return {grade: {"word": labels.text(grade), "colour": labels.colour(grade)} for grade in Grade}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        plain = Labels()
        chosen = {}
        for grade in Grade:
            defaults = {"text": plain.text(grade), "colour": plain.colour(grade)}
            typed = {key: data[f"{grade}_{key}"] for key in defaults}
            if own := {key: value for key, value in typed.items() if value not in ("", defaults[key])}:
                chosen[grade] = own
        is_new = LABELS.publish(parse(Labels, chosen), actor=self.actor)
        return self.go("labels", saying=saved(is_new))


class Colours(OrgPage):
    """A style sheet, since the page policy allows no inline style. Its address holds the labels' hash."""

    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        labels = LABELS.current().spec
        rules = "".join(f".grade-{grade} {{ --grade: {labels.colour(grade)}; }}\n" for grade in Grade)
        return HttpResponse(rules, content_type="text/css", headers={"Cache-Control": "private, max-age=86400"})
