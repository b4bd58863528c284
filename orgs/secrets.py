"""Credentials. Configuration holds only `${NAME}`; the value is stored apart from it, encrypted."""

import base64
import json
import re
from collections.abc import Mapping
from typing import Annotated

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac
from pydantic import AfterValidator

from orgs.audit import audit
from orgs.models import ConfigVersion, Secret
from orgs.roles import Actor
from orgs.scope import current_org_id
from truthlock.core.errors import UnavailableError

REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]{0,199})\}")

SECOND_FACTORS = b"second factors"
"""The owner of their cipher. A person belongs to no one organization."""


def _reference(text: str) -> str:
    if not REFERENCE.fullmatch(text):
        raise ValueError("give the secret as ${NAME}, and set NAME in the environment")
    return text


SecretReference = Annotated[str, AfterValidator(_reference)]
"""A field that holds one `${NAME}` and nothing else."""


def stored_secrets() -> dict[str, str]:
    """Return this organization's secrets, except any that no secret key decrypts. `reveal` reports those."""
    cipher = _cipher()
    values = {}
    for secret in Secret.objects.all():
        try:
            values[secret.name] = cipher.decrypt(secret.ciphertext).decode()
        except InvalidToken:
            continue
    return values


def set_secrets(values: Mapping[str, str], *, actor: Actor) -> None:
    stored = stored_secrets()
    for name, value in values.items():
        if stored.get(name) != value:
            Secret.objects.update_or_create(
                name=name, defaults={"ciphertext": _cipher().encrypt(value.encode()).decode()}
            )
            audit("secret.set", actor, name=name)


def forget_unused_secrets() -> None:
    """Delete the secrets that no section's current version names."""
    versions = ConfigVersion.objects.order_by("-number")
    sections = set(versions.values_list("section", flat=True))
    specs = [versions.filter(section=name).values_list("spec", flat=True).first() for name in sections]
    Secret.objects.exclude(name__in=REFERENCE.findall(json.dumps(specs))).delete()


def reveal(text: str) -> str:
    """Fill in each `${NAME}` from this organization's own secrets, and never from the server's environment."""
    values = stored_secrets() if REFERENCE.search(text) else {}
    try:
        return REFERENCE.sub(lambda reference: values[reference[1]], text)
    except KeyError as error:
        name = error.args[0]
    if Secret.objects.filter(name=name).exists():
        raise UnavailableError(
            f"The secret {name} was stored with another secret key. "
            "Set it again, or have the operator list that key in TRUTHLOCK_EARLIER_SECRET_KEYS."
        )
    raise UnavailableError(f"The secret {name} is not stored. Set it in the console, or apply the file again.")


def cipher_for(owner: bytes) -> MultiFernet:
    """It encrypts with the installation's secret key, and also opens what an earlier one encrypted."""
    return MultiFernet([cipher_with(key, owner) for key in (settings.SECRET_KEY, *settings.EARLIER_SECRET_KEYS)])


def cipher_with(secret_key: str, owner: bytes) -> Fernet:
    key = salted_hmac("truthlock.secrets", owner, secret_key, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))


def _cipher() -> MultiFernet:
    return cipher_for(current_org_id().bytes)
