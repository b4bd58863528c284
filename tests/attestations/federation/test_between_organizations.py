"""Real organizations as each other's peers, in one process."""

import pytest

from attestations import signing
from attestations.federation.peer import FROM_A_PEER
from claims.models import Verification
from orgs.roles import COMMAND_LINE
from tests.attestations.envelopes.test_envelopes import post
from tests.attestations.federation.peers import Hosted, StandIn, federate, outcome
from tests.interfaces.mcp.conftest import working
from tests.tenants import CHARGE, QUESTION, SWITCH, UNKNOWN, Tenant, problem, source, visit
from truthlock.core.errors import AgentError
from truthlock.core.reasons import Reason
from truthlock.proofs.dids import Identity
from truthlock.proofs.errors import MismatchError
from truthlock.proofs.federation import check_revocations
from truthlock.proofs.keys import Trust


@pytest.fixture
def peer(tenant, start):
    hosted = start(Hosted(tenant))
    start(working(tenant))
    return hosted


@pytest.fixture
def asker(peer):
    tenant = Tenant()
    federate(tenant, peer)
    return tenant


def revoke_key(tenant, *, rotate=True):
    with tenant.scope():
        kid = signing.active_key().kid
        signing.revoke(kid, actor=COMMAND_LINE)
        if rotate:
            signing.rotate(actor=COMMAND_LINE)
    return kid


def count_records(tenant):
    with tenant.scope():
        return Verification.objects.count()


def test_an_organization_publishes_its_keys_but_not_a_revoked_one(tenant):
    revoked = revoke_key(tenant)
    with tenant.scope():
        signing.rotate(actor=COMMAND_LINE)
    home = f"/orgs/{tenant.slug}"
    did = f"did:web:testserver:orgs:{tenant.slug}"
    kids = [key.kid for key in Identity.of(did, visit(f"{home}/did.json").json()).keys.values()]
    assert kids == [key["kid"] for key in tenant.jwks()["keys"]]
    assert [visit(f"{home}/federation/keys/{kid}").status_code for kid in (*kids, revoked, "x")] == [200, 200, 410, 404]
    listed = visit(f"{home}/federation/revocations").json()
    trust = Trust.from_jwks(tenant.jwks())
    assert check_revocations(listed, did, trust).keys == [revoked]
    for twin, of in (listed | {"revoked": {"keys": [], "attestations": []}}, did), (listed, "did:web:other.example"):
        with pytest.raises(MismatchError):
            check_revocations(twin, of, trust)


def test_an_attestation_that_no_longer_stands_is_gone(tenant, outsider):
    def status(record, of=tenant):
        return visit(f"/orgs/{of.slug}/federation/attestations/{record['attestation']['id']}")

    first = tenant.verify(CHARGE)
    second = tenant.verify(CHARGE)
    third = tenant.verify(CHARGE)
    assert (status(first).json()["status"], status(first, outsider).status_code) == ("current", 404)
    tenant.invalidate(second)
    tenant.apply([source(revision="2")])
    assert status(first).json()["status"] == "stale"
    latest = tenant.refreshed(third)
    assert [problem(status(attested)) for attested in (second, third)] == [(410, "invalidated"), (410, "superseded")]
    revoke_key(tenant)
    assert problem(status(latest)) == (410, "revoked")
    for view in "envelope", "credential":
        assert tenant.call("GET", f"attestations/{latest['attestation']['id']}/{view}").status_code == 410


def test_a_peer_supports_contradicts_or_knows_nothing(asker):
    claims = CHARGE, CHARGE.replace("4.2", "9.9"), UNKNOWN
    assert [asker.verify(claim)["grade"] for claim in claims] == ["supported", "contradicted", "unconfirmed"]


def test_a_peer_that_could_not_look_is_not_one_that_found_nothing(asker, grader):
    def fail_at_the_peer(case):
        if case.evidence:
            raise RuntimeError

    grader.before_grading = fail_at_the_peer
    assert outcome(asker.verify(CHARGE)) == ("refused", "connector_unavailable")


def test_what_a_peer_only_supports_is_supported(asker, peer):
    peer.tenant.apply([source()], hierarchy={"thresholds": {"verified": 0.995, "supported": 0.7}})
    assert asker.verify(CHARGE)["grade"] == "supported"
    assert peer.tenant.standing(peer.tenant.get("verifications")["results"][0])["grade"] == "supported"


