"""Verify codes: 80 random bits, in an alphabet that is hard to mistype."""

import re
import secrets

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32.
_LENGTH = 16
_LOOKALIKES = str.maketrans("OIL", "011")


def new_code() -> str:
    return normalize("".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH)))


def normalize(typed: str) -> str:
    """Return a code as it is stored and shown, however it was typed. Its page's address will do too."""
    path = re.split("[?#]", typed)[0].strip().rstrip("/")
    last_part = path.rpartition("/")[2]
    plain = "".join(filter(str.isalnum, last_part)).upper().translate(_LOOKALIKES)
    return "-".join(plain[start : start + 4] for start in range(0, len(plain), 4))
