"""Even an issuer who signs a new manifest cannot pass off a bundle that its attestations do not bear out."""

import copy
import json

import pytest

from attestations import signing
from orgs.roles import COMMAND_LINE
from tests.tenants import CHARGE, SWITCH, UNCLAIMED, UNKNOWN, problem, source
from truthlock.proofs import merkle
from truthlock.proofs.bundles import check_bundle, contents_digest
from truthlock.proofs.canonical import canonical, to_base64
from truthlock.proofs.errors import MismatchError, SignatureError, UntrustedIssuerError
from truthlock.proofs.keys import Trust


@pytest.fixture
def record(tenant):
    """A chain of two."""
    first = tenant.verify(f"{CHARGE} {SWITCH.replace('29', '31')}", question="How much?")
    tenant.invalidate(first)
    return first


def signed_again(tenant, bundle):
    manifest = bundle["manifest"]["statement"] | {"contents_sha256": contents_digest(bundle)}
    with tenant.scope():
        signature = to_base64(signing.sign(signing.active_key(), canonical(manifest)))
    return bundle | {"manifest": {"statement": manifest, "signature": signature}}


FORGERIES = {
    "a grade": (lambda b: b["attestations"][0]["leaves"][2].update(grade="verified"), MismatchError),
    "a dropped claim": (lambda b: b["attestations"][0]["leaves"].pop(), MismatchError),
    "a time": (
        lambda b: b["attestations"][0]["statement"].update(issued_at="2020-01-01T00:00:00.000000Z"),
        SignatureError,
    ),
    "a text": (lambda b: b["texts"][0].update(text="Other words."), MismatchError),
    "a dropped text": (lambda b: b["texts"].pop(), MismatchError),
    "a snapshot": (lambda b: b["snapshots"][0]["content"].update(text="Other words."), MismatchError),
    "a dropped snapshot": (lambda b: b["snapshots"].pop(), MismatchError),
    "a dropped first link": (lambda b: b["attestations"].pop(0), MismatchError),
    "a dropped last link": (lambda b: b["attestations"].pop(), MismatchError),
    "a place in the log": (lambda b: b["attestations"][0]["log"].update(index=1), MismatchError),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_new_manifest_hides_no_forgery(tenant, record, name):
    bundle = tenant.export(record)
    (forge, error) = FORGERIES[name]
    assert tenant.check(signed_again(tenant, copy.deepcopy(bundle))).invalidated
    forge(bundle)
    with pytest.raises(error):
        tenant.check(signed_again(tenant, bundle))


def test_signed_bytes_hold_no_text_and_no_float(tenant, record):
    signed = json.dumps(tenant.export(record)["attestations"])
    assert not any(word in signed for word in ("chiller", "How much", "wrong manual"))
    json.loads(signed, parse_float=pytest.fail)


def test_evidence_or_all_text_can_be_withheld(tenant):
    record = tenant.verify(SWITCH.replace("29", "31"))
    whole = tenant.export(record, "nothing")
    without_evidence = tenant.export(record, "evidence")
    bare = tenant.export(record, "everything")
    assert [SWITCH in json.dumps(bundle) for bundle in (whole, without_evidence, bare)] == [True, False, False]
    assert ["31 bar" in json.dumps(bundle) for bundle in (whole, without_evidence, bare)] == [True, True, False]
    assert UNCLAIMED not in json.dumps(without_evidence)
    assert [tenant.check(bundle).claims[0].grade for bundle in (whole, without_evidence, bare)] == ["contradicted"] * 3


def test_an_export_says_which_claims_were_stale(tenant):
    record = tenant.verify(CHARGE)
    tenant.apply([source(text=SWITCH)])
    assert tenant.check(tenant.export(record)).manifest.stale_claims == [record["claims"][0]["id"]]


def test_one_claim_is_proved_without_the_others(tenant):
    record = tenant.verify(f"{CHARGE} {UNKNOWN} {SWITCH}")
    proof = tenant.get(f"attestations/{record['attestation']['id']}/claims/{record['claims'][1]['id']}/proof")
    Trust.from_jwks(tenant.jwks()).check(proof["statement"], proof["signature"])
    path = [bytes.fromhex(node) for node in proof["path"]]
    root = bytes.fromhex(proof["statement"]["root"])
    assert merkle.is_included(merkle.hash_leaf(canonical(proof["leaf"])), 2, 4, path, root)


def test_another_organizations_keys_prove_nothing(tenant, outsider, record):
    with pytest.raises(UntrustedIssuerError):
        check_bundle(tenant.export(record), Trust.from_jwks(outsider.jwks()))


def test_a_retired_key_verifies_and_a_revoked_one_does_not(tenant):
    record = tenant.verify(CHARGE)
    with tenant.scope():
        first = signing.active_key().kid
        signing.rotate(actor=COMMAND_LINE)
    tenant.invalidate(record)
    assert len({statement.key_id for statement in tenant.check(tenant.export(record)).chain}) == 2
    with tenant.scope():
        signing.revoke(first, actor=COMMAND_LINE)
    assert first not in [key["kid"] for key in tenant.jwks()["keys"]]
    with pytest.raises(UntrustedIssuerError, match="revoked"):
        tenant.check(tenant.export(record))


def test_a_missing_key_stops_signing_and_is_not_replaced(tenant, settings):
    settings.SIGNER = "file"
    record = tenant.verify(CHARGE)
    with tenant.scope():
        (file,) = settings.HOME.glob(f"orgs/*/keys/{signing.rotate(actor=COMMAND_LINE).kid}.pem")
    assert file.stat().st_mode & 0o777 == 0o600
    aside = file.rename(file.with_suffix(".aside"))
    waiting = tenant.verify(SWITCH)
    tenant.apply([source()])
    assert (waiting["status"], len(tenant.jwks()["keys"])) == ("running", 2)
    assert problem(tenant.invalidate(record)) == (503, "signing_key_unavailable")
    aside.rename(file)
    assert tenant.refreshed(waiting)["grade"] == "verified"


def test_a_misspelt_wish_to_withhold_exports_nothing(tenant):
    path = f"attestations/{tenant.verify(CHARGE)['attestation']['id']}/export?withold=evidence"
    assert problem(tenant.call("GET", path)) == (422, "invalid_input")
