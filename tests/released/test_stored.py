"""What users stored with any release opens whole, and can be carried on. The clock is set to its day."""

import re
import shutil
from datetime import timedelta

import pytest
import time_machine
from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from django.apps import apps
from django.contrib.auth import authenticate
from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet

from attestations.models import GradedClaim
from attestations.records.standing import signed_standing
from claims.models import Claim, Verification
from claims.texts import NewTexts
from connectors.index import ranking
from connectors.index.search import Selection, search_index
from connectors.index.store import ManagedStore
from connectors.inference.embedding import embedder
from connectors.models import IndexedDocument, IndexedPassage
from grading import resolver
from interfaces.cli.main import run
from interfaces.operations.schema import ensure_database
from orgs import secrets
from orgs.models import Job
from tests.console.visitors import Visitor
from tests.released import RELEASES, read
from tests.released.compatibility import losses
from tests.released.homes import Frozen, moved_into, unpack
from tests.stack.production import Installation, Services
from tests.tenants import CHARGE, grades, problem, source, visit
from truthlock.proofs.bundles import check_bundle
from truthlock.proofs.checkpoints import check_growth, open_checkpoint
from truthlock.proofs.keys import Trust

APPEND_ONLY = (
    "attestations_attestation",
    "attestations_lognode",
    "attestations_receipt",
    "attestations_signedcheckpoint",
    "attestations_trustupdate",
    "orgs_auditentry",
    "orgs_configversion",
)
REWORDED = re.compile(r"^/verify/\S+\.(reason_text|chain\[\d+\]\.reason) was '[^']+', and is '")
"""The public page's own sentences may be put in other words."""


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def frozen(request):
    return Frozen(request.param)


@pytest.fixture(scope="module")
def migrated(frozen, database, tmp_path_factory):
    if connection.vendor != "sqlite":
        pytest.skip("a home folder is SQLite: `make test-services` moves it into PostgreSQL")
    home = unpack(frozen.folder, tmp_path_factory.mktemp("released") / "home")
    with moved_into(home):
        ensure_database()
    return home


@pytest.fixture
def plant(frozen, migrated, grader, tmp_path):
    """The first organization, in a copy of the home folder that is this test's own."""
    with moved_into(shutil.copytree(migrated, tmp_path / "home")), frozen.on_the_day():
        yield frozen.tenant("plant")


@pytest.fixture
def command(monkeypatch, capsys):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # So that it is put back.

    def output(*arguments):
        code = run(list(map(str, arguments)))
        (printed, errors) = capsys.readouterr()
        assert code == 0, errors
        return printed

    return output


def trust_of(frozen, slug):
    return Trust.from_jwks(read(frozen.given(slug, "jwks.json")))


def assert_is_the_same_record(old, new, trust):
    check_bundle(new, trust)
    assert losses(_lasting(old), _lasting(new), "export") == []


def _lasting(bundle):
    """The manifest and the log's proofs are made anew for each export."""
    chain = [{name: value for name, value in link.items() if name != "log"} for link in bundle["attestations"]]
    return {"attestations": chain, "texts": bundle["texts"], "snapshots": bundle["snapshots"]}


def test_no_row_is_lost(frozen, plant):
    """A migration that moves a table's rows elsewhere must say here where they went."""
    rows = {label: count for label, count in frozen.notes["rows"].items() if count}
    assert [label for label, count in rows.items() if QuerySet(apps.get_model(label)).count() < count] == []
    connection.check_constraints()


def test_every_model_can_be_read(plant):
    """This fails if a released migration is edited, where a new one was needed."""
    assert sum(len(QuerySet(model)) for model in apps.get_models()) > 0


def test_signed_rows_still_refuse_to_change(plant):
    for table in APPEND_ONLY:
        for change in f"DELETE FROM {table}", f"UPDATE {table} SET org_id = org_id":
            with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
                connection.cursor().execute(change)


def test_the_api_says_all_that_it_said(frozen, plant):
    found = []
    for slug, replies in read(frozen.folder / "replies.json").items():
        tenant = frozen.tenant(slug)
        for path, then in replies.items():
            found += losses(then, visit(path).json() if path.startswith("/") else tenant.get(path), path)
    assert [loss for loss in found if not REWORDED.search(loss)] == []


