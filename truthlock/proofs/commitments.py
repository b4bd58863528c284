"""Free text is signed as a salted hash, so that it can be withheld or erased while every proof still holds."""

from collections.abc import Iterator
from typing import Any

from truthlock.proofs.canonical import sha256

SALT_BYTES = 32

EVIDENCE_FIELDS = frozenset({"documents", "explanation", "quote", "rationale"})
"""Fields that hold a source's words, or may quote them."""


def commit(salt: bytes, text: str) -> str:
    return sha256(salt + text.encode())


def commitments_in(value: Any, field: str = "") -> Iterator[tuple[str, str]]:
    """Yield (field name, commitment) for each `{"commitment": ...}` in a leaf."""
    if isinstance(value, list):
        for member in value:
            yield from commitments_in(member, field)
    elif isinstance(value, dict):
        if value.keys() == {"commitment"}:
            yield field, str(value["commitment"])
        else:
            for name, member in value.items():
                yield from commitments_in(member, name)
