import threading
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from connectors.base import ConnectorUnavailableError
from connectors.outside import breaker
from connectors.outside.breaker import FAILURES_TO_OPEN, OPEN_FOR, Breaker
from connectors.outside.credentials import reveal
from connectors.outside.resilience.rate_limit import BusyError
from orgs import availability
from orgs.models import Event, Organization
from orgs.scope import org_scope
from tests.connectors.outside import stand_ins
from tests.connectors.outside.kit import SECRET, examples, refusal, search, spec_of
from tests.connectors.outside.rigs import playing
from tests.tenants import CHARGE, grades
from truthlock.core.errors import ModelUnavailableError


def down(request):
    return 503, {}


@pytest.fixture
def tripped(org, server):
    config = playing("rest", server, down)
    for _ in range(FAILURES_TO_OPEN):
        assert breaker.state("kb").position == "closed"
        refusal(config)
    return config


def later():
    return time_machine.travel(timezone.now() + OPEN_FOR + timedelta(seconds=1))


class Inner:
    def __init__(self, act):
        self.search = lambda query, limit: act()


def around(act, **changes):
    return Breaker(spec_of(examples()["rest"] | changes), Inner(act))


def raising(error):
    def act():
        raise error

    return act


def test_an_open_breaker_refuses_with_the_reason_and_does_not_ask(tripped, server):
    assert refusal(tripped) == breaker.state("kb").message == "The store answered with HTTP 503."
    assert len(server.requests) == FAILURES_TO_OPEN
    assert Event.objects.filter(type="connector.down").count() == 1


def test_it_is_open_for_one_organization_only(tripped):
    with org_scope(Organization.objects.create(slug=f"not-{timezone.now():%s%f}").id):
        assert breaker.state("kb").position == "closed"


def test_a_success_starts_the_count_again(org, server):
    for answer in (down, down, stand_ins.rest, down, down):
        (refusal if answer is down else search)(playing("rest", server, answer))
    assert (breaker.state("kb").position, breaker.state("kb").failures) == ("closed", 2)


def test_half_open_lets_one_trial_through_and_its_success_closes(tripped):
    release = threading.Event()
    with later():
        assert breaker.state("kb").position == "half_open"
        trial = around(lambda: release.wait(30) and []).begin(CHARGE, limit=1)
        assert refusal(tripped) == "The store answered with HTTP 503."
        assert breaker.state("kb").failures == FAILURES_TO_OPEN
        release.set()
        assert trial() == []
        assert breaker.state("kb").position == "closed"


def test_of_two_workers_that_saw_it_half_open_one_gets_the_trial(tripped):
    first, second = (availability.outage(breaker.dependency("kb")) for _ in range(2))
    assert [availability.take_trial(first), availability.take_trial(second)] == [True, False]


def test_a_failed_trial_opens_it_again(tripped, server):
    with later():
        refusal(tripped)
        refusal(tripped)
        assert (breaker.state("kb").position, len(server.requests)) == ("open", FAILURES_TO_OPEN + 1)


def test_a_search_that_hangs_is_abandoned(org, monkeypatch):
    monkeypatch.setattr(breaker, "GRACE", 0)
    release = threading.Event()
    with pytest.raises(ConnectorUnavailableError, match="did not end"):
        around(release.wait, timeout=0.05).search(CHARGE, limit=1)
    release.set()
    assert breaker.state("kb").failures == 1


def test_a_search_has_its_secrets_without_a_database_connection_of_its_own(org):
    seen = []
    around(lambda: seen.extend([reveal("${KB_TOKEN}"), connection.connection]) or []).search(CHARGE, limit=1)
    assert seen == [SECRET, None]


def test_a_fault_is_a_refusal_and_its_words_are_kept_out(org, caplog):
    with pytest.raises(ConnectorUnavailableError, match="unexpected KeyError") as caught:
        around(raising(KeyError(CHARGE))).search(CHARGE, limit=1)
    assert "KeyError" in caplog.text
    assert CHARGE not in caplog.text + caught.value.message


def test_a_secret_in_a_message_is_replaced_by_its_name(org):
    with pytest.raises(ConnectorUnavailableError):
        around(raising(ConnectorUnavailableError(f"No {SECRET} here."))).search(CHARGE, limit=1)
    assert breaker.state("kb").message == "No ${KB_TOKEN} here."


@pytest.mark.parametrize(("error", "failures"), [(BusyError(), 1), (ModelUnavailableError("No model."), 0)])
def test_a_fault_of_our_own_never_opens_it(org, error, failures):
    for _ in range(FAILURES_TO_OPEN):
        with pytest.raises(type(error) if not failures else ConnectorUnavailableError):
            around(raising(error)).search(CHARGE, limit=1)
    assert breaker.state("kb").failures == failures


def test_a_refused_claim_is_graded_again_once_the_probe_finds_the_store_back(newcomer, server):
    config = playing("rest", server, down)
    newcomer.apply([{"id": "articles", "connector": "kb"}], connectors=[config], environ={"KB_TOKEN": SECRET})
    record = newcomer.verify(CHARGE)
    assert (grades(record), record["claims"][0]["reason"]) == (["refused"], "connector_unavailable")
    newcomer.work("probe_connector")
    assert not newcomer.standing(record)["claims"][0]["stale"]

    server.answer = stand_ins.rest
    newcomer.work("probe_connector", early=True)
    assert newcomer.standing(record)["claims"][0]["stale"]
    assert grades(newcomer.refreshed(record)) == ["verified"]
