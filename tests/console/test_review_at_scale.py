"""The same claim on the same evidence is one item, and several items take one ruling."""

from uuid import uuid4

import pytest

from review.models import ReviewItem
from tests.console.visitors import Visitor
from tests.tenants import CHARGE, UNKNOWN, grades, problem, source
from truthlock.core.operations import Operation

LENGTH = "The R5 chiller is 2 m long."
RAISE = {"grade": "verified", "rationale": "On the plate."}


@pytest.fixture
def reviewer(tenant):
    return Visitor(tenant, "reviewer")


def queued(tenant, response, **more):
    record = tenant.verify(response, **more)
    tenant.decision("display", record)
    return record


def now(tenant, *records):
    return [grade for record in records for grade in grades(tenant.standing(record))]


def test_answers_with_the_same_claim_are_one_item_with_one_ruling(tenant, reviewer):
    records = [tenant.verify(UNKNOWN) for _ in range(4)]
    for operation in Operation:
        for record in records:
            tenant.decision(operation, record)
    queue = reviewer.open("reviews")
    assert (len(queue.rows), "in 4 answers" in queue.rows[0]) == (1, True)
    assert queue.all("//*[@class='count']") == ["1"]
    done = queue.follow(UNKNOWN).press("Sign the ruling", RAISE)
    assert ("signed, for 4 claims" in done.text, "The queue is clear" in done.text) == (True, True)
    assert now(tenant, *records) == ["verified"] * 4
    for record in records:
        tenant.check(tenant.export(tenant.standing(record)))
    queued(tenant, UNKNOWN)
    assert "the same claim on the same evidence was ruled Verified" in reviewer.open("reviews").follow(UNKNOWN).text


def test_the_same_words_after_another_question_take_a_tick_of_their_own(tenant, reviewer):
    asked = ["Is the R5 blue?", "Is the R5 red?", "Is the R5 green?"]
    records = [queued(tenant, "It is that colour.", question=question) for question in asked]
    page = reviewer.open("reviews").follow("It is that colour.")
    assert [question in page.all("//fieldset[contains(@class, 'alike')]")[0] for question in asked] == [
        False,
        True,
        True,
    ]
    assert page.html.xpath("//*[@name='also'][@checked]") == []
    page.press("Sign the ruling", RAISE | {"also": page.html.xpath("//*[@name='also']/@value")[1]})
    assert now(tenant, *records) == ["verified", "unconfirmed", "verified"]
    assert len(reviewer.open("reviews").rows) == 1


def test_an_answer_that_differs_far_from_the_claim_is_shown_and_not_ticked(tenant, reviewer):
    records = [queued(tenant, f"{LENGTH.replace('R5', model)} {CHARGE} It weighs 310 kg.") for model in ("R5", "R7")]
    page = reviewer.open("reviews").follow("It weighs 310 kg.")
    assert "The R7 chiller" in page.all("//fieldset[contains(@class, 'alike')]")[0]
    page.press("Sign the ruling", RAISE)
    assert [now(tenant, record)[-1] for record in records] == ["verified", "unconfirmed"]


def test_a_groups_ruling_is_corrected_at_once_and_again(tenant, admin, reviewer):
    records = [queued(tenant, UNKNOWN) for _ in range(3)]
    reviewer.open("reviews").follow(UNKNOWN).press("Sign the ruling", RAISE)
    for grade in ("contradicted", "unconfirmed"):
        latest = tenant.get("reviews?status=decided")["results"][-1]
        done = reviewer.open("review", latest["id"]).press("Sign the correction", RAISE | {"grade": grade})
        assert ("signed, for 3 claims" in done.text, now(tenant, *records)) == (True, [grade] * 3)
    assert f"Corrected a ruling to unconfirmed, in the record {records[0]['id'][:8]}" in admin.open("audit").text


def test_other_evidence_another_scope_or_another_day_makes_another_item(tenant, reviewer):
    queued(tenant, UNKNOWN)
    queued(tenant, UNKNOWN, scope={"serial": 7})
    queued(tenant, UNKNOWN, as_of="2025-06-01")
    tenant.apply([source(text=f"{CHARGE} It stands on four feet.")])
    queued(tenant, UNKNOWN)
    assert len(reviewer.open("reviews").rows) == 4


