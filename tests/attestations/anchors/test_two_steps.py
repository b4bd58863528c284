"""OpenTimestamps and KPP, whose first answer confirms nothing."""

import json
from base64 import b64decode
from datetime import timedelta
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import time_machine
from django.utils import timezone

from attestations.anchors import calendars
from attestations.anchors.spec import OpenTimestamps
from tests.attestations.anchors.conftest import configure, page, states
from tests.doubles import Server
from tests.proofs.anchors.services import Calendar, Kpp, sha256
from tests.shared import SHARED, needs_shared
from tests.tenants import CHARGE

JOBS = ("anchor", "complete_anchor")
REQUIRED = ["--require-anchor"]


@pytest.fixture
def calendar(newcomer, server):
    """The second of two calendars. The first is broken."""
    calendar = Calendar()
    calendar.url = server.url
    server.answer = lambda request: (200, b"<html>") if request.path.startswith("/broken") else calendar(request)
    configure(newcomer, opentimestamps={"calendars": [f"{server.url}/broken", server.url]})
    return calendar


def test_a_promise_is_pending_until_it_reaches_a_block(newcomer, calendar, server, check):
    record = newcomer.verify(CHARGE)
    newcomer.work(*JOBS)
    assert states(record) == {"opentimestamps": "pending"}
    assert check(newcomer.export(record), flags=REQUIRED)[0] == 2
    calendar.is_mined = True
    newcomer.work(*JOBS, early=True)
    assert page(record).json()["anchors"][0]["reference"] == "Bitcoin block 100"
    bundle = newcomer.export(record)
    assert "confirmed at 2027-01-15 08:00:00 UTC (in Bitcoin block 100)" in check(bundle, calendar.header)[1]
    assert check(bundle, flags=REQUIRED)[0] == 6
    assert check(bundle, calendar.header | {"merkleroot": "00" * 32})[0] == 4
    unsalted = sha256(bundle["attestations"][0]["anchors"][0]["checkpoint"].encode())
    assert (len(server.requests[1].body), server.requests[1].body == unsalted) == (32, False)


def test_an_address_that_a_calendar_names_is_not_visited_unless_listed(newcomer, calendar):
    with Server() as elsewhere:
        calendar.url = elsewhere.url
        record = newcomer.verify(CHARGE)
        newcomer.work(*JOBS)
    assert (elsewhere.requests, states(record)) == ([], {"opentimestamps": "pending"})


def test_a_promise_that_is_never_kept_is_asked_for_afresh(newcomer, calendar, server):
    newcomer.verify(CHARGE)
    newcomer.work(*JOBS)
    for days, submitted in (6, 1), (8, 2):
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            newcomer.work(*JOBS)
        assert [request.path for request in server.requests].count("/digest") == submitted


@needs_shared
def test_a_recorded_reply_of_a_calendar_is_read(server):
    server.answer = lambda request: (200, (SHARED / "services/opentimestamps/digest-reply.bin").read_bytes())
    receipt = calendars.submit(OpenTimestamps(calendars=[server.url]), b"words")
    assert not receipt.confirmed
    assert b64decode(receipt.proof["ots"]).endswith(server.answer(None)[1])


@pytest.mark.parametrize(
    "doubt",
    [
        {"verified": False},
        {"verified": "true"},
        {"content_hash": "sha256:0"},
        {"time": "2026-08-05T12:00:02Z"},
        {"time": "?"},
    ],
)
def test_a_kpp_receipt_counts_once_kpp_repeats_it_and_never_offline(newcomer, server, check, doubt):
    kpp = server.answer = Kpp()
    configure(newcomer, kpp={"url": server.url, "key": "${KPP_KEY}"})
    record = newcomer.verify(CHARGE)
    kpp.recalled = doubt
    newcomer.work(*JOBS)
    assert states(record) == {"kpp": "pending"}
    kpp.recalled = {}
    newcomer.work(*JOBS, early=True)
    assert (states(record), len(kpp.sealed)) == ({"kpp": "confirmed"}, 1)
    bundle = newcomer.export(record)
    assert not any(secret in json.dumps(bundle) for secret in (Kpp.KEY, "remaining"))
    code, output = check(bundle, flags=REQUIRED)
    assert (code, "only KPP itself" in output) == (6, True)


@pytest.mark.parametrize(
    ("named", "is_asked"),
    [
        ("https://alice.btc.calendar.opentimestamps.org", True),
        ("https://bob.btc.calendar.opentimestamps.org", True),
        ("https://finney.calendar.eternitywall.com", True),
        ("https://btc.calendar.catallaxy.com", True),
        ("http://alice.btc.calendar.opentimestamps.org", False),
        ("https://alice.btc.calendar.opentimestamps.org.example", False),
        ("https://elsewhere.example/a.calendar.opentimestamps.org", False),
        ("https://alice.notacalendar.opentimestamps.org", False),
    ],
)
def test_the_public_calendar_behind_a_pool_is_asked_for_the_finished_proof(monkeypatch, named, is_asked):
    calendar = Calendar()
    pool = OpenTimestamps(calendars=["https://pool.example"])
    calendar.url = named
    calendar.is_mined = True

    def send(url, *more):
        """These addresses are not ours to call, so the stand-in is asked with no socket."""
        return calendar(SimpleNamespace(path=urlsplit(url).path))[1]

    monkeypatch.setattr(calendars, "send", send)
    finished = calendars.complete(pool, calendars.submit(pool, b"words").proof)
    assert (finished and finished.reference) == ("Bitcoin block 100" if is_asked else None)
