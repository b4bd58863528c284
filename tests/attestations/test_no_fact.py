"""A claim in which the grader finds no fact, though its extractor gave it a type that is scored."""

import pytest

from attestations.models import RecordSummary
from grading.models import SnapshotUse
from tests.doubles import NO_FACT
from tests.tenants import CHARGE, UNCLAIMED, UNKNOWN, grades, problem, source
from truthlock.core.errors import ModelUnavailableError

COURTESY = "Thanks for asking about the R5 chiller."


@pytest.fixture
def second_thoughts(monkeypatch):
    """Once this is called, the grader finds no fact in any claim."""
    return lambda: monkeypatch.setitem(NO_FACT, "opinion", ".")


def assert_rests_on_nothing(tenant, record):
    [claim] = record["claims"]
    assert (claim["grade"], claim["reason"], claim["evidence"]) == ("not_applicable", "not_verifiable", [])
    assert (record["grade"], tenant.get("sources/manual/impact")["results"]) == (None, [])
    assert [leaf.grade for leaf in tenant.check(tenant.export(record)).claims] == ["not_applicable"]
    tenant.apply([source("bulletin", UNKNOWN)], [source(revision="3")])
    assert not tenant.standing(record)["stale"]
    assert tenant.refreshed(record)["attestation"] == record["attestation"]


def test_it_has_no_evidence_and_never_goes_stale(tenant):
    record = tenant.verify(COURTESY)
    assert record["claims"][0]["type"] == "conversation"
    with tenant.scope():
        assert not SnapshotUse.objects.exists()
    assert_rests_on_nothing(tenant, record)


def test_that_holds_when_it_turns_up_on_a_refresh(tenant, second_thoughts):
    record = tenant.verify(UNCLAIMED)
    assert record["grade"] == "verified"
    second_thoughts()
    tenant.apply([source(revision="2")])
    later = tenant.refreshed(record)
    assert later["claims"][0]["type"] == "opinion"
    with tenant.scope():
        assert RecordSummary.objects.values_list("grade", "verified", "not_applicable").get() == ("", 0, 1)
    assert_rests_on_nothing(tenant, later)


def test_that_holds_when_a_refresh_yields_its_worker_between_claims(tenant, second_thoughts, monkeypatch):
    record = tenant.verify(f"{UNCLAIMED} {CHARGE}")
    second_thoughts()
    monkeypatch.setattr("attestations.pipeline.refresh.BATCH_SIZE", 1)
    monkeypatch.setattr("orgs.jobs.queue.Lease.is_slice_over", lambda lease: True)
    tenant.apply([source(revision="2")])
    assert grades(tenant.refreshed(record)) == ["not_applicable", "unconfirmed"]  # A figure is always scored.
    tenant.apply([source(revision="3")])
    assert [claim["stale"] for claim in tenant.standing(record)["claims"]] == [False, True]


def test_with_no_grader_a_courtesy_is_refused_until_one_is_back(tenant, grader, monkeypatch):
    def down(cases):
        raise ModelUnavailableError("Down.")

    with monkeypatch.context() as outage:
        outage.setattr(grader, "grade", down)
        record = tenant.verify(COURTESY)
    assert record["grade"] == "refused"
    tenant.work("probe_models", early=True)
    assert_rests_on_nothing(tenant, tenant.refreshed(record))


def test_its_open_review_is_withdrawn(tenant, second_thoughts):
    record = tenant.verify("Keep the door shut.")
    assert tenant.decision("display", record) == "review"
    [item] = tenant.open_reviews()
    second_thoughts()
    tenant.apply([source(revision="2")])
    assert grades(tenant.refreshed(record)) == ["not_applicable"]
    assert (tenant.decision("display", record), tenant.open_reviews()) == ("allow", [])
    assert problem(tenant.rule(item, "verified")) == (409, "withdrawn")


@pytest.mark.parametrize(("ruling", "grade"), [("contradicted", "contradicted"), ("verified", "unconfirmed")])
def test_what_a_reviewer_ruled_on_stays_scored(tenant, second_thoughts, ruling, grade):
    record = tenant.verify("Keep the door shut.")
    tenant.decision("display", record)
    tenant.rule(tenant.open_reviews()[0], ruling)
    second_thoughts()
    for revision in "2", "3":
        tenant.apply([source(revision=revision)])
        assert grades(tenant.refreshed(record)) == [grade]


def test_what_the_caller_listed_stays_scored(tenant):
    record = tenant.verify(COURTESY, claims=[COURTESY])
    tenant.apply([source(revision="2")])
    assert grades(record) == grades(tenant.refreshed(record)) == ["unconfirmed"]


def test_the_policy_goes_by_the_type_that_the_grader_gave(newcomer):
    newcomer.apply([source()], reliance={"claim_types": {"opinion": {"display": {"not_applicable": "deny"}}}})
    records = [newcomer.verify(response) for response in (COURTESY, "The casing is lovely.")]
    assert [newcomer.decision("display", record) for record in records] == ["allow", "deny"]
