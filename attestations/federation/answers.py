"""A peer's envelope as evidence. Its stances give the evidence, and its verdict can only withhold support. Pure."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import httpx

from connectors.passages import Currency, Hit, Passage, PeerVote, Validity
from truthlock.proofs import dids
from truthlock.proofs.envelopes import Envelope, Evidence
from truthlock.proofs.provenance import Provenance


@dataclass(frozen=True)
class PeerAnswer:
    """Who gave an answer, and under what trust. Written as a DID URL, it is the `document` of the evidence."""

    did: str
    id: str
    tier: str
    kid: str

    def __str__(self) -> str:
        return f"{self.did}?answer={self.id}&tier={self.tier}#{self.kid}"

    @classmethod
    def named_by(cls, document: str) -> Self | None:
        found = re.fullmatch(r"(did:[^?]+)\?answer=([\w-]+)&tier=(\w+)#([\w-]+)", document)
        return cls(*found.groups()) if found else None


def identifiers_of(answer: PeerAnswer, url: str) -> frozenset[str]:
    """Return a peer's key, and the hosts of its route and its DID. Peers that share one of these count as one."""
    addresses = [url]
    if answer.did.startswith("did:web:"):
        addresses.append(dids.web_address(answer.did))
    return frozenset({answer.kid, *map(_host_of, addresses)})


def _host_of(address: str) -> str:
    """Two ports count as two hosts only on loopback."""
    url = httpx.URL(address)
    return url.netloc.decode() if dids.is_loopback(url.host) else url.host.rstrip(".")


def hits_in(envelope: Envelope, answer: PeerAnswer, vote: PeerVote, others: Collection[str], today: date) -> list[Hit]:
    """`vote` is the peer's vote for the claim. Evidence that it only relays from one of `others` does not count."""
    graph = Provenance.of(envelope.prov_graph)

    def is_its_own(evidence: Evidence) -> bool:
        node = graph.evidence(evidence.evidence_id)
        is_relayed = not node.first_hand or evidence.source_did.partition("#")[0] in others
        return not is_relayed and node.currency == Currency.IN_FORCE and bool(evidence.excerpt.strip())

    def hit(evidence: Evidence, cast: PeerVote) -> Hit:
        node = graph.evidence(evidence.evidence_id)
        passage = Passage(evidence.excerpt, tuple(node.headings), tuple(node.table_header), node.lead_in)
        revision = " ".join(evidence.source_version.replace("\0", " ").split())  # PostgreSQL cannot store a null.
        # The answer is of today, so a record that is backdated cannot rest on it.
        stamp = Validity(effective=today, revision=revision[:200] or None)
        url = evidence.url if evidence.url.startswith(("https://", "http://")) else ""
        return Hit(passage, str(answer), node.title, stamp, url, vote=cast)

    refuting = [evidence for evidence in envelope.evidence if evidence.stance == "REFUTES"]
    if not refuting and envelope.verdict != "VERIFIED":
        return []
    supporting = [evidence for evidence in envelope.evidence if evidence.stance == "SUPPORTS" and is_its_own(evidence)]
    vote_against = replace(vote, refutes=True)
    return [hit(evidence, vote_against) for evidence in refuting] + [hit(evidence, vote) for evidence in supporting]
