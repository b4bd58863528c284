"""Committing to free text, and reading it back."""

import secrets
from collections.abc import Collection
from uuid import UUID

from claims.models import Text
from truthlock.core.leaf_types import CommitmentJson
from truthlock.proofs.commitments import SALT_BYTES, commit


class NewTexts:
    """Texts that have been committed to. They are saved in the transaction of whatever holds their commitments."""

    def __init__(self, verification_id: UUID) -> None:
        self._verification_id = verification_id
        self._rows: list[Text] = []

    def add(self, text: str, *, is_document: bool = False) -> CommitmentJson:
        salt = secrets.token_bytes(SALT_BYTES)
        row = Text(
            verification_id=self._verification_id,
            is_document=is_document,
            commitment=commit(salt, text),
            salt=salt,
            utf8=text.encode(),
        )
        self._rows.append(row)
        return {"commitment": row.commitment}

    def add_if_any(self, text: str | None) -> CommitmentJson | None:
        return self.add(text) if text else None

    @property
    def size(self) -> int:
        return sum(len(row.utf8) for row in self._rows)

    def save(self) -> None:
        Text.objects.bulk_create(self._rows, batch_size=500)
        self._rows = []


class Texts:
    """The texts of one or more verifications, except their documents."""

    def __init__(self, *verification_ids: UUID, only: Collection[str] | None = None) -> None:
        """`only` names the commitments that are wanted."""
        rows = Text.objects.filter(verification__in=verification_ids, is_document=False)
        if only is not None:
            rows = rows.filter(commitment__in=only)
        self._rows = list(rows.values_list("commitment", "salt", "utf8"))
        self._texts = {commitment: bytes(utf8).decode() for commitment, _, utf8 in self._rows}

    def are_intact(self) -> bool:
        """Whether each text is still the one that was committed to."""
        return all(commit(bytes(salt), bytes(utf8).decode()) == commitment for commitment, salt, utf8 in self._rows)

    def get(self, committed: CommitmentJson | str | None) -> str | None:
        """Return None where there never was a text, or it has been erased."""
        return self._texts.get(committed["commitment"] if isinstance(committed, dict) else committed or "")