def test_a_claim_that_a_peers_model_declines_is_refused_and_the_next_is_asked(asker, grader):
    def decline_at_the_peer(case):
        if case.evidence and case.claim == CHARGE:
            raise AgentError("The model declined.", reason=Reason.MODEL_DECLINED)

    grader.before_grading = decline_at_the_peer
    for _ in range(5):  # Enough to open the breaker, if it counted.
        assert "declined the claim" in asker.verify(CHARGE)["claims"][0]["explanation"]
    assert asker.verify(SWITCH)["grade"] == "supported"


def test_a_key_that_the_peer_revokes_makes_what_it_signed_stale(asker, peer):
    record = asker.verify(CHARGE)
    kid = revoke_key(peer.tenant, rotate=False)
    assert "HTTP 503" in asker.post("federation/sync")["problems"][peer.did]
    assert asker.decision("cite", record) == "deny"
    with peer.tenant.scope():
        signing.rotate(actor=COMMAND_LINE)
    later = asker.refreshed(record)
    assert (later["grade"], later["stale"]) == ("supported", False)
    assert kid not in later["claims"][0]["evidence"][0]["document"]


def test_a_rotated_key_is_picked_up_at_once(asker, peer):
    record = asker.verify(CHARGE)
    with peer.tenant.scope():
        signing.rotate(actor=COMMAND_LINE)
    assert (asker.verify(CHARGE)["grade"], asker.standing(record)["stale"]) == ("supported", False)


def test_an_answer_that_the_peer_withdraws_makes_what_rests_on_it_stale(asker, peer):
    withdrawn = asker.verify(CHARGE)
    kept = asker.verify(CHARGE)
    peer.tenant.invalidate(peer.tenant.standing(peer.tenant.get("verifications")["results"][-1]))
    assert asker.post("federation/sync")["problems"] == {peer.did: None}
    assert [asker.standing(record)["stale"] for record in (withdrawn, kept)] == [True, False]


def test_two_that_ask_each_other_stop_after_one_hop(asker, peer, start):
    federate(peer.tenant, start(Hosted(asker)), above=[source()])
    assert [asker.verify(claim)["grade"] for claim in (CHARGE, UNKNOWN)] == ["supported", "unconfirmed"]
    assert (count_records(asker), count_records(peer.tenant)) == (2, 2)


def test_asking_as_a_peer_cannot_get_round_a_peer_that_outranks_a_source(asker, peer, start):
    above = start(StandIn())
    federate(peer.tenant, above, below=[source()])
    assert (asker.verify(CHARGE)["grade"], above.requests) == ("unconfirmed", [])


def test_the_record_of_a_peers_question_is_refreshed_without_asking_peers(tenant, start):
    further = start(StandIn())
    federate(tenant, further, above=[source()])
    post(tenant, {"claim": CHARGE}, "?wait=0", **{FROM_A_PEER: "1"})
    tenant.work()
    federate(tenant, further, above=[source(text=SWITCH)])
    [record] = tenant.get("verifications")["results"]
    later = tenant.refreshed(record)
    assert (later["grade"], later["stale"], further.requests) == ("unconfirmed", False, [])


def test_a_peers_claim_is_graded_in_the_context_that_came_with_it(tenant, grader):
    seen = []
    grader.before_grading = seen.append
    post(tenant, {"claim": CHARGE, "context": QUESTION}, "?wait=0", **{FROM_A_PEER: "1"})
    tenant.work()
    assert [(case.claim, case.answer.question) for case in seen] == [(CHARGE, QUESTION)]


def test_a_peer_is_sent_the_question_only_with_a_claim_that_says_too_little_alone(tenant, start):
    asked = start(StandIn())
    federate(tenant, asked)
    for response in CHARGE, "It holds 4.2 kg.":
        assert tenant.verify(response, question=QUESTION)["grade"] != "refused"
    assert [request.json["claim"] for request in asked.requests] == [CHARGE, f"{QUESTION} It holds 4.2 kg."]


def test_an_organization_is_not_its_own_peer(peer):
    federate(peer.tenant, peer)
    with working(peer.tenant):  # One worker asks, and the other answers.
        record = peer.tenant.post("verifications?wait=30", {"response": CHARGE})
    assert "this organization itself" in record["claims"][0]["explanation"]
