"""What becomes of the managed store when a release raises the readers' version, or the embedding model changes."""

from dataclasses import replace
from datetime import timedelta
from unittest import mock

import pytest
import time_machine
from django.utils import timezone

from attestations.records.standing import standing_of
from connectors import reading
from connectors.index import documents
from connectors.index.ingest import ingest
from connectors.models import IndexedPassage
from connectors.passages import Passage
from hierarchies.spec import HIERARCHY
from interfaces.operations.doctor import examine
from orgs.jobs.queue import enqueue, take
from orgs.jobs.runner import run
from orgs.models import Job
from tests.doubles import HashingEmbedder
from tests.interfaces.cli.conftest import truthlock  # noqa: F401
from tests.tenants import CHARGE, SWITCH, UNKNOWN, source
from truthlock.core.errors import ModelUnavailableError
from truthlock.core.wiring import wiring

SOURCES = [source(), *(source(f"note-{number}", f"The valve {number} is blue.") for number in range(3))]


@pytest.fixture
def plant(newcomer):
    newcomer.apply(SOURCES)
    newcomer.work()
    return newcomer


@pytest.fixture
def upgrade(monkeypatch):
    """Install a release whose reader finds one more sentence in the manual, or refuses it."""

    def install(*, refuses=False):
        def read(content, old=reading.read_with_notices, **options):
            if CHARGE.encode() not in content.data:
                return old(content, **options)
            if refuses:
                raise reading.UnreadableFileError(reading.Fault.DAMAGED, "The text is garbled.")
            return reading.Reading([*old(content, **options).passages, Passage(UNKNOWN, position=99)], ())

        monkeypatch.setattr(reading, "VERSION", reading.VERSION + 1)
        monkeypatch.setattr(reading, "read_with_notices", reader := mock.Mock(side_effect=read))
        return reader

    return install


def start_workers(tenant):
    with tenant.scope():
        for kind in wiring().HOURLY_JOBS:
            enqueue(kind)


def an_hour_passes(tenant):
    start_workers(tenant)
    tenant.work(early=True)


def diagnosis(tenant):
    findings = [finding for finding in examine(with_models=False) if finding.part.startswith(f"{tenant.slug}:")]
    return " ".join(finding.problem for finding in findings if finding.problem)


def test_an_older_reading_is_searched_until_the_workers_replace_it(plant, upgrade):
    reader = upgrade()
    assert [plant.verify(claim)["grade"] for claim in (CHARGE, UNKNOWN)] == ["verified", "unconfirmed"]
    assert "4 documents" in diagnosis(plant)
    for _ in range(2):
        an_hour_passes(plant)
    assert [plant.verify(claim)["grade"] for claim in (CHARGE, UNKNOWN)] == ["verified", "verified"]
    assert (reader.call_count, diagnosis(plant)) == (len(SOURCES), "")


def test_a_record_that_relied_on_a_misreading_is_stale_at_once_and_then_graded_again(plant, monkeypatch):
    record = plant.verify(CHARGE)

    def read(content, old=reading.read_with_notices, **options):
        found = old(content, **options)
        return replace(
            found, passages=[replace(passage, in_doubt=CHARGE in passage.text) for passage in found.passages]
        )

    monkeypatch.setattr(reading, "VERSION", reading.VERSION + 1)
    monkeypatch.setattr(reading, "read_with_notices", read)
    with plant.scope():
        manual = HIERARCHY.current().spec.sources["manual"]
        ingest(documents.ManagedDocument(manual.content.load(), manual.title))
        assert standing_of(record["id"]).stale
    plant.work()
    [claim] = plant.standing(record)["claims"]
    assert (claim["grade"], claim["reason"], claim["stale"]) == ("unconfirmed", "doubtful_reading", False)


def test_a_reading_that_is_the_same_makes_nothing_stale(plant, monkeypatch):
    record = plant.verify(CHARGE)
    monkeypatch.setattr(reading, "VERSION", reading.VERSION + 1)
    an_hour_passes(plant)
    assert (diagnosis(plant), plant.standing(record)) == ("", record)


def test_a_claim_with_no_evidence_goes_stale_when_more_of_a_document_is_read(plant, upgrade):
    record = plant.verify(UNKNOWN)
    upgrade()
    an_hour_passes(plant)
    assert plant.refreshed(record)["grade"] == "verified"


def test_other_work_waits_behind_only_a_few_documents(plant, upgrade, monkeypatch):
    monkeypatch.setattr("connectors.index.reindexing.AT_A_TIME", 1)
    reader = upgrade()
    start_workers(plant)
    with plant.scope():
        while lease := take(Job.objects.all()):
            run(lease)
            assert Job.objects.filter(kind="index_document").count() <= 1
    assert (reader.call_count, diagnosis(plant)) == (len(SOURCES), "")


def test_a_document_that_the_new_reader_refuses_keeps_its_passages_and_holds_up_no_other(plant, upgrade):
    reader = upgrade(refuses=True)
    for _ in range(2):
        an_hour_passes(plant)
    assert (reader.call_count, plant.verify(SWITCH)["grade"]) == (len(SOURCES), "verified")
    assert "1 documents" in diagnosis(plant)
    assert plant.apply(SOURCES) == []
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        an_hour_passes(plant)
    assert reader.call_count == len(SOURCES) + 1


def test_the_command_names_what_it_cannot_read_and_does_the_rest(plant, upgrade, truthlock):  # noqa: F811
    upgrade(refuses=True)
    code, printed, errors = truthlock("reindex", "--org", plant.slug)
    assert (code, printed) == (1, "Indexed 3 documents again.\n")
    assert "manual: The text is garbled." in errors


def test_a_lost_original_keeps_its_passages_and_holds_up_no_other(plant, upgrade):
    with plant.scope():
        documents.ORIGINALS.delete(documents.ManagedDocument(reading.from_text(SOURCES[0]["text"]), "").ref.sha256)
        held = IndexedPassage.objects.count()
    upgrade()
    for _ in range(2):
        an_hour_passes(plant)
    assert "1 documents" in diagnosis(plant)
    with plant.scope():
        assert (IndexedPassage.objects.count(), Job.objects.count()) == (held, 1)


def test_a_new_embedding_model_refuses_claims_until_the_workers_have_used_it(plant, monkeypatch):
    monkeypatch.setattr("tests.doubles.HashingEmbedder.model", "another")
    record = plant.verify(CHARGE)
    with mock.patch("tests.doubles.HashingEmbedder.embed", side_effect=ModelUnavailableError("Not fetched yet.")):
        an_hour_passes(plant)
    assert plant.standing(record)["grade"] == "refused"
    for _ in range(2):  # The probe of the index may run before the last document is in.
        plant.work(early=True)
    assert plant.refreshed(record)["grade"] == "verified"


def test_a_new_revision_embeds_only_the_passages_that_changed(plant):
    revised = source("next", f"{CHARGE}\n\n{UNKNOWN}\n\n{SWITCH}", revision="2")
    with mock.patch.object(HashingEmbedder, "embed", autospec=True, side_effect=HashingEmbedder.embed) as embed:
        plant.apply([*SOURCES, revised])
    assert [call.args[1] for call in embed.call_args_list] == [[f"Manual\n{UNKNOWN}"]]
    assert plant.verify(UNKNOWN)["grade"] == "verified"
