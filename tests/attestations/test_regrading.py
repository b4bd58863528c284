"""Old records are graded again when somebody asks, and allow nothing on their old grades meanwhile."""

import pytest
from django.utils import timezone

from attestations.models import RecordSummary
from attestations.records.standing import standing_of
from attestations.staleness import regrading
from grading import resolver
from interfaces.cli.main import run as run_command
from orgs.jobs.queue import take
from orgs.jobs.runner import run
from orgs.models import Job
from tests.console.visitors import Visitor
from tests.review.test_queue import queued
from tests.tenants import CHARGE, SWITCH, UNKNOWN, grades, problem, source, visit
from truthlock.core.agents import AgentCard
from truthlock.core.errors import AgentError, ModelUnavailableError
from truthlock.core.reasons import Reason

TIGHT = {"thresholds": {"verified": 0.995, "supported": 0.7}}


def tighten(tenant):
    tenant.apply([source()], hierarchy=TIGHT)


def outdated(tenant):
    return tenant.get("regrades")["outdated"]


def last_header(tenant, record):
    bundle = tenant.export(record)
    tenant.check(bundle)
    return bundle["attestations"][-1]["leaves"][0]


def failing(error):
    def fail(case):
        raise error

    return fail


def test_tighter_rules_offer_a_regrade_and_change_nothing_until_it_is_asked_for(tenant, outsider):
    record = tenant.verify(CHARGE)
    assert outdated(tenant) == 0
    tighten(tenant)
    assert (tenant.get("regrades"), outdated(outsider)) == ({"outdated": 1, "requested": False}, 0)
    outsider.post("regrades")
    assert (tenant.refreshed(record), tenant.decision("act", record)) == (record, "allow")


def test_a_record_stops_allowing_at_once_and_then_gets_a_successor_with_a_public_reason(tenant):
    record = tenant.verify(CHARGE)
    tighten(tenant)
    before = timezone.now()
    assert tenant.post("regrades") == {"outdated": 1, "requested": True}
    assert (tenant.standing(record)["stale"], tenant.decision("cite", record)) == (True, "deny")
    with tenant.scope():
        assert not standing_of(RecordSummary.objects.get().verification_id, before).stale
    tenant.work()
    regraded = tenant.standing(record)
    assert (grades(regraded), regraded["stale"], outdated(tenant)) == (["supported"], False, 0)
    header = last_header(tenant, regraded)
    assert (header["thresholds"]["verified"], header["change"]["triggers"]) == ("0.995", ["rules_changed"])
    page = visit(f"/verify/{regraded['attestation']['verify_code']}", "text/html")
    assert "graded again under newer rules or graders" in page.content.decode()


@pytest.mark.parametrize("better", ["grader", "resolver"])
def test_a_release_offers_a_regrade_and_the_same_grade_is_signed_under_it(tenant, grader, monkeypatch, better):
    record = tenant.verify(CHARGE)
    if better == "grader":
        monkeypatch.setattr(type(grader), "card", AgentCard("literal", "local", "2"))
    else:
        monkeypatch.setattr(resolver, "VERSION", "next")
    assert tenant.post("regrades")["outdated"] == 1
    tenant.work()
    regraded = tenant.standing(record)
    assert (grades(regraded), outdated(tenant)) == (["verified"], 0)
    assert tenant.attestation(regraded)["supersedes"] == record["attestation"]["id"]


def test_invalidated_erased_historical_and_up_to_date_records_are_left_alone(tenant, grader):
    invalidated = tenant.verify(CHARGE)
    erased = tenant.verify(CHARGE)
    historical = tenant.verify(CHARGE, as_of="2025-06-01")
    tenant.invalidate(invalidated)
    tenant.post(f"verifications/{erased['id']}/erase")
    tighten(tenant)
    records = [tenant.standing(record) for record in (invalidated, erased, historical, tenant.verify(CHARGE))]
    grader.reset()
    assert tenant.post("regrades")["outdated"] == 0
    tenant.work()
    assert ([tenant.standing(record) for record in records], grader.graded) == (records, [])
    refusals = [problem(tenant.call("POST", f"verifications/{record['id']}/regrade")) for record in records[:3]]
    assert refusals == [(409, "invalidated"), (409, "invalidated"), (409, "nothing_to_regrade")]


def test_a_ruling_stands(tenant):
    record = tenant.verify(f"{CHARGE} {UNKNOWN}")
    tenant.decision("display", record)
    tenant.rule(tenant.open_reviews()[0], "verified")
    tighten(tenant)
    tenant.post("regrades")
    assert [claim["stale"] for claim in tenant.standing(record)["claims"]] == [True, False]
    tenant.work()
    assert (grades(tenant.standing(record)), outdated(tenant), tenant.open_reviews()) == (
        ["supported", "verified"],
        0,
        [],
    )


def test_a_refresh_of_some_claims_does_not_hide_the_others_from_a_regrade(newcomer, grader):
    newcomer.apply([source("bulletin", CHARGE)], [source(text=SWITCH)])
    record = newcomer.verify(f"{CHARGE} {SWITCH}")
    newcomer.apply([source("bulletin", CHARGE)], [source(text=SWITCH, revision="2")], hierarchy=TIGHT)
    assert (grades(newcomer.refreshed(record)), outdated(newcomer)) == (["verified", "supported"], 1)
    grader.reset()
    newcomer.post("regrades")
    assert (grades(newcomer.refreshed(record)), grader.graded) == (["supported", "supported"], [CHARGE])


