"""What the public may see of an attestation's outside anchors."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from attestations.anchors.coverage import Coverage, State, anchors_covering
from attestations.anchors.rekor import is_signed_by_its_log

TITLES = {
    "rfc3161_primary": "Timestamp",
    "rfc3161_secondary": "Second timestamp",
    "rekor": "Rekor log",
    "opentimestamps": "OpenTimestamps",
    "kpp": "KPP",
}


class PublicAnchor(BaseModel):
    name: str
    label: str
    state: Literal[State, "unchecked"]
    service: str | None = None
    time: datetime | None = None
    reference: str | None = None


def public_anchors(log_index: int, at: datetime | None) -> list[PublicAnchor]:
    return [_shown(coverage) for coverage in anchors_covering(log_index, at).values() if coverage.state != "off"]


def _shown(coverage: Coverage) -> PublicAnchor:
    shown = PublicAnchor(name=coverage.name, label=TITLES[coverage.name], state=coverage.state)
    anchor = coverage.anchor
    if anchor and coverage.name == "rekor" and not is_signed_by_its_log(anchor):
        shown.state = "unchecked"
    elif anchor:
        shown.service = anchor.service
        shown.time = anchor.time
        shown.reference = anchor.reference or None
    return shown
