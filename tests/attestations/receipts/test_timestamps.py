"""A receipt with its outside timestamp, through each interface."""

import json
from base64 import b64decode
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from truthlock_client import ProofError, Trust, TruthLock, check_receipt, check_timestamped_receipt, scoring

from interfaces.cli.main import run
from tests.attestations.anchors.conftest import authority, configure, saved, stamped  # noqa: F401
from tests.attestations.receipts.forgeries import TEXT
from tests.proofs.anchors.services import Authority, Calendar, Kpp, Rekor, pem, roots_of
from tests.sdk.live import serving
from tests.tenants import problem, visit
from truthlock.proofs.canonical import to_base64
from truthlock.proofs.receipts import content_sha256

# ruff: noqa: F811

REQUIRED = "--require-anchor"


def issue(tenant, text=TEXT):
    return tenant.post("receipts", {"content_sha256": content_sha256(text)})


def anchored(tenant, receipt):
    tenant.work("anchor", "complete_anchor", early=True)
    return tenant.get(f"receipts/{receipt['statement']['id']}?anchors=true")


@pytest.fixture
def check(newcomer, saved, capsys):
    """Run check-receipt with this trust root, and return its exit code and all that it printed."""

    def command(receipt, root=None, *flags):
        files = [saved("receipt", receipt), "--trust", saved("jwks", newcomer.jwks())]
        roots = ["--anchor-trust", saved("root", root)] if root else []
        code = run(["check-receipt", *files, "--sha256", content_sha256(TEXT), *roots, *flags])
        return code, "".join(capsys.readouterr())

    return command


def test_a_receipt_carries_its_timestamp_once_anchored_and_only_if_asked(stamped, authority, check):
    plain = issue(stamped)
    path = f"receipts/{plain['statement']['id']}"
    assert stamped.get(f"{path}?anchors=true") == plain
    assert [anchor["state"] for anchor in visit(f"/{path}").json()["anchors"]] == ["pending"]
    assert check(plain, authority.roots)[0] == 0
    assert check(plain, authority.roots, REQUIRED)[0] == 2

    issue(stamped, "Another text, so that the anchored checkpoint is a later one.")
    receipt = anchored(stamped, plain)
    assert receipt == plain | {"anchors": receipt["anchors"]}
    assert stamped.get(path) == visit(f"/{path}").json()["receipt"] == plain
    public = visit(f"/{path}?anchors=true").json()
    assert (public["valid"], public["receipt"], public["anchors"][0]["state"]) == (True, receipt, "confirmed")
    assert problem(stamped.call("GET", f"{path}?anchors=soon")) == (422, "invalid_input")

    code, printed = check(receipt, authority.roots, REQUIRED)
    assert (code, "By an outside clock" in printed, "CN=Clock" in printed) == (0, True, True)
    code, printed = check(receipt)
    assert (code, "By an outside clock" in printed, "NOT CHECKED" in printed) == (0, False, True)
    assert check(receipt, None, REQUIRED)[0] == 6


def test_a_forged_or_swapped_timestamp_fails(stamped, outsider, server, authority, check, tmp_path):
    configure(outsider, rfc3161_primary={"url": server.url, "roots": authority.roots})
    (foreign,) = anchored(outsider, issue(outsider))["anchors"]
    (earlier,) = anchored(stamped, issue(stamped))["anchors"]
    receipt = anchored(stamped, issue(stamped))
    (later,) = anchored(stamped, issue(stamped))["anchors"]
    (true,) = receipt["anchors"]
    token = b64decode(true["proof"]["response"])
    (tmp_path / "forger").mkdir()
    own_token = Authority(tmp_path / "forger", "Clock").stamp(true["checkpoint"].encode())
    forgeries = [
        (4, [foreign]),
        (4, [earlier]),
        (4, [later]),
        (4, [true | {"proof": earlier["proof"]}]),
        (4, [true | {"proof": later["proof"]}]),
        (4, [true | {"path": []}]),
        (4, [true, true]),
        (4, [true, later | {"name": "second"}]),
        (3, [true | {"proof": {"response": to_base64(token[:-1] + bytes([token[-1] ^ 1]))}}]),
        (6, [true | {"proof": {"response": to_base64(own_token)}}]),
        (5, [true | {"time": "2001-01-01T00:00:00Z"}]),
        (5, [true | {"proof": true["proof"] | {"time": "2001-01-01T00:00:00Z"}}]),
        (5, [true | {"proof": {"response": "junk"}}]),
        (5, [true | {"kind": "notary"}]),
        (5, [true | {"state": "pending"}]),
        (5, None),
    ]
    trust = Trust.from_jwks(stamped.jwks())
    roots = roots_of(authority.roots)
    assert check_timestamped_receipt(receipt, TEXT, trust, roots).statement.id == receipt["statement"]["id"]
    for code, anchors in forgeries:
        forged = receipt | {"anchors": anchors}
        assert check(forged, authority.roots)[0] == check(forged, authority.roots, REQUIRED)[0] == code
        assert scoring.provenance(TEXT, forged, trust, timestamp_roots=roots).value == 0
        with pytest.raises(ProofError):
            check_timestamped_receipt(forged, TEXT, trust, roots)
    with pytest.raises(ProofError, match="not in the checkpoint"):
        check_receipt(receipt | {"anchors": [earlier]}, TEXT, trust)
    with pytest.raises(ProofError, match="other content"):
        check_timestamped_receipt(receipt, f"{TEXT}.", trust, roots)


