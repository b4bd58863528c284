"""gtv's route, and the envelope that it gives."""

import json

import jsonschema
import pytest
from django.test import Client
from pyld import jsonld

from interfaces.mcp.tool import Caller, Tool
from interfaces.mcp.tools.claim import verify_claim
from orgs.roles import COMMAND_LINE, Capability
from tests.interfaces.mcp.conftest import working
from tests.shared import SHARED, needs_shared
from tests.tenants import CHARGE, HISTORY, QUESTION, STEPS, SWITCH, UNKNOWN, problem, source
from truthlock.core.errors import InvalidInputError
from truthlock.proofs.anchors.fields import OUTER_FIELDS
from truthlock.proofs.envelopes import check_envelope
from truthlock.proofs.errors import MismatchError
from truthlock.proofs.keys import Trust
from truthlock.proofs.provenance import Provenance

PROV = "http://www.w3.org/ns/prov#"
WRONG = CHARGE.replace("4.2", "5.2")


def post(tenant, body, query="", role="application", **headers):
    headers |= {"Authorization": f"Bearer {tenant.key(role)}"}
    return Client().post(f"/tools/verify_claim{query}", body, "application/json", headers=headers)


def checked(tenant, reply):
    check_envelope(reply, Trust.from_jwks(tenant.jwks()))
    return reply["envelope"]


def ask(tenant, claim, **more):
    with working(tenant):
        return checked(tenant, post(tenant, {"claim": claim, **more}).json())


def envelope_of(tenant, record):
    return checked(tenant, tenant.get(f"attestations/{record['attestation']['id']}/envelope"))


def summary(envelope):
    return envelope["verdict"], envelope["confidence"], [entry["stance"] for entry in envelope["evidence"]]


def no_network(url, options=None):
    raise AssertionError(f"{url} was asked for")


def test_a_claim_is_verified_by_the_one_pipeline(tenant):
    envelope = ask(tenant, CHARGE, domain="physics")
    assert summary(envelope) == ("VERIFIED", 0.99, ["SUPPORTS"])
    assert envelope["issuer_did"] == f"did:web:testserver:orgs:{tenant.slug}"
    [record] = map(tenant.standing, tenant.get("verifications")["results"])
    assert envelope["envelope_id"] == record["attestation"]["id"]
    assert envelope["evidence"][0]["raw_hash"] == record["claims"][0]["evidence"][0]["sha256"]
    assert not {"rekor_uuid", "rekor_log_index", "tsa_token"} & envelope.keys()
    assert envelope["anchor_proof"].keys() == {"checkpoint", "public_key"}


def test_each_of_the_six_classes(tenant):
    claims = CHARGE, UNKNOWN, WRONG, "I think it is beautiful.", "Write a poem about chillers.", "Thank you!"
    assert [summary(ask(tenant, claim)) for claim in claims] == [
        ("VERIFIED", 0.99, ["SUPPORTS"]),
        ("UNVERIFIED", 0, []),
        ("CONTESTED", 0, ["REFUTES"]),
        ("OPINION", 0, []),
        ("CREATIVE", 0, []),
        ("OUT_OF_SCOPE", 0, []),
    ]


def test_the_domain_chooses_the_sources(newcomer, server):
    server.answer = lambda request: (200, [])
    store = {"id": "kb", "type": "rest", "url": server.url}
    physics = source(applies_to={"domain": ["physics", "materials"]})
    computing = {"id": "kb", "connector": "kb", "applies_to": {"domain": "cs"}}
    newcomer.apply([physics, source("switch", SWITCH)], [computing], connectors=[store])
    envelope = ask(newcomer, CHARGE, domain="physics")
    assert (envelope["verdict"], "one domain" in envelope["rationale"]) == ("VERIFIED", True)
    assert summary(ask(newcomer, CHARGE, domain="math")) == ("UNVERIFIED", 0, [])
    assert ask(newcomer, SWITCH, domain="math")["verdict"] == "VERIFIED"
    assert server.requests == []
    assert summary(ask(newcomer, CHARGE)) == ("UNVERIFIED", 0.75, ["SUPPORTS"])
    assert server.requests

    later = newcomer.get(f"attestations/{envelope['envelope_id']}/envelope?domain=cs")
    assert newcomer.get(f"verifications/{later['verification']}")["scope"] == {"domain": "physics"}
    assert '"gtv:domain":"physics"' in later["envelope"]["prov_graph"]
    with working(newcomer):
        for_a_peer = post(newcomer, {"claim": CHARGE, "domain": "math"}, **{"TruthLock-Peer": "1"}).json()
    assert summary(for_a_peer["envelope"]) == ("UNVERIFIED", 0, [])


