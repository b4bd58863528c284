"""A person's organizations: choosing one, and making one."""

from django import forms
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify

from orgs.console.account import AccountPage
from orgs.console.forms import REFUSED, Form, refusing
from orgs.console.pages import memberships_of
from orgs.models import Person
from truthlock.console.starters import found_organization, starters
from truthlock.core.errors import ForbiddenError
from truthlock.core.schema import parse
from truthlock.orgfile.schema import Identity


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
        if len(memberships) == 1:
            return redirect("console:overview", memberships[0].org.slug)
        return render(request, "console/account/organizations.html", {"memberships": memberships})


class NewOrganization(LoginRequiredMixin, AccountPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        self._founder()
        return render(request, "console/account/new_organization.html", {"form": OrganizationForm()})

    def post(self, request: HttpRequest) -> HttpResponse:
        founder, form = self._founder(), OrganizationForm(request.POST)
        if form.is_valid():
            with refusing(form):
                name, slug = form.cleaned_data["name"], form.cleaned_data["slug"]
                given = parse(Identity, {"name": name, "slug": slug or slugify(name)[:63]})
                org = found_organization(given.slug, str(given.name), form.cleaned_data["starter"], founder=founder)
                return redirect("console:overview", org.slug)
        return render(request, "console/account/new_organization.html", {"form": form}, status=REFUSED)

    def _founder(self) -> Person:
        person = self.request.user
        if not (isinstance(person, Person) and person.is_founder):
            raise ForbiddenError("Whoever runs this installation has not let you create organizations.")
        return person
