"""Ways into an account. A one-time link opens an account in all its organizations, so only the operator makes one."""

import secrets
from datetime import timedelta

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from orgs.accounts import access
from orgs.audit import audit
from orgs.config import Section
from orgs.models import Membership, Person, SignInLink
from orgs.organizations import current_org
from orgs.roles import COMMAND_LINE, SYSTEM, Actor, Role
from orgs.scope import org_scope
from truthlock.core.errors import NotFoundError
from truthlock.core.schema import Spec
from truthlock.proofs.canonical import sha256


class SignInRules(Spec):
    require_second_factor: bool = False
    """In the console. API keys have none."""


SIGN_IN = Section("sign_in", SignInRules)

LIFETIME = timedelta(hours=1)

_GONE = "This link has expired or has been used. The operator can make another with `truthlock members link`."


@transaction.atomic
def admin_link(email: str, *, site: str) -> str:
    """Make a person an admin of the organization in scope, and a founder, and return a link that signs them in."""
    access.set_member(email, role=Role.ADMIN, actor=COMMAND_LINE)
    person = access.set_founder(email, is_founder=True)
    return f"{new_link(person, site=site)}?next={reverse('console:overview', args=[current_org().slug])}"


@transaction.atomic
def new_link(person: Person, *, site: str) -> str:
    """It replaces any earlier link of theirs."""
    token = secrets.token_urlsafe(32)
    fresh = {"sha256": sha256(token.encode()), "expires_at": timezone.now() + LIFETIME}
    SignInLink.objects.update_or_create(person=person, defaults=fresh)
    audit_everywhere("member.link_issued", person, COMMAND_LINE)
    return site.rstrip("/") + reverse("sign-in-link", args=[token])


def find_link(token: str) -> SignInLink:
    links = SignInLink.objects.select_related("person").filter(expires_at__gt=timezone.now())
    link = links.filter(sha256=sha256(token.encode())).first()
    if link is None:
        raise NotFoundError(_GONE)
    return link


@transaction.atomic
def use_link(link: SignInLink, new_password: str = "") -> Person:
    if not SignInLink.objects.filter(sha256=link.sha256).delete()[0]:
        raise NotFoundError(_GONE)
    hand_to_owner(link.person, new_password)
    return link.person


@transaction.atomic
def hand_to_owner(person: Person, new_password: str = "") -> None:
    """The owner of the address has signed in. An unproven account's password ends, as a stranger may have set it."""
    if new_password or person.is_unproven:
        person.set_password(new_password or None)
        person.save(update_fields=["password"])
    if new_password:
        audit_everywhere("account.password_changed", person)
    prove_address(person)


@transaction.atomic
def prove_address(person: Person) -> None:
    """An unproven account's second factor ends, since a stranger's would lock the owner out."""
    if person.is_unproven and has_second_factor(person):
        reset_second_factor(person, SYSTEM)
    confirm_email(person)


def has_second_factor(person: Person) -> bool:
    return bool(Authenticator.objects.filter(user=person, type=Authenticator.Type.TOTP).exists())


@transaction.atomic
def reset_second_factor(person: Person, actor: Actor = COMMAND_LINE) -> None:
    Authenticator.objects.filter(user=person).delete()
    audit_everywhere("member.second_factor_reset", person, actor)


def confirm_email(person: Person) -> None:
    person.is_unproven = False
    person.save(update_fields=["is_unproven"])
    EmailAddress.objects.update_or_create(user=person, email=person.email, defaults={"verified": True, "primary": True})


def audit_everywhere(action: str, person: Person, actor: Actor | None = None, **details: str) -> None:
    """Note it in each of a person's organizations. With no actor, they did it themselves."""
    actor = actor or Actor(access.actor_id(person), frozenset())
    for org_id in Membership.objects.across_orgs().filter(person=person).order_by("org").values_list("org", flat=True):
        with org_scope(org_id):
            audit(action, actor, person=str(person.id), **details)
