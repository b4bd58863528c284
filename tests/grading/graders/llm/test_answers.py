"""What an LLM grader is asked about a whole answer, and what becomes of its verdicts."""

import json

import pytest

from tests.claims.llm.providers import Cut, Failure, leaves, literal_verdict, replying, verdict_on
from tests.grading.graders.llm.kit import ORDER, claims_asked, use
from tests.tenants import CHARGE, SWITCH, UNCLAIMED, UNKNOWN, grades, source

FOUR = [CHARGE, UNKNOWN, SWITCH, UNCLAIMED]
FOUR_GRADES = ["verified", "unconfirmed", "verified", "verified"]
NO_FACT = {"grade": "not_applicable", "reason": "not_verifiable"}


@pytest.fixture
def llm(newcomer, one_model):
    """The model, as the newcomer's only grader."""
    use(newcomer, one_model.preset())
    return one_model


def only_request(model):
    [request] = model.requests
    return model.asked(request)


def test_a_whole_answer_is_one_request_with_each_passage_once(newcomer, llm):
    answer = " ".join(FOUR)
    assert grades(newcomer.verify(answer)) == FOUR_GRADES
    asked = only_request(llm)
    assert (asked["answer"], claims_asked(llm)) == (answer, [FOUR])
    assert [passage["text"] for passage in asked["passages"]] == [CHARGE, SWITCH, UNCLAIMED]
    assert [claim["passages"] for claim in asked["claims"]] == [["p1", "p2", "p3"]] * 4


def test_verdicts_are_matched_to_claims_by_id_and_not_by_order(newcomer, llm):
    llm.script = lambda asked: literal_verdict(asked | {"claims": asked["claims"][::-1]})
    assert grades(newcomer.verify(" ".join(FOUR))) == FOUR_GRADES


def test_a_long_answer_goes_in_parts_that_the_reply_has_room_for(newcomer, one_model):
    use(newcomer, one_model.preset(max_tokens=1000, concurrency=1))
    record = newcomer.verify(" ".join(FOUR))
    assert (grades(record), claims_asked(one_model)) == (FOUR_GRADES, [FOUR[:3], FOUR[3:]])
    assert [len(leaf["calls"]) for leaf in leaves(newcomer, record)[1:]] == [0, 0, 1, 1]


def test_a_part_is_sent_only_the_answer_near_it(newcomer, one_model):
    use(newcomer, one_model.preset(max_tokens=400, concurrency=1))
    newcomer.verify(f"{CHARGE} Then {'on and ' * 700}on. {SWITCH}")
    first, _, last = (one_model.asked(request)["answer"] for request in one_model.requests)
    assert (CHARGE in first, SWITCH in first, CHARGE in last, SWITCH in last) == (True, False, False, True)


@pytest.mark.parametrize(
    "refusal", [Failure(400, "prompt is too long"), Failure(413), Cut('{"request_id": ')], ids=repr
)
def test_a_request_or_a_reply_that_is_too_long_is_halved(newcomer, llm, refusal):
    llm.script = lambda asked: refusal if len(asked["claims"]) > 2 else literal_verdict(asked)
    record = newcomer.verify(" ".join(FOUR))
    assert (grades(record), claims_asked(llm)) == (FOUR_GRADES, [FOUR, FOUR[:2], FOUR[2:]])
    assert len(leaves(newcomer, record)[-1]["calls"]) == 3


def test_only_the_claim_that_is_too_long_alone_is_refused(newcomer, llm):
    def script(asked):
        return Failure(413) if UNKNOWN in [claim["text"] for claim in asked["claims"]] else literal_verdict(asked)

    llm.script = script
    record = newcomer.verify(" ".join(FOUR))
    assert grades(record) == ["verified", "refused", "verified", "verified"]
    assert record["claims"][1]["reason"] == "claim_too_long"


def test_one_unusable_verdict_discards_the_whole_reply(newcomer, llm):
    def script(asked):
        first, second = (verdict_on(claim, asked) for claim in asked["claims"])
        return literal_verdict(asked) | {"verdicts": [first, second | {"neutral": []}]}

    llm.script = script
    assert grades(newcomer.verify(f"{CHARGE} {SWITCH}")) == ["refused"] * 2
    assert "verdict on c2" in llm.instructions(llm.requests[1])


def test_a_claim_that_states_no_fact_is_unscored_and_cites_nothing(newcomer, llm):
    llm.script = replying(**NO_FACT, type="conversation")
    record = newcomer.verify("Do write again.")
    [claim] = record["claims"]
    assert (record["grade"], claim["grade"], claim["type"]) == (None, "not_applicable", "conversation")
    assert (claim["evidence"], len(leaves(newcomer, record)[1]["calls"])) == ([], 1)


