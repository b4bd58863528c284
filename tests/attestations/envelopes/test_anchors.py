"""An envelope carries the real proofs of its checkpoint, and the path from its verdict to them."""

import json

import jsonschema
import pytest

from attestations import signing
from tests.attestations.anchors.conftest import configure
from tests.attestations.envelopes.test_envelopes import WRONG, envelope_of
from tests.proofs.anchors.services import IDENTITY, Rekor, pem, roots_of
from tests.proofs.test_envelopes import registry
from tests.shared import SHARED, needs_shared
from tests.tenants import CHARGE, SWITCH, visit
from truthlock.proofs.anchors.embedded import check_logged
from truthlock.proofs.anchors.timestamps import check_timestamp
from truthlock.proofs.canonical import from_base64, to_base64
from truthlock.proofs.envelopes import signed_message, unhashed_digest


def did_document(tenant):
    return visit(f"/orgs/{tenant.slug}/did.json").json()


def signed_again(tenant, envelope, verdict_node=(), edit_nodes=list, **changes):
    """Return what a dishonest issuer would: a changed envelope, whose signature and graph are in order."""
    graph = json.loads(envelope["prov_graph"])
    envelope = envelope | changes
    graph["@graph"] = edit_nodes(graph["@graph"])
    graph["@graph"][-1] |= {"gtv:decision": envelope["verdict"], "tl:unhashedSha256": unhashed_digest(envelope)}
    graph["@graph"][-1] |= dict(verdict_node)
    envelope["prov_graph"] = json.dumps(graph)
    with tenant.scope():
        return envelope | {"signature": to_base64(signing.sign(signing.active_key(), signed_message(envelope)))}


def with_checkpoint(envelope, **changes):
    proofs = envelope["anchor_proof"]
    return proofs | {"checkpoint": proofs["checkpoint"] | changes}


def test_a_timestamp_is_pending_and_then_real(stamped, authority, command):
    record = stamped.verify(CHARGE)
    given = {"trust": did_document(stamped), "anchor_trust": authority.roots.encode()}
    envelope = envelope_of(stamped, record)
    assert (envelope["tsa_token"], envelope["anchor_proof"]["tsa_tsr_primary"]) == ("pending", "pending")
    assert (command(envelope, **given)[0], command(envelope, "--require-anchor", **given)[0]) == (0, 2)

    stamped.work("anchor")
    envelope = envelope_of(stamped, record)
    [anchor] = envelope["anchor_proof"]["checkpoint"]["anchors"]
    token = from_base64(envelope["tsa_token"])
    assert check_timestamp(token, anchor["checkpoint"].encode(), roots_of(authority.roots)).confirmed
    code, printed = command(envelope, "--require-anchor", **given)
    assert (code, "Anchor rfc3161_primary: confirmed at" in printed) == (0, True)

    other = envelope_of(stamped, stamped.verify(SWITCH))
    for changes in (
        {"anchor_proof": other["anchor_proof"]},
        {"anchor_proof": with_checkpoint(envelope, log_index=1)},
        {"anchor_proof": with_checkpoint(envelope, anchors=[])},
        {"tsa_token": to_base64(authority.stamp(b"something else"))},
        {"rekor_log_index": 0},
    ):
        assert command(signed_again(stamped, envelope, **changes), **given)[0] == 4


def test_an_anchor_dates_no_verdict_without_the_leaves(stamped, authority, command):
    """This is the form of release 1.0.0."""
    record = stamped.verify(CHARGE)
    stamped.work("anchor")
    envelope = envelope_of(stamped, record)
    proofs = with_checkpoint(envelope, leaves=None) | {"tsa_tsr_primary": "checkpoint"}
    bare = signed_again(stamped, envelope, tsa_token="checkpoint", anchor_proof=proofs)
    given = {"trust": stamped.jwks(), "anchor_trust": authority.roots.encode()}
    code, printed = command(bare, **given)
    assert (code, "of the attestation that it names: confirmed" in printed, "borne out" in printed) == (0, True, False)
    assert command(bare, "--require-anchor", **given)[0] == 6


@pytest.mark.parametrize("version", [1, 2])
def test_the_rekor_entry_is_real(anchored, newcomer, command, version):
    record, root = anchored(version)
    envelope = envelope_of(newcomer, record)
    trust = did_document(newcomer)
    proofs = envelope["anchor_proof"]
    body = from_base64(proofs["rekor_canonical_body_b64"])
    assert check_logged(proofs["rekor_inclusion_proof"], body, roots_of(root)).confirmed
    assert envelope["rekor_log_index"] == {1: 1005, 2: 5}[version]
    assert command(envelope, "--require-anchor", trust=trust, anchor_trust=root)[0] == 0
    assert command(envelope, trust=trust)[0] == 6
    assert command(envelope, "--allow-unrooted", trust=trust)[0] == 0
    assert command(envelope, "--allow-unrooted", "--require-anchor", trust=trust)[0] == 6
    assert command(signed_again(newcomer, envelope, rekor_uuid="0" * 64), trust=trust, anchor_trust=root)[0] == 4
    expecting = registry(trust["id"], IDENTITY.name)
    assert command(envelope, trust=trust, anchor_trust=root, registry=expecting)[0] == 7