def test_a_backdated_receipt_fails_on_its_late_timestamp(stamped, authority, check):
    stamped.key()
    with time_machine.travel(timezone.now() - timedelta(hours=30)):
        backdated = issue(stamped)
    receipt = anchored(stamped, backdated)
    for flags in ([], [REQUIRED]):
        code, printed = check(receipt, authority.roots, *flags)
        assert (code, "more than 24 hours later" in printed, "Valid" in printed) == (4, True, False)
    assert check(receipt, authority.roots, REQUIRED, "--within-hours", "31")[0] == 0
    assert check(receipt, authority.roots, "--within-hours", "0")[0] == 64
    trust = Trust.from_jwks(stamped.jwks())
    roots = roots_of(authority.roots)
    assert scoring.provenance(TEXT, receipt, trust, timestamp_roots=roots).value == 0
    assert scoring.provenance(TEXT, receipt, trust, timestamp_roots=roots, timestamp_within=timedelta(2)).value == 1


@pytest.mark.parametrize(("hours", "words"), [(1, "outside clock"), (-3, "before it was issued"), (3, "in the future")])
def test_a_blocks_time_must_fit_the_receipt(newcomer, server, check, hours, words):
    calendar = server.answer = Calendar()
    calendar.url = server.url
    calendar.is_mined = True
    configure(newcomer, opentimestamps={"calendars": [server.url]})
    receipt = anchored(newcomer, issue(newcomer))
    header = calendar.header | {"time": int((timezone.now() + timedelta(hours=hours)).timestamp())}
    code, printed = check(receipt, header, REQUIRED)
    assert (code, words in printed) == (0 if hours == 1 else 4, True)


def test_a_rekor_entry_counts_only_with_a_trusted_time(newcomer, server, authority, check):
    rekor = Rekor(version=2)
    server.answer = lambda request: (authority if request.path == "/tsa" else rekor)(request)
    timestamps = {"url": f"{server.url}/tsa", "roots": authority.roots}
    configure(newcomer, rekor={"url": server.url, "version": 2, "log_key": pem(rekor.public), "timestamps": timestamps})
    receipt = anchored(newcomer, issue(newcomer))
    assert check(receipt, pem(rekor.public) + authority.roots, REQUIRED)[0] == 0
    code, printed = check(receipt, pem(rekor.public), REQUIRED)
    assert (code, "since when" in printed) == (6, True)


def test_kpps_time_cannot_be_checked_so_it_is_not_carried(newcomer, server):
    server.answer = Kpp()
    configure(newcomer, kpp={"url": server.url, "key": "${KPP_KEY}"})
    plain = issue(newcomer)
    assert anchored(newcomer, plain) == plain
    assert visit(f"/receipts/{plain['statement']['id']}").json()["anchors"][0]["state"] == "confirmed"


def test_the_client_adds_the_timestamp_to_a_salted_copy_and_the_score_can_require_it(stamped, authority):
    roots = roots_of(authority.roots)
    with serving() as site, TruthLock(site, stamped.key("application")) as client:
        trust = client.trust(stamped.slug)
        salted = client.issue_receipt(TEXT)
        unsalted = client.issue_receipt(TEXT, salt=False)

        def score(receipt, client=None, text=TEXT, **options):
            return scoring.provenance(text, receipt, trust, client, timestamp_roots=roots, **options)

        assert client.with_anchors(salted) == salted
        assert "no outside timestamp" in score(salted, client).reason
        stamped.work("anchor")
        receipt = client.with_anchors(json.dumps(salted))
        checked = check_timestamped_receipt(receipt, TEXT, trust, roots)
        assert abs(checked.timestamped_at - timezone.now()) < timedelta(minutes=1)
        assert checked.timestamped_at.isoformat() in score(receipt).reason
        passing = [score(salted, client), score(unsalted["statement"]["id"], client)]
        passing.append(score(receipt, text=None, bind_content=False))
        assert [value for value, _ in passing] == [1, 1, 1]
        swapped = receipt | {"anchors": client.with_anchors(unsalted)["anchors"]}
        failing = [score(salted), score(swapped, client), score(receipt, text="Another text.")]
        failing.append(score(salted, bind_content=False))
        assert [value for value, _ in failing] == [0, 0, 0, 0]
        with pytest.raises(ValueError, match="receipt itself"):
            client.with_anchors(unsalted["statement"]["id"])
