"""Peers to ask: a stand-in that signs envelopes in gtv's form, and a real organization behind a loopback server."""

import json
from uuid import uuid4

from django.db import connection
from django.test import Client
from django.utils import timezone

from tests.doubles import Server
from tests.proofs.test_dids import Signer
from tests.tenants import CHARGE
from truthlock.proofs.canonical import to_base64
from truthlock.proofs.envelopes import signed_message

OTHER_CHARGE = CHARGE.replace("4.2", "5.2")


class StandIn(Server):
    """`cites` pairs stances with excerpts. `edit` changes its envelope before it is signed, and `tamper` after."""

    key = None

    def __init__(self, *cites, verdict="VERIFIED", curve="P-256"):
        super().__init__(self._answer)
        self.cites = cites or [("SUPPORTS", CHARGE)]
        self.verdict = verdict
        self.signer = Signer(curve)
        self.did = self.signer.did
        self.edit = {}
        self.tamper = {}
        self.is_down = False

    def _answer(self, request):
        envelope = {
            "envelope_id": str(uuid4()),
            "verdict": self.verdict,
            "confidence": 0.9,
            "evidence": [evidence(*citation) for citation in self.cites],
            "issuer_did": self.did,
            "rekor_uuid": "off",
            "rekor_log_index": 0,
            "tsa_token": "off",
            "prov_graph": graph(request.json["claim"]),
            "anchor_proof": {"rekor_inclusion_proof": "off", "tsa_tsr_primary": "off"},
        } | self.edit
        signature = to_base64(self.signer.sign(signed_message(envelope)))
        return (503, {}) if self.is_down else (200, {"envelope": envelope | {"signature": signature} | self.tamper})


def evidence(stance, excerpt, source_did="did:web:a.example"):
    return {
        "evidence_id": str(uuid4()),
        "source_did": source_did,
        "source_version": "1",
        "stance": stance,
        "excerpt": excerpt,
        "url": "https://a.example/doc",
        "raw_hash": "0" * 64,
    }


def graph(claim, at=None):
    started = {"@id": "gtv:verify-1", "prov:startedAtTime": (at or timezone.now()).isoformat()}
    return json.dumps({"@graph": [started, {"@id": "gtv:claim-1", "prov:value": claim}]})


class Hosted(Server):
    """An organization at an address of its own. Its jobs must be running for it to answer."""

    def __init__(self, tenant):
        super().__init__(self._answer)
        self.tenant = tenant
        self.key = tenant.key("application")

    @property
    def did(self):
        return f"did:web:127.0.0.1%3A{self.url.rpartition(':')[2]}:orgs:{self.tenant.slug}"

    def _answer(self, request):
        headers = {name: value for name, value in request.headers.items() if not name.startswith("content-")}
        client = Client(REMOTE_ADDR=uuid4().hex)
        reply = client.generic(request.method, request.path, request.body, "application/json", headers=headers)
        connection.close()
        return reply.status_code, reply.content


def connectors(peers, **options):
    """Return the connectors to the peers, their sources, and the environment that holds their keys."""
    named = {f"peer{number}": peer for number, peer in enumerate(peers, 1)}
    specs = [
        {"id": name, "type": "peer", "did": peer.did, "url": f"{peer.url}/tools/verify_claim"}
        | ({"api_key": f"${{{name.upper()}}}"} if peer.key else {})
        | options
        for name, peer in named.items()
    ]
    sources = [{"id": name, "title": "Peer", "connector": name} for name in named]
    return specs, sources, {name.upper(): peer.key for name, peer in named.items() if peer.key}


def federate(tenant, *peers, tiers=(), above=None, below=None, **options):
    """Put the peers in one tier, between those of the tenant's own sources, and trust each as TIER_1 or as given."""
    specs, sources, environ = connectors(peers, **options)
    tenant.apply(*filter(None, [above, sources, below]), connectors=specs, environ=environ)
    for number, (peer, tier) in enumerate(zip(peers, tiers or [1] * len(peers), strict=True), 1):
        trust(tenant, peer, tier, f"Peer {number}")


def trust(tenant, peer, tier, name="Peer"):
    return tenant.post("federation/issuers", {"did": peer.did, "trust_tier": f"TIER_{tier}", "display_name": name})


def outcome(record):
    [claim] = record["claims"]
    return claim["grade"], claim["reason"]
