"""A full disk shows in the reply, the log and /health."""

import errno
import logging
import os
import shutil
from unittest import mock

import pytest
from django.db import connection

from interfaces.web.logs import PlainFormatter
from orgs.infra import disk
from tests.tenants import CHARGE, problem, visit

NO_SPACE = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.fixture(autouse=True)
def forgotten_afterwards():
    yield
    disk._lately.clear()


@pytest.mark.slow
def test_health_fails_while_the_home_has_no_space(truthlock, home, caplog):
    with mock.patch("shutil.disk_usage", return_value=shutil.disk_usage(home)._replace(free=4096)):
        assert problem(visit("/health")) == (503, "unavailable")
        assert visit("/health/live").status_code == 200
        assert disk.FULL in truthlock("doctor", "--no-models")[1]
    assert disk.FULL in caplog.text
    assert visit("/health").status_code == 200


def test_a_database_that_cannot_grow_gives_503(plant, caplog):
    check = {"operation": "display", "verification": plant.verify(CHARGE)["id"]}
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA max_page_count=1")  # SQLite takes it to mean the present size.
    replies = (plant.call("POST", "reliance-checks", check) for _ in range(500))
    refused = next(reply for reply in replies if reply.status_code != 200)
    assert (refused.status_code, refused.json()["detail"]) == (503, disk.FULL)
    assert disk.FULL in caplog.text
    assert visit("/health").status_code == 503


def test_work_waits_for_space_for_its_snapshots(plant, caplog):
    with mock.patch("orgs.infra.storage.write_whole", side_effect=NO_SPACE):
        record = plant.verify(CHARGE)
    assert (record["status"], visit("/health").status_code, disk.FULL in caplog.text) == ("running", 503, True)
    plant.work("verify", early=True)
    assert plant.standing(record)["grade"] == "verified"


@pytest.mark.parametrize(("error", "is_space"), [(NO_SPACE, True), (OSError(errno.EACCES, "Denied"), False)])
def test_the_log_says_when_an_error_came_of_space(error, is_space):
    record = logging.makeLogRecord({"msg": "It failed.", "exc_info": (OSError, error, None)})
    assert (disk.FULL in PlainFormatter().format(record)) is is_space
