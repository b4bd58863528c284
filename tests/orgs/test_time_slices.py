"""Long jobs yield their worker, and their next time slice repeats nothing."""

from unittest import mock

import pytest

from claims.models import Text
from connectors import reading
from connectors.index import documents, tasks
from connectors.inference.embedding import embedder
from connectors.models import IndexedPassage
from orgs.jobs.queue import take
from orgs.jobs.runner import run
from orgs.models import Job, Progress
from orgs.roles import COMMAND_LINE
from tests.doubles import HashingEmbedder
from tests.tenants import CHARGE, SWITCH, UNKNOWN, grades, source

PADDING = [f"The pallet {number} holds {number + 100} crates." for number in range(20)]
"""Enough claims for a refresh to need more than one batch."""
CLAIMS = [UNKNOWN, *PADDING, CHARGE, SWITCH]


@pytest.fixture(autouse=True)
def always_awaited(monkeypatch):
    monkeypatch.setattr("orgs.jobs.queue.Lease.is_slice_over", lambda lease: True)


def grades_of_named_claims(record):
    by_claim = dict(zip(CLAIMS, grades(record), strict=True))
    return [by_claim[UNKNOWN], by_claim[CHARGE], by_claim[SWITCH]]


def run_one_slice(tenant, kind):
    """Return whether the job was put back."""
    with tenant.scope():
        run(take(jobs := Job.objects.filter(kind=kind)))
        return jobs.exists()


def test_indexing_gives_way_and_reads_and_embeds_each_passage_once(tenant):
    texts = [f"# Valve {number}\n\nIt opens at {number + 20} bar." for number in range(150)]  # Three batches.
    document = documents.ManagedDocument(reading.from_text("\n\n".join(texts)), "Valves")
    with tenant.scope():
        passages = document.read().passages
        documents.ORIGINALS.put(document.content.data)
        watched = tasks.start(document.ref, "Valves", actor=COMMAND_LINE)
    with (
        mock.patch.object(reading, "read_with_notices", wraps=reading.read_with_notices) as read,
        mock.patch.object(HashingEmbedder, "embed", autospec=True, side_effect=HashingEmbedder.embed) as embed,
    ):
        assert [run_one_slice(tenant, watched.kind) for _ in range(3)] == [True, True, False]
    embedded = [text for call in embed.call_args_list for text in call.args[1]]
    assert (read.call_count, len(embedded)) == (1, len(passages))
    with tenant.scope():
        rows = IndexedPassage.objects.filter(document__key=document.key).order_by("position")
        assert [row.passage for row in rows] == passages
        assert [row.embedding.tolist() for row in rows] == embedder().embed(embedded).tolist()
        assert not Progress.objects.exists()


@pytest.fixture
def half_refreshed(tenant, grader):
    record = tenant.verify(" ".join(CLAIMS))
    tenant.apply([source(text=f"{UNKNOWN}\n\n{SWITCH}", revision="2")])
    tenant.standing(record)
    grader.reset()
    assert run_one_slice(tenant, "refresh")
    return record


def test_a_refresh_gives_way_grades_each_claim_once_and_signs_once(tenant, grader, half_refreshed):
    assert tenant.standing(half_refreshed)["attestation"] == half_refreshed["attestation"]
    assert tenant.decision("act", half_refreshed) == "deny"
    record = tenant.refreshed(half_refreshed)
    assert (grades_of_named_claims(record), record["stale"]) == (["verified", "unconfirmed", "verified"], False)
    assert grader.graded == CLAIMS
    assert len(tenant.check(tenant.export(record)).chain) == 2


def test_a_refresh_drops_its_progress_if_the_sources_change_between_turns(tenant, half_refreshed):
    tenant.apply([source(text=CHARGE, revision="3")])
    assert grades_of_named_claims(tenant.refreshed(half_refreshed)) == ["unconfirmed", "verified", "unconfirmed"]


def test_a_refresh_saves_no_text_after_an_erasure(tenant, grader, half_refreshed):
    def erase_meanwhile(case, grade=grader.grade):
        tenant.post(f"verifications/{half_refreshed['id']}/erase")
        return grade(case)

    with mock.patch.object(grader, "grade", erase_meanwhile):
        assert not run_one_slice(tenant, "refresh")
    with tenant.scope():
        assert not Text.objects.exists()
