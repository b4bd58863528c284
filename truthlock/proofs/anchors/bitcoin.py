"""OpenTimestamps proofs, which lead from a message to the Merkle root of a Bitcoin block."""

import hashlib
from typing import Any

from truthlock.proofs.anchors.findings import AnchorFinding, AnchorOutcome, has_library, reading, require_library
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.errors import require


def read_ots(data: bytes) -> Any:
    """Return an .ots file as the library's DetachedTimestampFile."""
    require_library("opentimestamps", "anchors")
    from opentimestamps.core.serialize import BytesDeserializationContext
    from opentimestamps.core.timestamp import DetachedTimestampFile

    with reading("An OpenTimestamps proof"):
        return DetachedTimestampFile.deserialize(BytesDeserializationContext(data))


def blocks_reached(ots: Any) -> list[tuple[int, bytes]]:
    """Return the height of each block that a proof names, with the Merkle root that the block must have."""
    from opentimestamps.core.notary import BitcoinBlockHeaderAttestation

    ends = ots.timestamp.all_attestations()
    return sorted((end.height, root) for root, end in ends if isinstance(end, BitcoinBlockHeaderAttestation))


def check_ots(data: bytes, message: bytes, roots: Roots) -> AnchorFinding:
    if not roots.blocks and not has_library("opentimestamps"):
        return AnchorFinding(AnchorOutcome.UNCHECKED, "no Bitcoin block header was given")
    ots = read_ots(data)
    require(
        (ots.file_hash_op.TAG_NAME, ots.file_digest) == ("sha256", hashlib.sha256(message).digest()),
        "An OpenTimestamps proof is of something else.",
    )
    reached = blocks_reached(ots)
    if not reached:
        return AnchorFinding(AnchorOutcome.PENDING, "it reaches no Bitcoin block")
    known = [(height, root) for height, root in reached if height in roots.blocks]
    if not known:
        return AnchorFinding(AnchorOutcome.UNCHECKED, f"the header of Bitcoin block {reached[0][0]} was not given")
    matching = [height for height, root in known if roots.blocks[height].merkle_root == root]
    require(matching, f"An OpenTimestamps proof does not lead to Bitcoin block {known[0][0]}.")
    return AnchorFinding(AnchorOutcome.CONFIRMED, f"in Bitcoin block {matching[0]}", roots.blocks[matching[0]].time)