def test_the_weakest_part_of_a_claim_decides_and_what_refutes_is_shown_first(tenant):
    assert summary(ask(tenant, f"{SWITCH} {WRONG}", max_sources=1)) == ("CONTESTED", 0, ["REFUTES"])
    assert ask(tenant, f"{SWITCH} {UNKNOWN}")["verdict"] == "UNVERIFIED"


def test_a_source_that_is_down_does_not_look_like_no_evidence(newcomer, server):
    server.answer = lambda request: (500, {})
    store = {"id": "kb", "type": "rest", "url": server.url}
    newcomer.apply([{"id": "kb", "connector": "kb"}], [source()], connectors=[store])
    envelope = envelope_of(newcomer, newcomer.verify(CHARGE))
    assert summary(envelope) == ("OUT_OF_SCOPE", 0, [])
    assert envelope["rationale"] == "Refused. A source that could decide this was out of reach."


def test_supported_is_verified_only_for_a_caller_who_lowers_the_threshold(newcomer):
    newcomer.apply(hierarchy={"tiers": [{"name": "Notes", "max_grade": "supported", "sources": [source()]}]})
    assert summary(ask(newcomer, CHARGE))[:2] == ("UNVERIFIED", 0.75)
    assert envelope_of(newcomer, newcomer.verify(CHARGE))["verdict"] == "UNVERIFIED"
    assert ask(newcomer, CHARGE, min_confidence=0.5)["verdict"] == "VERIFIED"
    assert ask(newcomer, UNKNOWN, min_confidence=0)["verdict"] == "UNVERIFIED"


def test_an_outranked_passage_only_qualifies(newcomer):
    newcomer.apply([source()], [source("notes", WRONG)])
    assert summary(ask(newcomer, CHARGE)) == ("VERIFIED", 0.99, ["SUPPORTS", "QUALIFIES"])
    assert summary(ask(newcomer, WRONG)) == ("CONTESTED", 0, ["REFUTES", "QUALIFIES"])
    newcomer.apply([source(), source("notes", WRONG)])
    assert summary(ask(newcomer, CHARGE)) == ("CONTESTED", 0, ["REFUTES", "SUPPORTS"])


def test_a_pass_that_no_longer_stands_is_none(tenant):
    stale = tenant.verify(CHARGE)
    invalidated = tenant.verify(CHARGE)
    erased = tenant.verify(CHARGE)
    assert summary(envelope_of(tenant, tenant.verify(CHARGE, as_of="2025-06-01"))) == ("UNVERIFIED", 0, ["QUALIFIES"])
    tenant.invalidate(invalidated)
    tenant.post(f"verifications/{erased['id']}/erase")
    for record in invalidated, erased:
        envelope = envelope_of(tenant, record)
        assert (summary(envelope), envelope["supersede_reason"]) == (("UNVERIFIED", 0, []), "WITHDRAW")
    assert Provenance.of(envelope["prov_graph"]).claims == set()
    tenant.apply([source(text=WRONG)])
    assert summary(envelope_of(tenant, stale)) == ("UNVERIFIED", 0, ["QUALIFIES"])
    tenant.work()
    envelope = envelope_of(tenant, stale)
    assert (envelope["verdict"], envelope["supersede_reason"]) == ("CONTESTED", "SUPERSEDE")
    assert envelope["supersedes"] == [stale["attestation"]["id"]]


def test_a_flagged_pass_is_none_until_a_reviewer_has_looked(newcomer):
    newcomer.apply([source(revision=None)])
    record = newcomer.verify(CHARGE)
    assert (record["grade"], record["claims"][0]["needs_review"]) == ("verified", True)
    assert summary(envelope_of(newcomer, record)) == ("UNVERIFIED", 0, ["QUALIFIES"])
    credential = newcomer.get(f"attestations/{record['attestation']['id']}/credential")
    assert credential["credentialSubject"]["grade"] == "unconfirmed"
    newcomer.rule(newcomer.open_reviews()[0], "verified")
    assert summary(envelope_of(newcomer, record)) == ("VERIFIED", 0.99, ["SUPPORTS"])


def test_the_rationale_says_when_part_of_the_claim_was_not_checked(tenant):
    whole = envelope_of(tenant, tenant.verify(CHARGE))
    partly = envelope_of(tenant, tenant.verify(f"{CHARGE} I think it is beautiful."))
    assert ["leaves that part out" in enveloped["rationale"] for enveloped in (whole, partly)] == [False, True]


def test_an_envelope_gives_the_context_that_its_claims_were_graded_in(tenant):
    envelope = envelope_of(tenant, tenant.verify(STEPS, question=QUESTION, history=HISTORY))
    nodes = json.loads(envelope["prov_graph"])["@graph"]
    [claim] = [node for node in nodes if node.get("prov:value") == SWITCH]
    assert (claim["tl:under"], claim["tl:before"]) == (["Service", "Check these first:"], CHARGE)
    assert QUESTION not in str(nodes)
    assert all(note in envelope["rationale"] for note in ("only for that question", "earlier turns"))
    assert "Ashgrove" not in json.dumps(envelope)
    assert "question" not in envelope_of(tenant, tenant.verify(CHARGE))["rationale"]


