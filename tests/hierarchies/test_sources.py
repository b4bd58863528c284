import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.tenants import CHARGE, UNKNOWN, problem, source

NEW = source("manual-2", CHARGE.replace("4.2", "3.9"), tier="Tier 1", effective="2025-09-01")


def currencies(tenant):
    return {listed["id"]: listed["currency"] for listed in tenant.get("sources")["results"]}


def upload(tenant, name, data, **fields):
    form = {"id": "upload", "tier": "Tier 1", "revision": "1", "effective": "2025-01-01", **fields}
    headers = {"Authorization": f"Bearer {tenant.key('operator')}", "Idempotency-Key": name}
    return Client().post("/api/v1/sources", form | {"file": SimpleUploadedFile(name, data)}, headers=headers)


def test_a_new_revision_supersedes_the_old_in_one_step(tenant):
    record = tenant.verify(CHARGE)
    tenant.post("sources", NEW | {"supersedes": ["manual"]}, role="operator")
    assert currencies(tenant) == {"manual": "superseded", "manual-2": "in_force"}
    assert tenant.refreshed(record)["grade"] == "contradicted"


def test_an_uploaded_file_is_searchable_when_the_reply_arrives(tenant):
    replies = [upload(tenant, "weights.txt", UNKNOWN.encode("utf-16")) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [201, 201]
    assert tenant.verify(UNKNOWN)["grade"] == "verified"


@pytest.mark.parametrize(("name", "data"), [("broken.pdf", b"%PDF-1.4 and no more"), ("empty.txt", b" ")])
def test_a_file_with_no_usable_text_changes_nothing(tenant, name, data):
    assert upload(tenant, name, data).status_code == 422
    assert tenant.get("hierarchy")["version"] == 1


def test_a_source_is_superseded_only_once_a_successor_is_effective(tenant):
    tenant.post("sources", NEW | {"effective": "2999-01-01"})
    tenant.post("sources/manual/supersede", {"by": ["manual-2"]})
    assert currencies(tenant) == {"manual": "in_force", "manual-2": "not_yet_effective"}
    tenant.post("sources", NEW | {"id": "manual-3", "supersedes": ["manual-2"]})
    assert currencies(tenant)["manual"] == "superseded"


def test_mistakes_are_refused_by_name(tenant):
    tenant.post("sources", NEW | {"supersedes": ["manual"]})
    assert problem(tenant.call("POST", "sources", NEW)) == (409, "source_exists")
    assert tenant.call("POST", "sources", NEW | {"id": "x", "tier": "Other"}).json()["field"] == "tier"
    assert "cycle" in tenant.call("POST", "sources/manual-2/supersede", {"by": ["manual"]}).json()["detail"]
    assert problem(tenant.call("DELETE", "sources/manual-2")) == (409, "source_in_use")


def test_a_record_pins_a_version_that_stays_readable(tenant):
    pin = tenant.export(tenant.verify(CHARGE))["attestations"][0]["leaves"][0]["hierarchy"]
    assert tenant.call("DELETE", "sources/manual").status_code == 204
    pinned = tenant.get(f"hierarchy?version={pin['version']}")
    assert (pinned["sha256"], pinned["tiers"][0]["sources"]) == (pin["sha256"], ["manual"])
    assert tenant.get("hierarchy")["tiers"][0]["sources"] == []


def test_correcting_a_source_does_not_put_it_back_in_force(tenant):
    tenant.post("sources", NEW | {"supersedes": ["manual"]})
    corrected = source(title="Manual, corrected", tier="Tier 1")
    assert tenant.call("PUT", "sources/manual", corrected).json()["currency"] == "superseded"
    assert tenant.call("PUT", "sources/manual", corrected | {"superseded_by": []}).json()["currency"] == "in_force"
