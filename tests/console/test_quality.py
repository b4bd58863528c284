"""Measuring the live configuration and drafts on an organization's own labelled answers."""

import json
from dataclasses import replace

import pytest

from grading.case import Verdict
from interfaces.evaluation import thresholds
from interfaces.evaluation.quality import labelled
from orgs.jobs import time_slices
from reliance.policy import Policy, Subject
from tests.claims.llm.providers import Failure, Model
from tests.console.visitors import Visitor, a_file
from tests.grading.graders.llm.kit import use
from tests.tenants import CHARGE, SWITCH, UNCLAIMED, UNKNOWN, source
from truthlock.core.grades import Grade
from truthlock.core.reasons import Reason

WRONG = SWITCH.replace("29", "31")
SHEET = f"Question,Response,Label\nHow much?,{CHARGE},correct\n,{UNKNOWN},Correct\n,{WRONG},wrong\n,{UNCLAIMED},wrong\n"
"""The last is in the manual, and is labelled wrong all the same."""


def upload(admin, text=SHEET, name="set.csv"):
    return admin.open("upload-labelled").press("Upload", {"file": a_file(name, text)})


def finished(page):
    page.visitor.tenant.work("measure_quality")
    return page.visitor.get(page.path)


def run_live(admin):
    return finished(admin.open("quality").press("Run the live configuration"))


def rates(page):
    return page.all("//*[@id='rates']/tbody/tr")


@pytest.fixture
def unsure(grader, monkeypatch):
    """The grader is less sure of the claim that is labelled wrong."""
    propose = grader._propose
    monkeypatch.setattr(
        grader,
        "_propose",
        lambda case: replace(propose(case), support=0.8) if case.claim == UNCLAIMED else propose(case),
    )


def test_a_run_gives_both_shares_with_intervals_and_its_mistakes_and_signs_nothing(tenant, admin):
    assert "Read 2 correct and 2 wrong" in upload(admin).text
    page = run_live(admin)
    assert rates(page) == ["Live 50% 9% to 91%, of 2 50% 9% to 91%, of 2"]
    let_through, stopped = page.rows
    assert (let_through.startswith(UNCLAIMED), let_through.endswith("Wrong Shown")) == (True, True)
    assert (f"Unconfirmed {UNKNOWN}" in stopped, stopped.endswith("Correct Stopped")) == (True, True)
    assert (tenant.get("verifications")["results"], tenant.open_reviews()) == ([], [])


def test_a_proposed_threshold_is_tried_as_a_draft_and_published(tenant, admin, unsure):
    upload(admin)
    page = run_live(admin)
    assert "A threshold of 0.99 for Supported would show about 50% of correct answers, and stop about 100%" in page.text
    assert "could be as low as 34%" in page.text
    draft = finished(page.follow("Try 0.99 in a draft").press("Run the draft"))
    assert rates(draft)[1] == "Draft 50% 9% to 91%, of 2 100% 34% to 100%, of 2"
    assert draft.rows[0].endswith("Wrong Now stopped")
    assert "Thresholds › supported : from 0.7 to 0.99" in draft.text
    assert tenant.get("hierarchy")["thresholds"]["supported"] == 0.7
    assert "Published" in draft.follow("Publish the draft").press("Publish").text
    assert tenant.verify(UNCLAIMED)["grade"] == "unconfirmed"


def test_a_draft_that_lets_a_wrong_answer_through_says_so_before_it_is_published(tenant, admin, unsure):
    tenant.apply([source()], hierarchy={"thresholds": {"supported": 0.85}})
    upload(admin)
    draft = finished(admin.open("try-draft").press("Run the draft", {"f.thresholds.supported": "0.5"}))
    assert "shows 1 wrong answer that the live configuration stopped" in draft.follow("Publish the draft").text


def test_a_draft_does_not_undo_a_later_change(tenant, admin):
    upload(admin)
    draft = finished(admin.open("try-draft").press("Run the draft", {"f.thresholds.supported": "0.5"}))
    publish = draft.follow("Publish the draft")
    admin.open("rules").press("Save", {"f.thresholds.verified": "0.95"})
    assert "have changed since this run" in publish.press("Publish").text
    assert tenant.get("hierarchy")["thresholds"] == {"verified": 0.95, "supported": 0.7}


def test_a_fallbacks_grades_are_not_credited_to_a_drafts_llm(newcomer, server):
    model = Model("openai", server, lambda asked: Failure(401))
    use(newcomer, model.preset())
    admin = Visitor(newcomer, "admin")
    admin.open("chains").press("Save", {"f.graders.0.preset": "", "f.graders.0.prompt": ""})
    upload(admin)
    drafted = admin.open("try-draft").press("Run", {"f.graders": ["0", "1"], "f.graders.0.preset": "main"})
    page = finished(drafted)
    assert ("4 answers are left out" in page.text, rates(page)[1]) == (True, "Draft None to count None to count")
    assert ("Publish the draft" in page.text, "No answer was measured" in page.text) == (False, True)
    assert "Failing" not in admin.open("agents").text


def test_a_draft_that_drops_a_failing_llm_has_figures_and_can_be_published(newcomer, server):
    use(newcomer, Model("openai", server, lambda asked: Failure(401)).preset())
    admin = Visitor(newcomer, "admin")
    upload(admin)
    page = finished(admin.open("try-draft").press("Run", {"f.graders.0.preset": "", "f.graders.0.prompt": ""}))
    assert rates(page) == ["Live None to count None to count", "Draft 50% 9% to 91%, of 2 50% 9% to 91%, of 2"]
    assert "Publish the draft" in page.text


