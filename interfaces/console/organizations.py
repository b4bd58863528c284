"""A person's organizations: choosing one, and making one."""

import secrets
from typing import Any

from django import forms
from django.contrib.auth.mixins import LoginRequiredMixin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify

from interfaces.console.starters import create_organization, starters
from interfaces.orgfile.schema import OrgIdentity
from orgs.accounts import invitations
from orgs.console.account import AccountPage
from orgs.console.forms import REFUSED, Form, refusing
from orgs.console.pages import memberships_of
from orgs.console.refusals import sign_in_again
from orgs.models import Invitation, Person
from orgs.scope import org_scope
from truthlock.core.errors import ForbiddenError, NotFoundError
from truthlock.core.schema import parse


class OrganizationForm(Form):
    name = forms.CharField(max_length=200)
    slug = forms.CharField(
        label="Short name (optional)", required=False, help_text="It goes into addresses, and cannot be changed."
    )
    starter = forms.ChoiceField(
        label="Start from", choices=lambda: list(starters().items()), initial="blank", widget=forms.RadioSelect
    )


class Home(LoginRequiredMixin, AccountPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        memberships = list(memberships_of(request.user))
        invited = list(self._invitations())
        if len(memberships) == 1 and not invited:
            return redirect("console:overview", memberships[0].org.slug)
        context = {"memberships": memberships, "invitations": invited}
        return render(request, "console/account/organizations.html", context)

    def post(self, request: HttpRequest) -> HttpResponse:
        """Accept an invitation. Somebody who came by single sign-on may never have opened its link."""
        assert isinstance(request.user, Person)
        for invitation in self._invitations():
            if str(invitation.id) == request.POST.get("invitation"):
                with org_scope(invitation.org_id):
                    invitations.accept(invitation, request.user)
                return redirect("console:overview", invitation.org.slug)
        raise NotFoundError("This invitation has expired, or has been used or withdrawn.")

    def _invitations(self) -> QuerySet[Invitation]:
        assert isinstance(self.request.user, Person)
        return invitations.invitations_of(self.request.user)


class NewOrganization(LoginRequiredMixin, AccountPage):
    def handle_no_permission(self) -> Any:
        return sign_in_again(self.request) if self.request.method == "POST" else super().handle_no_permission()

    def get(self, request: HttpRequest) -> HttpResponse:
        self._founder()
        return render(request, "console/account/new_organization.html", {"form": OrganizationForm()})

    def post(self, request: HttpRequest) -> HttpResponse:
        founder = self._founder()
        form = OrganizationForm(request.POST)
        if form.is_valid():
            with refusing(form):
                name = form.cleaned_data["name"]
                slug = form.cleaned_data["slug"]
                given = parse(OrgIdentity, {"name": name, "slug": slug or _slug_for(name)})
                org = create_organization(given.slug, str(given.name), form.cleaned_data["starter"], founder=founder)
                return redirect("console:overview", org.slug)
        return render(request, "console/account/new_organization.html", {"form": form}, status=REFUSED)

    def _founder(self) -> Person:
        person = self.request.user
        if not (isinstance(person, Person) and person.is_founder):
            raise ForbiddenError("Whoever runs this installation has not let you create organizations.")
        return person


def _slug_for(name: str) -> str:
    """A name may have no letter that an address can hold."""
    return slugify(name)[:63] or f"org-{secrets.token_hex(3)}"
