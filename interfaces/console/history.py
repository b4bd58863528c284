"""Every version of a section, and what changed in each."""

import difflib
from dataclasses import dataclass
from typing import Any

import yaml
from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel

from attestations.anchors.spec import ANCHORS
from attestations.config import RECORDS
from claims.config import AGENTS, TAXONOMY
from grading.checks.config import CHECKS
from hierarchies.spec import HIERARCHY, Hierarchy
from interfaces.orgfile.changes import hierarchy_changes
from orgs.accounts.sign_in import SIGN_IN
from orgs.config import Section
from orgs.console.listing import names_of, paged
from orgs.console.pages import OrgPage
from orgs.labels import LABELS
from orgs.roles import Capability
from orgs.webhooks import WEBHOOKS
from reliance.checks import POLICY
from review.config import REVIEW
from truthlock.core.errors import NotFoundError


@dataclass(frozen=True)
class Topic:
    section: Section[Any]
    title: str
    page: str
    need: Capability = Capability.READ


TOPICS = {
    topic.section.name: topic
    for topic in (
        Topic(HIERARCHY, "Hierarchy", "hierarchy"),
        Topic(TAXONOMY, "Claim types", "claim-types"),
        Topic(POLICY, "Reliance", "reliance"),
        Topic(LABELS, "Labels", "labels"),
        Topic(AGENTS, "Agents", "agents", Capability.ADMINISTER),
        Topic(CHECKS, "Checks", "claim-checks", Capability.ADMINISTER),
        Topic(ANCHORS, "Anchors", "anchors", Capability.ADMINISTER),
        Topic(RECORDS, "Record settings", "settings", Capability.ADMINISTER),
        Topic(REVIEW, "Review settings", "settings", Capability.ADMINISTER),
        Topic(SIGN_IN, "Sign-in settings", "settings", Capability.ADMINISTER),
        Topic(WEBHOOKS, "Webhooks", "webhooks", Capability.ADMINISTER),
    )
}
_VERBS = {"+": "Added", "-": "Removed", "~": "Changed"}


class _OfTopic(OrgPage):
    needs = {"GET": Capability.READ}

    def load(self, section: str, number: int = 0) -> None:
        if section not in TOPICS or number >= 2**31:
            raise NotFoundError("There is no such history.")
        self.topic = TOPICS[section]
        self.number = number
        self.require(self.topic.need)


class History(_OfTopic):
    def get(self, request: HttpRequest) -> HttpResponse:
        listing = paged(request, self.topic.section.rows().defer("spec"))
        names = names_of(version.created_by for version in listing.rows)
        return self.page("history/list", topic=self.topic, listing=listing, names=names)


class VersionPage(_OfTopic):
    def get(self, request: HttpRequest) -> HttpResponse:
        section = self.topic.section
        number = self.number
        new = section.version(number).spec
        old = section.version(max(0, number - 1)).spec
        row = section.rows().defer("spec").filter(number=number).first()
        changes = hierarchy_changes(old, new) if isinstance(new, Hierarchy) else ()
        whole = self._as_yaml(new)
        return self.page(
            "history/version",
            topic=self.topic,
            number=number,
            row=row,
            names=names_of([row.created_by] if row else []),
            has_newer=number < section.current().number,
            summary=[_VERBS[change[0]] + change[1:] for change in changes],
            hunks=_hunks(self._as_yaml(old), whole),
            whole=whole,
        )

    def _as_yaml(self, spec: BaseModel) -> str:
        """Only an admin sees where a connector points, and with what."""
        data = spec.model_dump(mode="json", exclude_none=True)
        if isinstance(spec, Hierarchy) and not self.can(Capability.ADMINISTER):
            data["connectors"] = [{"id": connector.id, "type": connector.type} for connector in spec.connectors]
        return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=10_000)


def _hunks(old: str, new: str) -> list[list[str]]:
    hunks: list[list[str]] = []
    for line in list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[2:]:
        if line.startswith("@@"):
            hunks.append([])
        else:
            hunks[-1].append(f"{line[0]} {line[1:]}")
    return hunks
