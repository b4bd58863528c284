"""The ingest job, as the API uses it in production and as release 1.0.0 left it queued."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from connectors import reading
from connectors.index import documents, tasks
from hierarchies.services import arrange_tiers
from hierarchies.spec import HIERARCHY, SourceFacts, Tier
from hierarchies.uploads import start_upload, start_uploads
from orgs.infra import storage
from orgs.infra.blobs import BlobStore
from orgs.jobs import watched_jobs
from orgs.models import StorageUse, WatchedJob
from orgs.roles import SYSTEM
from tests.console.visitors import Visitor
from tests.hierarchies.test_sources import upload
from tests.interfaces.cli.conftest import truthlock  # noqa: F401
from tests.tenants import UNKNOWN, problem, source
from truthlock.core.errors import NoRoomError
from truthlock.core.schema import parse


@pytest.fixture(params=["embedded", "production"])
def site(request, tenant, monkeypatch):
    """In production, a worker takes the job while the request waits."""

    def work_meanwhile(look, *rest):
        tenant.work(tasks.KIND)
        return look()

    if request.param == "production":
        monkeypatch.setattr(tasks, "settings", SimpleNamespace(REDIS_URL="redis://workers"))
        monkeypatch.setattr(tasks, "notifications", SimpleNamespace(wait_for=work_meanwhile))
    return tenant


def stored_files():
    return set(storage.installed().keys("orgs/"))


def stored_bytes(tenant):
    with tenant.scope():
        return StorageUse.objects.get().stored_bytes


def test_an_upload_is_searchable_and_charged_once(site):
    before = stored_bytes(site)
    assert [upload(site, f"{name}.txt", UNKNOWN.encode(), id=name).status_code for name in "ab"] == [201, 201]
    assert stored_bytes(site) == before + len(UNKNOWN)
    assert site.verify(UNKNOWN)["grade"] == "verified"


@pytest.mark.parametrize(
    ("name", "data", "refusal"),
    [
        ("cut.pdf", b"%PDF-1.4 and no more", (422, "damaged_document")),
        ("blank.txt", b" ", (422, "no_text")),
        # It is within the limit until it is stored as UTF-8.
        ("long.txt", ("冷媒" * 2_000).encode("utf-16"), (413, "limit_exceeded")),
    ],
    ids=["damaged", "blank", "long"],
)
def test_a_refusal_keeps_its_status_and_code_and_leaves_no_file(site, settings, name, data, refusal):
    settings.LIMITS = replace(settings.LIMITS, file_bytes=10_000)
    before = stored_files()
    assert problem(upload(site, name, data)) == refusal
    assert stored_files() == before


def test_no_document_comes_in_past_the_quota(site, settings):
    settings.LIMITS = replace(settings.LIMITS, stored_bytes=stored_bytes(site) + 5)
    before = stored_files()
    reply = upload(site, "weights.txt", UNKNOWN.encode())
    assert (problem(reply), "Retry-After" in reply) == ((429, "storage_full"), True)
    with pytest.raises(NoRoomError):
        site.apply([source(), source("weights", UNKNOWN)])
    assert stored_files() == before


LEGACY = "Le café est préparé à côté de la fenêtre. La crème brûlée coûte déjà très cher en été.".encode("cp1252")
GUESSED = "does not name its encoding"


def test_a_notice_is_shown_with_its_source_and_outlives_a_new_reading(site, monkeypatch, truthlock):  # noqa: F811
    [notice] = upload(site, "menu.txt", LEGACY).json()["notices"]
    assert (notice["page"], GUESSED in notice["message"]) == (None, True)
    assert notice["message"] in Visitor(site, "auditor").open("source", "upload").text
    monkeypatch.setattr(reading, "VERSION", reading.VERSION + 1)
    assert truthlock("reindex", "--org", site.slug)[1] == "Indexed 2 documents again.\n"
    assert [listed["notices"] for listed in site.get("sources")["results"]] == [[], [notice]]


def test_apply_prints_the_notices_of_new_documents(newcomer, truthlock, tmp_path):  # noqa: F811
    (tmp_path / "menu.txt").write_bytes(LEGACY)
    path = tmp_path / "org.json"
    path.write_text(json.dumps(newcomer.file([{"id": "menu", "file": "menu.txt"}])))
    for options in ["--dry-run"], []:
        assert f"! source menu: The file {GUESSED}" in truthlock("apply", path, *options)[1]
    assert truthlock("apply", path)[1] == "No changes.\n"


def test_jobs_that_the_first_release_queued_finish(tenant):
    document = documents.ManagedDocument(reading.from_text("The fan is blue."), "Fans")
    with tenant.scope():
        content = {"sha256": documents.ORIGINALS.put(document.content.data), "format": "markdown"}
        watched_jobs.start("index_document", document.key, actor=SYSTEM, title="Fans", content=content)
        watched_jobs.start(
            "read_upload",
            "weights",
            actor=SYSTEM,
            facts={"id": "weights", "title": "Weights", "revision": "1", "effective": "2025-01-01"},
            blob=BlobStore("uploads").put(bytes(16) + UNKNOWN.encode()),
            format="text",
            tier="Tier 1",
            supersedes=[],
            replace=False,
            version=1,
        )
    tenant.work("index_document", "read_upload")
    with tenant.scope():
        assert [job.status for job in WatchedJob.objects.all()] == ["done", "done"]
        assert documents.is_current(document.key)
    assert tenant.verify(UNKNOWN)["grade"] == "verified"


@pytest.mark.parametrize(
    ("names", "holders"),
    [(["Tier 1", "Manuals"], ["Manuals"]), (["Tier 2", "Tier 1"], ["Tier 2"]), (["Manuals", "Tier 1"], [])],
    ids=["renamed", "moved", "renamed and moved"],
)
def test_an_upload_follows_its_tier_where_that_is_certain(newcomer, names, holders):
    newcomer.apply([], [])
    facts = parse(SourceFacts, {"id": "weights", "title": "Weights", "revision": "1", "effective": "2025-01-01"})
    with newcomer.scope():
        start_upload(facts, reading.from_text(UNKNOWN), tier="Tier 2", replace=False, actor=SYSTEM)
        arrange_tiers([(None, Tier(name=name)) for name in names], actor=SYSTEM)
    newcomer.work("read_upload")
    with newcomer.scope():
        assert [tier.name for tier in HIERARCHY.current().spec.tiers if tier.sources] == holders


def send(tenant, *names):
    """Each is a document of 1,000 bytes."""
    uploads = [(parse(SourceFacts, {"id": name, "title": name}), reading.from_text("Fan. " * 200)) for name in names]
    with tenant.scope():
        start_uploads(uploads, tier="Tier 1", replace=False, actor=SYSTEM)


@pytest.mark.parametrize(
    ("limit", "code"), [("stored_bytes", "storage_full"), ("unfinished_bytes", "queue_full"), ("count", "queue_full")]
)
def test_waiting_uploads_take_room_and_a_refused_batch_leaves_nothing(
    tenant, outsider, settings, monkeypatch, limit, code
):
    if limit == "count":
        monkeypatch.setattr(tasks, "MOST_WAITING", 3)
    else:
        used = stored_bytes(tenant) if limit == "stored_bytes" else 0
        settings.LIMITS = replace(settings.LIMITS, **{limit: used + 3_500})
    send(tenant, "a", "b")
    before = stored_files()
    with pytest.raises(NoRoomError) as refused:
        send(tenant, "c", "d")
    assert (refused.value.code, refused.value.status, stored_files()) == (code, 429, before)
    send(outsider, "a")
    send(tenant, "c")
    tenant.work("read_upload")
    assert len(tenant.get("sources")["results"]) == 4


def test_an_empty_queue_takes_uploads_of_any_size(tenant, settings):
    settings.LIMITS = replace(settings.LIMITS, unfinished_bytes=1)
    for names in "ab", "cd":
        send(tenant, *names)
        tenant.work("read_upload")
    assert len(tenant.get("sources")["results"]) == 5
