"""How django-allauth behaves here: nobody signs up unasked, and no mailed link is built from a request's headers."""

import logging
import time
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.base import AuthProcess
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest

from orgs.accounts.account_events import SECOND_FACTOR_ADDED
from orgs.accounts.invitations import is_invited
from orgs.accounts.sign_in import hand_to_owner
from orgs.console.refusals import refusal
from orgs.secrets import SECOND_FACTORS, cipher_for
from truthlock.core.errors import ForbiddenError

logger = logging.getLogger(__name__)

_SECONDS_AFTER_A_CODE = 300


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_reset_password_from_key_url(self, key: str) -> str:
        return str(settings.PUBLIC_URL).rstrip("/") + str(urlsplit(super().get_reset_password_from_key_url(key)).path)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A failure is only logged, since showing it would tell a stranger that the address has an account."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Mail could not be sent: %s", error)

    def is_reauthentication_required(self, *, app: str, **more: Any) -> bool:
        """A person who came in by a link or by single sign-on may have nothing to be asked for."""
        if time.time() < self.request.session.get(SECOND_FACTOR_ADDED, 0) + _SECONDS_AFTER_A_CODE:
            return False  # They have just given a code, and their recovery codes come next.
        can_be_asked = bool(self.get_reauthentication_methods(self.request.user))
        return can_be_asked and bool(super().is_reauthentication_required(app=app, **more))

    def login(self, request: HttpRequest, user: Any) -> None:
        SessionStore.clear_expired()
        super().login(request, user)


class SingleSignOn(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return _is_vouched_for(sociallogin) and is_invited(sociallogin.user.email.lower())

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> Any:
        """This is allauth's last hook before it looks for the account of a verified address."""
        vouched_for = _address_that_entra_vouches_for(sociallogin.account.extra_data.get("id_token") or {})
        for address in sociallogin.email_addresses:
            if address.email.lower() == vouched_for:
                address.verified = True
        return super().populate_user(request, sociallogin, data)

    def on_authentication_error(self, request: HttpRequest, provider: Any, **failure: Any) -> None:
        """The page tells the person to ask the operator, who needs to know why."""
        logger.warning("Single sign-on failed: %s", failure.get("exception") or failure.get("error"))

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        # allauth would tie any identity to the account that is signed in: a way in that outlasts every password.
        if sociallogin.state.get("process") == AuthProcess.CONNECT:
            problem = ForbiddenError("Single sign-on opens only the account of its own address.")
            raise ImmediateHttpResponse(refusal(request, problem))
        if sociallogin.is_existing and _is_vouched_for(sociallogin):
            hand_to_owner(sociallogin.user)


def _address_that_entra_vouches_for(id_token: dict[str, Any]) -> str | None:
    """Microsoft Entra ID has no `email_verified`. Its `xms_edov` says that the domain's owner is verified.

    That claim is only in the ID token, where allauth does not look.
    """
    is_verified = str(id_token.get("xms_edov")).lower() in ("true", "1")
    return str(id_token.get("email")).lower() if is_verified else None


def _is_vouched_for(sociallogin: Any) -> bool:
    vouched_for = {address.email.lower() for address in sociallogin.email_addresses if address.verified}
    return sociallogin.user.email.lower() in vouched_for


class SecondFactors(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return cipher_for(SECOND_FACTORS).encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return cipher_for(SECOND_FACTORS).decrypt(encrypted_text).decode()
