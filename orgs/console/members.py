"""Members, their roles, and invitations."""

from typing import Any
from uuid import UUID

from allauth.mfa.models import Authenticator
from django import forms
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from orgs.accounts import access, invitations
from orgs.api.base import public_url
from orgs.console.form_pages import FormPage
from orgs.console.forms import Form
from orgs.console.listing import paged
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.models import Invitation, Membership
from orgs.roles import GRANTABLE, Capability, Role
from truthlock.proofs.canonical import Json

ROLES = {
    Role.ADMIN: "Admin: does everything",
    Role.OPERATOR: "Operator: manages sources and invalidates records",
    Role.REVIEWER: "Reviewer: rules on claims",
    Role.AUDITOR: "Auditor: reads the audit log and exports records",
    Role.APPLICATION: "Application: submits answers, checks reliance and exports",
}
_GRANTS = {
    Capability.SUBMIT: "Use the playground",
    Capability.ADJUDICATE: "Rule on claims",
    Capability.MANAGE_SOURCES: "Manage sources",
    Capability.INVALIDATE: "Invalidate records",
    Capability.EXPORT: "Export records",
    Capability.AUDIT: "Read the audit log",
}


def role_field(initial: Role | None = None) -> forms.ChoiceField:
    choices = list(ROLES.items())
    return forms.ChoiceField(choices=choices, initial=initial, widget=forms.RadioSelect, help_text="Every role reads.")


class InvitationForm(Form):
    email = forms.EmailField(max_length=254)
    role = role_field(Role.REVIEWER)


class MemberForm(Form):
    role = role_field()
    grants = forms.MultipleChoiceField(
        label="May also",
        help_text="These hold in the console, and not for the member's API keys.",
        choices=[(capability, _GRANTS[capability]) for capability in GRANTABLE],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class Members(OrgPage):
    needs = {"GET": Capability.ADMINISTER}

    def get(self, request: HttpRequest) -> HttpResponse:
        rows = Membership.objects.select_related("person").order_by("person__email")
        second_factor = Exists(Authenticator.objects.filter(user=OuterRef("person")))
        return self.page("members/list", listing=paged(request, rows.annotate(has_second_factor=second_factor)))


class Invitations(OrgPage):
    needs = {"GET": Capability.ADMINISTER}

    def get(self, request: HttpRequest) -> HttpResponse:
        listing = paged(request, Invitation.objects.order_by("-created_at"))
        return self.page("members/invitations", listing=listing, now=timezone.now())


class Invite(FormPage):
    needs = ADMINS_ONLY
    template = "members/invite"
    form_class = InvitationForm

    def save(self, data: dict[str, Any]) -> HttpResponse:
        link = invitations.invite(
            data["email"], role=Role(data["role"]), site=public_url(self.request), actor=self.actor
        )
        if link is None:
            return self.go("invitations", saying=f"The invitation is on its way to {data['email']}.")
        return self.page_with_secret("members/invited", email=data["email"], link=link)


class Withdraw(OrgPage):
    needs = {"POST": Capability.ADMINISTER}

    def load(self, invitation_id: UUID) -> None:
        self.invitation = Invitation.objects.find(invitation_id)

    def post(self, request: HttpRequest) -> HttpResponse:
        invitations.withdraw(self.invitation, actor=self.actor)
        return self.go("invitations", saying="The invitation is withdrawn.")


class _OneMember(FormPage):
    needs = ADMINS_ONLY

    def load(self, member_id: UUID) -> None:
        self.subject = Membership.objects.find(member_id)

    def context(self) -> dict[str, Any]:
        return {"subject": self.subject, "keys": access.keys_known_to(self.subject.person)}


class EditMember(_OneMember):
    template = "members/edit"

    def form(self, *posted: Any) -> Form:
        return MemberForm(*posted, initial=self.stored())

    def stored(self) -> Json:
        self.subject = Membership.objects.find(self.subject.id)
        return {"role": self.subject.role, "grants": sorted(access.grants_of(self.subject))}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        email = self.subject.person.email
        with access.keeping_an_admin():
            if data["role"] != self.subject.role:
                access.set_member(email, role=Role(data["role"]), actor=self.actor)
            access.set_grants(email, map(Capability, data["grants"]), actor=self.actor)
        return self.go("overview" if self.subject == self.member else "members", saying=f"Saved {email}.")


class RemoveMember(_OneMember):
    template = "members/remove"

    def save(self, data: dict[str, Any]) -> HttpResponse:
        email = self.subject.person.email
        with access.keeping_an_admin():
            access.remove_member(email, actor=self.actor)
        return redirect("home") if self.subject == self.member else self.go("members", saying=f"Removed {email}.")
