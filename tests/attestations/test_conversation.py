"""The question and the history: a grader reads them, they are kept like any text, and they are never public."""

import json
from dataclasses import replace

import pytest

from claims.extraction.base import ExtractedClaim, Turn
from claims.extraction.local import LocalExtractor
from tests.attestations.test_public_page import address, page
from tests.tenants import CHARGE, HISTORY, QUESTION, STEPS, SWITCH, problem, source, visit
from truthlock.proofs.canonical import canonical

TURNS = tuple(Turn(**message) for message in HISTORY)


def header_of(bundle):
    return bundle["attestations"][-1]["leaves"][0]


def test_the_conversation_reaches_the_grader_on_a_first_run_and_on_a_refresh(tenant, grader):
    seen = []
    grader.before_grading = seen.append
    record = tenant.verify(f"{SWITCH} {CHARGE}", question=QUESTION, history=HISTORY)
    first = seen[:]
    seen.clear()
    tenant.apply([source(revision="2")])
    assert not tenant.refreshed(record)["stale"]
    for cases in first, seen:
        [case] = [case for case in cases if case.claim == CHARGE]
        assert (case.answer.history, case.answer.question) == (TURNS, QUESTION)
        assert (case.context.turns, case.context.before) == ((*TURNS, Turn("user", QUESTION)), SWITCH)


def test_what_was_said_earlier_is_no_evidence(tenant):
    claim = "The R5 fan has 6 blades."
    history = [{"role": role, "content": claim} for role in ("user", "assistant")]
    assert tenant.verify(claim, history=history)["grade"] == "unconfirmed"


def test_the_history_is_committed_and_kept_as_it_came(tenant):
    history = [*HISTORY, {"role": "user", "content": " 😀\0\r\n"}, {"role": "user", "content": ""}]
    record = tenant.verify(CHARGE, history=history)
    bundle = tenant.export(record)
    assert record["history"] == history
    assert tenant.check(bundle).texts[header_of(bundle)["history"]["commitment"]] == canonical(history).decode()
    assert "Ashgrove" not in json.dumps(bundle["attestations"])


@pytest.mark.parametrize("sent", [{}, {"history": None}, {"history": []}])
def test_with_no_history_nothing_is_committed(tenant, sent):
    record = tenant.verify(CHARGE, **sent)
    assert (record["history"], header_of(tenant.export(record))["history"]) == ([], None)


@pytest.mark.parametrize(("withhold", "is_shown"), [("nothing", True), ("evidence", True), ("everything", False)])
def test_the_history_is_withheld_when_the_question_is(tenant, withhold, is_shown):
    bundle = tenant.export(tenant.verify(CHARGE, question=QUESTION, history=HISTORY), withhold)
    assert tenant.check(bundle).manifest.withheld == withhold
    assert [words in json.dumps(bundle) for words in (QUESTION, "Ashgrove")] == [is_shown, is_shown]


@pytest.mark.parametrize(
    "history",
    [
        "Hello",
        [{"role": "system", "content": "Hello"}],
        [{"role": "user"}],
        [{"role": "user", "content": None}],
        [{"role": "user", "content": "Hello", "name": "Ann"}],
    ],
)
def test_a_malformed_history_is_refused(tenant, history):
    reply = tenant.call("POST", "verifications", {"response": CHARGE, "history": history})
    assert problem(reply) == (422, "invalid_input")
    assert tenant.get("verifications")["results"] == []


@pytest.mark.parametrize(
    ("limit", "size"),
    [("history_turns", len(HISTORY)), ("history_characters", sum(len(turn.content) for turn in TURNS))],
)
def test_a_history_past_a_limit_is_refused_by_name(tenant, settings, limit, size):
    body = {"response": CHARGE, "history": HISTORY}
    settings.LIMITS = replace(settings.LIMITS, **{limit: size})
    assert tenant.call("POST", "verifications", body).status_code == 202
    settings.LIMITS = replace(settings.LIMITS, **{limit: size - 1})
    reply = tenant.call("POST", "verifications", body)
    assert problem(reply) == (413, "limit_exceeded")
    assert f"TRUTHLOCK_MAX_{limit.upper()}" in reply.json()["detail"]


def test_the_public_page_lists_claims_in_order_under_their_lead_ins(tenant):
    record = tenant.verify(STEPS, claims=[SWITCH, CHARGE])
    leads = ["Service", "Check these first:"]
    assert [(claim["text"], claim["under"]) for claim in visit(address(record)).json()["claims"]] == [
        (leads[0], []),
        (leads[1], leads[:1]),
        (CHARGE, leads),
        (SWITCH, leads),
    ]
    assert "Service › Check these first:" in page(record)


def test_no_lead_in_is_public_where_no_claim_is(tenant):
    record = tenant.verify(STEPS)
    erased = tenant.verify(STEPS)
    tenant.post(f"verifications/{erased['id']}/erase")
    assert "Check these" not in page(erased) + visit(address(erased)).text
    tenant.apply([source()], records={"public_page": "grades"})
    assert "Check these" not in page(record) + visit(address(record)).text


@pytest.mark.parametrize("sent", [{}, {"question": QUESTION}, {"history": HISTORY}])
def test_the_public_page_says_that_there_is_a_question_and_never_shows_it(tenant, sent):
    record = tenant.verify(CHARGE, **sent)
    html = page(record)
    data = visit(address(record))
    assert ("the question is not public" in html) is data.json()["in_conversation"] is bool(sent)
    assert not any(word in html + data.text for word in ("Ashgrove", "Birchwood"))


def test_words_that_an_extractor_took_from_the_question_are_not_public(tenant, monkeypatch):
    response = f"<think>{QUESTION}</think>It weighs 310 kg."
    completed = ExtractedClaim("The Birchwood unit weighs 310 kg.", response.index("It weighs"), len(response), "fact")
    completing = type("Completing", (LocalExtractor,), {"extract": lambda *arguments: [completed]})
    monkeypatch.setattr("claims.extraction.service.LocalExtractor", completing)
    record = tenant.verify(response, question=QUESTION)
    assert [claim["text"] for claim in record["claims"]] == [completed.text]
    assert [claim["text"] for claim in visit(address(record)).json()["claims"]] == ["The … weighs 310 kg."]
    assert "Birchwood" not in page(record)
