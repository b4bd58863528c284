"""What a backup has that a home folder has not: where it came from, and the installation's secrets, encrypted."""

import base64
import secrets
from pathlib import Path
from typing import Literal, Self

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from django.conf import settings
from pydantic import BaseModel, Field, ValidationError

from attestations.signing import keyfiles
from interfaces.operations import passphrases
from truthlock.core.errors import InvalidInputError
from truthlock.core.files import write_once

MANIFEST_FILE = "backup.json"


class Secrets(BaseModel):
    secret_key: str = Field(repr=False)
    private_keys: dict[str, str] = Field(repr=False)
    """Each as PEM, by its path in a home folder."""

    @classmethod
    def of_home(cls, home: Path, secret_key: str) -> Self:
        return cls(secret_key=secret_key, private_keys=keyfiles.all_in(home))


class BackupManifest(BaseModel):
    version: Literal[1] = 1
    home: Path
    bucket: str | None
    salt: str
    encrypted_secrets: str

    @classmethod
    def sealing(cls, held: Secrets, passphrase: str) -> Self:
        salt = secrets.token_hex(16)
        token = _cipher(passphrase, salt).encrypt(held.model_dump_json().encode())
        return cls(home=settings.HOME, bucket=settings.S3_BUCKET, salt=salt, encrypted_secrets=token.decode())

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """A home folder has none, and nor has a backup made by 1.0.0."""
        path = folder / MANIFEST_FILE
        try:
            return cls.model_validate_json(path.read_bytes()) if path.exists() else None
        except ValidationError:
            raise InvalidInputError(
                f"{path} is damaged, or a newer TruthLock wrote it. To restore all but the secrets, "
                "move it away and add --without-secrets."
            ) from None

    def write(self, folder: Path) -> None:
        write_once(folder / MANIFEST_FILE, self.model_dump_json(indent=2).encode())

    def opened(self) -> Secrets:
        tried = passphrases.at_hand()
        for passphrase in tried:
            try:
                return Secrets.model_validate_json(
                    _cipher(passphrase, self.salt).decrypt(self.encrypted_secrets.encode())
                )
            except InvalidToken:
                continue
        problem = "the passphrase here does not open them" if tried else "there is no passphrase here"
        raise InvalidInputError(
            f"The backup's keys are encrypted, and {problem}. Set {passphrases.SETTING} to the one that it was made "
            f"with, or put that in {passphrases.kept_at()}. If it is lost, --without-secrets restores all the rest."
        )


def _cipher(passphrase: str, salt: str) -> Fernet:
    key = Scrypt(salt.encode(), length=32, n=2**17, r=8, p=1).derive(passphrase.encode(errors="surrogateescape"))
    return Fernet(base64.urlsafe_b64encode(key))
