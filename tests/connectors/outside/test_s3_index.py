"""A bucket with too many documents for a search to read, as an organization meets it. Here that is more than two."""

from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from connectors.models import BucketIndex, BucketObject
from connectors.outside import breaker
from connectors.outside.s3 import index, indexing, words
from hierarchies.spec import HIERARCHY
from orgs.models import Job
from tests.connectors.outside.stand_ins import bucket
from tests.connectors.outside.test_s3 import fetched
from tests.console.visitors import Visitor
from tests.doubles import Server
from tests.tenants import CHARGE, SWITCH, UNKNOWN, Tenant

DATED = {"x-amz-meta-effective": "2025-03-01", "x-amz-meta-revision": "1"}
OTHER_CHARGE = CHARGE.replace("4.2", "3.8")


def held(text, **metadata):
    return text.encode(), DATED | {f"x-amz-meta-{name}": value for name, value in metadata.items()}


def connect(tenant, server, **settings):
    config = {"id": "files", "type": "s3", "url": server.url, "bucket": "files"} | settings
    tenant.apply([{"id": "files", "connector": "files"}], connectors=[config])


def listings(server):
    return sum("list-type" in request.path for request in server.requests)


def later(seconds):
    return time_machine.travel(timezone.now() + timedelta(seconds=seconds))


def outage(tenant):
    with tenant.scope():
        return breaker.state("files")


def tables_of(tenant):
    with tenant.scope():
        return {f"bucket_words_{index_id.hex}" for index_id in BucketIndex.objects.values_list("pk", flat=True)}


@pytest.fixture
def objects(server, monkeypatch):
    monkeypatch.setattr(indexing, "FEW_DOCUMENTS", 2)
    monkeypatch.setattr("connectors.index.ranking.CANDIDATES", 8)
    stored = {f"sheet-{number:02}.md": held(f"Crate {number} is blue.") for number in range(20)}
    stored["x/manual.md"] = held(CHARGE)
    server.answer = bucket(stored, page=1_000)
    return stored


@pytest.fixture
def indexed(newcomer, server, objects):
    connect(newcomer, server)
    newcomer.work()
    server.requests.clear()
    return newcomer


def test_claims_are_refused_until_the_index_is_whole(newcomer, server, objects, monkeypatch):
    objects["a.md"] = held(CHARGE)  # Among the first to be read.
    connect(newcomer, server)
    record = newcomer.verify(CHARGE)
    assert (record["grade"], record["claims"][0]["reason"]) == ("refused", "connector_unavailable")
    assert outage(newcomer).message == "The bucket is being indexed: 8 of 22 documents are read."
    assert "8 of 22 documents" in Visitor(newcomer, "operator").open("connector", "files").text

    monkeypatch.setattr("hierarchies.indexes.SLICE_SECONDS", 0)
    newcomer.work("index_bucket")
    assert sorted(fetched(server)) == sorted(key.rpartition("/")[2] for key in objects)
    newcomer.work("probe_connector", early=True)
    assert newcomer.refreshed(record)["grade"] == "verified"


def test_a_search_lists_nothing_and_fetches_only_what_the_index_points_at(indexed, server):
    assert indexed.verify(CHARGE)["grade"] == "verified"
    assert listings(server) == 0
    assert "manual.md" in fetched(server)
    assert len(fetched(server)) <= 9


def test_new_changed_and_deleted_objects_are_noticed_within_a_minute(indexed, objects):
    assert [indexed.verify(claim)["grade"] for claim in (CHARGE, SWITCH)] == ["verified", "unconfirmed"]
    objects["x/manual.md"] = held(OTHER_CHARGE)
    objects["x/switch.md"] = held(SWITCH)
    with later(61):
        assert [indexed.verify(claim)["grade"] for claim in (CHARGE, SWITCH)] == ["contradicted", "verified"]
    del objects["x/switch.md"]
    with later(125):
        assert indexed.verify(SWITCH)["grade"] == "unconfirmed"


def test_while_claims_keep_coming_a_job_does_the_listing(indexed, server, objects):
    objects["x/switch.md"] = held(SWITCH)
    with later(40):
        indexed.verify(CHARGE)
        assert listings(server) == 0
        indexed.work("index_bucket")
    with later(65):
        assert indexed.verify(SWITCH)["grade"] == "verified"
    assert listings(server) == 1


@pytest.mark.parametrize(
    ("now_held", "grade"),
    [(None, "unconfirmed"), (held(OTHER_CHARGE), "contradicted"), (held(CHARGE, expires="2025-04-01"), "unconfirmed")],
)
def test_an_object_that_is_not_as_indexed_is_noticed_when_it_is_fetched(indexed, objects, now_held, grade):
    del objects["x/manual.md"]
    objects.update({"x/manual.md": now_held} if now_held else {})
    assert indexed.verify(CHARGE)["grade"] == grade


