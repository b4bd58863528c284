"""The hierarchy at a glance, its tiers, and its rules."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from hierarchies import services
from hierarchies.spec import HIERARCHY, Cap, GradingRules, Tier
from orgs.console.form_pages import SpecPage, saved
from orgs.console.pages import OrgPage
from orgs.console.spec_fields import Hint
from orgs.roles import Capability
from truthlock.core.schema import Name, Spec

RULES = {
    "on_conflict": Hint(
        "When tiers disagree",
        choices={"prefer_higher_tier": "The higher tier decides", "require_review": "Also ask a reviewer"},
    ),
    "on_undated_source": Hint(
        "A source with no date",
        choices={"unconfirmed": "Backs nothing", "supported": "Can support a claim", "allow": "Can verify a claim"},
    ),
    "on_superseded_source": Hint(
        "A superseded source", choices={"unconfirmed": "Backs nothing", "supported": "Can support a claim"}
    ),
    "on_unspecified_revision": Hint(
        "A source with no revision", choices={"require_review": "Flags its claims for review", "allow": "Is accepted"}
    ),
}
WEIGHING_HINTS = RULES | {
    "thresholds": Hint(help="The least support from the grader, from 0 to 1, that each passing grade needs."),
    "request_documents": Hint("Admit documents sent with a request", "They rank below every tier."),
    "max_grade": Hint("Best grade they can give"),
    "outside_evidence_max_age_hours": Hint("Hours until evidence from a connector goes stale"),
}


class TierRow(Spec):
    was: str | None = None
    name: Name
    max_grade: Cap = "verified"


class TierRows(Spec):
    tiers: tuple[TierRow, ...]


class HierarchyPage(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        version = HIERARCHY.current()
        loosened = version.spec.loosened()
        rules = [
            (RULES[name].label, (RULES[name].choices or {})[value], name in loosened)
            for name, value in version.spec.rules
        ]
        return self.page("hierarchy/show", version=version, hierarchy=version.spec, rules=rules)


class EditTiers(SpecPage):
    template = "hierarchy/tiers"
    spec = TierRows
    hints = {
        "tiers": Hint("Tiers, highest first", placeholder="tier"),
        "was": Hint(hidden=True, verbatim=True),
        "name": Hint(placeholder="Such as Safety bulletins"),
        "max_grade": Hint("Best grade it can give"),
    }

    def stored(self) -> dict[str, Any]:
        tiers = HIERARCHY.current().spec.tiers
        rows = [{"was": tier.name, "name": tier.name, "max_grade": tier.max_grade} for tier in tiers]
        return {"tiers": rows or [{}]}  # With no tiers yet, the form opens with one blank row.

    def save(self, value: TierRows) -> HttpResponse:
        wanted = [(row.was, Tier(name=row.name, max_grade=row.max_grade)) for row in value.tiers]
        return self.go("hierarchy", saying=saved(services.arrange_tiers(wanted, actor=self.actor)))


class EditRules(SpecPage):
    template = "hierarchy/rules"
    spec = GradingRules
    hints = WEIGHING_HINTS

    def stored(self) -> dict[str, Any]:
        return HIERARCHY.current().spec.model_dump(mode="json", include=set(GradingRules.model_fields))

    def save(self, value: GradingRules) -> HttpResponse:
        return self.go("hierarchy", saying=saved(services.set_grading_rules(value, actor=self.actor)))