def test_a_raise_for_a_group_still_needs_two_reviewers(tenant, reviewer):
    tenant.apply([source()], review={"second_reviewer": True})
    records = [queued(tenant, UNKNOWN) for _ in range(2)]
    said = reviewer.open("reviews").follow(UNKNOWN).press("Sign the ruling", RAISE).text
    assert ("waits for a second reviewer, for 2 claims" in said, now(tenant, *records)) == (True, ["unconfirmed"] * 2)
    Visitor(tenant, "reviewer").open("reviews").follow(UNKNOWN).press("Sign the ruling", RAISE)
    assert now(tenant, *records) == ["verified"] * 2


def test_several_items_take_one_ruling_and_one_that_is_taken_is_left(tenant, reviewer):
    records = [queued(tenant, text) for text in (UNKNOWN, UNKNOWN, LENGTH, "The R5 chiller is grey.")]
    chosen = reviewer.open("reviews").html.xpath("//*[@name='item']/@value")
    page = reviewer.open("review-together", item=chosen)
    assert len(page.all("//*[@class='claim-text words']")) == 3
    Visitor(tenant, "reviewer").open("review", chosen[2]).press("Take")
    done = page.press("Sign the rulings", {"grade": "contradicted", "rationale": "Not so."}).text
    assert ("signed, for 3 claims" in done, "1 claim got no ruling from you. Another reviewer" in done) == (True, True)
    assert now(tenant, *records) == ["contradicted"] * 3 + ["unconfirmed"]


def test_the_api_names_groups_and_rules_on_several(tenant, outsider):
    records = [queued(tenant, text) for text in (UNKNOWN, UNKNOWN, LENGTH)]
    items = tenant.open_reviews()
    assert tenant.get(f"reviews?group={items[0]['group']}")["results"] == items[:2]
    ids = [item["id"] for item in items]
    for caller, named in (outsider, ids), (tenant, [*ids, str(uuid4())]):
        assert problem(caller.call("POST", "reviews/adjudicate", RAISE | {"items": named})) == (404, "not_found")
    tenant.rule(items[1], "unconfirmed")
    reply = tenant.post("reviews/adjudicate", RAISE | {"items": ids}, role="reviewer")
    assert [item["id"] for item in reply["ruled"]] == [ids[0], ids[2]]
    assert [(item["id"], item["code"]) for item in reply["refused"]] == [(ids[1], "already_decided")]
    assert now(tenant, *records) == ["verified", "unconfirmed", "verified"]


def test_an_erasure_leaves_no_hash_of_the_claim(tenant, admin):
    record = queued(tenant, UNKNOWN)
    [item] = tenant.open_reviews()
    tenant.rule(item, "verified")
    admin.open("erase", record["id"]).press("Erase", {"understood": "on"})
    with tenant.scope():
        assert not ReviewItem.objects.filter(group=item["group"]).exists()


def test_a_ruling_is_shown_with_its_reviewer_after_it_has_lapsed(tenant, reviewer):
    record = queued(tenant, UNKNOWN)
    item = reviewer.open("reviews").follow(UNKNOWN)
    item.press("Sign the ruling", RAISE)
    tenant.apply([source(text=UNKNOWN.replace("310", "290"))])
    assert grades(tenant.refreshed(record)) == ["contradicted"]
    decided = reviewer.get(item.path).text
    whole = reviewer.open("record", record["id"]).text
    assert "no longer in force" in decided
    assert "It now stands as Contradicted" in decided
    for page in decided, whole:
        assert (reviewer.person.email in page, "On the plate." in page) == (True, True)


def test_a_withdrawn_item_waits_for_nobody(tenant, reviewer):
    tenant.apply([source()], review={"second_reviewer": True})
    record = queued(tenant, UNKNOWN)
    tenant.rule(tenant.open_reviews()[0], "verified")
    tenant.invalidate(record)
    [row] = reviewer.open("reviews", status="withdrawn").rows
    assert "second reviewer" not in row
