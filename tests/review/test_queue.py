from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from orgs.accounts import access
from orgs.roles import COMMAND_LINE, Role
from tests.tenants import CHARGE, HISTORY, QUESTION, SWITCH, UNKNOWN, grades, problem, source


def queued(tenant, answer=UNKNOWN):
    record = tenant.verify(answer)
    tenant.decision("display", record)
    (item,) = tenant.open_reviews()
    return record, item


def test_a_claim_gets_one_item_however_often_it_is_asked_for(tenant):
    record, item = queued(tenant, f"{CHARGE} {UNKNOWN}")
    tenant.decision("display", record)
    assert tenant.open_reviews() == [item]
    assert (item["claim"], item["origin"]) == (record["claims"][1]["id"], "reliance_check")


def test_a_flagged_claim_is_queued_unasked_and_a_ruling_clears_the_flag(newcomer):
    newcomer.apply([source(revision=None)])
    record = newcomer.verify(CHARGE)
    (item,) = newcomer.open_reviews()
    assert (record["grade"], item["origin"], newcomer.decision("act", record)) == ("verified", "flag", "review")
    newcomer.rule(item, "verified")
    assert (newcomer.decision("act", record), newcomer.open_reviews()) == ("allow", [])


def test_a_reviewer_sees_the_claim_in_its_answer_beside_the_evidence(tenant):
    _, item = queued(tenant, f"{CHARGE} {UNKNOWN}")
    case = tenant.post(f"reviews/{item['id']}/take", role="reviewer")
    assert case["response"][case["standing"]["start"] : case["standing"]["end"]] == UNKNOWN
    assert any(SWITCH in passage["text"] for passage in case["passages"])


def test_an_item_gives_the_context_of_its_claim_until_that_is_erased(tenant):
    def context():
        case = tenant.get(f"reviews/{item['id']}")
        return [case[name] for name in ("history", "question", "under", "before")]

    record = tenant.verify(f"Check these first:\n\n- {CHARGE}\n- {UNKNOWN}", question=QUESTION, history=HISTORY)
    tenant.decision("display", record)
    (item,) = tenant.open_reviews()
    assert context() == [HISTORY, QUESTION, ["Check these first:"], CHARGE]
    tenant.post(f"verifications/{record['id']}/erase")
    assert context() == [[], None, [], None]


def test_a_ruling_is_a_new_attestation_that_names_its_reviewer(tenant):
    record, item = queued(tenant)
    decided = tenant.rule(item, "verified", "Weighed it.", role="reviewer").json()
    now = tenant.standing(record)
    (opinion,) = now["claims"][0]["ruling"]["opinions"]
    assert (now["attestation"]["id"], now["grade"]) == (decided["attestation"], "verified")
    assert (opinion["reviewer"].startswith("key:"), opinion["rationale"]) == (True, "Weighed it.")
    assert problem(tenant.rule(item, "contradicted")) == (409, "already_decided")


@pytest.mark.parametrize(("grade", "rationale"), [("verified", " "), ("refused", "Why."), ("best", "Why.")])
def test_a_ruling_needs_a_grade_on_the_scale_and_a_rationale(tenant, grade, rationale):
    assert problem(tenant.rule(queued(tenant)[1], grade, rationale)) == (422, "invalid_input")


def test_a_taken_item_is_its_reviewers_until_released_or_the_lease_ends(tenant):
    _, item = queued(tenant)
    take = f"reviews/{item['id']}/take"
    release = f"reviews/{item['id']}/release"
    tenant.post(take, role="reviewer")
    assert problem(tenant.call("POST", take)) == problem(tenant.rule(item, "verified")) == (409, "taken")
    tenant.post(release, role="reviewer")
    tenant.post(take)
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert tenant.rule(item, "verified", role="reviewer").status_code == 200


def test_rulings_at_once_on_one_record_all_join_one_chain(tenant):
    record = tenant.verify(" ".join(UNKNOWN.replace("310", str(weight)) for weight in range(301, 305)))
    tenant.decision("display", record)

    def rule(item):
        try:
            return tenant.rule(item, "supported").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(rule, tenant.open_reviews() * 2)) == [200] * 4 + [409] * 4
    assert grades(tenant.standing(record)) == ["supported"] * 4
    assert len(tenant.check(tenant.export(record)).chain) == 5


