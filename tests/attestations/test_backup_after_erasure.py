"""A backup answers for every snapshot that a record cites, however an erasure of another record ended."""

from unittest import mock

import pytest
from django.db import connection

from interfaces.operations.backups import back_up
from interfaces.operations.schema import ensure_database
from orgs.scope import current_org_id
from tests.released import RELEASES
from tests.released.homes import moved_into, unpack
from tests.tenants import CHARGE, Tenant, source
from truthlock.core.errors import ConflictError


@pytest.fixture
def home(database, grader, tmp_path):
    """An installation of this test's own, since a backup takes in every organization."""
    if connection.vendor != "sqlite":
        pytest.skip("a home folder is SQLite")
    with moved_into(folder := unpack(RELEASES[-1], tmp_path / "home")):
        ensure_database()
        yield folder


def test_a_shared_snapshot_is_required_after_an_erasure_that_was_cut_short(home, tmp_path):
    tenant = Tenant()
    tenant.apply([source()], hierarchy={"request_documents": {}})
    erased = tenant.verify(CHARGE, documents=[{"text": "It holds 4.2 kg."}])
    kept = tenant.verify(CHARGE)
    with mock.patch("orgs.infra.storage.FolderStorage.delete", side_effect=SystemExit), pytest.raises(SystemExit):
        tenant.post(f"verifications/{erased['id']}/erase")
    tenant.work("purge")
    back_up(tmp_path / "whole")

    shared = kept["claims"][0]["evidence"][0]["sha256"]
    with tenant.scope():
        next(home.glob(f"orgs/{current_org_id()}/snapshots/*/{shared}")).unlink()
    with pytest.raises(ConflictError, match=f"{shared}, which the record {kept['id']} cites, is missing"):
        back_up(tmp_path / "lacking")
