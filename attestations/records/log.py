"""An organization's RFC 9162 log. Only complete subtrees are stored, so appends and proofs cost O(log n)."""

from collections.abc import Sequence
from itertools import chain

from attestations import signing
from attestations.models import LogNode, SignedCheckpoint
from orgs.audit import audit_head
from truthlock.core.errors import InvalidInputError
from truthlock.proofs import merkle
from truthlock.proofs.canonical import Json
from truthlock.proofs.checkpoints import Checkpoint
from truthlock.proofs.merkle import Range


def size() -> int:
    last = LogNode.objects.order_by("-place").values_list("place", flat=True).first()
    return 0 if last is None else last // 2 + 1


def append(entry: bytes) -> int:
    """Add an entry, under the organization's lock, and return its index."""
    index = size()
    end = index + 1
    # The new leaf completes a subtree for each power of two that divides the new size.
    widths = []
    width = 1
    while end % (2 * width) == 0:
        widths.append(width)
        width *= 2
    left_siblings = _roots([(end - 2 * width, end - width) for width in widths])
    node = merkle.hash_leaf(entry)
    rows = [LogNode(place=_place(index, end), hash=node)]
    for width, left in zip(widths, left_siblings, strict=True):
        node = merkle.hash_node(left, node)
        rows.append(LogNode(place=_place(end - 2 * width, end), hash=node))
    LogNode.objects.bulk_create(rows)
    return index


def inclusion_path(index: int, tree_size: int) -> list[bytes]:
    return _roots(merkle.inclusion_ranges(index, tree_size))


def inclusion_proof(index: int, tree_size: int) -> Json:
    """Return the `log` member of an export's attestation, or of a receipt."""
    return {"index": index, "path": [node.hex() for node in inclusion_path(index, tree_size)]}


def consistency_path(old_size: int, tree_size: int) -> list[bytes]:
    current = size()
    if not 0 <= old_size <= tree_size <= current:
        raise InvalidInputError(f"The sizes must be in order, and at most the log's, which is {current}.")
    return _roots(merkle.consistency_ranges(old_size, tree_size)) if old_size else []


def checkpoint() -> SignedCheckpoint:
    """Return the checkpoint of the log as it is now. A change of key is audited, so it also makes a new one."""
    audit_size, audit_hash = audit_head()
    tree_size = size()
    made = SignedCheckpoint.objects.filter(size=tree_size, audit_size=audit_size)
    if not made.exists():
        root = _roots([(0, tree_size)])[0] if tree_size else merkle.root([])
        head = Checkpoint(signing.issuer(), tree_size, root, audit_size, audit_hash)
        key = signing.active_key()
        note = head.note(key.public, signing.sign(key, head.body.encode()))
        row = SignedCheckpoint(size=tree_size, audit_size=audit_size, note=note)
        SignedCheckpoint.objects.bulk_create([row], ignore_conflicts=True)
    return made.get()


def _place(start: int, end: int) -> int:
    """Number a complete subtree as it is met from left to right: leaves are even, and parents lie between children."""
    return start + end - 1


def _complete_subtrees(start: int, end: int) -> list[int]:
    """Return the places of the complete subtrees that make up a range, from left to right."""
    places = []
    while start < end:
        width = 1 << ((end - start).bit_length() - 1)
        places.append(_place(start, start + width))
        start += width
    return places


def _roots(ranges: Sequence[Range]) -> list[bytes]:
    """Return the root of each range of entries, in one query."""
    places_by_range = [_complete_subtrees(start, end) for start, end in ranges]
    wanted = set(chain.from_iterable(places_by_range))
    rows = LogNode.objects.filter(place__in=wanted).values_list("place", "hash")
    stored = {place: bytes(node) for place, node in rows}
    roots = []
    for places in places_by_range:
        root = stored[places[-1]]
        for place in reversed(places[:-1]):
            root = merkle.hash_node(stored[place], root)
        roots.append(root)
    return roots