def test_an_answer_that_is_being_graded_under_the_old_rules_is_caught_too(tenant, grader):
    def meanwhile(case):
        grader.reset()
        tighten(tenant)
        tenant.post("regrades")

    grader.before_grading = meanwhile
    record = tenant.verify(CHARGE)
    assert (grades(record), record["stale"]) == (["verified"], True)
    assert grades(tenant.refreshed(record)) == ["supported"]


def test_rules_that_change_again_need_a_request_of_their_own(tenant):
    record = tenant.verify(CHARGE)
    tighten(tenant)
    tenant.post("regrades")
    tenant.apply([source()], hierarchy={"thresholds": "balanced"})
    assert (tenant.refreshed(record)["stale"], tenant.verify(CHARGE)["stale"], outdated(tenant)) == (False, False, 0)


def test_the_queue_is_fed_a_batch_at_a_time(tenant, monkeypatch):
    monkeypatch.setattr(regrading, "BATCH_SIZE", 2)
    for _ in range(5):
        tenant.verify(CHARGE)
    tighten(tenant)
    tenant.work()
    tenant.post("regrades")
    waiting = []
    with tenant.scope():
        while lease := take(Job.objects.all()):
            run(lease)
            waiting.append(Job.objects.filter(kind="refresh").count())
    assert (max(waiting), outdated(tenant)) == (2, 0)


def test_an_outage_signs_nothing_and_the_record_stays_stale(tenant, grader):
    record = tenant.verify(CHARGE)
    tighten(tenant)
    tenant.post("regrades")
    grader.before_grading = failing(ModelUnavailableError("Down."))
    waiting = tenant.refreshed(record)
    assert (waiting["stale"], waiting["attestation"]) == (True, record["attestation"])
    grader.reset()
    assert grades(tenant.refreshed(record)) == ["supported"]


def test_one_record_is_graded_on_request_and_signed_only_if_something_changed(tenant, grader):
    grader.before_grading = failing(AgentError("No.", Reason.MODEL_DECLINED))
    record = tenant.verify(CHARGE)
    asked = tenant.call("POST", f"verifications/{record['id']}/regrade")
    assert (asked.status_code, asked.json()["stale"]) == (202, True)
    assert tenant.refreshed(record) == record
    grader.reset()
    tenant.post(f"verifications/{record['id']}/regrade")
    regraded = tenant.refreshed(record)
    assert (grades(regraded), last_header(tenant, regraded)["change"]["triggers"]) == (["verified"], ["requested"])


def test_the_console_counts_the_records_and_has_a_button_for_one_and_for_all(tenant):
    first = tenant.verify(CHARGE)
    _ = tenant.verify(SWITCH)
    admin = Visitor(tenant, "admin")
    assert "other rules" not in admin.open("records").text
    tighten(tenant)
    page = admin.open("record", first["id"])
    assert "Graded under other rules" in page.text
    assert "A re-grade was asked for" in page.press("Grade again").text
    tenant.work()
    page = admin.open("records")
    assert "1 current record was graded under other rules or graders" in page.text
    assert "Grade again" not in Visitor(tenant, "auditor").open("records").text
    assert "A re-grade has been asked for" in page.follow("Grade again").press("Grade them again").text
    tenant.work()
    assert "other rules" not in admin.open("records").text


def test_the_command_counts_on_a_dry_run_and_otherwise_asks(tenant, capsys, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # So that it is put back.
    record = tenant.verify(CHARGE)
    tighten(tenant)
    for options, is_stale in ((["--dry-run"], False), ([], True)):
        assert run_command(["regrade", "--org", tenant.slug, *options]) == 0
        assert capsys.readouterr().out.endswith("graders: 1\n")
        assert tenant.standing(record)["stale"] == is_stale


def flagged(tenant, **hierarchy):
    """A source with no revision flags its claims."""
    tenant.apply([source(revision=None)], hierarchy=hierarchy, review={"second_reviewer": True})


def test_no_reviewer_confirms_a_grade_that_awaits_a_regrade(newcomer):
    flagged(newcomer)
    record, item = queued(newcomer, CHARGE)
    flagged(newcomer, **TIGHT)
    newcomer.post("regrades")
    assert problem(newcomer.rule(item, "verified")) == (409, "stale")
    assert (newcomer.decision("act", record), grades(newcomer.refreshed(record))) == ("deny", ["supported"])


@pytest.mark.parametrize(("rule", "grade"), [("unconfirmed", "unconfirmed"), ("allow", "supported")])
def test_a_ruling_that_lowered_a_grade_is_only_a_ceiling_in_a_regrade(newcomer, rule, grade):
    undated = source(revision=None, effective=None)
    newcomer.apply([undated], hierarchy={"rules": {"on_undated_source": "allow"}})
    record, item = queued(newcomer, CHARGE)
    newcomer.rule(item, "supported")
    ruled = newcomer.standing(record)
    newcomer.post(f"verifications/{record['id']}/regrade")
    assert newcomer.refreshed(record) == ruled
    newcomer.apply([undated], hierarchy={"rules": {"on_undated_source": rule}, "thresholds": "balanced"})
    assert newcomer.post("regrades")["outdated"] == 1
    assert (grades(newcomer.refreshed(record)), outdated(newcomer)) == ([grade], 0)


def test_an_old_request_is_not_reported_once_the_rules_have_changed_and_changed_back(tenant):
    tighten(tenant)
    tenant.post("regrades")
    tenant.apply([source()])
    tenant.verify(CHARGE)
    tighten(tenant)
    assert tenant.get("regrades") == {"outdated": 1, "requested": False}
    assert tenant.post("regrades") == {"outdated": 1, "requested": True}
