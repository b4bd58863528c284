"""The passages that an envelope shows."""

from collections import defaultdict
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
        if len(text) > LONGEST_EXCERPT and self.cited.quote:
            text = self.cited.quote
        if len(text) > LONGEST_EXCERPT:
            text = text[: LONGEST_EXCERPT - 1] + "…"
        return text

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
    """Return the passages that take a side, refuting ones first, and how many were left out to keep within `most`."""
    if record.invalidated:
        return [], 0
    by_stance = defaultdict(list)
    for claim in record.claims:
        for place, cited in enumerate(claim.evidence):
            by_stance[stance_of(cited, claim, record)].append((claim, place, cited))
    passages: list[EnvelopePassage] = []
    left_out = 0
    for stance in _ORDER:
        for claim, place, cited in by_stance[stance]:
            if len(passages) == most:
                left_out += 1
                continue
            passage_id = uuid5(claim.id, f"{place}:{cited.sha256}")
            passages.append(EnvelopePassage(passage_id, claim.id, stance, cited, snapshots.load(cited.sha256)))
    return passages, left_out
