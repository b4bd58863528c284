"""The trust registry: the issuers whose signed answers may count as evidence."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from attestations.federation import following, identity, registry
from attestations.federation.entries import WEIGHTS, Entry
from attestations.models import Issuer, Revocation, TrustUpdate
from hierarchies.console.sources import MANAGERS_ONLY
from orgs.api.base import public_url
from orgs.console.form_pages import FormPage, SpecPage
from orgs.console.forms import Form
from orgs.console.listing import names_of, paged
from orgs.console.pages import OrgPage
from orgs.console.spec_fields import Hint
from orgs.roles import Capability
from truthlock.core.errors import ConflictError
from truthlock.core.schema import FieldError
from truthlock.proofs.canonical import Json

_WHOLE_ISSUER = "issuer"


class Issuers(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        listing = paged(request, Issuer.objects.order_by("-revoked_at", "did"))
        return self.page("issuers/list", listing=listing, own_did=identity.own_did(public_url(request)))


class TrustLog(OrgPage):
    needs = {"GET": Capability.AUDIT}

    def get(self, request: HttpRequest) -> HttpResponse:
        listing = paged(request, TrustUpdate.objects.order_by("-number"))
        return self.page("issuers/log", listing=listing, names=names_of(row.statement["by"] for row in listing.rows))


class EditIssuer(SpecPage):
    needs = MANAGERS_ONLY
    template = "issuers/edit"
    spec = Entry

    def load(self, issuer_id: UUID | None = None) -> None:
        self.issuer = Issuer.objects.find(issuer_id) if issuer_id else None
        if self.issuer and self.issuer.revoked_at:
            raise ConflictError("This issuer has been revoked, which is final.")
        tiers = {tier: f"Tier {tier[-1]}, with a weight of {weight:g}" for tier, weight in WEIGHTS.items()}
        self.hints = {
            "did": Hint(help="Its own Trust registry page shows it.", placeholder="did:web:", readonly=bool(issuer_id)),
            "trust_tier": Hint(choices={"": "Choose a tier"} | tiers),
            "display_name": Hint("Name"),
            "expected_fulcio_oidc": Hint("OIDC issuer of its Sigstore identity"),
            "expected_issuer_email": Hint(
                "Email address of its Sigstore identity",
                help="With either of these, only its keyless answers count. Leave both empty for a TruthLock server.",
            ),
            "notes": Hint(last=True),
        }

    def stored(self) -> Json:
        return dict(Issuer.objects.find(self.issuer.id).entry) if self.issuer else {}

    def context(self) -> dict[str, Any]:
        return {"issuer": self.issuer}

    def save(self, value: Entry) -> HttpResponse:
        if self.issuer:
            value = value.model_copy(update={"did": self.issuer.did})
        elif Issuer.objects.filter(did=value.did).exists():
            raise FieldError(("did",), "this issuer is in the registry already")
        outcome = registry.trust(value, actor=self.actor)
        return self.go("issuers", saying="Nothing had changed." if outcome == "unchanged" else "The issuer is saved.")


class RevocationForm(Form):
    what = forms.ChoiceField(label="Revoke", widget=forms.RadioSelect)


class RevokeIssuer(FormPage):
    needs = MANAGERS_ONLY
    template = "issuers/revoke"

    def load(self, issuer_id: UUID) -> None:
        self.issuer = Issuer.objects.find(issuer_id)

    def form(self, *posted: Any) -> Form:
        kids = set(self.issuer.keys or ())
        kids -= set(Revocation.objects.filter(issuer=self.issuer, subject__in=kids).values_list("subject", flat=True))
        form = RevocationForm(*posted, initial={"what": None if kids else _WHOLE_ISSUER})
        form.offer(
            "what", {_WHOLE_ISSUER: "The issuer, for good"} | {kid: f"Only its key {kid}" for kid in sorted(kids)}
        )
        return form

    def context(self) -> dict[str, Any]:
        return {"issuer": self.issuer}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        kid = None if data["what"] == _WHOLE_ISSUER else data["what"]
        registry.revoke(self.issuer.did, kid, actor=self.actor)
        return self.go("issuers", saying=f"The {'key' if kid else 'issuer'} is revoked.")


class ReadRevocations(OrgPage):
    needs = {"POST": Capability.MANAGE_SOURCES}

    def post(self, request: HttpRequest) -> HttpResponse:
        problems = following.catch_up_with_all()
        for did, problem in problems.items():
            if problem:
                messages.error(request, f"{did} could not be read. {problem}")
        if not problems:
            return self.go("issuers", saying="No issuer has been asked anything yet, so there is nothing to read.")
        read = sum(problem is None for problem in problems.values())
        return self.go("issuers", saying=f"Read the keys and revocations of {read} of {len(problems)}." if read else "")