def test_a_listing_that_is_too_old_never_serves(indexed, server):
    assert indexed.verify(CHARGE)["grade"] == "verified"
    server.answer = lambda request: (500, b"")
    with later(61):
        assert indexed.verify(CHARGE)["grade"] == "refused"


def test_the_time_can_be_set_and_changing_it_reads_nothing_again(indexed, server, objects):
    connect(indexed, server, relist_seconds=0)
    indexed.work()
    objects["x/switch.md"] = held(SWITCH)
    assert indexed.verify(SWITCH)["grade"] == "verified"
    assert "sheet-19.md" not in fetched(server)


def test_old_revisions_do_not_crowd_out_the_one_in_force(newcomer, server, objects):
    objects |= {f"old-{number}.md": held(CHARGE, expires="2025-04-01") for number in range(10)}
    objects["x/manual.md"] = held(f"{OTHER_CHARGE} It is weighed on the dock scale by the night shift.")
    connect(newcomer, server)
    newcomer.work()
    assert newcomer.verify(CHARGE)["grade"] == "contradicted"


def test_one_unreadable_document_refuses_every_claim_until_it_is_excluded(newcomer, server, objects):
    objects["a.pdf"] = (b"not one", {})
    connect(newcomer, server)
    newcomer.work()
    assert newcomer.verify(CHARGE)["grade"] == "refused"
    assert outage(newcomer).message.startswith("a.pdf: The file is empty, damaged")
    connect(newcomer, server, exclude=["*.pdf"])
    assert newcomer.verify(CHARGE)["grade"] == "verified"


def test_indexing_goes_on_after_an_outage(newcomer, server, objects):
    answer = server.answer
    server.answer = lambda request: (503, b"") if "sheet-12" in request.path else answer(request)
    connect(newcomer, server)
    newcomer.work()
    assert newcomer.verify(CHARGE)["grade"] == "refused"
    assert outage(newcomer).message == "S3 answered with HTTP 503."
    server.answer = answer
    newcomer.work("index_bucket", early=True)
    assert newcomer.verify(CHARGE)["grade"] == "verified"
    assert fetched(server).count("sheet-11.md") == 1


def test_too_many_passages_are_refused_rather_than_sampled(newcomer, server, objects, monkeypatch):
    monkeypatch.setattr(words, "MOST_PASSAGES", 10)
    connect(newcomer, server)
    newcomer.work()
    assert newcomer.verify(CHARGE)["grade"] == "refused"
    assert outage(newcomer).message == "There are more than 10 passages. Narrow `prefix`."


def test_a_search_that_a_listing_overtakes_is_made_again(indexed, objects, monkeypatch):
    overtakings = []

    def best_then_overtaken(*arguments, best=words.Words.best, **options):
        found = best(*arguments, **options)
        if not overtakings:
            other = index.Index(HIERARCHY.current().spec.connector("files"))
            other.read_again(other.objects.get(key="x/manual.md"))
            overtakings.append(other)
        return found

    monkeypatch.setattr(words.Words, "best", best_then_overtaken)
    assert indexed.verify(CHARGE)["grade"] == "verified"
    assert overtakings


def test_no_text_is_stored_and_the_index_is_deleted_with_the_connector(indexed):
    [table] = tables_of(indexed)
    with indexed.scope(), connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {table}")
        stored = str([cursor.fetchall(), list(BucketObject.objects.values()), list(BucketIndex.objects.values())])
    assert "x/manual.md" in stored
    assert not any(word in stored.lower() for word in ("chiller", "refriger", "crate", "blue"))
    assert "hashes of the words" in Visitor(indexed, "auditor").open("connector", "files").text

    indexed.apply([])
    indexed.work()
    assert not any(name.startswith(table) for name in connection.introspection.table_names())
    with indexed.scope():
        assert (BucketIndex.objects.count(), BucketObject.objects.count(), Job.objects.count()) == (0, 0, 0)


def test_tenants_never_meet(indexed, server):
    assert indexed.verify(CHARGE)["grade"] == "verified"
    other = Tenant()
    with Server(bucket({"x/manual.md": held(UNKNOWN)})) as theirs:
        connect(other, theirs)
        assert [other.verify(claim)["grade"] for claim in (CHARGE, UNKNOWN)] == ["unconfirmed", "verified"]
    assert indexed.verify(UNKNOWN)["grade"] == "unconfirmed"

    connect(other, server)
    answer = server.answer
    server.answer = lambda request: (403, b"")
    assert other.verify(CHARGE)["grade"] == "refused"  # The same bucket, which it has not been able to read.
    server.answer = answer
    other.apply([])
    other.work("follow_buckets")
    assert indexed.verify(CHARGE)["grade"] == "verified"
