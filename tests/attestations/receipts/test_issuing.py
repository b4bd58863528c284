from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import DatabaseError, connection

from attestations import signing
from attestations.models import Receipt
from attestations.records import log
from orgs.roles import COMMAND_LINE
from tests.attestations.receipts.forgeries import TEXT
from tests.tenants import CHARGE, problem, source, visit
from truthlock.core.errors import UnavailableError
from truthlock.proofs.keys import Trust
from truthlock.proofs.receipts import check_receipt, content_sha256

HASH = content_sha256(TEXT)
BODY = {"content_sha256": HASH}


def test_receipts_and_records_share_one_log(tenant, receipt, trust, grader):
    assert grader.graded == []
    record = tenant.verify(CHARGE)
    later = tenant.post("receipts", {"content_sha256": f"sha256:{HASH.upper()}"})
    bundle = tenant.export(record)
    assert [entry["log"]["index"] for entry in (receipt, bundle["attestations"][0], later)] == [0, 1, 2]
    assert tenant.check(bundle)
    assert check_receipt(later, TEXT, trust)
    assert tenant.get(f"receipts/{receipt['statement']['id']}") == receipt


def test_receipts_are_found_by_their_hash(tenant, receipt):
    tenant.post("receipts", {"content_sha256": "0" * 64})
    assert [listed["id"] for listed in tenant.get(f"receipts?content_sha256={HASH}")["results"]] == [
        receipt["statement"]["id"]
    ]


def test_anything_but_a_hash_is_refused(tenant):
    for body in (
        {},
        {"text": TEXT},
        *({"content_sha256": bad_hash} for bad_hash in ("", HASH[1:], "g" * 64, "٠" * 64, 5)),
    ):
        assert problem(tenant.call("POST", "receipts", body)) == (422, "invalid_input")


def test_a_receipt_is_never_edited_or_deleted(tenant, receipt):
    with tenant.scope():
        for change in (lambda rows: rows.update(content_sha256="0" * 64), lambda rows: rows.delete()):
            with pytest.raises(DatabaseError):
                change(Receipt.objects.all())


def test_a_retry_after_a_failure_finds_the_first_receipt(tenant, trust, monkeypatch):
    def down():
        raise UnavailableError("The signer is out of reach.")

    headers = {"Idempotency-Key": "once"}
    with monkeypatch.context() as patch:
        patch.setattr(log, "checkpoint", down)
        assert tenant.call("POST", "receipts", BODY, headers=headers).status_code == 503
    assert check_receipt(tenant.post("receipts", BODY, headers=headers), TEXT, trust)
    assert len(tenant.get("receipts")["results"]) == 1


def test_receipts_issued_at_once_each_get_their_own_entry(tenant, trust):
    def issue(key):
        try:
            return tenant.post("receipts", BODY, key=key)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        receipts = list(pool.map(issue, [tenant.key()] * 12))
    assert sorted(receipt["log"]["index"] for receipt in receipts) == list(range(12))
    assert all(check_receipt(receipt, TEXT, trust) for receipt in receipts)


def test_a_key_rotated_while_signing_signs_nothing(tenant, monkeypatch):
    sign = signing.sign

    def rotating(key, message):
        monkeypatch.setattr(signing, "sign", sign)
        signing.rotate(actor=COMMAND_LINE)
        return sign(key, message)

    monkeypatch.setattr(signing, "sign", rotating)
    receipt = tenant.post("receipts", BODY)
    assert [key["kid"] for key in tenant.jwks()["keys"] if key["status"] == "active"] == [
        receipt["statement"]["key_id"]
    ]


def test_anyone_can_check_an_id(receipt, trust):
    address = f"/receipts/{receipt['statement']['id']}"
    shown = visit(address).json()
    assert (shown["valid"], shown["organization"], shown["receipt"]) == (True, "Chiller service", receipt)
    assert [visit(f"{address}?content_sha256={content_hash}").json()["valid"] for content_hash in (HASH, "0" * 64)] == [
        True,
        False,
    ]
    for query in ("content_sha256=", f"sha256={HASH}"):
        assert problem(visit(f"{address}?{query}")) == (422, "invalid_input")
    for invented in (uuid4(), "0" * 24, "%00"):
        assert problem(visit(f"/receipts/{invented}")) == (404, "not_found")


def test_a_retired_key_still_vouches_and_a_revoked_one_does_not(tenant, receipt):
    address = f"/receipts/{receipt['statement']['id']}"
    with tenant.scope():
        signing.retire(actor=COMMAND_LINE)
    assert check_receipt(visit(address).json()["receipt"], TEXT, Trust.from_jwks(tenant.jwks()))
    assert problem(tenant.call("POST", "receipts", BODY)) == (503, "signing_key_unavailable")
    with tenant.scope():
        signing.revoke(receipt["statement"]["key_id"], actor=COMMAND_LINE)
    shown = visit(address).json()
    assert (shown["valid"], "revoked" in shown["reason"]) == (False, True)


def test_turning_public_pages_off_hides_receipts(tenant, receipt):
    tenant.apply([source()], records={"public_page": "off"})
    for query in ("", "?content_sha256=faulty"):
        hidden = visit(f"/receipts/{receipt['statement']['id']}{query}")
        unknown = visit(f"/receipts/{uuid4()}{query}")
        assert hidden.content == unknown.content
