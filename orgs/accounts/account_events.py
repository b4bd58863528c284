"""What django-allauth does to an account goes into the audit log of each of its organizations."""

import time
from typing import Any

from allauth.account import signals as account
from allauth.mfa import signals as mfa
from allauth.mfa.models import Authenticator
from django.contrib.auth.signals import user_logged_out, user_login_failed
from django.dispatch import receiver
from django.http import HttpRequest

from orgs.accounts.sign_in import audit_everywhere, prove_address
from orgs.models import Person
from orgs.roles import SYSTEM

SECOND_FACTOR_ADDED = "second_factor_added_at"
"""A key of the session."""


@receiver(account.user_logged_in)
def signed_in(user: Person, sociallogin: object = None, way: str = "password", **more: Any) -> None:
    audit_everywhere("account.signed_in", user, way="single sign-on" if sociallogin else way)


@receiver(user_logged_out)
def signed_out(user: Person | None, **more: Any) -> None:
    if user:
        audit_everywhere("account.signed_out", user)


@receiver(user_login_failed)
def wrong_password(credentials: dict[str, Any], **more: Any) -> None:
    """allauth stops a run of these, so a stranger cannot flood the log."""
    if person := Person.objects.filter(email=str(credentials.get("email")).lower()).first():
        audit_everywhere("account.wrong_password", person, SYSTEM)


@receiver(mfa.authentication_failed)
def wrong_code(user: Person, **more: Any) -> None:
    audit_everywhere("account.wrong_code", user, SYSTEM)


@receiver([account.password_set, account.password_changed])
def password_changed(user: Person, **more: Any) -> None:
    audit_everywhere("account.password_changed", user)


@receiver(account.password_reset)
def password_reset(user: Person, **more: Any) -> None:
    audit_everywhere("account.password_reset", user)
    prove_address(user)


@receiver(mfa.authenticator_added)
def second_factor_added(request: HttpRequest, user: Person, authenticator: Authenticator, **more: Any) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        request.session[SECOND_FACTOR_ADDED] = time.time()
        audit_everywhere("account.second_factor_on", user)


@receiver(mfa.authenticator_removed)
def second_factor_removed(user: Person, authenticator: Authenticator, **more: Any) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        audit_everywhere("account.second_factor_off", user)


@receiver(mfa.authenticator_reset)
def recovery_codes_replaced(user: Person, **more: Any) -> None:
    audit_everywhere("account.recovery_codes_replaced", user)


@receiver(mfa.authenticator_used)
def second_factor_used(user: Person, authenticator: Authenticator, **more: Any) -> None:
    if authenticator.type == Authenticator.Type.RECOVERY_CODES:
        audit_everywhere("account.recovery_code_used", user)
