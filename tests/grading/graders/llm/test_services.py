"""Stand-ins for the ways in which particular services depart from the usual format."""

import json

from tests.claims.llm.providers import Failure, leaves, literal_verdict
from tests.grading.graders.llm.kit import use
from tests.tenants import CHARGE, SWITCH, grades, source


def edit_replies(model, edit):
    usual = model.server.answer

    def answer(request):
        status, body, *headers = usual(request)
        return status, edit(body), *headers

    model.server.answer = answer


def rejecting_temperature(model):
    rejection = Failure(400, "`temperature` is deprecated for this model.")
    model.script = lambda asked: rejection if "temperature" in model.requests[-1].json else literal_verdict(asked)


def test_a_concession_is_learnt_once_for_all_of_an_organizations_answers(newcomer, outsider, one_model):
    rejecting_temperature(one_model)
    for tenant in (newcomer, outsider):
        use(tenant, one_model.preset())
        calls = [leaves(tenant, tenant.verify(claim))[1]["calls"] for claim in (CHARGE, SWITCH)]
        assert [[call["outcome"] for call in made] for made in calls] == [["rejected", "answered"], ["answered"]]


def test_mistrals_thinking_is_told_from_its_reply(newcomer, one_model):
    def in_parts(body):
        message = body["choices"][0]["message"]
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Say {}?"}]}
        message["content"] = [thinking, {"type": "text", "text": message["content"]}]
        return body

    edit_replies(one_model, in_parts)
    use(newcomer, one_model.preset())
    assert (grades(newcomer.verify(CHARGE)), len(one_model.requests)) == (["verified"], 1)


def test_geminis_error_is_read_from_its_list(newcomer, one_model):
    rejecting_temperature(one_model)
    edit_replies(one_model, lambda body: [body] if "error" in body else body)
    use(newcomer, one_model.preset())
    assert grades(newcomer.verify(CHARGE)) == ["verified"]
    one_model.script = lambda asked: Failure(400, "Unknown name: seed")
    assert "HTTP 400: Unknown name: seed" in newcomer.verify(CHARGE)["claims"][0]["explanation"]


def test_xais_reasoning_is_counted_and_priced(newcomer, one_model):
    edit_replies(one_model, lambda body: body | {"usage": body["usage"] | {"total_tokens": 8100}})
    use(newcomer, one_model.preset())
    [call] = leaves(newcomer, newcomer.verify(CHARGE))[1]["calls"]
    assert (call["input_tokens"], call["output_tokens"], call["cost"]) == (5000, 3100, "0.0615")


def test_a_retired_model_is_named_in_the_refusal(newcomer, one_model):
    one_model.script = lambda asked: Failure(404, "model: model-1")
    use(newcomer, one_model.preset())
    assert "HTTP 404: model: model-1" in newcomer.verify(CHARGE)["claims"][0]["explanation"]


def as_ollama(model, context):
    """It reads as many tokens as its context holds, and answers as if that were all. Return each request's tokens."""
    sent = []

    def script(asked):
        sent.append(len(model.instructions(model.requests[-1]) + json.dumps(asked)) // 4)
        model.tokens = (min(sent[-1], context), 100)
        return literal_verdict(asked)

    model.script = script
    return sent


def test_a_long_history_is_shortened_to_fit_but_a_question_is_not(newcomer, one_model):
    sent = as_ollama(one_model, 4096)
    use(newcomer, one_model.preset(max_input_characters=8_000))
    history = [{"role": "user", "content": "Tell me about chillers. " * 300}] * 3
    assert grades(newcomer.verify(CHARGE, history=history)) == ["verified"]
    [claim] = newcomer.verify(CHARGE, question=history[0]["content"], history=history)["claims"]
    assert (claim["reason"], len(sent), sent[0] < 4096) == ("claim_too_long", 1, True)
    assert "max_input_characters" in claim["explanation"]


def test_a_slight_cut_is_caught_under_a_limit_that_is_too_high(newcomer, one_model):
    sent = as_ollama(one_model, 2048)
    use(newcomer, one_model.preset(max_input_characters=400_000), [source()])
    [claim] = newcomer.verify(CHARGE, question="Tell me about chillers. " * 110)["claims"]
    assert 2048 < sent[0] < 2600
    assert (claim["reason"], "read only 2,048 tokens" in claim["explanation"]) == ("claim_too_long", True)


def test_a_request_that_is_a_contexts_size_by_chance_is_graded(newcomer, one_model):
    def script(asked):
        one_model.tokens = (4096 if len(one_model.requests) == 1 else 4115, 100)
        return literal_verdict(asked)

    one_model.script = script
    use(newcomer, one_model.preset())
    assert grades(newcomer.verify(CHARGE)) == ["verified"]
