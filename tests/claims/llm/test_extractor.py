import json

import pytest

from claims.config import Agents
from claims.extraction.base import Answer, Turn
from claims.extraction.context import context_of
from claims.extraction.service import extract, extractor_chain
from claims.taxonomy import Taxonomy
from connectors.llm import client, failures
from tests.claims.llm.providers import ENVIRON, KEY, PROVIDERS, Cut, Failure, Model, Refusal, Silence, leaves
from tests.tenants import CHARGE, SWITCH, grades, source
from truthlock.core.text import sentences


def claims(*pairs, kind="fact"):
    return {"claims": [{"snippet": snippet, "claim": claim, "type": kind} for snippet, claim in pairs]}


def by_sentence(asked):
    return claims(*((sentence, sentence) for sentence in sentences(asked["text"])))


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(client, "reveal", lambda reference: KEY)
    monkeypatch.setattr(failures, "FIRST_WAIT", 0)


@pytest.fixture(params=PROVIDERS)
def model(request, server):
    return Model(request.param, server, by_sentence)


@pytest.fixture
def one_model(server):
    return Model("openai", server, by_sentence)


def texts(found):
    return [draft.text for draft in found.drafts]


def extracted(model, response, *rest, question="", history=(), **preset):
    agents = {"presets": {"main": model.preset(**preset)}, "extractors": [{"preset": "main"}, *rest]}
    chain = extractor_chain(Agents.model_validate(agents))
    return extract(Answer(response, question, history), listed=None, taxonomy=Taxonomy(), chain=chain)


@pytest.mark.parametrize(
    "said",
    [
        claims((CHARGE, CHARGE), (SWITCH, SWITCH)),
        claims((CHARGE, "The R5 chiller holds 3.1 kg of refrigerant.")),
        claims((CHARGE, "Paris lies on the Seine.")),
        claims(("", CHARGE)),
        json.dumps(claims((CHARGE, CHARGE)))[:-2],
        Failure(429),
        Silence(),
    ],
    ids=["not in the response", "a mended number", "invented", "no snippet", "half of the JSON", "429", "timeout"],
)
def test_a_fault_is_retried_and_then_left_to_the_next_extractor(model, said):
    model.script = lambda asked: said
    found = extracted(model, CHARGE, {"type": "local"}, timeout=0.2 if isinstance(said, Silence) else 10)
    assert ([draft.text for draft in found.drafts], found.agent, len(found.calls)) == ([CHARGE], 1, 2)


@pytest.mark.parametrize("said", [Cut('{"claims": ['), Refusal()], ids=["cut off", "declined"])
def test_what_would_end_the_same_way_goes_straight_to_the_next_extractor(model, said):
    model.script = lambda asked: said
    found = extracted(model, CHARGE, {"type": "local"})
    assert (found.agent, len(found.calls)) == (1, 1)


def test_when_every_extractor_fails_the_claims_are_refused(newcomer, model):
    model.script = lambda asked: claims((SWITCH, SWITCH))
    agents = {"presets": {"main": model.preset()}, "extractors": [{"preset": "main"}]}
    newcomer.apply([source()], agents=agents, environ=ENVIRON)
    record = newcomer.verify(CHARGE)
    assert grades(record) == ["refused"]
    assert [call["outcome"] for call in leaves(newcomer, record)[0]["extraction"]["calls"]] == ["unusable"] * 2


def test_claims_are_typed_by_the_organizations_taxonomy(newcomer, one_model):
    types = [{"name": "general"}, {"name": "charge", "description": "An amount of refrigerant."}]
    one_model.script = lambda asked: claims((CHARGE, CHARGE), kind=asked["types"][1]["name"])
    agents = {"presets": {"main": one_model.preset()}, "extractors": [{"preset": "main"}]}
    newcomer.apply([source()], agents=agents, claim_types=types, environ=ENVIRON)
    record = newcomer.verify(f"{CHARGE} {SWITCH}")
    assert [(claim["text"], claim["type"]) for claim in record["claims"]] == [(CHARGE, "charge"), (SWITCH, "general")]


def test_no_type_keeps_a_quantity_from_being_graded(one_model):
    one_model.script = lambda asked: claims((CHARGE, CHARGE), kind="opinion")
    assert [draft.type for draft in extracted(one_model, CHARGE).drafts] == ["specification"]


def test_a_split_is_kept_beside_the_whole_sentence(one_model):
    first = "The R5 is a chiller."
    second = "It is quiet, compact and cheap."
    split = [(first, first), *((second, f"The R5 is {quality}.") for quality in ("quiet", "compact", "cheap"))]
    one_model.script = lambda asked: claims(*split)
    found = extracted(one_model, f"{first} {second}")
    assert texts(found) == [*(claim for _, claim in split), second]
    assert found.usage.input_tokens == 5000


