"""From checkpoint to export to offline check with OpenSSL's authority, and with it what all anchors share."""

import copy
import json
import subprocess
import sys
from base64 import b64decode
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from rfc3161_client import decode_timestamp_response

from attestations.anchors.coverage import anchors_covering
from attestations.anchors.spec import Anchors, Rekor
from orgs.jobs.queue import enqueue
from tests.attestations.anchors.conftest import configure, page, states
from tests.attestations.test_exports import signed_again
from tests.doubles import Server
from tests.proofs.anchors.services import Authority, Certifier, UnsortedAuthority, pem, roots_of, sha256
from tests.tenants import CHARGE, SWITCH
from truthlock.core.errors import InvalidInputError
from truthlock.core.schema import parse
from truthlock.proofs.anchors.timestamps import check_timestamp
from truthlock.proofs.canonical import to_base64
from truthlock.proofs.errors import SignatureError

REQUIRED = ["--require-anchor"]


def test_a_token_goes_from_checkpoint_to_export_to_offline_check(stamped, server, authority, check, tmp_path):
    record = stamped.verify(CHARGE)
    assert (record["grade"], server.requests, states(record)) == ("verified", [], {"rfc3161_primary": "pending"})
    assert b"Pending." in page(record, accept="text/html").content
    assert "Anchor rfc3161_primary: pending." in check(stamped.export(record), authority.roots)[1]
    assert check(stamped.export(record), authority.roots, flags=REQUIRED)[0] == 2

    stamped.work("anchor")
    stamped.verify(SWITCH)  # The export's own checkpoint is now a later one.
    bundle = stamped.export(record)
    code, output = check(bundle, authority.roots, flags=REQUIRED)
    assert (code, "rfc3161_primary: confirmed at 20" in output) == (0, True)
    assert b"<strong>Confirmed</strong> by" in page(record, accept="text/html").content
    code, output = check(bundle)
    assert (code, "NOT CHECKED" in output, "confirmed" in output) == (0, True, False)
    assert check(bundle, flags=REQUIRED)[0] == 6

    (anchor,) = bundle["attestations"][0]["anchors"]
    (request,) = server.requests
    assert not bundle["checkpoint"].startswith(anchor["checkpoint"])
    assert sha256(anchor["checkpoint"].encode()) in request.body
    assert len(request.body) < 100
    files = {"data": anchor["checkpoint"].encode(), "in": b64decode(anchor["proof"]["response"])}
    for name, content in (files | {"CAfile": authority.roots.encode()}).items():
        (tmp_path / name).write_bytes(content)
    command = ["openssl", "ts", "-verify", "-data", "data", "-in", "in", "-CAfile", "CAfile"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_a_token_whose_certificates_are_unsorted_is_checked_like_any_other(tmp_path):
    authority = UnsortedAuthority(tmp_path, "Chained clock")
    token = authority.stamp(b"words")
    roots = roots_of(authority.roots)
    with pytest.raises(ValueError, match="InvalidSetOrdering"):
        decode_timestamp_response(token)
    assert check_timestamp(token, b"words", roots).confirmed
    with pytest.raises(SignatureError):
        check_timestamp(token[:-1] + bytes([token[-1] ^ 1]), b"words", roots)


def test_an_unsorted_token_is_exported_in_the_order_that_strict_checkers_need(newcomer, server, check, tmp_path):
    server.answer = authority = UnsortedAuthority(tmp_path, "Chained clock")
    configure(newcomer, rfc3161_primary={"url": server.url, "roots": authority.roots})
    record = newcomer.verify(CHARGE)
    newcomer.work("anchor")
    bundle = newcomer.export(record)
    assert check(bundle, authority.roots, flags=REQUIRED)[0] == 0
    (anchor,) = bundle["attestations"][0]["anchors"]
    assert len(decode_timestamp_response(b64decode(anchor["proof"]["response"])).signed_data.certificates) == 3


def test_an_anchor_that_was_not_checked_never_reads_as_checked(stamped, authority, check):
    record = stamped.verify(CHARGE)
    stamped.work("anchor")
    bundle = stamped.export(record)
    assert check(bundle)[1].splitlines()[0].endswith("Anchors NOT CHECKED: rfc3161_primary.")
    assert "NOT CHECKED" not in check(bundle, authority.roots)[1]
    code, output = check(bundle, pem(Certifier("Another root").root))
    assert (code, "Valid" in output) == (6, False)


def test_without_anchors_nothing_mentions_them(tenant, stamped_elsewhere):
    record = tenant.verify(CHARGE)
    assert "anchor" not in json.dumps(tenant.export(record))
    assert b"nchor" not in page(record, accept="text/html").content
    with tenant.scope():
        assert [coverage.state for coverage in anchors_covering(0).values()] == ["off"] * 5


@pytest.fixture
def stamped_elsewhere(outsider, server, authority):
    server.answer = authority
    configure(outsider, rfc3161_primary={"url": server.url, "roots": authority.roots})
    record = outsider.verify(CHARGE)
    outsider.work("anchor")
    assert states(record) == {"rfc3161_primary": "confirmed"}


def test_an_issuer_cannot_pass_off_an_anchor(stamped, authority, check):
    earlier = stamped.verify(SWITCH)
    stamped.work("anchor")
    record = stamped.verify(CHARGE)
    stamped.work("anchor")
    bundle = stamped.export(record)
    (old,) = stamped.export(earlier)["attestations"][0]["anchors"]
    (true,) = bundle["attestations"][0]["anchors"]
    token = b64decode(true["proof"]["response"])
    forgeries = [
        (4, [old]),
        (4, [true | {"proof": old["proof"]}]),
        (4, [true | {"path": []}]),
        (4, [true | {"checkpoint": true["checkpoint"].replace("urn:", "urm:")}]),
        (4, [true, true]),
        (3, [true | {"proof": {"response": to_base64(token[:-1] + bytes([token[-1] ^ 1]))}}]),
        (5, [true | {"proof": {}}]),
        (5, [{"name": "rekor", "kind": "rekor", "state": "confirmed"}]),
        (6, [true | {"kind": "notary"}]),
        (0, [true]),
    ]
    for code, anchors in forgeries:
        forged = copy.deepcopy(bundle)
        forged["attestations"][0]["anchors"] = anchors
        assert check(signed_again(stamped, forged), authority.roots, flags=REQUIRED)[0] == code
        assert check(forged, authority.roots)[0] == (4 if code else 0)


def test_each_link_of_a_chain_keeps_its_earliest_anchor(stamped, authority, check):
    record = stamped.verify(CHARGE)
    before = f"?at={timezone.now().isoformat()}"
    stamped.work("anchor")
    stamped.invalidate(record)
    assert states(record) == {"rfc3161_primary": "pending"}
    assert check(stamped.export(record), authority.roots, flags=REQUIRED)[0] == 2
    stamped.work("anchor")
    configure(stamped)
    anchored = [link["anchors"][0]["checkpoint"].split()[1] for link in stamped.export(record)["attestations"]]
    assert anchored == ["1", "2"]
    assert (states(record), states(record, before)) == (
        {"rfc3161_primary": "confirmed"},
        {"rfc3161_primary": "pending"},
    )


def test_a_bad_reply_is_tried_again_and_delays_no_other_anchor(newcomer, server, authority, tmp_path, check, caplog):
    second = Authority(tmp_path, "Second clock")
    with Server(second) as other:
        primary = {"url": server.url, "roots": authority.roots}
        secondary = {"url": other.url, "roots": second.roots}
        configure(newcomer, rfc3161_primary=primary, rfc3161_secondary=secondary)
        record = newcomer.verify(CHARGE)
        message = newcomer.export(record)["checkpoint"].partition("\n\n")[0] + "\n"
        replies = {
            "HTTP 503": lambda request: (503, b""),
            "cannot be read": lambda request: (200, b"<html>"),
            "of something else": lambda request: (200, authority.stamp(b"other")),
            "another request": lambda request: (200, authority.stamp(message.encode())),
            "does not lead to its `roots`": second,
        }
        for cause, answer in replies.items():
            server.answer = answer
            newcomer.work("anchor", early=True)
            assert states(record) == {"rfc3161_primary": "pending", "rfc3161_secondary": "confirmed"}
            assert cause in caplog.messages[-1]
    server.answer = authority
    newcomer.work("anchor", early=True)
    output = check(newcomer.export(record), second.roots)[1]
    assert all(line in output for line in ("primary: NOT CHECKED", "secondary: confirmed"))


def test_one_request_covers_all_that_was_signed_in_the_interval(tenant, server, authority):
    server.answer = authority
    records = [tenant.verify(CHARGE)]
    configure(tenant, every_minutes=10, rfc3161_primary={"url": server.url, "roots": authority.roots})
    for _ in range(2):
        with tenant.scope():
            enqueue("catch_up_anchors")
        tenant.work("catch_up_anchors", "anchor")
    records += [tenant.verify(SWITCH), tenant.verify(CHARGE)]
    tenant.work("anchor")
    assert [states(record)["rfc3161_primary"] for record in records] == ["confirmed", "pending", "pending"]
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        tenant.work("anchor")
    assert ({states(record)["rfc3161_primary"] for record in records}, len(server.requests)) == ({"confirmed"}, 2)


def test_the_outbound_guard_applies(stamped, server, settings, caplog):
    settings.ALLOWED_PRIVATE_HOSTS = []
    record = stamped.verify(CHARGE)
    stamped.work("anchor")
    assert (server.requests, states(record)) == ([], {"rfc3161_primary": "pending"})
    assert "private address" in caplog.text


def test_a_missing_library_is_named_and_passes_nothing(stamped, authority, check, monkeypatch, caplog):
    record = stamped.verify(CHARGE)
    stamped.work("anchor")
    monkeypatch.setitem(sys.modules, "rfc3161_client", None)
    code, output = check(stamped.export(record), authority.roots)
    assert (code, "truthlock-server[anchors]" in output, "Valid" in output) == (1, True, False)
    code, output = check(stamped.export(record))
    assert (code, "NOT CHECKED" in output) == (0, True)
    later = stamped.verify(SWITCH)
    stamped.work("anchor")
    assert (states(later), "truthlock-server[anchors]" in caplog.text) == ({"rfc3161_primary": "pending"}, True)


@pytest.mark.parametrize(
    ("anchors", "message"),
    [
        ({"rfc3161_primary": {"url": "http://127.0.0.1", "roots": "root.pem"}}, "as PEM text"),
        ({"rekor": {"version": 2}}, "signs no time"),
        ({"rekor": {"log_key": "key.pem"}}, "as PEM text"),
        ({"kpp": {"key": "in-the-clear"}}, "NAME"),
        ({"kpp": True}, "required"),
        ({"opentimestamps": {"calendars": ["ftp://127.0.0.1"]}}, "http"),
    ],
)
def test_a_mistake_in_the_section_is_named(newcomer, anchors, message):
    with pytest.raises(InvalidInputError, match=message):
        configure(newcomer, **anchors)


def test_true_turns_an_anchor_on_with_its_defaults():
    assert parse(Anchors, {"rekor": "true", "opentimestamps": False}).services == {"rekor": Rekor()}
