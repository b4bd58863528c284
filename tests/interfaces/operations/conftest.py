from contextlib import contextmanager

import pytest
from django.db import connection

from interfaces.operations.schema import ensure_database
from tests.interfaces.cli.conftest import truthlock  # noqa: F401
from tests.released import RELEASES
from tests.released.homes import moved_into, unpack
from tests.tenants import Tenant, source


@pytest.fixture(autouse=True)
def own_machine(database, grader, tmp_path, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("a home folder is SQLite")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture(scope="session")
def empty_database(migrated_database, tmp_path_factory):
    """Migrating from nothing is slow, so it is done once."""
    home = tmp_path_factory.mktemp("empty")
    (home / "secret-key").write_text("k" * 64)
    with moved_into(home):
        ensure_database()
    return (home / "truthlock.sqlite3").read_bytes()


@pytest.fixture
def new_home(tmp_path, empty_database):
    """Move into an empty installation, with a secret key of its own."""

    @contextmanager
    def move(name="restored"):
        (home := tmp_path / "homes" / name).mkdir(parents=True, exist_ok=True)
        (home / "secret-key").write_text(name * 32)
        (home / "truthlock.sqlite3").write_bytes(empty_database)
        with moved_into(home):
            yield home

    return move


@pytest.fixture
def home(new_home):
    """An installation of this test's own, since these commands take in every organization."""
    with new_home("first") as folder:
        yield folder


@pytest.fixture
def plant(home):
    tenant = Tenant()
    tenant.apply([source()], hierarchy={"request_documents": {}})
    tenant.key()
    return tenant


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def old_home(request, tmp_path):
    """A home folder as a release left it."""
    return unpack(request.param, tmp_path / "old" / "home")


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backups" / "monday"
