"""Moving what is stored encrypted to the current secret key, so that an earlier key can be dropped."""

from dataclasses import dataclass

from allauth.mfa.models import Authenticator
from cryptography.fernet import InvalidToken
from django.conf import settings

from orgs.models import Secret
from orgs.scope import org_scope
from orgs.secrets import SECOND_FACTORS, cipher_for, cipher_with

ENCRYPTED_PARTS = ("secret", "seed")
"""Of an authenticator app, and of recovery codes."""


@dataclass
class Rekeyed:
    moved: int = 0
    unopened: int = 0
    """No key opens these. They are left as they are, for when the key is found."""

    def under_current_key(self, ciphertext: str, owner: bytes) -> str:
        try:
            cipher_with(settings.SECRET_KEY, owner).decrypt(ciphertext)
        except InvalidToken:
            return self._moved(ciphertext, owner)
        return ciphertext

    def _moved(self, ciphertext: str, owner: bytes) -> str:
        try:
            ciphertext = cipher_for(owner).rotate(ciphertext).decode()
            self.moved += 1
        except InvalidToken:
            self.unopened += 1
        return ciphertext


def rekey() -> Rekeyed:
    """Other processes may be at work, so a row is written only if it is still as it was read."""
    counts = Rekeyed()
    for secret in Secret.objects.across_orgs():
        ciphertext = counts.under_current_key(secret.ciphertext, secret.org_id.bytes)
        if ciphertext != secret.ciphertext:
            with org_scope(secret.org_id):
                Secret.objects.filter(pk=secret.pk, ciphertext=secret.ciphertext).update(ciphertext=ciphertext)
    for factor in Authenticator.objects.all():
        data = dict(factor.data)
        for part in data.keys() & ENCRYPTED_PARTS:
            data[part] = counts.under_current_key(data[part], SECOND_FACTORS)
        if data != factor.data:
            Authenticator.objects.filter(pk=factor.pk, data=factor.data).update(data=data)
    return counts