def test_a_raise_can_need_a_second_person(newcomer):
    newcomer.apply([source()], review={"second_reviewer": True})
    with newcomer.scope():
        access.set_member("first@example.org", role=Role.REVIEWER, actor=COMMAND_LINE)
    own = newcomer.new_key("reviewer", email="first@example.org")
    spare = newcomer.new_key("reviewer", email="first@example.org")
    record, item = queued(newcomer)
    assert newcomer.rule(item, "verified", key=own).status_code == 202
    assert problem(newcomer.rule(item, "verified", key=spare)) == (409, "second_reviewer_needed")
    assert newcomer.decision("act", record) == "deny"
    assert newcomer.rule(item, "verified", role="reviewer").status_code == 200
    assert len(newcomer.standing(record)["claims"][0]["ruling"]["opinions"]) == 2


def test_lowering_needs_one_reviewer(newcomer):
    newcomer.apply([source()], review={"second_reviewer": True})
    assert newcomer.rule(queued(newcomer)[1], "contradicted").status_code == 200


def test_a_raise_lapses_when_its_evidence_changes(tenant):
    record, item = queued(tenant)
    tenant.rule(item, "verified")
    tenant.apply([source(text=SWITCH)])
    assert tenant.decision("act", record) == "deny"
    claim = tenant.refreshed(record)["claims"][0]
    assert (claim["grade"], claim["flags"], len(tenant.open_reviews())) == ("unconfirmed", ["ruling_lapsed"], 1)


def test_a_lowering_stands_when_its_evidence_changes(tenant):
    record, item = queued(tenant)
    tenant.rule(item, "contradicted")
    tenant.apply([source(text=UNKNOWN)])
    assert (tenant.refreshed(record)["grade"], tenant.open_reviews()) == ("contradicted", [])


def test_an_item_is_withdrawn_when_its_claim_is_graded_again_or_invalidated(tenant):
    record, item = queued(tenant)
    tenant.apply([source(text=UNKNOWN)])
    tenant.refreshed(record)
    assert problem(tenant.rule(item, "contradicted")) == (409, "withdrawn")
    other, item = queued(tenant, CHARGE)
    tenant.invalidate(other)
    assert problem(tenant.rule(item, "verified")) == (409, "withdrawn")


def test_a_later_ruling_does_not_undo_a_lowering(newcomer):
    newcomer.apply([source(revision=None)])
    record = newcomer.verify(CHARGE)
    newcomer.rule(newcomer.open_reviews()[0], "supported")
    newcomer.apply([source(), source("rival", CHARGE.replace("4.2", "3.9"))])
    assert newcomer.refreshed(record)["grade"] == "unconfirmed"
    newcomer.rule(newcomer.open_reviews()[0], "unconfirmed")
    newcomer.apply([source()])
    assert newcomer.refreshed(record)["grade"] == "unconfirmed"


def test_a_standing_lowering_does_not_clear_flags_that_nobody_has_seen(newcomer):
    rules = {"rules": {"on_conflict": "require_review"}}
    newcomer.apply([source(revision=None)], hierarchy=rules)
    record = newcomer.verify(CHARGE)
    newcomer.rule(newcomer.open_reviews()[0], "supported")
    newcomer.apply([source()], [source("rival", CHARGE.replace("4.2", "3.9"))], hierarchy=rules)
    assert newcomer.refreshed(record)["grade"] == "supported"
    assert (newcomer.decision("cite", record), len(newcomer.open_reviews())) == ("review", 1)


def test_a_claim_is_graded_again_before_a_ruling_on_evidence_that_has_changed(newcomer):
    newcomer.apply([source(revision=None)], [source("terms", "Invoices are due in 30 days.")])
    record = newcomer.verify(CHARGE)
    newcomer.apply([source(revision=None)], [source("terms", "Invoices are due in 60 days.")])
    assert problem(newcomer.rule(newcomer.open_reviews()[0], "verified")) == (409, "stale")
    newcomer.work()
    assert newcomer.rule(newcomer.open_reviews()[0], "verified").status_code == 200
    assert newcomer.decision("act", record) == "allow"
