"""What the answers of peers come to."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from attestations.federation.answers import PeerAnswer, identifiers_of
from tests.attestations.federation.peers import (
    OTHER_CHARGE,
    StandIn,
    connectors,
    evidence,
    federate,
    graph,
    outcome,
    trust,
)
from tests.proofs.test_dids import CURVES, Signer
from tests.shared import SHARED, needs_shared
from tests.tenants import CHARGE, UNCLAIMED, source

SUPPORTED = ("supported", "capped_tier")
NO_EVIDENCE = ("unconfirmed", "no_evidence")
HELD_BACK = ("unconfirmed", "capped_tier")
OUT_OF_REACH = ("refused", "connector_unavailable")


@pytest.mark.parametrize("curve", CURVES)
def test_a_peer_gives_no_more_than_supported_in_a_tier_that_may_verify(newcomer, start, curve):
    peer = start(StandIn(curve=curve))
    federate(newcomer, peer)
    record = newcomer.verify(CHARGE)
    assert outcome(record) == SUPPORTED
    assert record["claims"][0]["evidence"][0]["document"].startswith(f"{peer.did}?answer=")
    assert newcomer.check(newcomer.export(record)).claims[0].grade == "supported"


@pytest.mark.parametrize(
    ("tiers", "options", "expected"),
    [
        ([2], {}, HELD_BACK),
        ([3, 3], {}, HELD_BACK),
        ([2, 3], {}, SUPPORTED),
        ([1, 2], {"quorum": 2}, HELD_BACK),
        ([2, 2, 2], {"quorum": 2.1}, SUPPORTED),
    ],
)
def test_support_needs_a_quorum_by_weight(newcomer, start, tiers, options, expected):
    federate(newcomer, *(start(StandIn()) for _ in tiers), tiers=tiers, **options)
    record = newcomer.verify(CHARGE)
    assert outcome(record) == expected
    assert ("short of a quorum" in record["claims"][0]["explanation"]) == (expected == HELD_BACK)


def test_a_peer_whose_source_has_expired_adds_no_weight(newcomer, start):
    peers = [start(StandIn()) for _ in range(2)]
    federate(newcomer, *peers, tiers=[2, 2])
    specs, (current, other), _ = connectors(peers)
    newcomer.apply([current, other | {"expires": "2020-01-01"}], connectors=specs)
    assert newcomer.verify(CHARGE)["grade"] == "unconfirmed"


def test_one_peer_under_two_names_counts_once(newcomer, start):
    peer = start(StandIn())
    federate(newcomer, peer, peer, tiers=[2, 2])
    assert outcome(newcomer.verify(CHARGE)) == HELD_BACK


@pytest.mark.parametrize(
    ("did", "url", "is_tied"),
    [
        ("did:web:b.example", "https://b.example/verify", False),
        ("did:web:b.example", "https://api.a.example/b/verify", True),
        ("did:web:a.example%3A8443", "https://b.example/verify", True),
        (Signer().did, "https://API.a.example.:8443/verify", True),
    ],
    ids=["apart", "one route host", "one DID host", "respelled"],
)
def test_peers_that_share_either_of_their_hosts_are_tied(did, url, is_tied):
    first = identifiers_of(PeerAnswer("did:web:a.example", "1", "TIER_2", "one"), "https://api.a.example/verify")
    assert bool(first & identifiers_of(PeerAnswer(did, "2", "TIER_2", "two"), url)) == is_tied


def test_no_weight_of_agreement_outvotes_one_dissent(newcomer, start):
    dissenter = start(StandIn(("REFUTES", OTHER_CHARGE), verdict="CONTESTED"))
    federate(newcomer, start(StandIn()), start(StandIn()), dissenter, tiers=[1, 1, 3])
    record = newcomer.verify(CHARGE)
    [claim] = record["claims"]
    assert (*outcome(record), claim["flags"]) == ("unconfirmed", "sources_disagree", ["same_tier_conflict"])
    assert {cited["source"] for cited in claim["evidence"] if cited["stance"] == "contradicts"} == {"peer3"}


def test_a_dissent_that_our_grader_does_not_see_still_shows(newcomer, start):
    federate(newcomer, start(StandIn()), start(StandIn(("REFUTES", UNCLAIMED))))
    record = newcomer.verify(CHARGE)
    assert outcome(record) == HELD_BACK
    assert "disputed by Peer 2" in record["claims"][0]["explanation"]


@pytest.mark.parametrize(
    ("peer", "expected"),
    [
        (StandIn(("REFUTES", CHARGE), ("REFUTES", CHARGE)), HELD_BACK),
        (StandIn(("SUPPORTS", CHARGE), ("REFUTES", UNCLAIMED)), HELD_BACK),
        (StandIn(("NEUTRAL", CHARGE), ("QUALIFIES", CHARGE)), NO_EVIDENCE),
        (StandIn(("SUPPORTS", CHARGE), verdict="UNVERIFIED"), NO_EVIDENCE),
        (StandIn(("SUPPORTS", UNCLAIMED)), NO_EVIDENCE),
        (StandIn(("SUPPORTS", OTHER_CHARGE)), ("contradicted", "contradicted_by_source")),
    ],
)
def test_a_verdict_is_worth_only_what_its_evidence_is(newcomer, start, peer, expected):
    federate(newcomer, start(peer))
    assert outcome(newcomer.verify(CHARGE)) == expected


@needs_shared
def test_the_refuted_sample_supports_nothing_even_if_a_trusted_peer_signs_it(newcomer, start):
    sample = json.loads((SHARED / "samples/gtv/envelopes/refuted-but-labelled-verified.json").read_bytes())
    claim = sample["evidence"][0]["excerpt"]  # So that our grader would pass it.
    peer = start(StandIn())
    peer.edit = {name: sample[name] for name in ("verdict", "confidence", "evidence", "rationale")}
    federate(newcomer, peer)
    assert outcome(newcomer.verify(claim, claims=[claim])) == HELD_BACK
    peer.tamper = sample
    assert outcome(newcomer.verify("The Higgs boson mass is 12 GeV")) == OUT_OF_REACH


def test_a_peer_that_repeats_another_adds_no_weight(newcomer, start):
    first = start(StandIn())
    federate(newcomer, first, start(StandIn(("SUPPORTS", CHARGE, first.did))), tiers=[2, 2])
    assert outcome(newcomer.verify(CHARGE)) == HELD_BACK


def test_a_revoked_issuer_that_was_never_asked_is_not_heard_through_another(newcomer, start):
    revoked = Signer()
    federate(newcomer, start(StandIn(("SUPPORTS", CHARGE, revoked.did))))
    trust(newcomer, revoked, 1)
    newcomer.post("federation/revocations", {"did": revoked.did})
    assert outcome(newcomer.verify(CHARGE)) == NO_EVIDENCE


def test_a_null_character_in_an_answer_reaches_no_column(newcomer, start):
    peer = start(StandIn())
    peer.edit = {"evidence": [evidence("SUPPORTS", CHARGE) | {"source_version": "1\0a"}]}
    federate(newcomer, peer)
    record = newcomer.verify(CHARGE)
    assert outcome(record) == SUPPORTED
    assert "\0" not in record["claims"][0]["evidence"][0]["revision"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"is_down": True}, "HTTP 503"),
        ({"signer": Signer()}, "not signed by a key that it publishes"),
        ({"tamper": {"confidence": 1}}, "not signed by a key that it publishes"),
        ({"tamper": {"signature": "stub://1"}}, "has a stub"),
        ({"tamper": {"evidence": None}}, "not an envelope"),
        ({"edit": {"issuer_did": "did:web:other.example"}}, "names another issuer"),
        ({"edit": {"prov_graph": "[]"}}, "graph cannot be read"),
        ({"edit": {"prov_graph": graph(UNCLAIMED)}}, "about another claim"),
        ({"edit": {"prov_graph": graph(CHARGE, timezone.now() - timedelta(days=1))}}, "not of this hour"),
    ],
)
def test_a_peer_that_cannot_be_relied_on_is_an_outage_though_another_agrees(newcomer, start, fault, message):
    peer = start(StandIn())
    federate(newcomer, start(StandIn()), peer)
    vars(peer).update(fault)
    record = newcomer.verify(CHARGE)
    assert outcome(record) == OUT_OF_REACH
    assert message in record["claims"][0]["explanation"]


def test_a_peer_that_is_not_in_the_registry_is_sent_nothing(newcomer, start):
    peer = start(StandIn())
    specs, sources, _ = connectors([peer])
    newcomer.apply(sources, connectors=specs)
    record = newcomer.verify(CHARGE)
    assert (outcome(record), peer.requests) == (OUT_OF_REACH, [])
    assert "truthlock federation trust" in record["claims"][0]["explanation"]


def test_a_claim_too_long_to_ask_is_refused_and_not_cut(newcomer, start):
    peer = start(StandIn())
    claim = "The hose is " + "very " * 400 + "long."
    federate(newcomer, peer)
    assert (outcome(newcomer.verify(claim, claims=[claim])), peer.requests) == (OUT_OF_REACH, [])


def test_our_own_sources_outrank_peers_below_them(newcomer, start):
    federate(newcomer, start(StandIn(("REFUTES", OTHER_CHARGE))), above=[source()])
    assert outcome(newcomer.verify(CHARGE)) == ("verified", "stated_in_source")


def test_a_backdated_record_does_not_rest_on_an_answer_of_today(newcomer, start):
    federate(newcomer, start(StandIn()))
    assert outcome(newcomer.verify(CHARGE, as_of="2025-06-01")) == NO_EVIDENCE
