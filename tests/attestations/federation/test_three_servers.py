"""Three whole installations on loopback, each a peer of the other two."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.attestations.federation.peers import connectors, outcome
from tests.stack.processes import wait_until
from tests.stack.production import Installation
from tests.tenants import CHARGE, SWITCH, UNKNOWN, source

pytestmark = pytest.mark.service

MANUALS = {"east": "Invoices are due in 30 days.", "north": f"{CHARGE}\n\n{SWITCH}"}
MANUALS["south"] = MANUALS["north"].replace("29", "31")


def file_of(slug, peers=()):
    specs, sources, environ = connectors(peers, timeout=60)
    tiers = [{"name": "Own", "sources": [source(text=MANUALS[slug])]}, {"name": "Peers", "sources": sources}]
    return {"org": {"slug": slug, "name": slug}, "hierarchy": {"tiers": tiers}, "connectors": specs}, environ


class Member:
    def __init__(self, slug, site):
        self.slug = slug
        self.site = site
        self.url = site.url
        self.did = f"did:web:127.0.0.1%3A{site.port}:orgs:{slug}"
        self.api = site.create_org(file_of(slug)[0])
        self.key = self.api.headers["Authorization"].removeprefix("Bearer ")

    def join(self, everyone):
        others = [server for server in everyone if server is not self]
        file, environ = file_of(self.slug, others)
        self.site.environ |= environ
        (self.site.home / "org.json").write_text(json.dumps(file))
        self.site.output("apply", self.site.home / "org.json")
        self.web = self.site.serve()
        for peer in others:
            self.api.post("/api/v1/federation/issuers", json={"did": peer.did, "trust_tier": "TIER_2"})


def test_agreement_disagreement_a_peer_down_and_a_key_revoked(start):
    with ThreadPoolExecutor() as pool:
        east, north, south = everyone = list(pool.map(Member, MANUALS, [start(Installation()) for _ in MANUALS]))
        list(pool.map(lambda server: server.join(everyone), everyone))

    def verify(claim):
        return east.api.post("/api/v1/verifications?wait=60", json={"response": claim}).json()

    def may_cite(record, wait=0):
        asked = {"operation": "cite", "verification": record["id"]}
        return east.api.post(f"/api/v1/reliance-checks?wait={wait}", json=asked).json()["decision"] == "allow"

    agreed = verify(CHARGE)
    disputed = verify(SWITCH)
    assert (outcome(agreed), may_cite(agreed)) == (("supported", "capped_tier"), True)
    assert outcome(disputed) == ("unconfirmed", "sources_disagree")
    assert [cited["stance"] for cited in disputed["claims"][0]["evidence"][:2]] == ["supports", "contradicts"]
    assert outcome(verify(UNKNOWN)) == ("unconfirmed", "no_evidence")
    assert [len(server.api.get("/api/v1/verifications").json()["results"]) for server in everyone] == [3, 3, 3]

    kid = north.api.get("/orgs/north/jwks.json").json()["keys"][0]["kid"]
    north.site.output("signing-keys", "revoke", "--org", "north", f"--kid={kid}")
    assert north.api.get(f"/orgs/north/federation/keys/{kid}").status_code == 410
    assert east.api.post("/api/v1/federation/sync").json()["problems"][north.did]  # It has no key to sign its list.
    assert not may_cite(agreed)
    north.site.output("signing-keys", "rotate", "--org", "north")
    wait_until(lambda: may_cite(agreed, wait=5), "the breaker to close, and an answer under the new key")

    south.web.stop()
    assert outcome(verify(CHARGE)) == ("refused", "connector_unavailable")

    east.api.post("/api/v1/federation/revocations", json={"did": south.did})
    assert not may_cite(agreed)
    assert not may_cite(agreed, wait=60)
    assert outcome(east.api.get(f"/api/v1/verifications/{agreed['id']}").json()) == ("unconfirmed", "capped_tier")
