"""A record's Merkle tree. pymerkle is GPL-3, so only this module imports it, and no checker needs it."""

from collections.abc import Sequence

from pymerkle import InmemoryTree

from truthlock.proofs.canonical import Json, canonical


class RecordTree:
    def __init__(self, leaves: Sequence[Json]) -> None:
        self._tree = InmemoryTree(algorithm="sha256")
        for leaf in leaves:
            self._tree.append_entry(canonical(leaf))

    @property
    def root(self) -> str:
        return bytes(self._tree.get_root()).hex()

    def path(self, index: int) -> list[str]:
        """Return the RFC 9162 inclusion path. pymerkle counts from one, and starts with the leaf's own hash."""
        return [bytes(node).hex() for node in self._tree.prove_inclusion(index + 1).path[1:]]