def test_an_envelope_cannot_be_given_another_id_or_time(tenant):
    envelope = envelope_of(tenant, tenant.verify(CHARGE))
    for change in {"issued_at": "2099-01-01T00:00:00.000000Z"}, {"envelope_id": envelope["evidence"][0]["claim_id"]}:
        with pytest.raises(MismatchError):
            checked(tenant, {"envelope": envelope | change})


def test_the_graph_expands_offline_and_leads_from_the_verdict_to_its_source(tenant):
    envelope = envelope_of(tenant, tenant.verify(CHARGE))
    nodes = {
        node["@id"]: node for node in jsonld.expand(json.loads(envelope["prov_graph"]), {"documentLoader": no_network})
    }

    def follow(node, link):
        [target] = node[PROV + link]
        return nodes[target["@id"]]

    [verdict] = [node for node in nodes.values() if f"{PROV}wasGeneratedBy" in node]
    assert follow(follow(verdict, "wasDerivedFrom"), "wasQuotedFrom")["@id"].endswith("#source-manual")
    agent = follow(follow(verdict, "wasGeneratedBy"), "wasAssociatedWith")
    assert agent == {"@id": envelope["issuer_did"], "@type": [f"{PROV}Agent"]}
    assert [node[f"{PROV}value"] for node in nodes.values() if f"{PROV}value" in node] == [[{"@value": CHARGE}]]


@needs_shared
def test_envelopes_are_valid_against_gtvs_schema_but_for_the_anchors_that_they_lack(newcomer):
    schema = json.loads((SHARED / "samples/gtv/schemas/Envelope.gen.json").read_bytes())
    schema["required"] = [name for name in schema["required"] if name not in OUTER_FIELDS]
    schema["$defs"]["AnchorProof"]["required"] = []
    long = "The R5 " + "very " * 300 + "long hose is blue."
    newcomer.apply([source(url="not an address"), source("hose", long, url="https://a.example/é d")])
    records = [newcomer.verify(answer) for answer in (CHARGE, WRONG, UNKNOWN, long, "Thank you!", SWITCH)]
    newcomer.invalidate(records[-1])
    for record in records:
        jsonschema.validate(envelope_of(newcomer, record), schema, format_checker=jsonschema.FormatChecker())


@pytest.mark.parametrize(
    "body", [{}, {"claim": " "}, {"claim": "x" * 2001}, {"claim": "x", "max_sources": 0}, {"claim": "x", "domain": "y"}]
)
def test_a_bad_request_is_refused(tenant, body):
    assert problem(post(tenant, body)) == (422, "invalid_input")


def test_the_route_needs_a_key_that_may_submit(tenant):
    assert post(tenant, {"claim": CHARGE}, role="auditor").status_code == 403
    assert Client().post("/tools/verify_claim", {"claim": CHARGE}, "application/json").status_code == 401


def test_an_unfinished_claim_has_no_envelope_and_a_retry_finds_it(tenant):
    again = {"Idempotency-Key": "1"}
    assert problem(post(tenant, {"claim": CHARGE}, "?wait=0", **again)) == (503, "unfinished")
    tenant.work()
    assert post(tenant, {"claim": CHARGE}, "?wait=0", **again).json()["envelope"]["verdict"] == "VERIFIED"
    assert len(tenant.get("verifications")["results"]) == 1


def test_the_mcp_tool_takes_gtvs_request_or_only_a_claim(tenant):
    def call(**arguments):
        with tenant.scope():
            tool = Tool(verify_claim, Capability.SUBMIT)
            return tool.call(arguments, Caller(COMMAND_LINE, "https://a.example")).model_dump(mode="json")

    assert call(claim=CHARGE, wait=0)["envelope"] is None
    with working(tenant):
        assert checked(tenant, call(claim=CHARGE))["verdict"] == "VERIFIED"
        result = call(claim=f"{SWITCH} {WRONG}", domain="physics", max_sources=1, min_confidence=0.8, context=None)
    assert (result["claim"]["text"], checked(tenant, result)["verdict"]) == (WRONG, "CONTESTED")
    scoped = call(claim=CHARGE, domain="physics", scope={"model": "R5"}, wait=0)
    tenant.work()
    assert tenant.get(f"verifications/{scoped['verification']}")["scope"] == {"domain": "physics", "model": "R5"}
    with pytest.raises(InvalidInputError, match="another domain"):
        call(claim=CHARGE, domain="physics", scope={"domain": "cs"})
