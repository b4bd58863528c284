"""The passages that an envelope shows."""

from dataclasses import dataclass
from urllib.parse import quote
from uuid import UUID, uuid5

import httpx

from attestations.api import schemas
from attestations.federation.answers import PeerAnswer
from attestations.formats.envelopes.verdicts import stance_of
from grading.evidence import snapshots
from truthlock.proofs.canonical import Json

LONGEST_EXCERPT = 1_200
_LONGEST_URL = 2_083
_ORDER = ("REFUTES", "SUPPORTS", "QUALIFIES")


@dataclass(frozen=True)
class EnvelopePassage:
    id: UUID
    claim: UUID
    stance: str
    cited: schemas.Evidence
    snapshot: Json

    @property
    def excerpt(self) -> str:
        """The whole passage if it fits, since a quote may leave out a condition."""
        text: str = self.snapshot["text"]
        text = text if len(text) <= LONGEST_EXCERPT else self.cited.quote or text
        return text if len(text) <= LONGEST_EXCERPT else text[: LONGEST_EXCERPT - 1] + "…"

    @property
    def peer(self) -> str | None:
        answer = PeerAnswer.named_by(self.cited.document)
        return answer.did if answer else None

    def source_did(self, issuer_did: str) -> str:
        return self.peer or f"{issuer_did}#source-{quote(self.cited.source, safe='')}"

    def url(self, otherwise: str) -> str:
        try:
            url = httpx.URL(self.snapshot["url"])
        except httpx.InvalidURL:
            return otherwise
        is_usable = url.scheme in ("http", "https") and url.host and len(str(url)) <= _LONGEST_URL
        return str(url) if is_usable else otherwise


def passages_of(record: schemas.Verification, most: int | None) -> tuple[list[EnvelopePassage], int]:
    """Return those that took a side, and how many more there are. What refutes comes first, and is the last to go."""
    claims = [] if record.invalidated else record.claims
    sided = [
        (uuid5(claim.id, f"{place}:{cited.sha256}"), claim.id, stance, cited)
        for claim in claims
        for place, cited in enumerate(claim.evidence)
        if (stance := stance_of(cited, claim, record)) != "NEUTRAL"
    ]
    shown = sorted(sided, key=lambda each: _ORDER.index(each[2]))[:most]
    return [EnvelopePassage(*each, snapshots.load(each[3].sha256)) for each in shown], len(sided) - len(shown)
