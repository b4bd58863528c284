import re
from datetime import UTC, datetime, timedelta

import time_machine

from tests.tenants import CHARGE, source, visit

START = datetime(2026, 3, 1, 12, 0, 0, 400_000, UTC)


def address(record):
    return f"/verify/{record['attestation']['verify_code']}"


def test_each_time_in_the_history_gives_the_standing_beside_it(newcomer):
    with time_machine.travel(START, tick=False) as clock:
        newcomer.apply([source()])
        record = newcomer.verify(CHARGE)
        clock.shift(timedelta(minutes=1))
        newcomer.invalidate(record)
    times = re.findall(r"2026, ([\d:]+) UTC</time>", visit(address(record), "text/html").text)
    assert [visit(f"{address(record)}?at=2026-03-01T{time}").json()["grade"] for time in times] == [
        "verified",
        "refused",
    ]


def test_an_erasure_after_an_invalidation_is_told(tenant):
    tenant.invalidate(record := tenant.verify(CHARGE))
    assert "have been erased" not in visit(address(record), "text/html").text
    tenant.post(f"verifications/{record['id']}/erase", {})
    assert "have been erased" in visit(address(record), "text/html").text
