"""Whatever is done to a signed document, its checker refuses it with an error of its own."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, utils

from tests.attestations.mutations import damaged, is_same
from tests.tenants import CHARGE, Tenant, source, visit
from truthlock.proofs.bundles import check_bundle
from truthlock.proofs.canonical import from_base64, parse_json, to_base64
from truthlock.proofs.credentials import check_credential
from truthlock.proofs.dids import Identity
from truthlock.proofs.envelopes import check_envelope
from truthlock.proofs.errors import MismatchError, ProofError, SignatureError, UnreadableError
from truthlock.proofs.keys import Trust
from truthlock.proofs.receipts import check_receipt, content_sha256


def documents_of(tenant, record, roots=None):
    """Return each kind of document, with what checks its bytes."""
    path = f"attestations/{record['attestation']['id']}"
    did = visit(f"/orgs/{tenant.slug}/did.json").json()
    trust = Trust.from_jwks(tenant.jwks())
    identities = [Identity.of(did["id"], did)]
    receipt = tenant.post("receipts", {"content_sha256": content_sha256(CHARGE)})
    return {
        "bundle": (tenant.export(record), lambda data: check_bundle(parse_json(data), trust, roots)),
        "receipt": (receipt, lambda data: check_receipt(data, CHARGE, trust)),
        "envelope": (
            tenant.get(f"{path}/envelope")["envelope"],
            lambda data: check_envelope(parse_json(data), trust, roots),
        ),
        "credential": (
            tenant.get(f"{path}/credential"),
            lambda data: check_credential(parse_json(data), identities, datetime.now(UTC)),
        ),
    }


@pytest.fixture(scope="module")
def documents(database):
    tenant = Tenant()
    tenant.apply([source()])
    return documents_of(tenant, tenant.verify(CHARGE))


@pytest.mark.parametrize("kind", ["bundle", "receipt", "envelope", "credential"])
def test_no_changed_document_checks(documents, kind):
    (document, check) = documents[kind]
    random = Random(1)
    check(json.dumps(document).encode())
    for data in (damaged(document, random) for _ in range(200)):
        with suppress(ProofError):
            check(data)
            assert is_same(data, document)


def test_nothing_outside_gtvs_hash_can_be_changed_in_our_envelope(documents):
    envelope, check = documents["envelope"]
    r, s = utils.decode_dss_signature(from_base64(envelope["signature"]))
    for change, error in [
        ({"rekor_uuid": "24296fb24b8ad77a"}, MismatchError),
        ({"rekor_log_index": 7}, MismatchError),
        ({"tsa_token": "pending"}, MismatchError),
        ({"signature": to_base64(utils.encode_dss_signature(r, ec.SECP256R1().group_order - s))}, SignatureError),
    ]:
        with pytest.raises(error):
            check(json.dumps(envelope | change).encode())


@pytest.mark.parametrize("ending", ["", "\r", "\r\n"])
def test_a_receipts_checkpoint_has_one_spelling(documents, ending):
    receipt, check = documents["receipt"]
    with pytest.raises(UnreadableError):
        check(json.dumps(receipt | {"checkpoint": receipt["checkpoint"][:-1] + ending}).encode())


def test_no_depth_of_nesting_overflows_a_checker(documents):
    bundle, check = documents["bundle"]
    for depth in range(101, 1_100, 7):
        with pytest.raises(UnreadableError, match="nested more than 100 deep"):
            check(f'{json.dumps(bundle)[:-1]}, "added": {"[" * depth}{"]" * depth}}}'.encode())


def test_keys_whose_limits_cannot_be_read_are_not_trusted(tenant):
    jwks = tenant.jwks()
    (key,) = jwks["keys"]
    for twin in jwks | {"revoked": key["kid"]}, jwks | {"revoked": [1]}, {"keys": [key | {"iss": 1}]}:
        with pytest.raises(UnreadableError):
            Trust.from_jwks(twin)