@pytest.mark.parametrize("years", [0, 20])
def test_every_record_exports_as_it_did(frozen, plant, years):
    with time_machine.travel(frozen.at + timedelta(days=365 * years)):
        for slug, path in frozen.records():
            old = read(path)
            new = frozen.tenant(slug).get(f"attestations/{old['attestations'][0]['statement']['id']}/export")
            assert_is_the_same_record(old, new, trust_of(frozen, slug))


@pytest.mark.parametrize("years", [0, 20])
def test_the_files_that_were_given_out_still_check(frozen, command, years):
    def given(name):
        return frozen.given("plant", name)

    keys = ("--trust", given("jwks.json"))
    with time_machine.travel(frozen.at + timedelta(days=365 * years)):
        said = {
            path.stem: command("check-bundle", path, "--trust", frozen.given(slug, "jwks.json"))
            for slug, path in frozen.records()
        }
        anchored = ("--anchor-trust", given("clock.pem"), "--require-anchor")
        assert "confirmed" in command("check-bundle", given("exports/first.json"), *keys, *anchored)
        assert "Verdict: VERIFIED" in command("check-bundle", given("envelope.json"), *keys)
        assert "Valid" in command("check-receipt", given("receipt.json"), *keys, "--content", given("receipt.txt"))
        assert "Grade: verified" in command("check-credential", given("credential.json"), "--trust", given("did.json"))
    assert set(said) == set(frozen.notes["records"])
    assert {name for name, output in said.items() if "INVALIDATED" in output} == {"invalidated", "erased"}


def test_the_log_and_the_audit_log_grow_from_their_checkpoint(frozen, plant, command):
    plant.verify(CHARGE)
    trust = trust_of(frozen, "plant")
    kept = frozen.given("plant", "checkpoint.txt")
    old, new = (
        open_checkpoint(note, trust) for note in (kept.read_text("utf-8"), visit("/orgs/plant/log/checkpoint").text)
    )
    path = visit(f"/orgs/plant/log/consistency?from={old.size}&to={new.size}").json()["path"]
    assert 0 < old.size < new.size
    check_growth(old, new, list(map(bytes.fromhex, path)))
    for slug, export in dict(frozen.records()).items():
        assert "Valid" in command("check-audit", "--org", slug, "--checkpoint", export)


def test_secrets_open(frozen, plant):
    for slug, stored in frozen.notes["secrets"].items():
        with frozen.tenant(slug).scope():
            assert {name: secrets.reveal(f"${{{name}}}") for name in stored} == stored


def test_credentials_admit_whom_they_did(frozen, plant):
    admin = frozen.notes["admin"]
    person = authenticate(email=admin["email"], password=admin["password"])
    assert get_adapter().decrypt(Authenticator.objects.get(user=person).data["secret"]) == admin["second_factor"]
    assert plant.call("GET", "sources", key=frozen.notes["revoked_key"]).status_code == 401
    assert plant.call("GET", "audit-log", role="reviewer").status_code == 403
    assert problem(plant.call("GET", f"verifications/{frozen.record('outside')['id']}")) == (404, "not_found")


def test_the_console_shows_every_record(frozen, plant):
    visitors = {slug: Visitor(frozen.tenant(slug), "admin") for slug in frozen.notes["keys"]}
    for slug, path in frozen.records():
        assert visitors[slug].open("record", frozen.record(path.stem)["id"]).status == 200, path.stem


def test_the_configuration_is_written_out_and_applies_with_no_change(frozen, plant, command, tmp_path):
    for slug in frozen.notes["keys"]:
        tenant = frozen.tenant(slug)
        file = tmp_path / slug / "org.yaml"
        file.parent.mkdir()
        command("export-config", "--org", slug, "--output", file)
        assert not tenant.apply_path(file, dry_run=True)


def test_search_finds_passages_by_meaning_and_by_words(plant):
    with plant.scope():
        store = ManagedStore(frozenset(IndexedDocument.objects.values_list("key", flat=True)), embedder())
        assert "29 bar" in store.search("pressure switch", limit=1)[0].passage.text
        passages = IndexedPassage.objects.all()
        everything = Selection(tuple({passage.document_id for passage in passages}), len(passages), len(passages), 1)
        by_words = search_index().matching(everything, ranking.query_terms("pressure switch"), 10)
        assert set(by_words) == {passage.pk for passage in passages if "pressure switch" in passage.text}


