"""RFC 9162 Merkle trees: roots, and the making and checking of inclusion and consistency proofs."""

import hashlib
from collections.abc import Sequence

Range = tuple[int, int]
"""The leaves from the first index up to, but not including, the second."""


def hash_leaf(data: bytes) -> bytes:
    # The prefixes stop an inner node from posing as a leaf.
    return hashlib.sha256(b"\x00" + data).digest()


def hash_node(left: bytes, right: bytes) -> bytes:
    return hashlib.sha256(b"\x01" + left + right).digest()


def split(size: int) -> int:
    """Return the size of the left subtree: the largest power of two below `size`."""
    return 1 << ((size - 1).bit_length() - 1)


def root(leaf_hashes: Sequence[bytes]) -> bytes:
    if len(leaf_hashes) <= 1:
        return leaf_hashes[0] if leaf_hashes else hashlib.sha256().digest()
    middle = split(len(leaf_hashes))
    return hash_node(root(leaf_hashes[:middle]), root(leaf_hashes[middle:]))


def inclusion_ranges(index: int, size: int) -> list[Range]:
    """Return the subtrees whose roots prove that a leaf is in a tree, from the bottom up."""
    ranges = []
    start = 0
    end = size
    while end - start > 1:
        middle = start + split(end - start)
        if index < middle:
            ranges.append((middle, end))
            end = middle
        else:
            ranges.append((start, middle))
            start = middle
    return ranges[::-1]


def consistency_ranges(old_size: int, size: int) -> list[Range]:
    """Return the subtrees whose roots prove that a tree extends its first `old_size` leaves, from the bottom up."""
    ranges = []
    start = 0
    end = size
    while end != old_size:
        middle = start + split(end - start)
        if old_size <= middle:
            ranges.append((middle, end))
            end = middle
        else:
            ranges.append((start, middle))
            start = middle
    if start > 0:  # Otherwise this subtree is the old tree, whose root the checker has.
        ranges.append((start, end))
    return ranges[::-1]


def is_included(leaf_hash: bytes, index: int, size: int, path: Sequence[bytes], tree_root: bytes) -> bool:
    if not 0 <= index < size or not _all_hashes(leaf_hash, *path):
        return False
    ranges = inclusion_ranges(index, size)
    if len(ranges) != len(path):
        return False
    node = leaf_hash
    for (start, _), sibling in zip(ranges, path, strict=True):
        node = hash_node(node, sibling) if start > index else hash_node(sibling, node)
    return node == tree_root


def is_consistent(old_size: int, old_root: bytes, size: int, tree_root: bytes, path: Sequence[bytes]) -> bool:
    if not 0 < old_size <= size or not _all_hashes(*path):
        return False
    ranges = consistency_ranges(old_size, size)
    if len(ranges) != len(path):
        return False
    steps = list(zip(ranges, path, strict=True))
    old = new = steps.pop(0)[1] if steps and ranges[0][1] == old_size else old_root
    for (start, _), sibling in steps:
        if start >= old_size:
            new = hash_node(new, sibling)
        else:
            old = hash_node(sibling, old)
            new = hash_node(sibling, new)
    return old == old_root and new == tree_root


def _all_hashes(*values: bytes) -> bool:
    return all(len(value) == 32 for value in values)
