"""A real LiteLLM proxy, configured as in the manual, between a model that repeats its script and TruthLock."""

import json

import httpx
import pytest
import yaml

from tests.doubles import Server
from tests.integrations.environments import offline, program_in, refused_hosts
from tests.integrations.samples import DOCUMENTED_SITE, samples
from tests.reliance.gateways.test_guarding import GAP, MIXED, UNCONFIRMED
from tests.sdk.live import working
from tests.stack.processes import Process
from tests.tenants import CHARGE, UNKNOWN, Tenant, source

pytestmark = [pytest.mark.service, pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])]

QUESTION = "Tell me of the R5."
MASTER_KEY = "sk-only-for-this-test-0123456789abcdef"


def scripted_model(request):
    """An OpenAI-compatible server whose answer is its system message."""
    text = request.json["messages"][0]["content"]
    head = {"id": "1", "created": 1, "model": "scripted"}
    if not request.json.get("stream"):
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        return 200, head | {"object": "chat.completion", "choices": [choice]}, {"Content-Type": "application/json"}
    choices = [{"delta": {"content": text[start : start + 5]}} for start in range(0, len(text), 5)]
    chunks = [
        json.dumps(head | {"object": "chat.completion.chunk", "choices": [{"index": 0} | choice]})
        for choice in [*choices, {"delta": {}, "finish_reason": "stop"}]
    ]
    events = "".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"])
    return 200, events.encode(), {"Content-Type": "text/event-stream"}


def documented_guardrails(site):
    texts = [sample.code for sample in samples("yaml") if sample.page.name == "gateways.md"]
    guardrails = [yaml.safe_load(text.replace(DOCUMENTED_SITE, site))["guardrails"][0] for text in texts]
    for guardrail in guardrails:
        guardrail["litellm_params"]["default_on"] = False  # So that one proxy can hold them all.
    return guardrails


@pytest.fixture(scope="module")
def org(database):
    tenant = Tenant()
    tenant.apply([source()])
    with working(tenant):
        yield tenant


@pytest.fixture(scope="module")
def proxy(site, org, tmp_path_factory):
    folder = tmp_path_factory.mktemp("litellm")
    with Server(scripted_model) as model, Server(lambda request: (503, {})) as down:
        upstream = {"model": "openai/scripted", "api_base": model.url, "api_key": "none"}
        broken = documented_guardrails(down.url)[0] | {"guardrail_name": "down"}
        config = {
            "model_list": [{"model_name": "scripted", "litellm_params": upstream}],
            "guardrails": [*documented_guardrails(site), broken],
        }
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
        command = [program_in("litellm", "litellm"), "--config", folder / "config.yaml"]
        environ = offline(folder) | {"TRUTHLOCK_KEY": org.key("application"), "LITELLM_MASTER_KEY": MASTER_KEY}
        with Process([*command, "--host", "127.0.0.1", "--port", "{port}"], environ=environ) as running:
            yield running
    assert refused_hosts(folder) == []


@pytest.fixture
def chat(proxy, stream, grader):
    """Return the words that the proxy's caller gets, and the whole reply."""

    def ask(guardrail, answer):
        messages = [{"role": "system", "content": answer}, {"role": "user", "content": QUESTION}]
        body = {"model": "scripted", "messages": messages, "stream": stream, "guardrails": [guardrail]}
        headers = {"Authorization": f"Bearer {MASTER_KEY}"}
        reply = httpx.post(f"{proxy.url}/v1/chat/completions", json=body, headers=headers, timeout=120)
        events = [line.removeprefix("data: ") for line in reply.text.splitlines() if "{" in line]
        choices = [choice for event in events for choice in json.loads(event).get("choices", ())]
        parts = [choice.get("delta") or choice.get("message") or {} for choice in choices]
        return "".join(part.get("content") or "" for part in parts), reply

    return ask


def test_a_sound_answer_passes_and_is_recorded_once_with_its_question(chat, org):
    before = len(org.get("verifications")["results"])
    assert chat("truthlock", CHARGE)[0] == CHARGE
    latest, *earlier = org.get("verifications")["results"]
    assert (len(earlier), org.standing(latest)["question"]) == (before, QUESTION)


def test_no_word_of_an_unsound_answer_reaches_the_caller(chat):
    words, reply = chat("truthlock", MIXED)
    assert (words, "1 contradicted, 1 unconfirmed" in reply.text, "31 bar" in reply.text) == ("", True, False)


def test_edits_reach_the_caller(chat):
    words, reply = chat("truthlock-edit", MIXED)
    assert (words, "31 bar" in reply.text) == (f"{CHARGE} {GAP} {UNKNOWN} {UNCONFIRMED}", False)
    assert chat("truthlock-edit", "The R5 chiller holds 9 kg of refrigerant.")[0] == ""


def test_nothing_passes_while_truthlock_is_down(chat):
    words, reply = chat("down", CHARGE)
    assert (words, reply.is_error) == ("", True)
