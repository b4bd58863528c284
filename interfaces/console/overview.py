"""An organization's first page, with the steps to its first graded answer."""

from dataclasses import dataclass
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from attestations.console.records import newest_first, table_of
from claims.models import Verification
from claims.preset_health import failing_in_chains
from connectors.passages import Currency
from hierarchies.console.connectors import with_health
from hierarchies.spec import HIERARCHY, Hierarchy
from hierarchies.state import state_on
from interfaces.console.starters import LOAD_STARTER
from orgs.console.pages import OrgPage
from orgs.models import WatchedJob
from orgs.roles import Capability
from orgs.webhooks import failing_webhooks
from review import groups


@dataclass(frozen=True)
class SetupStep:
    text: str
    why: str
    verb: str
    page: str
    is_done: bool


class Overview(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        version = HIERARCHY.current()
        now = timezone.now()
        rows = list(newest_first()[:8])
        steps = _checklist(version.spec, has_records=bool(rows))
        next_step = next((step for step in steps if not step.is_done), None)
        validities = state_on(version, now.date()).stamps.values()
        return self.page(
            "overview",
            steps=steps if next_step and self.can(Capability.ADMINISTER) else [],
            next_step=next_step,
            starter=WatchedJob.objects.filter(kind=LOAD_STARTER).first(),
            failing_presets=list(failing_in_chains().items()),
            failing_webhooks=list(failing_webhooks()) if self.can(Capability.AUDIT) else [],
            **table_of(rows),
            answers=Verification.objects.filter(created_at__gte=now - timedelta(days=7)).count(),
            open_reviews=groups.first_of_each().count(),
            in_force=sum(validity.currency(now.date()) == Currency.IN_FORCE for validity in validities),
            failing=sum(health.failures > 0 for _, health in with_health(version.spec.connectors)),
        )


def _checklist(hierarchy: Hierarchy, *, has_records: bool) -> list[SetupStep]:
    return [
        SetupStep(
            "Rank your kinds of source",
            "Where two disagree, the higher tier decides.",
            "Add tiers",
            "tiers",
            bool(hierarchy.tiers),
        ),
        SetupStep(
            "Add a source",
            "A manual, a policy or a bulletin, with its date.",
            "Add sources",
            "add-sources",
            bool(hierarchy.sources),
        ),
        SetupStep(
            "Grade an answer",
            "Paste what an AI said, and see each claim checked.",
            "Open the playground",
            "playground",
            has_records,
        ),
    ]
