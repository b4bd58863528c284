from datetime import timedelta

import pytest
import time_machine
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from orgs.jobs.queue import enqueue
from orgs.models import Delivery, Event
from reliance import retention
from reliance.models import RelianceCheck
from tests.orgs.test_webhooks import subscribe
from tests.tenants import CHARGE, source


def forget(tenant, days):
    with time_machine.travel(timezone.now() + timedelta(days=days)), tenant.scope():
        enqueue("forget_activity")
        tenant.work("forget_activity")


def checked(tenant):
    return [check["verification"] for check in tenant.get("reliance-checks")["results"]]


def test_checks_are_kept_for_two_years_or_while_their_record_is_on_hold(newcomer, monkeypatch):
    monkeypatch.setattr(retention, "ROWS_PER_JOB", 2)
    newcomer.apply([source()])
    plain = newcomer.verify(CHARGE)
    held = newcomer.verify(CHARGE)
    newcomer.call("PUT", f"verifications/{held['id']}/legal-hold")
    for record in (plain, plain, plain, held):
        newcomer.decision("act", record)
    forget(newcomer, days=729)
    assert len(checked(newcomer)) == 4
    forget(newcomer, days=731)
    assert checked(newcomer) == [held["id"]]
    assert newcomer.check(newcomer.export(plain))


def test_an_event_is_kept_until_it_has_been_delivered(newcomer, server):
    subscribe(newcomer, server.url)
    newcomer.verify(CHARGE)
    forget(newcomer, days=731)
    with newcomer.scope():
        assert [event.type for event in Event.objects.all()] == ["verification.completed"]
        newcomer.work("deliver")
        forget(newcomer, days=731)
        assert (Event.objects.count(), Delivery.objects.count()) == (0, 0)


def test_a_check_cannot_be_edited(newcomer):
    newcomer.apply([source()])
    newcomer.decision("act", newcomer.verify(CHARGE))
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        connection.cursor().execute(f"UPDATE {RelianceCheck._meta.db_table} SET decision = 'deny'")
