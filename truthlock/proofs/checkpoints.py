"""Checkpoints: the head of an organization's log, as a C2SP signed note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from truthlock.proofs import merkle
from truthlock.proofs.canonical import Json, canonical, from_base64, to_base64
from truthlock.proofs.errors import SignatureError, UnreadableError, UntrustedLogError, require
from truthlock.proofs.keys import PublicKey, Trust
from truthlock.proofs.schemas import LogProof

ORIGIN = "truthlock.log.v1/"
_BODY = re.compile(
    re.escape(ORIGIN) + r"(?P<issuer>\S+)\n(?P<size>0|[1-9][0-9]{0,18})\n(?P<root>\S+)\n"
    r"audit (?P<audit_size>0|[1-9][0-9]{0,18}) (?P<audit_head>[0-9a-f]{64})\n"
)
_SIGNATURE = re.compile(r"— (\S+) (\S+)")


@dataclass(frozen=True)
class Checkpoint:
    issuer: str
    size: int
    root: bytes
    audit_size: int
    audit_head: str

    @property
    def origin(self) -> str:
        return ORIGIN + self.issuer

    @property
    def body(self) -> str:
        """The text that is signed."""
        return f"{self.origin}\n{self.size}\n{to_base64(self.root)}\naudit {self.audit_size} {self.audit_head}\n"

    def holds(self, statement: Json, proof: LogProof) -> bool:
        path = [bytes.fromhex(node) for node in proof.path]
        return merkle.is_included(merkle.hash_leaf(canonical(statement)), proof.index, self.size, path, self.root)

    def note(self, key: PublicKey, signature: bytes) -> str:
        return f"{self.body}\n— {self.origin} {to_base64(key.note_id + signature)}\n"


def open_checkpoint(note: str, trust: Trust) -> Checkpoint:
    """Return what a note says, once a trusted key is seen to have signed it. Other signatures are ignored."""
    checkpoint, signatures = _parse(note)
    known = [
        (key, signature[4:])
        for name, signature in signatures
        for key in trust.keys_of(checkpoint.issuer)
        if name == checkpoint.origin and signature[:4] == key.note_id
    ]
    if not known:
        raise UntrustedLogError("No trusted key has signed the checkpoint.")
    if not all(key.signed(checkpoint.body.encode(), signature) for key, signature in known):
        raise SignatureError("The signature of the checkpoint is wrong.")
    return checkpoint


def check_growth(earlier: Checkpoint, later: Checkpoint, path: Sequence[bytes]) -> None:
    """Check that the log was only appended to between two checkpoints."""
    require(earlier.issuer == later.issuer, "The checkpoints are of different logs.")
    require(earlier.size <= later.size, f"The log has shrunk from {earlier.size} entries to {later.size}.")
    require(
        earlier.size == 0 or merkle.is_consistent(earlier.size, earlier.root, later.size, later.root, path),
        "The later log does not extend the earlier one: its history was rewritten, or the proof is wrong.",
    )
    require(earlier.audit_size <= later.audit_size, "The audit log has shrunk.")
    require(
        earlier.audit_size < later.audit_size or earlier.audit_head == later.audit_head, "The audit log was rewritten."
    )


def _parse(note: str) -> tuple[Checkpoint, list[tuple[str, bytes]]]:
    text, _, tail = note.rpartition("\n\n")
    body = _BODY.fullmatch(text + "\n")
    lines = [_SIGNATURE.fullmatch(line) for line in tail.split("\n")[:-1]]
    try:
        if not (body and lines and all(lines) and tail.endswith("\n")):
            raise ValueError("not a signed note")
        checkpoint = Checkpoint(
            body["issuer"], int(body["size"]), from_base64(body["root"]), int(body["audit_size"]), body["audit_head"]
        )
        return checkpoint, [(line[1], from_base64(line[2])) for line in lines if line]
    except ValueError as error:
        raise UnreadableError("This is not a TruthLock checkpoint.") from error