@pytest.fixture
def with_both(newcomer, server, authority):
    """Return an envelope before Rekor and an authority have answered, one after, and the log."""
    rekor = Rekor()
    server.answer = lambda request: (authority if request.path == "/tsa" else rekor)(request)
    stamps = {"url": f"{server.url}/tsa", "roots": authority.roots}
    configure(newcomer, rekor={"url": server.url, "log_key": pem(rekor.public)}, rfc3161_primary=stamps)
    record = newcomer.verify(CHARGE)
    pending = envelope_of(newcomer, record)
    newcomer.work("anchor")
    return pending, envelope_of(newcomer, record), rekor


def test_a_pending_entry_has_no_index_and_a_real_one_has_the_logs_uuid(with_both):
    pending, envelope, rekor = with_both
    assert (pending["rekor_uuid"], "rekor_log_index" in pending) == ("pending", False)
    assert envelope["rekor_uuid"] == rekor.leaves[-1].hex()


@needs_shared
def test_an_anchored_envelope_has_all_that_gtvs_schema_requires(with_both):
    jsonschema.validate(with_both[1], json.loads((SHARED / "samples/gtv/schemas/Envelope.gen.json").read_bytes()))


def test_a_registrys_identity_is_held_against_a_keyless_anchor(anchored, newcomer, command):
    record, root = anchored(1, keyless=True)
    envelope = envelope_of(newcomer, record)
    trust = did_document(newcomer)

    def code(email, oidc, **given):
        return command(envelope, anchor_trust=root, registry=registry(trust["id"], email, oidc), **given)[0]

    assert code(IDENTITY.name, IDENTITY.oidc_issuer, trust=trust) == 0
    assert code(IDENTITY.name, IDENTITY.oidc_issuer) == 7
    assert code(IDENTITY.name, "https://else.example", trust=trust) == 7
    assert code("someone@else.example", IDENTITY.oidc_issuer, trust=trust) == 7


def test_a_stranger_is_told_from_a_changed_envelope(tenant, outsider, command):
    envelope = envelope_of(tenant, tenant.verify(CHARGE))
    outsider.post("receipts", {"content_sha256": "0" * 64})
    assert command(envelope, trust=outsider.jwks())[0] == 7
    assert command(envelope)[0] == 7
    assert command(envelope, "--trust-issuer")[0] == 0
    assert command(envelope | {"confidence": 0.9}, "--trust-issuer")[0] == 3
    assert command(envelope | {"confidence": 0.9}, trust=tenant.jwks())[0] == 3


def test_an_issuer_cannot_sign_a_verdict_that_its_attestation_does_not_bear_out(tenant, command):
    true = envelope_of(tenant, tenant.verify(CHARGE))
    false = envelope_of(tenant, tenant.verify(WRONG))
    mixed = envelope_of(tenant, tenant.verify(f"{SWITCH} {WRONG}"))
    past = envelope_of(tenant, tenant.verify(CHARGE, as_of="2025-06-01"))
    withdrawn = tenant.verify(CHARGE)
    tenant.invalidate(withdrawn)
    passing = {"verdict": "VERIFIED", "confidence": 0.99, "verdict_node": {"tl:grade": "verified"}}
    header, first_claim, _ = mixed["anchor_proof"]["checkpoint"]["leaves"]

    def reworded(nodes):
        return [node | {"prov:value": WRONG} if "prov:value" in node else node for node in nodes]

    def without_the_false_claim(nodes):
        return [node for node in nodes if node.get("prov:value") != WRONG]

    assert command(signed_again(tenant, true), trust=tenant.jwks())[0] == 0
    for envelope, changes, message in [
        (false, passing, "verdict does not follow"),
        (past, passing, "verdict does not follow"),
        (envelope_of(tenant, withdrawn), passing, "verdict does not follow"),
        (false, {"verdict": "OPINION"}, "verdict does not follow"),
        (false, {"verdict": "UNVERIFIED"}, "verdict does not follow"),
        (false, {"confidence": 0.9}, "confidence"),
        (true, {"verdict_node": {"tl:grade": "unconfirmed"}, "confidence": 0}, "confidence"),
        (true, {"edit_nodes": reworded}, "names a claim"),
        (true, {"anchor_proof": with_checkpoint(true, salts={})}, "names a claim"),
        (mixed, {"edit_nodes": without_the_false_claim}, "leaves out a claim"),
        (mixed, passing | {"anchor_proof": with_checkpoint(mixed, leaves=[header, first_claim])}, "leaves are not"),
        (false, {"evidence": [false["evidence"][0] | {"stance": "SUPPORTS"}]}, "shows evidence"),
        (true, {"evidence": [true["evidence"][0] | {"raw_hash": "0" * 64}]}, "shows evidence"),
        (true, {"envelope_id": false["envelope_id"]}, "ids are not"),
    ]:
        code, printed = command(signed_again(tenant, envelope, **changes), trust=tenant.jwks())
        assert (code, message in printed) == (4, True), printed
    unsigned = with_checkpoint(true, signature=false["anchor_proof"]["checkpoint"]["signature"])
    assert command(signed_again(tenant, true, anchor_proof=unsigned), trust=tenant.jwks())[0] == 3
