"""Crossref and OpenAlex, with the limits that they enforce, on a clock that costs no time."""

import json
import re
import time
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from uuid import uuid4

import pytest
import time_machine

from connectors.outside.resilience import deadlines, rate_limit
from connectors.outside.scholarly import retractions
from connectors.outside.scholarly.registers import KEPT_FOR
from orgs.scope import org_scope
from tests.connectors.outside import stand_ins
from tests.connectors.outside.clock import Clock
from tests.connectors.outside.kit import asked, spec_of
from tests.connectors.outside.rigs import PAPER_SEARCHES, playing
from tests.connectors.outside.stand_ins import RETRACTION, WORK, is_retraction_check, items
from tests.doubles import Server

LONG_CLAIM = "Chillers holding surplus refrigerant lose compressor efficiency during humid summer afternoons."
REPLY_SECONDS = 0.4


@pytest.fixture
def clock(monkeypatch):
    with time_machine.travel(time.time(), tick=False) as traveller:
        clock = Clock(traveller)
        monkeypatch.setattr(rate_limit, "time", clock)
        monkeypatch.setattr(rate_limit, "POLL_SECONDS", 0.1)  # Each tick of the clock wakes every thread.
        monkeypatch.setattr(deadlines, "time", clock)
        yield clock


class Crossref:
    """It counts lists and single works apart, in a sliding second. Its 429 does not say how long to wait."""

    def __init__(self, clock):
        self.clock = clock
        self.starts = defaultdict(list)
        self.in_flight = 0
        self.refused = 0

    def __call__(self, request):
        is_polite = "mailto" in asked(request)
        is_single = request.path.startswith("/works/")
        limits = {"single": 10, "list": 3} if is_polite else {"single": 5, "list": 1}
        limit = limits["single" if is_single else "list"]
        headers = {"x-rate-limit-limit": limit, "x-rate-limit-interval": "1s"}
        recent = [start for start in self.starts[is_single] if start > time.time() - 1]
        if len(recent) >= limit or self.in_flight >= (3 if is_polite else 1):
            self.refused += 1
            return 429, b"", headers
        self.starts[is_single].append(time.time())
        self.in_flight += 1
        self.clock.sleep(0.05 if is_single else REPLY_SECONDS)
        self.in_flight -= 1
        if is_single:
            return 200, {"status": "ok", "message": WORK}, headers
        return *(items() if is_retraction_check(request) else items(WORK)), headers


class OpenAlex:
    """A search with more than five operators gets one request a second, or five with a key."""

    def __init__(self):
        self.last = 0
        self.refused = 0

    def __call__(self, request):
        assert asked(request)["search"].count(" OR ") > 5
        if time.time() - self.last < (0.2 if "api_key" in asked(request) else 1):
            self.refused += 1
            return 429, {}, {"Retry-After": "1"}
        self.last = time.time()
        return stand_ins.openalex(request, doi=None)


def fetching(config, claim=LONG_CLAIM):
    spec = spec_of(config)

    def fetch():
        with deadlines.time_limit(spec.timeout):
            return spec.fetch(claim)

    return fetch


def with_papers_of_its_own(kind):
    """Each search finds a paper that no other does, so that no answer can be used twice."""

    def answer(request):
        status, body = getattr(stand_ins, kind)(request)
        text = body.decode() if isinstance(body, bytes) else json.dumps(body)
        return status, re.sub(r"(?i)10\.5555/r5", f"10.5555/{uuid4().hex}", text).encode()

    return answer


@pytest.mark.parametrize("contact", [None, "desk@example.com"])
def test_four_claims_at_once_through_six_services_keep_to_crossrefs_limits(org, server, clock, contact):
    crossref = Crossref(clock)
    with ExitStack() as stack:
        configs = [playing("crossref", server, crossref)]
        for kind in set(PAPER_SEARCHES) - {"crossref"}:
            configs.append(playing(kind, stack.enter_context(Server()), with_papers_of_its_own(kind)))
        searches = [fetching(config | {"crossref_url": server.url, "contact": contact}) for config in configs]
        found = clock.side_by_side(searches * 4)
    checks = [asked(request)["filter"].split(",") for request in server.requests if is_retraction_check(request)]
    assert (all(found), crossref.refused) == (True, 0)
    assert sum(map(len, checks)) == 20
    assert len(checks) < 15


def test_single_works_are_not_held_to_the_pace_of_lists(org, server, clock):
    crossref = Crossref(clock)
    server.answer = crossref
    began = clock.time()
    clock.side_by_side([partial(retractions.work, stand_ins.DOI, retractions.crossref(server.url))] * 8)
    assert crossref.refused == 0
    assert clock.time() - began < 4


@pytest.mark.parametrize(("key", "most_seconds"), [({"api_key": None}, 9), ({}, 3)], ids=["no key", "a key"])
def test_eight_searches_at_once_keep_to_openalexs_limit(org, server, clock, key, most_seconds):
    openalex = OpenAlex()
    began = clock.time()
    found = clock.side_by_side([fetching(playing("openalex", server, openalex) | key)] * 8)
    assert (all(found), openalex.refused) == (True, 0)
    assert clock.time() - began < most_seconds


def test_those_who_waited_out_a_pause_do_not_all_go_at_once(clock):
    def start():
        with rate_limit.turn("service", rate_limit.Pace(1)):
            return clock.time()

    def be_told_to_wait():
        clock.sleep(0.5)
        rate_limit.pause("service", 5)

    *starts, _ = clock.side_by_side([*[start] * 4, be_told_to_wait])
    first, *later = sorted(starts)
    assert later[0] - first > 5
    assert all(after - before > 0.99 for before, after in pairwise(later))


def test_crossrefs_answer_is_kept_for_a_while_and_for_one_organization(org, server, clock):
    work = dict(WORK)

    def answer(request):
        return items(work) if is_retraction_check(request) else stand_ins.inspire_hep(request)

    def is_retracted():
        ((paper,),) = clock.side_by_side([fetching(config)])
        return paper.retracted

    config = playing("inspire_hep", server, answer)
    assert not is_retracted()
    work["updated-by"] = [RETRACTION]
    assert not is_retracted()
    with org_scope(uuid4()):
        assert is_retracted()
    clock.side_by_side([partial(clock.sleep, KEPT_FOR.total_seconds())])
    assert is_retracted()
