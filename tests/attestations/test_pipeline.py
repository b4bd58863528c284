from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import DatabaseError
from django.utils import timezone

from attestations.models import Attestation
from attestations.pipeline import progress
from claims.extraction.local import LocalExtractor
from connectors.llm.usage import Call, CallOutcome
from grading import resolver
from grading.service import GradingService
from orgs.jobs.queue import take
from orgs.jobs.runner import run
from orgs.models import Job
from tests.tenants import CHARGE, SWITCH, UNKNOWN, grades, problem, source
from truthlock.core.errors import ModelUnavailableError


class Killed(BaseException):
    """Like the death of a process, nothing catches it."""


def test_an_answer_is_accepted_then_graded_and_signed(tenant):
    answer = f"Thanks for asking! {CHARGE} {SWITCH.replace('29', '31')} {UNKNOWN}"
    accepted = tenant.call("POST", "verifications", {"response": answer})
    assert (accepted.status_code, accepted.json()["status"], accepted.json()["attestation"]) == (202, "queued", None)
    tenant.work()
    record = tenant.standing(accepted.json())
    assert grades(record) == ["not_applicable", "verified", "contradicted", "unconfirmed"]
    assert (record["status"], record["grade"]) == ("completed", "contradicted")
    assert all(answer[claim["start"] : claim["end"]] == claim["snippet"] for claim in record["claims"])
    cited = record["claims"][2]["evidence"][0]
    assert (cited["source"], cited["tier"]) == ("manual", "Tier 1")
    assert (cited["stance"], cited["quote"]) == ("contradicts", SWITCH)


def test_an_answer_with_no_claim_has_no_grade(tenant):
    record = tenant.verify("Thank you!")
    assert (record["grade"], tenant.decision("act", record)) == (None, "deny")


def test_what_the_caller_did_not_list_is_still_checked(tenant):
    assert grades(tenant.verify(f"{CHARGE} {UNKNOWN}", claims=[CHARGE])) == ["verified", "unconfirmed"]


def test_texts_are_kept_as_they_came(tenant):
    answer = f"  😀 \x00{CHARGE}\r\n"
    record = tenant.verify(answer)
    assert record["response"] == answer
    assert answer in tenant.check(tenant.export(record)).texts.values()


def test_a_callers_documents_rank_last_and_are_marked(newcomer):
    newcomer.apply([source()], hierarchy={"request_documents": {"max_grade": "supported"}})
    text = f"{UNKNOWN} {SWITCH.replace('29', '31')}"
    wrong = {"effective": "2025-01-01", "revision": "2"}
    record = newcomer.verify(text, documents=[{"text": text, **wrong}, {"text": "", "title": ""}])
    assert grades(record) == ["supported", "contradicted"]
    assert record["claims"][0]["evidence"][0]["supplied"]
    assert record["loosened"] == ["request_documents"]


def test_with_no_model_claims_are_refused_until_it_is_back(tenant, grader):
    def missing(case):
        raise ModelUnavailableError("Run `truthlock models fetch`.")

    grader.before_grading = missing
    record = tenant.verify(CHARGE)
    claim = record["claims"][0]
    assert (record["status"], claim["grade"], claim["reason"]) == ("completed", "refused", "model_unavailable")
    assert "models fetch" in claim["explanation"]
    assert not tenant.refreshed(record)["stale"]
    grader.reset()
    tenant.work(early=True)
    assert tenant.standing(record)["stale"]
    assert tenant.refreshed(record)["grade"] == "verified"


def test_a_grader_with_a_bug_refuses(tenant, grader):
    grader.before_grading = lambda case: 1 / 0
    assert tenant.verify(CHARGE)["claims"][0]["reason"] == "grader_failed"


def kill_at_the_second_claim_and_resume(tenant, grader):
    def die_on_the_second(case):
        if grader.graded:
            raise Killed

    accepted = tenant.post("verifications", {"response": f"{CHARGE} {SWITCH}"})
    grader.before_grading = die_on_the_second
    with pytest.raises(Killed):
        tenant.work("verify")
    grader.before_grading = lambda case: None
    return tenant.refreshed(accepted)


@pytest.mark.parametrize(("seconds_unsaved", "repeated"), [(0, []), (3600, [CHARGE])])
def test_a_killed_worker_is_resumed_from_its_last_save(tenant, grader, monkeypatch, seconds_unsaved, repeated):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_SAVES", seconds_unsaved)
    record = kill_at_the_second_claim_and_resume(tenant, grader)
    assert grades(record) == ["verified", "verified"]
    assert grader.graded == [*repeated, CHARGE, SWITCH]


