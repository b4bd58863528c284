"""The trust registry, its log, and what a change of trust does to records."""

import json

import pytest
from django.db import DatabaseError

from attestations.models import TrustUpdate
from interfaces.cli.main import run
from tests.attestations.federation.peers import StandIn, federate, outcome, trust
from tests.tenants import CHARGE, problem, source
from truthlock.proofs.errors import MismatchError, SignatureError
from truthlock.proofs.federation import check_trust_log
from truthlock.proofs.keys import Trust

PILOT = {
    "did": "did:web:pilot.example",
    "trust_tier": "TIER_1",
    "display_name": "Zoë's pilot",
    "expected_fulcio_oidc": "https://id.example",
    "expected_issuer_email": "ci@pilot.example",
    "notes": "Two\nlines.",
}
LAB = {"did": "did:web:lab.example:team", "trust_tier": "TIER_3"}


@pytest.fixture
def command(tenant, tmp_path, capsys):
    def call(name, *arguments, file=None):
        if file is not None:
            (tmp_path / "registry.json").write_bytes(file if isinstance(file, bytes) else json.dumps(file).encode())
            arguments = [str(tmp_path / "registry.json")]
        return run(["federation", name, *arguments, "--org", tenant.slug]), "".join(capsys.readouterr())

    return call


def tiers(tenant):
    return {issuer["did"]: issuer["trust_tier"] for issuer in tenant.get("federation/issuers")["results"]}


def test_gtvs_file_is_imported_once_however_it_was_saved(tenant, outsider, command):
    assert command("import", file=[PILOT, LAB])[1].count("added") == 2
    for encoding in "utf-8-sig", "utf-16", "cp1252":
        saved = json.dumps([PILOT, LAB], ensure_ascii=False).encode(encoding)
        assert command("import", file=saved)[1].count("unchanged") == 2
    assert (tiers(tenant), tiers(outsider)) == ({PILOT["did"]: "TIER_1", LAB["did"]: "TIER_3"}, {})
    assert command("trust", PILOT["did"], "--tier", "tier_2") == (0, "Changed.\n")
    assert "TIER_2  Zoë's pilot" in command("list")[1]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ([PILOT, LAB | {"trust_tier": "TIER_4"}], "[1].trust_tier: "),
        ([PILOT, LAB | {"did": "https://lab.example"}], "[1].did: this is not a did:web"),
        ([PILOT, LAB | {"tier": 1}], "[1].tier: there is no such field"),
        ([PILOT, PILOT], "is used twice"),
        (PILOT, "is a JSON list"),
        (b"[{", "is not JSON"),
    ],
)
def test_a_file_with_a_mistake_enters_nothing(tenant, command, file, message):
    code, output = command("import", file=file)
    assert (code, message in output, tiers(tenant)) == (1, True, {})


def test_revoking_is_final(tenant, command):
    command("import", file=[LAB])
    assert command("revoke", LAB["did"]) == (0, "Revoked.\n")
    assert problem(tenant.call("POST", "federation/issuers", LAB)) == (410, "revoked")
    assert command("import", file=[LAB])[1].endswith("revoked\n")
    assert problem(tenant.call("POST", "federation/revocations", {"did": PILOT["did"]})) == (404, "not_found")


def test_every_update_is_signed_into_a_chain(tenant, command):
    command("import", file=[PILOT, LAB])
    command("trust", LAB["did"], "--tier", "TIER_2")
    command("revoke", LAB["did"])
    log = tenant.get("federation/log")["results"]
    keys = Trust.from_jwks(tenant.jwks())
    assert [update["statement"]["action"] for update in log] == ["added", "added", "changed", "revoked"]
    assert check_trust_log(log, keys) in json.dumps(tenant.get("audit-log"))
    assert command("log")[0] == 0
    with pytest.raises(MismatchError):
        check_trust_log([log[0], *log[2:]], keys)
    with pytest.raises(SignatureError):
        check_trust_log([log[0] | {"statement": log[0]["statement"] | {"trust_tier": "TIER_3"}}], keys)
    with tenant.scope(), pytest.raises(DatabaseError):
        TrustUpdate.objects.all().delete()


WITHDRAWALS = {
    "issuer": lambda tenant, peer: tenant.post("federation/revocations", {"did": peer.did}),
    "key": lambda tenant, peer: tenant.post("federation/revocations", {"did": peer.did, "kid": peer.signer.key.kid}),
    "tier": lambda tenant, peer: trust(tenant, peer, 3),
}


@pytest.mark.parametrize("what", WITHDRAWALS)
def test_old_evidence_stops_passing_once_trust_is_withdrawn(newcomer, start, what):
    peer = start(StandIn())
    federate(newcomer, peer)
    record = newcomer.verify(CHARGE)
    assert newcomer.decision("cite", record) == "allow"
    WITHDRAWALS[what](newcomer, peer)
    assert (newcomer.standing(record)["stale"], newcomer.decision("cite", record)) == (True, "deny")
    later = newcomer.refreshed(record)
    assert (later["grade"], later["stale"]) == (("supported", True) if what == "key" else ("unconfirmed", False))
    assert outcome(newcomer.verify(CHARGE))[0] == ("refused" if what == "key" else "unconfirmed")


def test_trust_that_is_withdrawn_during_grading_is_not_signed_as_current(newcomer, start, grader):
    peer = start(StandIn())
    federate(newcomer, peer)
    grader.before_grading = lambda case: WITHDRAWALS["issuer"](newcomer, peer)
    record = newcomer.verify(CHARGE)
    assert (record["stale"], newcomer.decision("cite", record)) == (True, "deny")


def test_a_ruling_rests_on_the_peers_below_the_deciding_tier_too(newcomer, start):
    peer = start(StandIn())
    federate(newcomer, peer, above=[source(revision=None)])
    ruled = newcomer.verify(CHARGE)
    newcomer.rule(newcomer.open_reviews()[0], "verified")
    unruled = newcomer.verify(CHARGE)
    WITHDRAWALS["issuer"](newcomer, peer)
    assert [newcomer.standing(record)["stale"] for record in (ruled, unruled)] == [True, False]


def test_a_change_of_name_makes_nothing_stale(newcomer, start):
    peer = start(StandIn())
    federate(newcomer, peer)
    record = newcomer.verify(CHARGE)
    trust(newcomer, peer, 1, "Renamed")
    assert not newcomer.standing(record)["stale"]
