"""What the public may see of an attestation's outside anchors."""

from datetime import datetime

from pydantic import BaseModel

from attestations.anchors.coverage import Coverage, State, anchors_covering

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
    state: State
    service: str | None = None
    time: datetime | None = None
    reference: str | None = None


def public_anchors(log_index: int, at: datetime | None) -> list[PublicAnchor]:
    return [_shown(each) for each in anchors_covering(log_index, at).values() if each.state != "off"]


def _shown(coverage: Coverage) -> PublicAnchor:
    shown = PublicAnchor(name=coverage.name, label=TITLES[coverage.name], state=coverage.state)
    if anchor := coverage.anchor:
        shown.service, shown.time, shown.reference = anchor.service, anchor.time, anchor.reference or None
    return shown
