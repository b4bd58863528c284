import json
import subprocess
import sys
import unicodedata
from datetime import UTC, datetime, timedelta

import pytest

from interfaces.cli.main import run
from tests.attestations.receipts.forgeries import TEXT, forgeries_of, restated
from tests.tenants import CHARGE
from truthlock.proofs.errors import MismatchError, ProofError, UnreadableError, UntrustedIssuerError
from truthlock.proofs.keys import Trust
from truthlock.proofs.receipts import check_receipt, content_sha256, salted_sha256


def test_a_receipt_checks_parsed_or_as_json(receipt, trust):
    for form in (receipt, json.dumps(receipt), json.dumps(receipt, indent=2).encode("utf-16")):
        statement = check_receipt(form, TEXT, trust)
        assert statement.id == receipt["statement"]["id"]
        assert abs(statement.issued_at - datetime.now(UTC)) < timedelta(minutes=1)


def test_all_seven_forgeries_are_caught(receipt, trust):
    forgeries = forgeries_of(receipt)
    assert len(forgeries) == 7
    for text, forged, reason in forgeries.values():
        with pytest.raises(ProofError, match=reason):
            check_receipt(forged, text, trust)


def changed(value):
    """Yield the value with each of its parts changed, dropped or added to in turn."""
    if isinstance(value, dict):
        yield value | {"time": "2001-01-01"}
        for name, part in value.items():
            yield {key: member for key, member in value.items() if key != name}
            yield from (value | {name: altered} for altered in changed(part))
    elif isinstance(value, list):
        yield from ([*value, "00" * 32], value[1:], ["00" * 32, *value[1:]])
    elif isinstance(value, int):
        yield from (value + 1, value - 1, str(value), True, 2**70)
    else:
        yield from (value + "0", value[1:], "", None, 7, "\ud800")


def test_no_part_of_a_receipt_can_be_changed(tenant, receipt, trust):
    second = tenant.post("receipts", {"content_sha256": content_sha256(TEXT)})
    forged = list(changed(second))
    assert len(forged) > 60
    for forgery in forged:
        with pytest.raises(ProofError):
            check_receipt(forgery, TEXT, trust)


def test_the_text_is_not_normalized(receipt, trust):
    assert check_receipt(receipt, TEXT.encode(), trust)
    for other in (TEXT + "\n", unicodedata.normalize("NFD", TEXT), "", "\ud800"):
        with pytest.raises(ProofError):
            check_receipt(receipt, other, trust)


def test_a_time_in_the_future_is_refused(receipt, trust):
    assert check_receipt(receipt, TEXT, trust, now=datetime.now(UTC) - timedelta(minutes=2))
    with pytest.raises(MismatchError, match="future"):
        check_receipt(receipt, TEXT, trust, now=datetime.now(UTC) - timedelta(hours=1))


def test_what_is_not_a_receipt_is_unreadable(tenant, receipt, trust):
    attestation = tenant.attestation(tenant.verify(CHARGE))
    others = [
        receipt | {name: attestation[name] for name in ("statement", "signature")},
        restated(receipt, version=2),
        restated(receipt, issued_at="2025-06-01"),
        json.dumps(receipt).replace('"version": 1', '"version": 1, "version": 1'),
        *("{", "[1]", b"\xff", 5, "\ud800"),
    ]
    for other in others:
        with pytest.raises(UnreadableError):
            check_receipt(other, TEXT, trust)


def test_only_the_issuers_keys_and_log_will_do(receipt, tenant, outsider):
    with pytest.raises(UntrustedIssuerError):
        check_receipt(receipt, TEXT, Trust.from_jwks(outsider.jwks()))
    theirs = outsider.post("receipts", {"content_sha256": content_sha256(TEXT)})
    both = Trust.from_jwks({"keys": tenant.jwks()["keys"] + outsider.jwks()["keys"]})
    with pytest.raises(MismatchError, match="another issuer"):
        check_receipt(receipt | {"checkpoint": theirs["checkpoint"]}, TEXT, both)


@pytest.fixture
def command(tenant, receipt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"receipt": json.dumps(receipt), "jwks": json.dumps(tenant.jwks()), "text": TEXT}
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
    return ["check-receipt", "receipt", "--trust", "jwks"]


def test_the_command_needs_no_django_and_no_network_library(command):
    blocked = "import sys; sys.modules.update(django=None, httpx=None, pymerkle=None); import interfaces.__main__"
    done = subprocess.run([sys.executable, "-c", blocked, *command, "--content", "text"], capture_output=True)
    assert (done.returncode, done.stderr, done.stdout[:6]) == (0, b"", b"Valid:")


def test_the_command_checks_a_salted_receipt(tenant, command, tmp_path):
    salt = "ab" * 32
    receipt = tenant.post("receipts", {"content_sha256": salted_sha256(content_sha256(TEXT), salt)})
    (tmp_path / "receipt").write_text(json.dumps(receipt | {"salt": salt}))
    assert run([*command, "--content", "text"]) == run([*command, "--sha256", content_sha256(TEXT)]) == 0
    assert run([*command, "--content", "jwks"]) == 4


def test_the_command_always_compares_content(command):
    endings = [
        (0, "--sha256", "SHA256:" + content_sha256(TEXT).upper()),
        (4, "--content", "jwks"),
        (5, "--content", "absent"),
        (64, "--sha256", "abc"),
        (64, "--content", "text", "--sha256", "0" * 64),
        (64,),
    ]
    assert [run([*command, *rest]) for _, *rest in endings] == [code for code, *_ in endings]
