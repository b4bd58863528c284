"""Giving and taking away access: members and API keys."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, validate_email
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from guardian.shortcuts import assign_perm, get_user_perms, remove_perm

from orgs.audit import audit
from orgs.infra import database
from orgs.models import ApiKey, AuditEntry, Invitation, Membership, Person
from orgs.organizations import org_lock
from orgs.roles import CAPABILITIES, GRANTABLE, Actor, Capability, Role
from truthlock.core.errors import ConflictError, InvalidInputError, NotFoundError
from truthlock.proofs.canonical import sha256

_LIVE_KEY = "SELECT id FROM orgs_apikey WHERE sha256 = %s AND revoked_at IS NULL"


@transaction.atomic
def create_key(*, role: Role, name: str = "", email: str | None = None, actor: Actor) -> str:
    """Return a new key. Only its hash is kept, which is enough for 256 random bits."""
    member = _find_member(email) if email else None
    if member and not _covers(Role(member.role), role):
        raise InvalidInputError(f"A member whose role is {member.role} cannot have a key with the role {role}.")
    token = f"tl_{secrets.token_urlsafe(32)}"
    key = ApiKey.objects.create(
        name=name, role=role, person=member.person if member else None, prefix=token[:10], sha256=sha256(token.encode())
    )
    audit("api_key.created", actor, key=str(key.id), role=role, acts_as=actor_of(key).id)
    return token


@transaction.atomic
def revoke_key(key: ApiKey, *, actor: Actor) -> None:
    if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit("api_key.revoked", actor, key=str(key.id))


def key_makers() -> dict[UUID, str]:
    """Return the actor who made each key, and so has seen it."""
    entries = AuditEntry.objects.filter(action="api_key.created").values_list("details", "actor")
    return {UUID(details["key"]): actor for details, actor in entries}


def keys_known_to(person: Person) -> list[ApiKey]:
    """Return the live keys that act as them, or that they made."""
    made = [key_id for key_id, maker in key_makers().items() if maker == actor_id(person)]
    return list(ApiKey.objects.filter(Q(person=person) | Q(pk__in=made), revoked_at=None).order_by("created_at"))


def keys_beyond(role: Role, person: Person) -> list[ApiKey]:
    return [key for key in keys_known_to(person) if not _covers(role, Role(key.role))]


def find_key(token: str) -> ApiKey | None:
    """Return the live key with this token, in whichever organization. The row is shared, so treat it as read-only.

    Each request asks the database whether the key is live. The rest of a key never changes, so it is cached.
    """
    live = database.first_row(_LIVE_KEY, sha256(token.encode()))
    return _load_key(live[0]) if live else None


@lru_cache(maxsize=4096)
def _load_key(key_id: UUID | str) -> ApiKey:
    return ApiKey.objects.across_orgs().get(pk=key_id)


def actor_of(key: ApiKey) -> Actor:
    """A member's keys all act as that person, so two of them never count as two reviewers."""
    return Actor(f"person:{key.person_id}" if key.person_id else f"key:{key.id}", CAPABILITIES[Role(key.role)])


def actor_id(person: Person) -> str:
    return f"person:{person.id}"


def member_actor(member: Membership) -> Actor:
    return Actor(actor_id(member.person), CAPABILITIES[Role(member.role)] | grants_of(member))


def grants_of(member: Membership) -> frozenset[Capability]:
    """Return what a member has been given beyond their role. It holds in the console, and not for their keys."""
    return frozenset(map(Capability, get_user_perms(member.person, member)))


@transaction.atomic
def set_member(email: str, *, role: Role, actor: Actor) -> None:
    """Add a member or change their role, revoking any of their keys that the role does not cover."""
    person = _person_with(email)
    _, is_new = Membership.objects.update_or_create(person=person, defaults={"role": role})
    # Another organization's admin can make such an account for any address. It joins only by its holder's own act.
    if is_new and person.is_unproven and actor.id != actor_id(person):
        raise ConflictError(
            f"Nothing shows that the holder of the account {person.email} owns the address. Invite them, or add them "
            "once they have used a link from `truthlock members link`.",
            code="unproven",
        )
    audit("member.set", actor, person=str(person.id), role=role)
    for key in keys_beyond(role, person):
        revoke_key(key, actor=actor)
    Invitation.objects.filter(email=person.email).delete()
    if role != Role.ADMIN:
        Invitation.objects.filter(invited_by=actor_id(person)).delete()


@transaction.atomic
def set_grants(email: str, capabilities: Iterable[Capability], *, actor: Actor) -> None:
    member = _find_member(email)
    held = grants_of(member)
    wanted = frozenset(capabilities) - CAPABILITIES[Role(member.role)]
    if beyond := wanted - set(GRANTABLE):
        raise InvalidInputError(f"The capability {min(beyond)} comes only with a role.")
    for capability in wanted - held:
        assign_perm(str(capability), member.person, member)
    for capability in held - wanted:
        remove_perm(str(capability), member.person, member)
    if wanted != held:
        audit("member.granted", actor, person=str(member.person_id), capabilities=sorted(map(str, wanted)))


@transaction.atomic
def remove_member(email: str, *, actor: Actor) -> None:
    member = _find_member(email)
    set_grants(email, (), actor=actor)
    member.delete()
    audit("member.removed", actor, person=str(member.person_id))
    for key in keys_known_to(member.person):
        revoke_key(key, actor=actor)
    Invitation.objects.filter(invited_by=actor_id(member.person)).delete()


@contextmanager
def keeping_an_admin() -> Iterator[None]:
    """Undo a change of members that would leave nobody to administer the organization."""
    with org_lock():
        yield
        if not Membership.objects.filter(role=Role.ADMIN).exists():
            raise ConflictError("This is the only admin. Make somebody else an admin first.", code="last_admin")


def set_founder(email: str, *, is_founder: bool) -> Person:
    person = _person_with(email)
    person.is_founder = is_founder
    person.save(update_fields=["is_founder"])
    return person


def checked_email(email: str) -> str:
    try:
        validate_email(email)
        MaxLengthValidator(254)(email)
    except ValidationError:
        raise InvalidInputError(f"{email!r} is not an email address.") from None
    return email.lower()


def _person_with(email: str) -> Person:
    return Person.objects.get_or_create(email=checked_email(email), defaults={"password": make_password(None)})[0]


def _find_member(email: str) -> Membership:
    member = Membership.objects.filter(person__email=email.lower()).first()
    if member is None:
        raise NotFoundError(f"{email} is not a member of this organization.")
    return member


def _covers(role: Role, other: Role) -> bool:
    return CAPABILITIES[other] <= CAPABILITIES[role]