def test_a_claim_that_cost_an_llm_call_is_saved_at_once(tenant, grader, monkeypatch):
    resolve = GradingService.resolve

    def resolve_with_a_call(service, graded):
        return replace(resolve(service, graded), calls=(Call("hosted", {}, CallOutcome.ANSWERED),))

    monkeypatch.setattr(GradingService, "resolve", resolve_with_a_call)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_SAVES", 3600)
    kill_at_the_second_claim_and_resume(tenant, grader)
    assert grader.graded == [CHARGE, SWITCH]


def test_a_worker_that_lost_its_lease_signs_nothing(tenant):
    accepted = tenant.post("verifications", {"response": CHARGE})
    with tenant.scope():
        jobs = Job.objects.filter(kind="verify")
        sleeper = take(jobs)
        jobs.update(due_at=timezone.now() - timedelta(seconds=1))
        successor = take(jobs)
        run(sleeper)
        assert not Attestation.objects.exists()
        run(successor)
        run(sleeper)
        assert Attestation.objects.count() == 1
    assert tenant.standing(accepted)["grade"] == "verified"


def test_an_answer_that_keeps_killing_its_worker_fails(tenant, grader):
    def die(case):
        raise Killed

    accepted = tenant.post("verifications", {"response": CHARGE})
    grader.before_grading = die
    for _ in range(5):
        with pytest.raises(Killed):
            tenant.work("verify", early=True)
    assert tenant.refreshed(accepted)["status"] == "failed"
    check = {"operation": "display", "verification": accepted["id"]}
    assert problem(tenant.call("POST", "reliance-checks", check)) == (409, "failed")


def test_the_database_refuses_to_change_a_signed_row(tenant):
    tenant.verify(CHARGE)
    with tenant.scope():
        with pytest.raises(DatabaseError, match="append-only"):
            Attestation.objects.update(signature="")
        with pytest.raises(DatabaseError, match="append-only"):
            Attestation.objects.all()._raw_delete("default")


def test_the_database_refuses_a_fork(tenant):
    tenant.invalidate(tenant.verify(CHARGE))
    with tenant.scope():
        for row in list(Attestation.objects.all()):
            row.id = None
            row.verify_code = "TWIN"
            row.log_index = 9
            with pytest.raises(DatabaseError, match=r"(?i)unique"):
                row.save(force_insert=True)


def test_with_no_extractor_claims_are_refused_until_one_is_back(tenant, monkeypatch):
    def down(*arguments, **options):
        raise ModelUnavailableError("Down.")

    with monkeypatch.context() as outage:
        outage.setattr("claims.extraction.service.LocalExtractor", type("Down", (LocalExtractor,), {"extract": down}))
        record = tenant.verify(CHARGE)
        tenant.apply([source(revision="2")])
        assert tenant.refreshed(record)["grade"] == "refused"
    tenant.work("probe_models", early=True)
    assert tenant.refreshed(record)["grade"] == "verified"


def test_a_run_that_yields_its_worker_grades_each_claim_once(tenant, grader, monkeypatch):
    monkeypatch.setattr("orgs.jobs.queue.Lease.is_slice_over", lambda lease: True)
    assert grades(tenant.verify(f"{CHARGE} {SWITCH} {UNKNOWN}")) == ["verified", "verified", "unconfirmed"]
    assert grader.graded == [CHARGE, SWITCH, UNKNOWN]


def test_accents_match_however_they_are_encoded(newcomer):
    newcomer.apply([source(text="The caf\u00e9 has 12 tables.")])
    assert newcomer.verify("The cafe\u0301 has 12 tables.")["grade"] == "verified"


def test_each_attestation_names_the_resolver_that_graded_it(tenant, monkeypatch):
    record = tenant.verify(CHARGE)
    first = resolver.VERSION
    monkeypatch.setattr(resolver, "VERSION", "next")
    assert not tenant.standing(record)["stale"]
    tenant.apply([source(revision="2")])
    chain = tenant.export(tenant.refreshed(record))["attestations"]
    assert [link["leaves"][0]["resolver"] for link in chain] == [{"version": first}, {"version": "next"}]


def test_a_run_that_resumes_under_another_resolver_grades_every_claim_again(tenant, grader, monkeypatch):
    monkeypatch.setattr("orgs.jobs.queue.Lease.is_slice_over", lambda lease: True)
    accepted = tenant.post("verifications", {"response": f"{CHARGE} {SWITCH}"})
    with tenant.scope():
        run(take(Job.objects.filter(kind="verify")))
    monkeypatch.setattr(resolver, "VERSION", "next")
    assert grades(tenant.refreshed(accepted)) == ["verified", "verified"]
    assert grader.graded == [CHARGE, CHARGE, SWITCH]
