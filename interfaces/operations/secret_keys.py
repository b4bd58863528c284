"""Which secret key opens the credentials and second factors of a backup or a home folder.

The database may be of any release, and is left as it is, so it is read with plain SQL.
"""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from uuid import UUID

from cryptography.fernet import InvalidToken

from orgs.rekeying import ENCRYPTED_PARTS
from orgs.secrets import SECOND_FACTORS, cipher_with
from truthlock.core.errors import InvalidInputError
from truthlock.settings.databases import SQLITE_FILE


def best_of(keys: Sequence[str], folder: Path) -> str:
    """Return the key that opens the most, or the first of those that do."""
    encrypted = _encrypted_in(folder)
    return max(keys, key=lambda key: sum(_opens(key, *secret) for secret in encrypted))


def opens_none(key: str, folder: Path) -> bool:
    """Whether something is stored encrypted, and the key opens none of it."""
    encrypted = _encrypted_in(folder)
    return bool(encrypted) and not any(_opens(key, *secret) for secret in encrypted)


def _encrypted_in(folder: Path) -> list[tuple[str, bytes]]:
    """Return each ciphertext, with the owner of its cipher."""
    try:
        with closing(sqlite3.connect(folder / SQLITE_FILE)) as rows:
            secrets = rows.execute("SELECT ciphertext, org_id FROM orgs_secret").fetchall()
            factors = [json.loads(data) for (data,) in rows.execute("SELECT data FROM mfa_authenticator")]
    except sqlite3.Error as error:
        raise InvalidInputError(f"{folder / SQLITE_FILE} cannot be read: {error}.") from None
    encrypted = [(ciphertext, UUID(org_id).bytes) for ciphertext, org_id in secrets]
    for factor in factors:
        encrypted += [(factor[part], SECOND_FACTORS) for part in ENCRYPTED_PARTS if part in factor]
    return encrypted


def _opens(key: str, ciphertext: str, owner: bytes) -> bool:
    try:
        cipher_with(key, owner).decrypt(ciphertext)
    except InvalidToken:
        return False
    return True
