"""People, the ways in that they are given, and API keys."""

import uuid

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from orgs.models.tenancy import PublicRow
from orgs.roles import GRANTABLE


class Person(AbstractBaseUser):
    """One person can be a member of several organizations."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    email = models.EmailField(unique=True)
    is_founder = models.BooleanField(default=False)
    """Whether the operator lets them create organizations."""
    is_unproven = models.BooleanField(default=False)
    """Whether the account was made from an invitation that was handed over, so that anybody may be behind it."""

    objects = BaseUserManager["Person"]()

    USERNAME_FIELD = "email"


class Membership(PublicRow):
    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    role = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "person"], name="one_membership")]
        default_permissions = ()
        permissions = [(str(capability), f"Has the capability {capability}") for capability in GRANTABLE]


class Invitation(PublicRow):
    """Deleted when it is accepted or withdrawn."""

    email = models.EmailField()
    role = models.CharField(max_length=20)
    invited_by = models.CharField(max_length=50)
    sha256 = models.CharField(max_length=64, unique=True)
    mailed = models.BooleanField()
    """If so, nobody else has seen its link, and whoever opens it reads that mailbox."""
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "email"], name="one_invitation")]


class Invitee(PublicRow):
    """Whom the invitation with this id was for. It outlasts the invitation, so that the audit log can name them."""

    email = models.EmailField()


class SignInLink(models.Model):
    """Deleted when it is used."""

    person = models.OneToOneField(Person, on_delete=models.CASCADE, related_name="+")
    sha256 = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class ApiKey(PublicRow):
    name = models.CharField(max_length=200, blank=True)
    role = models.CharField(max_length=20)
    person = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+")
    prefix = models.CharField(max_length=12)
    """Enough of the key for its owner to recognize it."""
    sha256 = models.CharField(max_length=64, unique=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "API key"
        indexes = [models.Index(fields=["org", "created_at"])]
