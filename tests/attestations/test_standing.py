"""The workers are paused in these tests, until one says `work` or `refreshed`."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from attestations import signing
from attestations.records.sealing import LostRaceError, confirm
from attestations.records.standing import signed_standing
from orgs.jobs.queue import enqueue
from orgs.roles import COMMAND_LINE
from tests.tenants import CHARGE, SWITCH, UNKNOWN, grades, problem, source

NEW_CHARGE = CHARGE.replace("4.2", "3.9")
BULLETIN = source("bulletin", NEW_CHARGE)


def day(days_from_now):
    return (timezone.now() + timedelta(days=days_from_now)).date().isoformat()


def later(days):
    return time_machine.travel(timezone.now() + timedelta(days=days))


@pytest.fixture
def tiered(newcomer):
    newcomer.apply([], [source()], [])
    return newcomer


CHANGES = {
    "superseded": ([], [source(superseded_by=["bulletin"]), BULLETIN], []),
    "changed": ([], [source(text=NEW_CHARGE)], []),
    "removed": ([], [], []),
    "expired": ([], [source(expires="2025-04-01")], []),
    "overruled": ([BULLETIN], [source()], []),
    "disputed": ([], [source(), BULLETIN], []),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_stale_claim_is_denied_before_any_refresh_has_run(tiered, grader, change):
    record = tiered.verify(CHARGE)
    assert tiered.decision("act", record) == "allow"
    tiered.apply(*CHANGES[change])
    now = tiered.standing(record)
    assert (now["stale"], now["attestation"], grader.graded) == (True, record["attestation"], [CHARGE])
    assert [tiered.decision(operation, record) for operation in ("act", "cite", "display")] == [
        "deny",
        "deny",
        "review",
    ]
    assert tiered.open_reviews() == []
    refreshed = tiered.refreshed(record)
    assert (refreshed["stale"], refreshed["grade"] in ("contradicted", "unconfirmed")) == (False, True)
    assert refreshed["claims"][0]["id"] == record["claims"][0]["id"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [("superseded", "was superseded"), ("changed", "was changed"), ("removed", "was removed"), ("expired", "expired")],
)
def test_a_record_that_relied_on_the_source_is_refreshed_unasked_and_says_why(tiered, change, reason):
    tiered.work()
    record = tiered.verify(CHARGE)
    tiered.apply(*CHANGES[change])
    tiered.work()
    old = tiered.attestation(record)
    assert old["status"] == "superseded"
    assert reason in tiered.get(f"attestations/{old['superseded_by']}")["reason"]


def test_a_lower_tier_makes_stale_only_claims_that_no_tier_decided(tiered):
    record = tiered.verify(f"{CHARGE} {UNKNOWN}")
    tiered.apply([], [source()], [source("notes", f"{NEW_CHARGE} {UNKNOWN}")])
    assert [claim["stale"] for claim in tiered.standing(record)["claims"]] == [False, True]
    assert grades(tiered.refreshed(record)) == ["verified", "verified"]


def test_rules_and_thresholds_make_nothing_stale(tiered):
    record = tiered.verify(CHARGE)
    tiered.apply([], [source()], [], hierarchy={"thresholds": "balanced", "rules": {"on_conflict": "require_review"}})
    assert not tiered.standing(record)["stale"]


def test_with_the_same_evidence_a_refresh_calls_no_model_and_signs_nothing(tiered, grader):
    record = tiered.verify(CHARGE)
    tiered.apply([BULLETIN | {"effective": day(30)}], [source()], [])
    assert tiered.standing(record)["stale"]
    refreshed = tiered.refreshed(record)
    assert (refreshed["stale"], refreshed["attestation"], grader.graded) == (False, record["attestation"], [CHARGE])


def test_sources_enter_and_leave_force_as_the_days_pass(newcomer):
    newcomer.apply([BULLETIN | {"effective": day(20)}], [source(expires=day(10))])
    record = newcomer.verify(CHARGE)
    newcomer.work()
    with later(10):
        assert newcomer.decision("act", record) == "allow"
    with later(11), newcomer.scope():
        enqueue("follow_sources")
        newcomer.work()
        assert newcomer.attestation(record)["status"] == "superseded"
        assert newcomer.standing(record)["grade"] == "unconfirmed"
    with later(20):
        assert newcomer.refreshed(record)["grade"] == "contradicted"


def test_a_source_that_changes_during_a_run_leaves_the_record_stale(tiered, grader):
    def change_once(case):
        grader.before_grading = lambda case: None
        tiered.apply(*CHANGES["changed"])

    grader.before_grading = change_once
    record = tiered.verify(CHARGE)
    assert (record["grade"], tiered.decision("act", record)) == ("verified", "deny")
    assert tiered.refreshed(record)["grade"] == "contradicted"


def test_a_backdated_record_is_historical_and_never_refreshed(newcomer):
    newcomer.apply([source(superseded_by=["bulletin"]), BULLETIN | {"effective": "2025-09-01"}])
    record = newcomer.verify(CHARGE, as_of="2025-06-01")
    assert (record["grade"], record["historical"], newcomer.decision("act", record)) == ("verified", True, "deny")
    newcomer.apply([BULLETIN])
    assert newcomer.refreshed(record) == record


def test_invalidation_is_final(tiered):
    record = tiered.verify(f"{CHARGE} {SWITCH}")
    successor = tiered.invalidate(record, "Wrong site.").json()
    assert (successor["status"], successor["reason"]) == ("invalidated", "Wrong site.")
    assert problem(tiered.invalidate(record)) == (409, "invalidated")
    tiered.apply(*CHANGES["changed"])
    now = tiered.refreshed(record)
    assert (now["attestation"]["id"], grades(now)) == (successor["id"], ["refused", "refused"])


def test_a_refresh_that_loses_the_race_to_an_invalidation_signs_nothing(tiered, grader):
    record = tiered.verify(CHARGE)
    tiered.apply(*CHANGES["changed"])
    grader.before_grading = lambda case: tiered.invalidate(record)
    assert tiered.refreshed(record)["invalidated"]
    assert len(tiered.check(tiered.export(record)).chain) == 2


def test_impact_lists_the_standing_records_that_rely_on_a_source(tiered):
    relying = tiered.verify(f"{UNKNOWN} {CHARGE}")
    withdrawn = tiered.verify(SWITCH)
    tiered.verify(UNKNOWN)
    tiered.invalidate(withdrawn)
    assert tiered.get("sources/manual/impact")["results"] == [
        {"verification": relying["id"], "claims": [relying["claims"][1]["id"]]}
    ]


def test_a_claim_on_the_callers_documents_goes_stale_when_they_are_no_longer_admitted(newcomer):
    newcomer.apply(hierarchy={"request_documents": {"max_grade": "verified"}})
    record = newcomer.verify(CHARGE, documents=[{"text": CHARGE, "effective": "2025-01-01", "revision": "1"}])
    assert newcomer.decision("act", record) == "allow"
    newcomer.apply()
    assert (newcomer.decision("act", record), newcomer.refreshed(record)["grade"]) == ("deny", "unconfirmed")


def test_a_record_that_a_revoked_key_signed_counts_as_invalidated(tiered):
    before = tiered.verify(CHARGE)
    with tiered.scope():
        signing.revoke(signing.active_key().kid, actor=COMMAND_LINE)
        signing.rotate(actor=COMMAND_LINE)
    after = tiered.verify(CHARGE)
    assert [tiered.decision("act", record) for record in (before, after)] == ["deny", "allow"]
    assert tiered.standing(before)["invalidated"]


def test_a_writer_that_missed_a_entry_loses_the_race(tiered):
    record = tiered.verify(CHARGE)
    with tiered.scope():
        one = signed_standing(record["id"])
        other = signed_standing(record["id"])
        confirm(one.head, one.freshness)
        with pytest.raises(LostRaceError):
            confirm(other.head, other.freshness)