def test_an_answer_that_a_flag_stops_names_the_flag(tenant, admin):
    tenant.apply([source(revision=None)])
    upload(admin, f"response,label\n{CHARGE},correct")
    assert "Its source names no revision" in run_live(admin).rows[0]


def test_rulings_label_the_answers_that_they_settle_and_an_erasure_takes_the_text(tenant, admin):
    other = "The R5 chiller is 2 m long."
    records = [tenant.verify(text) for text in (f"{CHARGE} {UNKNOWN}", other, f"{UNKNOWN} {other}")]
    for record, grade in zip(records, ("verified", "contradicted", "verified"), strict=True):
        tenant.decision("display", record)
        tenant.rule(next(item for item in tenant.open_reviews() if item["verification"] == record["id"]), grade)
    page = admin.open("labelled-answers").press("Take from rulings")
    assert sorted(row.removesuffix(" A ruling Remove") for row in page.rows) == [
        f"{CHARGE} {UNKNOWN} Correct",
        f"{other} Wrong",
    ]
    assert "Nothing was added" in page.press("Take from rulings").text
    run = run_live(admin)
    assert rates(run) == ["Live 0% 0% to 79%, of 1 100% 21% to 100%, of 1"]
    admin.open("erase", records[0]["id"]).press("Erase", {"understood": "on"})
    assert UNKNOWN not in admin.get(run.path).text + admin.open("labelled-answers").text
    assert "1 had lost its label" in run_live(admin).text


def test_a_run_resumes_where_it_gave_way_and_can_be_stopped(tenant, admin, grader, monkeypatch):
    upload(admin)
    monkeypatch.setattr(time_slices, "is_over", lambda: True)
    assert (len(run_live(admin).rows), len(grader.graded)) == (2, 4)
    running = admin.open("quality").press("Run the live configuration")
    assert "A run is under way" in admin.open("quality").press("Run the live configuration").text
    assert "It ended after 0 of 4" in finished(running.press("Stop")).text


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", f"Answer;Label\r\n{CHARGE};yes\r\n{WRONG};no\r\n".encode("utf-16")),
        ("a.csv", f"claim,label\n{CHARGE},supported\n{WRONG},contradicted"),
        (
            "a.jsonl",
            "\n".join(map(json.dumps, [{"response": CHARGE, "errors": []}, {"response": WRONG, "errors": ["31"]}])),
        ),
    ],
)
def test_a_set_is_read_as_people_save_it(admin, name, data):
    assert "Read 1 correct and 1 wrong" in upload(admin, data, name).text


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"response,label\n{CHARGE},correct\n{WRONG},maybe", "set.csv:3: label: 'maybe' is not one of"),
        (
            f"response,label\n{CHARGE},correct\n{CHARGE},wrong",
            "set.csv:3: an earlier row gives this answer the opposite",
        ),
        ("response,label\n,correct", "set.csv:2: response: this is required"),
        (f"response,verdict\n{CHARGE},correct", "CSV with the column label"),
        (json.dumps({"response": CHARGE, "label": "yes", "documents": [CHARGE]}), "does not admit documents"),
    ],
)
def test_a_mistake_names_its_line_and_adds_nothing(admin, text, said):
    assert (said in upload(admin, text).text, admin.open("labelled-answers").rows) == (True, [])


def test_a_second_upload_relabels_and_the_set_has_a_limit(admin, monkeypatch):
    upload(admin)
    again = upload(admin, f"response,label\n{UNKNOWN},wrong")
    assert ("1 were in the set already" in again.text, sum("Wrong" in row for row in again.rows)) == (True, 3)
    monkeypatch.setattr(labelled, "MAX_ANSWERS", 4)
    assert "The set can hold 4 answers" in upload(admin, "response,label\nIt is new.,wrong").text
    assert len(admin.open("labelled-answers").press("Remove").rows) == 3
    assert admin.open("empty-labelled").press("Empty the set").rows == []


@pytest.mark.parametrize(
    ("grade", "reason", "support", "limit"),
    [
        (Grade.VERIFIED, Reason.STATED_IN_SOURCE, 0.93, 0.9),
        (Grade.UNCONFIRMED, Reason.INSUFFICIENT_SUPPORT, 0.52, 0.5),
        (Grade.UNCONFIRMED, Reason.VALUE_NOT_FOUND, 0.98, None),
        (Grade.CONTRADICTED, Reason.VALUE_MISMATCH, 0.98, None),
    ],
)
def test_a_lower_threshold_is_estimated_to_pass_only_what_fell_short_of_it(grade, reason, support, limit):
    assert thresholds.shown_up_to([(Subject(grade), Verdict(grade, reason, support=support))], Policy()) == limit


def test_the_proposal_shows_most_of_those_that_stop_enough():
    estimates = thresholds.estimates(correct=[0.99, 0.8, 0.5, None], wrong=[None, None, 0.4, 0.7])
    assert [thresholds.proposal(estimates, least, 0.7).threshold for least in (0.5, 0.75, 1)] == [0.5, 0.5, 0.8]
    assert thresholds.proposal(thresholds.estimates([0.9], [None]), 1, present=0.7).threshold == 0.7
    assert thresholds.proposal(thresholds.estimates([0.99], [0.99]), 0.5, 0.7) is None