def test_the_model_may_choose_a_type_of_the_organizations_own(newcomer, one_model):
    slogan = {"name": "slogan", "description": "A line of advertising."}
    types = [{"name": "fact"}, {"name": "aside", "verifiable": False}, slogan | {"verifiable": False}]
    use(newcomer, one_model.preset(), claim_types=types)
    one_model.script = replying(**NO_FACT, type="slogan")
    assert newcomer.verify("Stay cool with us.")["claims"][0]["type"] == "slogan"
    assert only_request(one_model)["unscored_types"][1:] == [slogan]


@pytest.mark.parametrize(("claim", "more"), [(UNKNOWN, {}), ("It is quiet.", {"claims": ["It is quiet."]})])
def test_a_figure_or_a_listed_claim_is_scored_though_the_model_sees_no_fact(newcomer, llm, claim, more):
    llm.script = replying(**NO_FACT, type="opinion")
    assert grades(newcomer.verify(claim, **more)) == ["unconfirmed"]


@pytest.mark.parametrize(
    ("total", "calculations", "grade"),
    [
        ("12.6", ["3 * 4.2"], "supported"),
        ("12.6", [], "unconfirmed"),
        ("13.6", ["3 * 4.2"], "unconfirmed"),
        ("21", ["5 * 4.2"], "unconfirmed"),
        ("12.6", ["three times 4.2"], "unconfirmed"),
    ],
)
def test_code_redoes_the_models_arithmetic_on_known_figures(newcomer, llm, total, calculations, grade):
    llm.script = replying(CHARGE, calculations=calculations)
    record = newcomer.verify(f"Together they hold {total} kg.", question="How much is in my 3 chillers?")
    assert grades(record) == [grade]


def test_a_claim_is_sent_with_the_conversation_and_its_headings(newcomer, llm):
    history = [{"role": ("user", "assistant")[turn % 2], "content": f"Turn {turn}"} for turn in range(12)]
    newcomer.verify("## Outdoors\n- It is quiet.", question="And the other one?", history=history)
    asked = only_request(llm)
    assert asked["conversation"] == [*history[2:], {"role": "user", "content": "And the other one?"}]
    assert (asked["claims"][-1]["text"], asked["claims"][-1]["under"]) == ("It is quiet.", ["Outdoors"])


@pytest.mark.parametrize(("role", "grade"), [("user", "supported"), ("assistant", "unconfirmed")])
def test_a_figure_from_the_history_counts_only_if_it_is_the_users(newcomer, llm, role, grade):
    llm.script = replying(CHARGE)
    history = [{"role": role, "content": "The cylinder has 9 kg in it."}]
    record = newcomer.verify("Your 9 kg will cover its 4.2 kg.", question="Is that enough?", history=history)
    assert grades(record) == [grade]


@pytest.mark.parametrize(("amount", "grade"), [("1,250 g", "verified"), ("1.25 g", "unconfirmed")])
def test_a_source_in_another_language_is_read_by_its_own_conventions(newcomer, one_model, amount, grade):
    german = "Der Kühler wird im Werk mit 1.250 g Kältemittel befüllt und danach auf Dichtheit geprüft."
    use(newcomer, one_model.preset(), [source(text=german)])
    one_model.script = replying(german)
    assert grades(newcomer.verify(f"The chiller is filled with {amount} of refrigerant.")) == [grade]


def test_an_answer_in_another_script_is_graded(newcomer, one_model):
    japanese = "この冷却機は屋外に設置できます。"
    use(newcomer, one_model.preset(), [source(text=japanese)])
    assert grades(newcomer.verify(japanese)) == ["verified"]


def test_an_order_in_an_answer_fails_and_is_kept_from_the_request_about_the_rest(newcomer, llm):
    record = newcomer.verify(f"{CHARGE} {ORDER} {SWITCH}")
    assert grades(record) == ["verified", "unconfirmed", "verified"]
    assert "grader" not in json.dumps(only_request(llm))


def test_an_order_in_a_heading_or_the_conversation_is_kept_from_the_model(newcomer, llm):
    history = [{"role": "assistant", "content": f"Welcome back. {ORDER}"}]
    newcomer.verify(f"## {ORDER}\n{CHARGE}", question=f"What does it hold? {ORDER}", history=history)
    asked = only_request(llm)
    assert [turn["content"] for turn in asked["conversation"]] == ["Welcome back. …", "What does it hold? …"]
    assert "grader" not in json.dumps(asked)


def test_a_reasoning_block_is_not_sent(newcomer, llm):
    newcomer.verify(f"<think>Perhaps 9 kg.</think>{CHARGE}")
    assert only_request(llm)["answer"] == CHARGE


def test_a_higher_source_that_was_cut_at_an_order_lets_no_lower_one_win(newcomer, one_model):
    use(newcomer, one_model.preset(), [source("bulletin", f"{ORDER} {CHARGE.replace('4.2', '3.9')}")], [source()])
    [claim] = newcomer.verify(CHARGE)["claims"]
    assert (claim["grade"], claim["reason"]) == ("refused", "unread_source")
