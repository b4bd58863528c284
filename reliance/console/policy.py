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

_DECISIONS = [(decision, words(decision)) for decision in Decision]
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
        return [(operation, self._row(operation)) for operation in Operation]

    def _row(self, operation: Operation) -> list[forms.BoundField]:
        return [self[f"{operation}.{grade}"] for grade in Grade]


class EditGrid(FormPage):
    needs = {"GET": Capability.READ, "POST": Capability.ADMINISTER}
    template = "reliance/grid"

    def load(self) -> None:
        self.types = [claim_type.name for claim_type in TAXONOMY.current().spec.types]
        self.claim_type = self.request.GET.get("type", "")
        if self.claim_type not in ("", *self.types):
            raise NotFoundError("There is no such claim type.")

    def form(self, *posted: Any) -> Form:
        return GridForm(POLICY.current().spec, self.claim_type, *posted)

    def stored(self) -> Json:
        policy = POLICY.current().spec
        cells: Json = {str(operation): row for operation, row in policy.full_grid(self.claim_type).items()}
        if not self.claim_type:
            cells |= {remark: policy.on_remark(remark) for remark in Remark}
        return cells

    def context(self) -> dict[str, Any]:
        overridden = POLICY.current().spec.claim_types
        types = [(name, name in overridden) for name in self.types]
        return {"grades": list(Grade), "types": types, "claim_type": self.claim_type}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        policy = POLICY.current().spec
        overrides = dict(policy.claim_types)
        if self.claim_type:
            own = overrides.get(self.claim_type, {})
            overrides[self.claim_type] = _chosen_cells(data, own, inherited=Policy(grid=policy.grid))
            grid = policy.grid
            remarks = policy.remarks
        else:
            grid = _chosen_cells(data, policy.grid, inherited=Policy())
            remarks = _chosen_remarks(data)
        claim_types = {name: cells for name, cells in overrides.items() if name and cells}
        is_new = POLICY.publish(Policy(grid=grid, claim_types=claim_types, remarks=remarks), actor=self.actor)
        response = self.go("reliance", saying=saved(is_new))
        if self.claim_type:
            response["Location"] += f"?type={self.claim_type}"
        return response


def _chosen_cells(data: dict[str, Any], own: Grid, inherited: Policy) -> Grid:
    cells: Grid = {}
    if data["reset"]:
        return cells
    for field, (operation, grade) in _CELLS.items():
        decision = Decision(data[field])
        # A cell that was set on purpose stays set, even while it agrees with the grid beneath.
        was_set_so = decision == own.get(operation, {}).get(grade)
        if was_set_so or decision != inherited.cell(operation, grade):
            cells.setdefault(operation, {})[grade] = decision
    return cells


def _chosen_remarks(data: dict[str, Any]) -> dict[Remark, Decision]:
    if data["reset"]:
        return {}
    defaults = Policy()
    return {remark: Decision(data[remark]) for remark in Remark if data[remark] != defaults.on_remark(remark)}


class EditClaimTypes(SectionPage):
    """This page is in `reliance` because a type that the policy names cannot be removed."""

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
        kept = {claim_type.name for claim_type in value.types}
        if lost := sorted(POLICY.current().spec.claim_types.keys() - kept):
            raise ConflictError(f"The reliance policy has cells of its own for “{lost[0]}”. Reset those first.")
        return super().save(value)


class CheckFilterForm(DatedFilter):
    field_order = ["operation", "decision"]

    operation = forms.ChoiceField(choices=[("", "Any"), *((operation, words(operation)) for operation in Operation)])
    decision = forms.ChoiceField(choices=[("", "Any"), *_DECISIONS])


class ChecksPage(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        asked = CheckFilterForm(request.GET)
        rows = RelianceCheck.objects.none()
        if asked.is_valid():
            rows = RelianceCheck.objects.filter(asked.period("created_at"), **asked.chosen("operation", "decision"))
        listing = paged(request, rows.defer("claims").order_by("-created_at"))
        names = names_of(check.asked_by for check in listing.rows)
        return self.page("reliance/checks", filter=asked, listing=listing, names=names)
