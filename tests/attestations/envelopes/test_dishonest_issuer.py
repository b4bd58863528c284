"""Envelopes whose every signature holds, and whose issuer lies."""

import copy

from attestations import signing
from tests.attestations.envelopes.test_anchors import did_document, envelope_of, registry, signed_again, with_checkpoint
from tests.tenants import CHARGE
from truthlock.proofs import merkle
from truthlock.proofs.canonical import canonical, digest, to_base64


def verified(nodes):
    return [node | {"tl:grade": "verified"} if "prov:value" in node else node for node in nodes]


def test_a_grade_that_was_raised_with_no_ruling_is_refused(tenant, command):
    envelope = envelope_of(tenant, tenant.verify(CHARGE.replace("4.2", "9.9")))
    proof = copy.deepcopy(envelope["anchor_proof"]["checkpoint"])
    proof["leaves"][1]["grade"] = "verified"
    proof["statement"]["root"] = merkle.root([merkle.hash_leaf(canonical(leaf)) for leaf in proof["leaves"]]).hex()
    with tenant.scope():
        proof["signature"] = to_base64(signing.sign(signing.active_key(), canonical(proof["statement"])))
    lie = signed_again(
        tenant,
        envelope,
        verdict_node={"tl:grade": "verified", "tl:statementSha256": digest(proof["statement"])},
        edit_nodes=verified,
        verdict="VERIFIED",
        confidence=0.99,
        anchor_proof=with_checkpoint(envelope, **proof),
    )
    code, printed = command(lie, trust=did_document(tenant))
    assert code == 4
    assert "with no ruling" in printed


def test_a_key_of_a_jwks_cannot_sign_in_the_name_of_a_registrys_issuer(tenant, outsider, command):
    listed = did_document(outsider)["id"]
    lie = signed_again(tenant, envelope_of(tenant, tenant.verify(CHARGE)), issuer_did=listed)
    code, printed = command(lie, trust=tenant.jwks(), registry=registry(listed))
    assert code == 7
    assert f"the DID document of {listed}" in printed
