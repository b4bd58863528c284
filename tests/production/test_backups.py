import base64

import pytest

from tests.production.calls import checked_export, org_file, trust_of, verify
from tests.stack.processes import wait_until
from tests.stack.production import Installation
from tests.tenants import CHARGE, SWITCH
from truthlock.proofs.checkpoints import check_growth, open_checkpoint

pytestmark = pytest.mark.service


def furnish(site, receiver):
    """Return a key, a record and a checkpoint of a running installation that also has a secret."""
    site.environ["HOOK"] = base64.b64encode(bytes(32)).decode()
    api = site.create_org(org_file("plant", webhooks=[{"id": "hook", "url": receiver.url, "secret": "${HOOK}"}]))
    site.serve()
    return api.headers["Authorization"].split()[1], verify(api, CHARGE), api.get("/orgs/plant/log/checkpoint").text


def carries_on(site, receiver, key, record, note):
    api = site.client(key)
    newer = verify(api, SWITCH)
    trust = trust_of(api, "plant")
    assert [checked_export(api, exported, trust).claims[0].grade for exported in (record, newer)] == ["verified"] * 2
    old = open_checkpoint(note, trust)
    new = open_checkpoint(api.get("/orgs/plant/log/checkpoint").text, trust)
    path = api.get(f"/orgs/plant/log/consistency?from={old.size}&to={new.size}").json()["path"]
    check_growth(old, new, [bytes.fromhex(node) for node in path])
    wait_until(lambda: any(newer["id"].encode() in request.body for request in receiver.requests), "a signed webhook")


def test_a_running_embedded_installation_is_backed_up_and_restored(embedded, server, tmp_path):
    before = furnish(embedded, server)
    embedded.output("backup", tmp_path / "backup")
    assert "has organizations already" in embedded.run("restore", tmp_path / "backup").stderr
    with Installation() as other:
        other.output("restore", tmp_path / "backup")
        other.serve()
        carries_on(other, server, *before)


def test_an_installation_moves_to_production_and_back(embedded, production, server, tmp_path):
    before = furnish(embedded, server)
    assert "Set TRUTHLOCK_SECRET_KEY" in production.run("restore", embedded.home).stderr
    production.environ["TRUTHLOCK_SECRET_KEY"] = (embedded.home / "secret-key").read_text()
    production.output("restore", embedded.home)
    production.work("--processes", 1)
    production.serve()
    carries_on(production, server, *before)
    assert production.run("doctor").returncode == 0
    production.output("backup", tmp_path / "backup")
    with Installation() as back:
        back.output("restore", tmp_path / "backup")
        back.serve()
        carries_on(back, server, *before)


def test_a_backup_that_lacks_a_snapshot_is_neither_made_nor_restored(embedded, server, tmp_path):
    furnish(embedded, server)
    next(embedded.home.glob("orgs/*/snapshots/*/*")).unlink()
    assert "cites, is missing" in embedded.run("backup", tmp_path / "backup").stderr
    with Installation() as other:
        assert "Nothing was restored" in other.run("restore", embedded.home).stderr
