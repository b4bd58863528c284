"""The reliance grid, the claim types that can override it, and the checks that applications have made."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from claims.config import TAXONOMY
from claims.taxonomy import Taxonomy
from orgs.console.form_pages import FormPage, SectionPage, saved
from orgs.console.forms import Form
from orgs.console.listing import DatedFilter, names_of, paged
from orgs.console.pages import OrgPage
from orgs.console.spec_fields import Hint
from orgs.console.tags import words
from orgs.roles import Capability
from reliance.checks import POLICY
from reliance.models import RelianceCheck
from reliance.policy import Decision, Grid, Policy
from truthlock.core.errors import ConflictError, NotFoundError
from truthlock.core.grades import Grade
from truthlock.core.operations import Operation
from truthlock.core.reasons import Remark
from truthlock.proofs.canonical import Json

_DECISIONS = [(each, words(each)) for each in Decision]
_CELLS = {f"{operation}.{grade}": (operation, grade) for operation in Operation for grade in Grade}


class GridForm(Form):
    reset = forms.BooleanField(required=False)

    def __init__(self, policy: Policy, claim_type: str, *posted: Any) -> None:
        super().__init__(*posted)
        self.inherited = Policy(grid=policy.grid) if claim_type else Policy()
        for name, (operation, grade) in _CELLS.items():
            self.fields[name] = forms.ChoiceField(
                choices=_DECISIONS,
                initial=policy.cell(operation, grade, claim_type),
                widget=forms.Select(
                    {"aria-label": f"{words(operation)}, {grade}", "data-usual": self.inherited.cell(operation, grade)}
                ),
            )

        for remark in () if claim_type else Remark:
            self.fields[remark] = forms.ChoiceField(
                label=words(remark), choices=_DECISIONS, initial=policy.on_remark(remark), help_text=remark.words
            )

    @property
    def remarks(self) -> list[forms.BoundField]:
        return [self[remark] for remark in Remark if remark in self.fields]

    @property
    def rows(self) -> list[tuple[Operation, list[forms.BoundField]]]:
        return [(operation, [self[f"{operation}.{grade}"] for grade in Grade]) for operation in Operation]


class EditGrid(FormPage):
    needs = {"GET": Capability.READ, "POST": Capability.ADMINISTER}
    template = "reliance/grid"

    def load(self) -> None:
        self.types = [each.name for each in TAXONOMY.current().spec.types]
        self.claim_type = self.request.GET.get("type", "")
        if self.claim_type not in ("", *self.types):
            raise NotFoundError("There is no such claim type.")

    def form(self, *posted: Any) -> Form:
        return GridForm(POLICY.current().spec, self.claim_type, *posted)

    def stored(self) -> Json:
        policy = POLICY.current().spec
        cells: Json = {
            operation: {grade: policy.cell(operation, grade, self.claim_type) for grade in Grade}
            for operation in Operation
        }
        return cells if self.claim_type else cells | {remark: policy.on_remark(remark) for remark in Remark}

    def context(self) -> dict[str, Any]:
        overridden = POLICY.current().spec.claim_types
        types = [(name, name in overridden) for name in self.types]
        return {"grades": list(Grade), "types": types, "claim_type": self.claim_type}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        policy = POLICY.current().spec
        name = self.claim_type
        inherited, own = (
            (Policy(grid=policy.grid), policy.claim_types.get(name, {})) if name else (Policy(), policy.grid)
        )
        cells: Grid = {}
        for field, (operation, grade) in () if data["reset"] else _CELLS.items():
            # A cell that was set on purpose stays set, even while it agrees with the grid beneath.
            if data[field] != inherited.cell(operation, grade) or data[field] == own.get(operation, {}).get(grade):
                cells.setdefault(operation, {})[grade] = Decision(data[field])
        overrides = {key: grid for key, grid in (policy.claim_types | {name: cells}).items() if key and grid}
        chosen = {} if name or data["reset"] else {remark: Decision(data[remark]) for remark in Remark}
        remarks = (
            policy.remarks if name else {key: each for key, each in chosen.items() if each != Policy().on_remark(key)}
        )
        changed = Policy(grid=policy.grid if name else cells, claim_types=overrides, remarks=remarks)
        is_new = POLICY.publish(changed, actor=self.actor)
        response = self.go("reliance", saying=saved(is_new))
        response["Location"] += f"?type={name}" if name else ""
        return response


class EditClaimTypes(SectionPage):
    """It is here because the policy may name a type, which then cannot go."""

    section = TAXONOMY
    template = "claim_types"
    hints = {
        "types": Hint("Types", placeholder="type"),
        "name": Hint(placeholder="lower-case"),
        "description": Hint(lines=1, last=True),
        "verifiable": Hint("Graded"),
        "keywords": Hint(help="Words or phrases.", lines=1, commas=True, last=True),
    }

    def save(self, value: Taxonomy) -> HttpResponse:
        if lost := sorted(set(POLICY.current().spec.claim_types) - {each.name for each in value.types}):
            raise ConflictError(f"The reliance policy has cells of its own for “{lost[0]}”. Reset those first.")
        return super().save(value)


class CheckFilterForm(DatedFilter):
    field_order = ["operation", "decision"]

    operation = forms.ChoiceField(choices=[("", "Any"), *((each, words(each)) for each in Operation)])
    decision = forms.ChoiceField(choices=[("", "Any"), *_DECISIONS])


class ChecksPage(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        asked = CheckFilterForm(request.GET)
        rows = RelianceCheck.objects.none()
        if asked.is_valid():
            rows = RelianceCheck.objects.filter(asked.period("created_at"), **asked.chosen("operation", "decision"))
        listing = paged(request, rows.defer("claims").order_by("-created_at"))
        names = names_of(each.asked_by for each in listing.rows)
        return self.page("reliance/checks", filter=asked, listing=listing, names=names)
