"""Which anchors cover an entry of the log. The public page, exports and envelopes all ask here."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from attestations.anchors.spec import ANCHORS, KINDS
from attestations.models import Anchor
from attestations.records import log
from truthlock.proofs.anchors.notes import body_of
from truthlock.proofs.canonical import Json

State = Literal["off", "pending", "confirmed"]


@dataclass(frozen=True)
class Coverage:
    name: str
    state: State
    anchor: Anchor | None = None
    """Set if the state is `confirmed`, as is `path`."""
    path: tuple[bytes, ...] = ()
    """The entry's inclusion proof in the anchored checkpoint."""

    @property
    def exported(self) -> Json:
        """The form of `schemas.Anchor`, which `check_anchors` reads. One that is off has none."""
        named = {"name": self.name, "kind": KINDS[self.name], "state": self.state}
        if self.anchor is None:
            return named
        return named | {
            "checkpoint": body_of(self.anchor.checkpoint.note),
            "path": [node.hex() for node in self.path],
            "proof": self.anchor.proof,
        }


def anchors_covering(log_index: int, at: datetime | None = None) -> dict[str, Coverage]:
    """Return every anchor by name, each with its earliest proof. A proof outlives the setting that asked for it.

    A proof is of a checkpoint's text, and never of the entry itself or of an envelope made from it.
    """
    wanted = ANCHORS.current(at).spec.services
    later = Anchor.objects.filter(size__gt=log_index).select_related("checkpoint").order_by("size")
    proofs = later.filter(confirmed_at__lte=at) if at else later.filter(confirmed_at__isnull=False)
    has_any = proofs.exists()
    found = {}
    for name in KINDS:
        if has_any and (anchor := proofs.filter(name=name).first()):
            found[name] = Coverage(name, "confirmed", anchor, tuple(log.inclusion_path(log_index, anchor.size)))
        else:
            found[name] = Coverage(name, "pending" if name in wanted else "off")
    return found


def exported_anchors(log_index: int) -> list[Json]:
    """Return an entry's anchors as an export or an envelope holds them."""
    return [coverage.exported for coverage in anchors_covering(log_index).values() if coverage.state != "off"]
