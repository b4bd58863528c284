"""Inviting people. An invitation gives a role in one organization, and never a way into an existing account."""

import logging
import secrets
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from orgs.accounts import access
from orgs.accounts.sign_in import confirm_email
from orgs.audit import audit
from orgs.models import Invitation, Invitee, Membership, Person
from orgs.organizations import current_org, org_lock
from orgs.roles import Actor, Role
from truthlock.core.errors import ConflictError, ForbiddenError, NotFoundError, UnavailableError
from truthlock.proofs.canonical import sha256

logger = logging.getLogger(__name__)

LIFETIME = timedelta(days=7)

_GONE = "This invitation has expired, or has been used or withdrawn. Ask for a new one."


def invite(email: str, *, role: Role, site: str, actor: Actor) -> str | None:
    """Mail an invitation, or return its link where the installation sends no mail. It replaces any earlier one."""
    email = access.checked_email(email)
    token = secrets.token_urlsafe(32)
    link = site + reverse("invitation", args=[token])
    _require_non_member(email)
    if settings.SENDS_MAIL:  # First, so that a failure leaves an earlier invitation working.
        _mail(link, email, role)
    with org_lock():
        _require_non_member(email)
        Invitation.objects.filter(email=email).delete()
        invitation = Invitation.objects.create(
            email=email,
            role=role,
            invited_by=actor.id,
            sha256=sha256(token.encode()),
            mailed=settings.SENDS_MAIL,
            expires_at=timezone.now() + LIFETIME,
        )
        Invitee.objects.create(id=invitation.id, email=email)
        audit("invitation.created", actor, invitation=str(invitation.id), role=role)
    return None if invitation.mailed else link


def _require_non_member(email: str) -> None:
    if Membership.objects.filter(person__email=email).exists():
        raise ConflictError(f"{email} is a member already.", code="already_member")


def _mail(link: str, email: str, role: Role) -> None:
    body = render_to_string("console/account/invitation.txt", {"org": current_org(), "role": role, "link": link})
    try:
        send_mail("You are invited to TruthLock", body, None, [email])
    except OSError as error:
        logger.error("Mail could not be sent: %s", error)
        raise UnavailableError("The mail server did not take the invitation. Try again later.") from error


@transaction.atomic
def withdraw(invitation: Invitation, *, actor: Actor) -> None:
    if Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        audit("invitation.withdrawn", actor, invitation=str(invitation.id))


def find_invitation(token: str) -> Invitation:
    invitation = _unexpired().select_related("org").filter(sha256=sha256(token.encode())).first()
    if invitation is None:
        raise NotFoundError(_GONE)
    return invitation


def is_invited(email: str) -> bool:
    return _unexpired().filter(email=email).exists()


def invitations_of(person: Person) -> QuerySet[Invitation]:
    """Those that a person can accept with no link, because the address is known to be theirs."""
    waiting = _unexpired().filter(email=person.email).select_related("org").order_by("org__name")
    return waiting.none() if person.is_unproven else waiting


def accept(invitation: Invitation, person: Person) -> None:
    if person.email != invitation.email:
        raise ForbiddenError(f"This invitation is for {invitation.email}.")
    with org_lock():
        if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
            raise NotFoundError(_GONE)
        actor = Actor(access.actor_id(person), frozenset())
        audit("invitation.accepted", actor, invitation=str(invitation.id))
        access.set_member(person.email, role=Role(invitation.role), actor=actor)
        if invitation.mailed:
            confirm_email(person)


@transaction.atomic
def accept_as_newcomer(invitation: Invitation, password: str) -> Person:
    person, is_new = Person.objects.get_or_create(email=invitation.email, defaults={"is_unproven": True})
    if not is_new:
        raise ConflictError("This address has an account. Sign in to accept the invitation.", code="has_account")
    person.set_password(password)
    person.save()
    accept(invitation, person)
    return person


def _unexpired() -> QuerySet[Invitation]:
    return Invitation.objects.across_orgs().filter(expires_at__gt=timezone.now())
