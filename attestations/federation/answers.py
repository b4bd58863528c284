"""What a peer's envelope comes to as evidence. Its stances decide that, and its verdict can only take away. Pure."""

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


def ties_of(answer: PeerAnswer, url: str) -> frozenset[str]:
    """Return a peer's key, and the hosts of its route and its DID. Only on loopback is another port another host."""
    addresses = [url, *([dids.web_address(answer.did)] if answer.did.startswith("did:web:") else [])]
    hosts = (
        each.netloc.decode() if dids.is_loopback(each.host) else each.host.rstrip(".")
        for each in map(httpx.URL, addresses)
    )
    return frozenset({answer.kid, *hosts})


def hits_in(
    envelope: Envelope, answer: PeerAnswer, backing: PeerVote, others: Collection[str], today: date
) -> list[Hit]:
    """`backing` is the peer's testimony if it backs the claim. `others` are the verifiers that it must not echo."""
    graph = Provenance.of(envelope.prov_graph)

    def is_its_own(evidence: Evidence) -> bool:
        node = graph.evidence(evidence.evidence_id)
        is_relayed = not node.first_hand or evidence.source_did.partition("#")[0] in others
        return not is_relayed and node.currency == Currency.IN_FORCE and bool(evidence.excerpt.strip())

    def hit(evidence: Evidence, testimony: PeerVote) -> Hit:
        node = graph.evidence(evidence.evidence_id)
        passage = Passage(evidence.excerpt, tuple(node.headings), tuple(node.table_header), node.lead_in)
        revision = " ".join(evidence.source_version.replace("\0", " ").split())  # PostgreSQL cannot store a null.
        # The answer is of today, so a record that is backdated cannot rest on it.
        stamp = Validity(effective=today, revision=revision[:200] or None)
        url = evidence.url if evidence.url.startswith(("https://", "http://")) else ""
        return Hit(passage, str(answer), node.title, stamp, url, vote=testimony)

    against = [hit(each, replace(backing, refutes=True)) for each in envelope.evidence if each.stance == "REFUTES"]
    if not against and envelope.verdict != "VERIFIED":
        return []
    return against + [
        hit(each, backing) for each in envelope.evidence if each.stance == "SUPPORTS" and is_its_own(each)
    ]
