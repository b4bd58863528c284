"""The organization's name, what it does with its records, reviews, checks and anchors, and its file."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from attestations import signing
from attestations.anchors.spec import ANCHORS
from attestations.config import RECORDS, Records
from attestations.console.anchors import anchor_health
from attestations.models import SigningKey
from grading.checks.config import CHECKS
from interfaces.orgfile.exporting import export_config
from orgs.accounts.sign_in import SIGN_IN, SignInRules, has_second_factor
from orgs.audit import audit
from orgs.config import Section
from orgs.console.form_pages import FormPage, SectionPage, SpecPage
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.console.spec_fields import Hint
from orgs.models import Organization
from orgs.organizations import current_org
from orgs.roles import Capability
from review.config import REVIEW, Review
from truthlock.core.schema import FieldError, Name, Spec

_SECTIONS: tuple[Section[Any], ...] = (RECORDS, REVIEW, SIGN_IN)


class Choices(Spec):
    name: Name
    records: Records
    review: Review
    sign_in: SignInRules


class SettingsPage(SpecPage):
    template = "settings/general"
    spec = Choices
    hints = {
        "name": Hint("Organization's name", "Public pages show it."),
        "public_page": Hint(
            "The public page shows", choices={"full": "Claims and grades", "grades": "Grades only", "off": "Nothing"}
        ),
        "retention_days": Hint(
            "Erase records after this many days", "Blank keeps them. Older ones are erased for good within the hour."
        ),
        "second_reviewer": Hint("Raising a grade needs two reviewers"),
        "lease_minutes": Hint("Minutes that a taken item is held"),
        "sign_in": Hint("Signing in"),
        "require_second_factor": Hint(
            "Require a second factor",
            "A member who has none is let in once they turn it on. API keys are not affected.",
        ),
    }

    def stored(self) -> dict[str, Any]:
        sections = {section.name: section.current().spec.model_dump(mode="json") for section in _SECTIONS}
        return {"name": current_org().name} | sections

    def context(self) -> dict[str, Any]:
        return {"keys": SigningKey.objects.order_by("-created_at")}

    def save(self, value: Choices) -> HttpResponse:
        if value.sign_in.require_second_factor and not has_second_factor(self.member.person):
            problem = "turn on your own second factor first, from the menu under your address"
            raise FieldError(("sign_in", "require_second_factor"), problem)
        if Organization.objects.filter(pk=self.org.pk).exclude(name=value.name).update(name=value.name):
            audit("organization.renamed", self.actor, name=value.name)
        for section in _SECTIONS:
            section.publish(getattr(value, section.name), actor=self.actor)
        return self.go("settings", saying="The settings are saved.")


class RotateKey(FormPage):
    needs = ADMINS_ONLY
    template = "settings/rotate"
    saves_under_lock = False
    out_of_date = "The key has been rotated since you opened this page. Press Rotate only if you want yet another."

    def stored(self) -> dict[str, Any]:
        active = SigningKey.objects.filter(status=SigningKey.Status.ACTIVE)
        return {"active_key": active.values_list("kid", flat=True).first()}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        signing.rotate(actor=self.actor)
        return self.go("settings", saying="A new key signs from now on.")


class EditChecks(SectionPage):
    needs = ADMINS_ONLY
    section = CHECKS
    template = "settings/checks"
    hints = {
        "in_answers": Hint("Run on every answer", "Quote and citation tell a third party what an answer links to."),
        "on_request": Hint("Run when an application asks"),
        "domains": Hint(
            "Sites on which a quotation is looked for",
            "Needed to check the quotations in answers. Left blank, a request may name any public site.",
            commas=True,
        ),
        "contact": Hint(help="An email address, for which Crossref allows more requests."),
    }


class EditAnchors(SectionPage):
    needs = ADMINS_ONLY
    section = ANCHORS
    template = "settings/anchors"
    takes_secrets = True
    hints = {
        "every_minutes": Hint("Minutes between anchorings"),
        "rfc3161_primary": Hint("A timestamp authority (RFC 3161)"),
        "rfc3161_secondary": Hint("A second timestamp authority"),
        "opentimestamps": Hint("OpenTimestamps"),
        "kpp": Hint("KPP"),
        "roots": Hint("Root certificate", "As PEM text.", lines=3, is_code=True),
        "log_key": Hint("The log's public key", "As PEM text.", lines=3, is_code=True),
        "timestamps": Hint("Take the time from a timestamp authority"),
        "keyless": Hint("Sign with an OIDC identity"),
    } | dict.fromkeys(("token", "key"), Hint(placeholder="${NAME}"))

    def context(self) -> dict[str, Any]:
        return {"anchors": anchor_health()}


class OrganizationFile(OrgPage):
    needs = {"GET": Capability.ADMINISTER}

    def get(self, request: HttpRequest) -> HttpResponse:
        name = f'attachment; filename="{self.org.slug}.yaml"'
        return HttpResponse(export_config(), "application/yaml; charset=utf-8", headers={"Content-Disposition": name})
