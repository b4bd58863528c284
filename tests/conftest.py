"""Tests commit for real, to one database. Each makes its own organization, so tenancy is what keeps them apart."""

import datetime
import gc
import os
from unittest import mock

import pytest
import time_machine
from hypothesis import settings
from hypothesis.internal.constants_ast import Constants

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """A run on PostgreSQL leaves out the tests that use no database, since they would only do the same again."""
    if os.environ.get("TRUTHLOCK_TEST_DATABASE") == "postgres":
        items[:] = [item for item in items if "database" in item.fixturenames]


def pytest_collection_finish():
    """All that is imported by now lives to the end, and searching it for garbage again and again is slow."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_runtest_setup(item):
    """Once tests that need real servers are asked for, a server that is missing fails them."""
    if item.get_closest_marker("service") and not os.environ.get("TRUTHLOCK_TEST_SERVICES"):
        pytest.skip("needs real servers or a browser: run `make test-services`")


@pytest.fixture(scope="session", autouse=True)
def real_time_for_s3():
    """Some tests travel in time, and S3 refuses a request from another day."""
    hatch = time_machine.escape_hatch

    def now():
        return (hatch.datetime if hatch.is_travelling() else datetime).datetime.now(datetime.UTC)

    with mock.patch("botocore.auth.get_current_datetime", now):
        yield


@pytest.fixture(scope="session", autouse=True)
def same_examples_in_every_run():
    """Whatever its seed, Hypothesis also draws the literals of each module that an earlier test happened to import."""
    with mock.patch("hypothesis.internal.conjecture.providers._get_local_constants", Constants):
        yield


@pytest.fixture(scope="session")
def migrated_database(django_db_blocker):
    from interfaces.operations.schema import ensure_database

    with django_db_blocker.unblock():
        ensure_database()
        yield


@pytest.fixture(scope="module")
def database(migrated_database):
    """A module's organizations are retired after it, or thousands of them would slow the tests that come later."""
    from django.db import connection

    from orgs.models import Organization

    yield
    Organization.objects.update(active=False)
    if connection.vendor == "sqlite":  # Each new connection parses the whole schema.
        with connection.cursor() as cursor:
            cursor.execute("SELECT name FROM sqlite_master WHERE name LIKE 'passage_terms_%' AND sql LIKE '%VIRTUAL%'")
            for (table,) in cursor.fetchall():
                cursor.execute(f"DROP TABLE {table}")


@pytest.fixture
def grader():
    from tests.doubles import GRADER

    GRADER.reset()
    yield GRADER
    GRADER.reset()


@pytest.fixture
def newcomer(database, grader):
    """An organization that has not been applied yet."""
    from tests.tenants import Tenant

    return Tenant()


@pytest.fixture
def tenant(newcomer):
    """An organization with one manual."""
    from tests.tenants import source

    newcomer.apply([source()])
    return newcomer


@pytest.fixture
def outsider(database):
    from tests.tenants import Tenant, source

    other = Tenant()
    other.apply([source("terms", "Invoices are due in 30 days.")])
    return other


@pytest.fixture
def server():
    from tests.doubles import Server

    with Server() as running:
        yield running
