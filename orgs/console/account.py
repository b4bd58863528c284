"""Getting in by a link: an invitation, or the operator's one-time link."""

from typing import Any

from allauth.account import views as allauth
from allauth.account.utils import get_next_redirect_url, perform_login
from django import forms
from django.conf import settings
from django.contrib.auth import logout
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views import View

from orgs.accounts import invitations, sign_in
from orgs.console.forms import REFUSED, Form
from orgs.console.refusals import refusal
from orgs.models import Invitation, Person
from orgs.scope import org_scope
from truthlock.core.errors import TruthLockError


class NewPassword(Form):
    password = forms.CharField(
        label="Choose a password",
        help_text="At least 12 characters.",
        strip=False,
        max_length=1_000,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class OptionalPassword(NewPassword):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        field = self.fields["password"]
        field.required = False
        field.label = "New password (optional)"
        field.help_text = "Choose one of at least 12 characters, to sign in later without a link."


def _password_form(person: Person, *posted: Any) -> Form:
    """The link ends an unproven account's password, which would leave its owner with no way in."""
    return NewPassword(*posted) if person.is_unproven else OptionalPassword(*posted)


class AccountPage(View):
    """A page that needs no organization."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return super().dispatch(request, *args, **kwargs)
        except TruthLockError as error:
            return refusal(request, error)


class SignInLinkPage(AccountPage):
    """Only the button uses the link up, since mail scanners and chat previews open every address that they see."""

    def get(self, request: HttpRequest, token: str) -> HttpResponse:
        person = sign_in.find_link(token).person
        return self._show(person, _password_form(person))

    def post(self, request: HttpRequest, token: str) -> HttpResponse:
        link = sign_in.find_link(token)
        form = _password_form(link.person, request.POST)
        if not form.is_valid():
            return self._show(link.person, form, REFUSED)
        person = sign_in.use_link(link, form.cleaned_data["password"])
        return _sign_in(request, person, get_next_redirect_url(request), "a sign-in link")

    def _show(self, person: Person, form: Form, status: int = 200) -> HttpResponse:
        context = {"person": person, "form": form, "has_second_factor": sign_in.has_second_factor(person)}
        return render(self.request, "console/account/link.html", context, status=status)


class InvitationPage(AccountPage):
    def get(self, request: HttpRequest, token: str) -> HttpResponse:
        return self._show(invitations.find_invitation(token), NewPassword())

    def post(self, request: HttpRequest, token: str) -> HttpResponse:
        invitation = invitations.find_invitation(token)
        form = NewPassword(request.POST)
        overview = reverse("console:overview", args=[invitation.org.slug])
        with org_scope(invitation.org_id):
            if isinstance(request.user, Person):
                invitations.accept(invitation, request.user)
                return redirect(overview)
            if not form.is_valid():
                return self._show(invitation, form, REFUSED)
            person = invitations.accept_as_newcomer(invitation, form.cleaned_data["password"])
        return _sign_in(request, person, overview, "an invitation")

    def _show(self, invitation: Invitation, form: Form, status: int = 200) -> HttpResponse:
        has_account = Person.objects.filter(email=invitation.email).exists()
        context = {"invitation": invitation, "form": form, "has_account": has_account}
        return render(self.request, "console/account/invitation.html", context, status=status)


def signed_in(request: HttpRequest) -> HttpResponse:
    """A page that holds an unsent form asks this whenever its reader comes back to it."""
    if not request.user.is_authenticated:
        return HttpResponse(status=204)
    return render(request, "console/account/_sign_in_again.html")


def reset_password(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_MAIL:
        return render(request, "console/account/no_mail.html")
    response: HttpResponse = allauth.password_reset(request)
    return response


def _sign_in(request: HttpRequest, person: Person, then: str | None, way: str) -> HttpResponse:
    """allauth still asks for the second factor, of a person who has one."""
    logout(request)
    response: HttpResponse = perform_login(request, person, redirect_url=then, signal_kwargs={"way": way})
    return response
