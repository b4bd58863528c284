"""Rows that are whole answers: which would be shown, and which stopped."""

import json

import pytest
from lxml import html

from claims.extraction.base import Answer, Turn
from interfaces.evaluation import running
from tests.claims.llm.providers import ENVIRON, Failure, Model, literal_verdict
from tests.tenants import CHARGE, SWITCH, UNKNOWN, source

WRONG = CHARGE.replace("4.2", "9")
ROWS = [
    {"id": "sound", "response": f"Hello! {CHARGE} {SWITCH}", "errors": []},
    {"id": "unsourced", "response": f"{CHARGE} {UNKNOWN}", "errors": []},
    {"id": "courtesy", "response": "Thanks for asking!", "errors": []},
    {"id": "caught", "response": f"{SWITCH} {WRONG}", "errors": ["9 kg"]},
    {"id": "missed", "response": SWITCH, "errors": ["29 bar"]},
]
SHOWING_UNCONFIRMED = {"grid": {"display": {"unconfirmed": "allow"}}}


@pytest.fixture
def measured(evaluated):
    return lambda *options, rows=ROWS: evaluated("--json", *options, rows=rows)["runs"][0]


def shown(run):
    return [answer["id"] for answer in run["answers"] if answer["is_shown"]]


def test_correct_answers_shown_and_wrong_ones_stopped_are_counted(tenant, measured):
    run = measured()
    assert shown(run) == ["sound", "courtesy", "missed"]
    assert (run["correct_answers_shown"]["value"], run["correct_answers_shown"]["of"]) == (2 / 3, 3)
    assert (run["wrong_answers_stopped"]["value"], run["wrong_answers_stopped"]["of"]) == (1 / 2, 2)


def test_both_figures_are_printed_and_on_the_page(tenant, evaluated, tmp_path):
    printed = evaluated("--html", tmp_path / "report.html", rows=ROWS).stdout
    page = html.parse(tmp_path / "report.html").getroot().text_content()
    for name, figure in (("Correct answers shown", "66.7%"), ("Wrong answers stopped", "50.0%")):
        assert any(name in line and figure in line for line in printed.splitlines())
        assert name in page


def test_a_file_of_claims_has_neither_figure(tenant, evaluated):
    assert "answers" not in evaluated(rows=[{"claim": CHARGE, "label": "supported"}]).stdout


@pytest.mark.parametrize(
    "policy",
    [
        {},
        SHOWING_UNCONFIRMED,
        {"grid": {"display": {"not_applicable": "deny"}}},
        {"claim_types": {"conversation": {"display": {"not_applicable": "review"}}}},
        {"claim_types": {"specification": {"display": {"verified": "review"}}}},
    ],
)
def test_an_answer_is_shown_just_when_a_reliance_check_would_allow_it(newcomer, measured, policy):
    newcomer.apply([source()], reliance=policy)
    allowed = [row["id"] for row in ROWS if newcomer.decision("display", newcomer.verify(row["response"])) == "allow"]
    assert shown(measured()) == allowed


def test_a_claim_flagged_for_review_stops_its_answer(newcomer, measured):
    newcomer.apply([source(revision=None)])
    run = measured(rows=ROWS[:1])
    assert (run["true_verified"]["value"], shown(run)) == (1, [])


def test_a_corpus_is_measured_under_the_organizations_own_policy(newcomer, measured, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "in_scratch_installation", lambda work: work())  # Starting one takes seconds.
    newcomer.apply([source()], reliance=SHOWING_UNCONFIRMED)
    (tmp_path / "set.corpus.jsonl").write_text(json.dumps({"text": CHARGE}))
    assert "unsourced" in shown(measured("--corpus", tmp_path / "set.corpus.jsonl"))


def test_a_courtesy_is_not_counted_as_a_claim(tenant, measured):
    assert [claim["claim"] for claim in measured(rows=ROWS[:1])["claims"]] == [CHARGE, SWITCH]


def test_an_error_that_the_grader_takes_for_an_opinion_is_shown_and_is_a_false_pass(tenant, measured):
    run = measured(rows=[{"id": "a", "response": f"{CHARGE} Its lovely case is gold.", "errors": ["is gold"]}])
    assert (shown(run), run["false_passed"]["value"]) == (["a"], 1)


def test_a_claim_row_is_scored_whatever_it_says(tenant, measured):
    run = measured(rows=[{"claim": "The case is lovely.", "label": "unsupported"}])
    assert [claim["grade"] for claim in run["claims"]] == ["unconfirmed"]


def test_the_grader_reads_a_claim_in_its_conversation(tenant, measured, grader):
    cases = []
    grader.before_grading = cases.append
    history = [{"role": "user", "content": "Which chillers are there?"}, {"role": "assistant", "content": "The R5."}]
    measured(rows=[{"history": history, "question": "What does it hold?", "response": CHARGE, "errors": []}])
    turns = Turn("user", "Which chillers are there?"), Turn("assistant", "The R5.")
    assert cases[-1].answer == Answer(CHARGE, "What does it hold?", turns)
    assert cases[-1].context.turns == (*turns, Turn("user", "What does it hold?"))


def test_an_llm_is_asked_once_for_each_answer_and_never_sees_a_rows_notes(newcomer, measured, server):
    model = Model("openai", server, literal_verdict)
    agents = {"presets": {"main": model.preset()}, "graders": [{"preset": "main"}]}
    newcomer.apply([source()], agents=agents, environ=ENVIRON)
    run = measured(rows=[ROWS[1], ROWS[3] | {"truth": "A tell-tale note."}])
    assert [len(model.asked(request)["claims"]) for request in model.requests] == [2, 2]
    assert not any(b"tell-tale" in request.body for request in model.requests)
    assert run["input_tokens"] == 2 * model.tokens[0]


def test_an_answer_that_no_extractor_could_read_is_refused_and_stopped(newcomer, measured, server):
    preset = Model("openai", server, lambda asked: Failure(401)).preset()
    agents = {"presets": {"main": preset}, "extractors": [{"preset": "main"}]}
    newcomer.apply([source()], agents=agents, environ=ENVIRON)
    run = measured(rows=ROWS[-1:])
    assert (run["refused"]["value"], shown(run)) == (1, [])
