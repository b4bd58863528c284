"""The metrics of connectors and verdicts, as Prometheus reads them."""

import threading
import time
from collections import Counter

import pytest
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from tests.connectors.outside import stand_ins
from tests.connectors.outside.kit import connector
from tests.connectors.outside.rigs import playing
from tests.tenants import CHARGE, UNKNOWN, grades
from truthlock.core.metrics import confidence_band


@pytest.fixture
def scrape(settings):
    settings.METRICS_TOKEN = "token"
    return lambda: Client().get("/metrics", headers={"Authorization": "Bearer token"}).content.decode()


def values(text, name, *labels):
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    named = [sample for sample in samples if sample.name == name]
    assert all(set(sample.labels) == set(labels) for sample in named)
    return Counter({tuple(sample.labels[label] for label in labels): sample.value for sample in named})


def growth(before, after, name, *labels):
    return values(after, name, *labels) - values(before, name, *labels)


def test_each_call_is_timed_under_its_type_and_outcome(newcomer, server, scrape):
    store = playing("rest", server, stand_ins.rest) | {"id": "private-kb", "timeout": 0.5, "headers": {}}
    newcomer.apply([{"id": "kb", "connector": "private-kb"}], connectors=[store])
    before = scrape()
    for answer in (stand_ins.rest, lambda request: (500, {}), lambda request: time.sleep(0.7)):
        server.answer = answer
        newcomer.verify(CHARGE)
    after = scrape()
    calls = growth(before, after, "truthlock_connector_seconds_count", "type", "outcome")
    assert calls == {("rest", "success"): 1, ("rest", "error"): 1, ("rest", "timeout"): 1}
    assert growth(before, after, "truthlock_connector_seconds_sum", "type", "outcome")["rest", "timeout"] >= 0.5
    totals = growth(before, after, "truthlock_connector_calls_total", "type", "outcome")
    assert totals == {("rest", "answered"): 1, ("rest", "failed"): 2}
    assert growth(before, after, "truthlock_verdicts_total", "grade", "confidence")["refused", "none"] == 2
    assert not any(private in after for private in (newcomer.slug, "private-kb", "refrigerant"))


def test_a_call_is_not_charged_for_the_time_until_its_result_is_collected(tenant, server, scrape):
    before = scrape()
    with tenant.scope():
        running = set(threading.enumerate())
        finish = connector(playing("rest", server, stand_ins.rest), headers={}).begin(CHARGE, limit=1)
        with pytest.MonkeyPatch.context() as patch:
            for thread in set(threading.enumerate()) - running:
                if thread.is_alive():  # A thread is listed from just before it starts.
                    thread.join(10)
            later = time.monotonic() + 1000
            patch.setattr(time, "monotonic", lambda: later)
            assert finish()
    assert 0 < growth(before, scrape(), "truthlock_connector_seconds_sum", "type", "outcome")["rest", "success"] < 1000


def test_verdicts_are_counted_by_grade_and_confidence(tenant, scrape):
    before = scrape()
    record = tenant.verify(f"{CHARGE} {UNKNOWN} {CHARGE.replace('4.2', '5.1')}")
    assert grades(record) == ["verified", "unconfirmed", "contradicted"]
    tenant.invalidate(record)  # It signs the claims again, and grades none.
    counted = growth(before, scrape(), "truthlock_verdicts_total", "grade", "confidence")
    assert counted == {("verified", "high"): 1, ("unconfirmed", "low"): 1, ("contradicted", "low"): 1}


def test_the_bands_meet_where_the_manual_says():
    bands = [confidence_band(support) for support in (None, 0, 0.4999, 0.5, 0.7999, 0.8, 1)]
    assert bands == ["none", "low", "low", "medium", "medium", "high", "high"]
