from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from orgs.jobs.queue import enqueue
from tests.claims.llm.providers import Failure, Model, literal_verdict
from tests.console.visitors import Visitor
from tests.grading.graders.llm.kit import use
from tests.reliance.gateways.test_guarding import GAP, WRONG, guard
from tests.sdk.live import working
from tests.tenants import CHARGE, QUESTION, SWITCH, UNKNOWN, grades, problem, source


def repair(tenant, record, **options):
    with working(tenant, ("repair", "verify")):
        path = f"verifications/{record['id']}/guard?wait=30"
        return tenant.post(path, {"repair": True} | options, role="application")


def test_a_wrong_value_is_put_right_in_a_record_of_its_own(tenant):
    record = tenant.verify(f"{CHARGE}\n\n- {WRONG.replace('31 bar', '**31 bar**')}", question=QUESTION)
    guarded = repair(tenant, record)
    assert guarded["text"] == record["response"].replace("31", "29")
    assert (guarded["decision"], [claim["treatment"] for claim in guarded["claims"]]) == ("deny", ["kept", "repaired"])
    second = tenant.standing({"id": guarded["repaired"]})
    assert (second["response"], second["question"], second["grade"]) == (guarded["text"], QUESTION, "verified")
    assert second["attestation"] == guarded["attestation"]
    assert tenant.export(second)["attestations"][0]["leaves"][0]["repairs"] == second["repairs"] == record["id"]
    assert tenant.standing(record) == record


def test_a_repair_is_made_once(tenant):
    record = tenant.verify(WRONG)
    assert repair(tenant, record)["repaired"] == repair(tenant, record)["repaired"]
    assert len(tenant.get("verifications")["results"]) == 2


def test_what_has_no_repair_is_left_out_of_one(tenant):
    guarded = repair(tenant, tenant.verify(f"{WRONG} {UNKNOWN}"))
    assert guarded["text"] == f"{SWITCH} […]"
    assert [claim["treatment"] for claim in guarded["claims"]] == ["repaired", "left_out"]


@pytest.mark.parametrize("answer", [CHARGE, f"{CHARGE} {UNKNOWN}"])
def test_an_answer_with_no_wrong_value_is_guarded_as_ever(tenant, answer):
    record = tenant.verify(answer)
    guarded = repair(tenant, record)
    assert (guarded["repaired"], guarded["text"]) == (None, guard(tenant, record)["text"])


def test_the_value_comes_from_the_deciding_source_in_force(newcomer):
    old = source("old", SWITCH.replace("29", "25"), superseded_by=["bulletin"])
    newcomer.apply([old, source("bulletin", SWITCH.replace("29", "27"))], [source()])
    assert repair(newcomer, newcomer.verify(WRONG))["text"] == SWITCH.replace("29", "27")


@pytest.mark.parametrize(
    "tier",
    [[source(), source("other", SWITCH.replace("29", "27"))], [source(applies_to={"model": ["R5"]})]],
    ids=["sources disagree", "the scope is open"],
)
def test_no_value_is_guessed(newcomer, tier):
    newcomer.apply(tier)
    assert repair(newcomer, newcomer.verify(WRONG))["repaired"] is None


def test_a_repair_is_returned_only_if_the_policy_allows_it(tenant):
    tenant.apply([source()], reliance={"grid": {"publish": {"verified": "review"}}})
    guarded = repair(tenant, tenant.verify(WRONG), operation="publish")
    assert (guarded["repaired"], guarded["text"], tenant.open_reviews()) == (None, "", [])


@pytest.mark.parametrize("withdrawn", ["the first", "the repair"])
def test_a_withdrawn_record_gives_no_repair(tenant, withdrawn):
    record = tenant.verify(WRONG)
    second = tenant.standing({"id": repair(tenant, record)["repaired"]})
    tenant.invalidate(record if withdrawn == "the first" else second)
    assert repair(tenant, record)["text"] == ""


def test_a_repair_does_not_undo_a_ruling(tenant):
    record = tenant.verify(f"{WRONG} {UNKNOWN}")
    guard(tenant, record)
    tenant.rule(tenant.open_reviews()[0], "contradicted")
    assert repair(tenant, record)["repaired"] is None


def test_an_erasure_takes_the_repair_too(tenant):
    record = tenant.verify(WRONG, question=QUESTION)
    second = {"id": repair(tenant, record)["repaired"]}
    tenant.post(f"verifications/{record['id']}/erase", {"reason": "Asked for."})
    assert [tenant.standing(second)[name] for name in ("response", "question")] == [None, None]


def test_an_unfinished_repair_is_a_conflict(tenant):
    reply = tenant.call("POST", f"verifications/{tenant.verify(WRONG)['id']}/guard", {"repair": True})
    assert problem(reply) == (409, "unfinished")


@pytest.mark.parametrize(
    ("said", "text"),
    [(SWITCH, f"{CHARGE} {SWITCH}"), (UNKNOWN, f"{CHARGE} {GAP}"), ("", f"{CHARGE} {GAP}")],
    ids=["right", "made up", "dropped"],
)
def test_an_llms_rewording_is_graded_like_any_answer(newcomer, server, said, text):
    def script(asked):
        return literal_verdict(asked) if "request_id" in asked else {"claims": [{"id": 0, "text": said}]}

    use(newcomer, Model("openai", server, script).preset())
    assert repair(newcomer, newcomer.verify(f"{CHARGE} The R5 pressure switch never opens."))["text"] == text


def test_without_the_llms_rewording_a_value_is_still_put_right(newcomer, server):
    model = Model("openai", server, lambda asked: literal_verdict(asked) if "request_id" in asked else Failure(400))
    use(newcomer, model.preset())
    assert repair(newcomer, newcomer.verify(WRONG))["text"] == SWITCH


def test_a_reviewer_sees_the_proposed_change(tenant):
    record = tenant.verify(WRONG)
    assert "Nobody has asked" in Visitor(tenant, "auditor").open("repair", record["id"]).text
    reviewer = Visitor(tenant, "reviewer")
    page = reviewer.open("record", record["id"]).follow("Proposed change").press("Propose a repair")
    assert "Looking in the sources" in page.text
    tenant.work()
    page = reviewer.get(page.path)
    assert (page.all("//del"), page.all("//ins")) == (["31"], ["29"])
    assert "This is a repair" in page.follow("Open its record").text
    assert grades(tenant.standing(record)) == ["contradicted"]


def test_an_outage_does_not_use_up_the_one_repair(tenant, grader):
    record = tenant.verify(WRONG)
    grader.before_grading = lambda case: 1 / 0
    assert repair(tenant, record)["repaired"] is None
    grader.reset()
    assert repair(tenant, record)["text"] == SWITCH


def test_retention_takes_a_later_repair_with_its_original(newcomer):
    with time_machine.travel(timezone.now() - timedelta(days=31)):
        newcomer.apply([source()], records={"retention_days": 30})
        record = newcomer.verify(WRONG, question=QUESTION)
    second = {"id": repair(newcomer, record)["repaired"]}
    with newcomer.scope():
        enqueue("apply_retention")
    newcomer.work("apply_retention")
    assert newcomer.standing(second)["question"] is None
