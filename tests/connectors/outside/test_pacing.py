import threading
import time
from itertools import pairwise
from unittest import mock
from uuid import uuid4

import pytest
import time_machine
from django.core.cache import cache
from django.test import override_settings

from connectors.base import ConnectorUnavailableError
from connectors.outside.resilience import deadlines, rate_limit
from connectors.outside.resilience.rate_limit import BusyError, Pace, pause_asked, turn
from connectors.outside.service import Service
from orgs.roles import COMMAND_LINE
from orgs.scope import org_scope
from orgs.secrets import set_secrets
from tests.connectors.outside import stand_ins
from tests.connectors.outside.kit import refusal, search
from tests.connectors.outside.rigs import playing
from tests.stack.servers import Redis

NOW = 1_767_225_600  # The start of 2026.


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (200, {}, 0),
        (429, {"retry-after": "7"}, 7),
        (503, {"retry-after": "Thu, 01 Jan 2026 00:02:00 GMT"}, 120),
        (429, {"retry-after": "soon"}, 5),
        (429, {}, 5),
        (503, {}, 0),
        (200, {"x-ratelimit-remaining": "0, 900", "x-ratelimit-reset": "1, 86000"}, 1),
        (200, {"x-ratelimit-remaining": "0, 0", "x-ratelimit-reset": "1, 86000"}, 86_000),
        (200, {"x-ratelimit-remaining": "0, 0", "x-ratelimit-reset": "1, 86000", "x-ratelimit-limit": "50, 0"}, 1),
        (200, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(NOW + 30)}, 30),
        (200, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str((NOW + 30) * 1000)}, 30),
        (200, {"x-rate-limit-limit": "5", "x-rate-limit-interval": "1s"}, 0.2),
    ],
)
def test_the_pause_that_a_reply_asks_for(status, headers, seconds):
    assert pause_asked(status, headers, NOW) == seconds


def test_workers_start_their_requests_an_interval_apart(monkeypatch):
    waits = []
    monkeypatch.setattr(
        rate_limit.time, "sleep", lambda seconds: seconds == rate_limit.POLL_SECONDS or waits.append(seconds)
    )

    def work():
        with turn("service", Pace(2)):
            pass

    with time_machine.travel(NOW, tick=False):
        for finish in [deadlines.begin(work, 60) for _ in range(5)]:
            finish()
    assert [later - earlier for earlier, later in pairwise(sorted(waits))] == [2] * 4


def test_no_more_than_the_allowed_number_run_at_once():
    pace = Pace(at_once=2)
    with turn("service", pace):
        with turn("service", pace), deadlines.time_limit(0.1), pytest.raises(BusyError), turn("service", pace):
            pass
        with turn("service", pace):
            pass


def test_a_worker_that_is_held_up_blames_a_rate_limit_only_if_there_is_one(monkeypatch):
    with turn("taken", Pace(at_once=1)), time_machine.travel(time.time(), tick=False) as clock:

        def slow_get(*arguments):
            clock.shift(1)
            return cache.get(*arguments)

        monkeypatch.setattr(rate_limit, "cache", mock.Mock(wraps=cache, get=slow_get))
        monkeypatch.setattr(deadlines, "time", mock.Mock(monotonic=time.time))
        with deadlines.time_limit(0.1), turn("unused", Pace(2)):
            pass
        with deadlines.time_limit(0.1), pytest.raises(BusyError), turn("taken", Pace(at_once=1)):
            pass


def test_a_short_pause_is_sat_out_and_the_request_sent_again(org, server):
    times = []

    def answer(request):
        times.append(time.time())
        return stand_ins.rest(request) if len(times) > 1 else (429, {}, {"Retry-After": "0.2"})

    assert search(playing("rest", server, answer))
    assert times[1] - times[0] >= 0.2


def test_a_long_pause_keeps_every_connector_from_the_service(org, server):
    config = playing("rest", server, lambda request: (429, {}, {"Retry-After": "600"}))
    assert "asked not to be called" in refusal(config)
    assert "asked not to be called" in refusal(config, id="another")
    assert len(server.requests) == 1
    server.answer = stand_ins.rest
    with time_machine.travel(time.time() + 601):
        assert search(config)


def test_a_new_key_is_not_held_to_the_pause_of_the_old(org, server):
    assert refusal(playing("rest", server, lambda request: (429, {}, {"Retry-After": "86400"})))
    set_secrets({"KB_TOKEN": "a-key-with-credit"}, actor=COMMAND_LINE)
    assert search(playing("rest", server))


@pytest.mark.parametrize(("by_address", "requests"), [(False, 2), (True, 1)])
def test_organizations_share_a_limit_only_where_the_service_counts_by_address(server, by_address, requests):
    server.answer = lambda request: (429, {}, {"Retry-After": "600"})
    for _ in range(2):
        with org_scope(uuid4()), pytest.raises(ConnectorUnavailableError):
            Service(server.url, by_address=by_address).get()
    assert len(server.requests) == requests


def test_a_spent_key_in_the_address_pauses_no_other_organization(org, server):
    server.answer = lambda request: (429, {}, {"Retry-After": "600"}) if "spent" in request.path else (200, {})
    set_secrets({"KEY": "spent"}, actor=COMMAND_LINE)
    with pytest.raises(ConnectorUnavailableError):
        Service(server.url + "?api_key=${KEY}", by_address=True).get()
    with org_scope(uuid4()):
        assert Service(server.url, by_address=True).get().ok


def test_an_organization_sets_a_rate_of_its_own(org, server):
    config = playing("rest", server) | {"searches_per_minute": 1}
    assert search(config)
    assert "rate limit leaves no room" in refusal(config)
    assert len(server.requests) == 1


def test_the_requests_of_a_search_share_one_time_limit():
    with deadlines.time_limit(0.05):
        threading.Event().wait(0.06)  # Before the first request, time does not count.
        assert deadlines.remaining() > 0
        threading.Event().wait(0.06)
        with pytest.raises(ConnectorUnavailableError, match=r"within 0\.05 seconds"):
            deadlines.remaining()


@pytest.mark.service
def test_redis_holds_the_pace_the_seats_and_the_pause():
    with Redis() as redis:
        shared = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": redis.url}}
        with override_settings(CACHES=shared), deadlines.time_limit(5):

            def take(name, pace):
                with turn(name, pace):
                    pass

            def from_another_worker(name, pace):
                deadlines.begin(lambda: take(name, pace), 60)()  # Each thread has a client of its own.

            take("paced", Pace(60))
            with pytest.raises(BusyError):
                from_another_worker("paced", Pace(60))
            rate_limit.pause("paused", 60)
            with pytest.raises(ConnectorUnavailableError, match="asked not to be called"):
                from_another_worker("paused", Pace())
            with turn("taken", Pace(at_once=1)), deadlines.time_limit(0.2), pytest.raises(BusyError):
                from_another_worker("taken", Pace(at_once=1))