def test_the_queued_job_finishes_once(frozen, plant):
    queued = frozen.notes["queued"]
    assert plant.standing(queued)["status"] == "queued"
    with plant.scope():
        assert Job.objects.filter(kind="verify", subject=queued["id"]).exists()
    plant.work("verify")
    record = plant.standing(queued)
    assert [claim.grade for claim in plant.check(plant.export(record)).claims] == ["verified"]
    repeat = plant.post(
        "verifications", {"response": queued["response"]}, headers={"Idempotency-Key": queued["idempotency_key"]}
    )
    assert repeat["id"] == queued["id"]


@pytest.mark.parametrize("is_graded", [False, True])
def test_a_half_finished_verification_resumes(frozen, plant, grader, is_graded):
    """The queued one is given the run of a record that the release finished, and perhaps that record's grade."""
    queued = frozen.notes["queued"]
    with plant.scope():
        finished = Verification.objects.get(pk=frozen.record("ruled")["id"])
        Verification.objects.filter(pk=queued["id"]).update(status="running", run=finished.run)
        texts = NewTexts(queued["id"])
        text = texts.add(queued["response"])
        texts.save()
        place = {"position": 0, "start": 0, "end": len(queued["response"])}
        claim = Claim.objects.create(
            verification_id=queued["id"], type="fact", scored=True, text=text["commitment"], **place
        )
        if is_graded:
            leaf = signed_standing(finished.id).head.supersedes.claims[0] | {"id": str(claim.id), "text": text}
            GradedClaim.objects.create(claim=claim, leaf=leaf | {"graded_in": None})
    plant.work("verify")
    bundle = plant.export(plant.standing(queued))
    header = bundle["attestations"][0]["leaves"][0]
    assert [(leaf.id, leaf.grade) for leaf in plant.check(bundle).claims] == [(str(claim.id), "verified")]
    assert (header["extraction"], header["resolver"]) == (finished.run["extraction"], {"version": resolver.VERSION})
    assert grader.graded == [queued["response"]]


def test_a_refresh_of_an_old_record_reads_its_question_and_names_todays_resolver(frozen, plant, grader):
    seen = []
    grader.before_grading = seen.append
    plant.post("sources", source("recall", CHARGE.replace("4.2", "3.9"), tier="Tier 1"))
    plant.standing(frozen.record("first"))
    plant.work("refresh")
    record = plant.standing(frozen.record("first"))
    assert [case.answer.question for case in seen if case.claim == CHARGE] == [record["question"]]
    assert plant.export(record)["attestations"][-1]["leaves"][0]["resolver"] == {"version": resolver.VERSION}


def test_old_records_take_successors(frozen, plant):
    def chain(name):
        return check_bundle(plant.export(plant.standing(frozen.record(name))), trust_of(frozen, "plant")).chain

    before = {name: chain(name) for name in ("first", "in-review", "ruled", "superseded")}
    assert plant.rule(plant.open_reviews()[0], "contradicted", role="reviewer").status_code < 300
    assert plant.invalidate(plant.standing(frozen.record("ruled"))).status_code < 300
    plant.post(f"verifications/{frozen.record('superseded')['id']}/erase")
    plant.post("sources", source("recall", CHARGE.replace("4.2", "3.9"), tier="Tier 1"))
    plant.standing(frozen.record("first"))
    plant.work("refresh", "purge")
    assert grades(plant.standing(frozen.record("first"))) == ["contradicted"]
    for name, old in before.items():
        assert chain(name)[:-1] == old, name


@pytest.mark.service
def test_the_home_folder_moves_into_postgresql(frozen, tmp_path):
    home = unpack(frozen.folder, tmp_path / "home")
    with Services() as services, Installation(services.new_environ()) as site:
        site.environ["TRUTHLOCK_SECRET_KEY"] = (home / "secret-key").read_text()
        site.environ["TRUTHLOCK_ALLOWED_PRIVATE_HOSTS"] = ""
        site.output("restore", home)
        site.serve()
        for slug, path in frozen.records():
            api = site.client(frozen.notes["keys"][slug]["admin"])
            old = read(path)
            new = api.get(f"/api/v1/attestations/{old['attestations'][0]['statement']['id']}/export").json()
            assert_is_the_same_record(old, new, Trust.from_jwks(api.get(f"/orgs/{slug}/jwks.json").json()))