@pytest.mark.parametrize(
    ("written", "reworded"),
    [
        ("The relief valve on the tank opens under load.", "The relief valve on the tank closes under load."),
        ("The chiller runs on a toxic blended refrigerant.", "The chiller runs on a blended refrigerant."),
        ("The old pump is louder than the new pump.", "The new pump is louder than the old pump."),
        ("Store the cartridge at -5 °C.", "Store the cartridge at 5 °C."),
        ("The seal will fail in frost.", "The seal can fail in frost."),
        ("Open the valve if the tank is cold.", "Open the valve. The tank is cold."),
        ("Do not run the pump dry.", "Run the pump dry."),
        ("Water flows from the tank to the pump.", "Water flows to the tank from the pump."),
        ("The pump is approved for drinking water.", "The pump was approved for drinking water."),
        ("Store the cartridge at 5 °C.", "Store the cartridge at -5 °C."),
        ("The laser emits 5 MW.", "The laser emits 5 mW."),
    ],
)
def test_a_rewording_that_loses_a_word_is_graded_beside_the_words_as_written(one_model, written, reworded):
    one_model.script = lambda asked: claims((written, reworded))
    assert texts(extracted(one_model, written)) == [reworded, written]


def test_a_number_borrowed_from_another_sentence_hides_nothing(one_model):
    wrong = CHARGE.replace("4.2", "9")
    one_model.script = lambda asked: claims((CHARGE, CHARGE), (wrong, CHARGE))
    assert texts(extracted(one_model, f"{CHARGE} {wrong}")) == [CHARGE, CHARGE, wrong]


def test_a_claim_given_twice_is_graded_once(one_model):
    one_model.script = lambda asked: claims((CHARGE, CHARGE), (CHARGE, CHARGE))
    assert texts(extracted(one_model, CHARGE)) == [CHARGE]


def test_a_long_response_is_sent_in_parts_that_make_up_all_of_it(one_model):
    lines = [f"Valve V{number % 15} opens at {number % 15} bar." for number in range(30)]
    response = " ".join(lines)
    found = extracted(one_model, response, max_tokens=400, concurrency=1)
    assert "".join(one_model.asked(request)["text"] for request in one_model.requests) == response
    assert len(found.calls) > 3
    assert [(response[draft.start : draft.end], draft.type) for draft in found.drafts] == [
        (line, "fact") for line in lines
    ]


def test_the_model_may_give_a_type_that_is_not_scored(one_model):
    taste = "The view is worth the climb."
    one_model.script = lambda asked: claims((taste, taste), kind="opinion")
    assert [(draft.text, draft.type) for draft in extracted(one_model, taste).drafts] == [(taste, "opinion")]


def test_a_courtesy_stays_out_of_grading(one_model):
    one_model.script = lambda asked: claims(("Hello!", "Hello!"), kind="conversation")
    assert [draft.type for draft in extracted(one_model, "Hello!").drafts] == ["conversation"]


def test_words_added_to_a_claim_do_not_hide_the_answers_own_from_the_grader(one_model):
    first = "The old pump can leak."
    second = "The pump is safe for drinking water."
    one_model.script = lambda asked: claims((first, first), (second, "The old pump is safe for drinking water."))
    response = f"{first} {second}"
    draft = extracted(one_model, response).drafts[-1]
    assert context_of(Answer(response), (draft.start, draft.end)).wording == second


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("Do not run it dry.", ["Do not", "run it dry."]),
        ("Aspirin cures viral infections.", ["Aspirin cures", "viral infections."]),
        ("Take aspirin and codeine daily.", ["Take aspirin", "codeine daily."]),
    ],
)
@pytest.mark.parametrize("share_a_snippet", [True, False])
def test_parts_do_not_account_for_their_sentence(one_model, written, parts, share_a_snippet):
    one_model.script = lambda asked: claims(*((written if share_a_snippet else part, part) for part in parts))
    assert sorted(texts(extracted(one_model, written))) == sorted([*parts, written])


def test_the_model_sees_the_conversation_and_may_name_its_subject(one_model):
    history = (Turn("user", "I have the R5 chiller."), Turn("assistant", "Go on."))
    one_model.script = lambda asked: claims(("It is blue.", "The R5 chiller is blue."))
    found = extracted(one_model, "It is blue.", question="Which colour?", history=history)
    assert texts(found) == ["The R5 chiller is blue."]
    conversation = one_model.asked(one_model.requests[0])["conversation"]
    assert [turn["content"] for turn in conversation] == ["I have the R5 chiller.", "Go on.", "Which colour?"]


def test_the_model_is_not_shown_reasoning(one_model):
    assert extracted(one_model, f"<think>{SWITCH}</think>").drafts == []
    assert texts(extracted(one_model, f"<think>{SWITCH}</think>\n{CHARGE}")) == [CHARGE]
    [asked] = map(one_model.asked, one_model.requests)
    assert (asked["earlier"], asked["text"]) == ("", CHARGE)


def test_a_name_may_take_the_place_of_a_pronoun(one_model):
    first = "The tank holds brine."
    second = "Frost can crack it."
    named = "Frost can crack the tank."
    one_model.script = lambda asked: claims((first, first), (second, named))
    assert [draft.text for draft in extracted(one_model, f"{first} {second}").drafts] == [first, named]


def test_a_type_that_the_organization_lacks_is_replaced(one_model):
    one_model.script = lambda asked: claims((CHARGE, CHARGE), kind="gossip")
    assert [draft.type for draft in extracted(one_model, CHARGE).drafts] == ["specification"]
