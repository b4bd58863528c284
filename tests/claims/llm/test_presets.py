import pytest
import yaml

from claims.config import AGENTS, Agents
from connectors.llm.providers.base import endpoint
from interfaces.orgfile.exporting import export_config
from orgs.config import Section
from orgs.roles import COMMAND_LINE
from tests.claims.llm.providers import ENVIRON, KEY
from tests.tenants import source
from truthlock.core.errors import InvalidInputError
from truthlock.core.schema import FieldError, parse

PRESET = {"type": "openai", "model": "m", "api_key": "${MODEL_KEY}"}


@pytest.mark.parametrize(
    ("agents", "message"),
    [
        ({"presets": {"a": PRESET | {"api_key": KEY}}}, r"presets.a.api_key: give a credential as"),
        ({"presets": {"a": PRESET | {"api_key": None}}}, "presets.a.api_key: this is required"),
        ({"presets": {"a": PRESET | {"url": "https://models.example/${KEY}"}}}, "presets.a.url"),
        ({"presets": {"a": PRESET | {"model": "any words at all"}}}, "presets.a.model"),
        ({"presets": {"a": PRESET | {"type": "bedrock", "region": "evil.example/"}}}, "presets.a.region"),
        ({"presets": {"a": {"type": "bedrock", "model": "m", "region": "us-east-1"}}}, "own AWS credentials"),
        ({"prompts": {"a": "Say ${KEY}."}}, "prompts.a"),
        ({"graders": [{"preset": "a"}]}, r"graders\[0\].preset: there is no preset 'a'"),
        ({"graders": [{"type": "openai"}]}, "under presets"),
        ({"presets": {"a": PRESET}, "extractors": [{"preset": "a", "prompt": "b"}]}, "there is no prompt 'b'"),
    ],
)
def test_a_mistake_is_named_by_its_place(agents, message):
    with pytest.raises(FieldError, match=message) as caught:
        parse(Agents, agents)
    assert KEY not in caught.value.message


def test_exported_agents_apply_again_without_a_change(newcomer):
    preset = PRESET | {"prices": {"input": 0.15, "output": 0.6}}
    agents = {"presets": {"a": preset}, "graders": [{"preset": "a"}, {"type": "local"}]}
    newcomer.apply([source()], agents=agents, environ=ENVIRON)
    with newcomer.scope():
        exported = yaml.safe_load(export_config())["agents"]
    assert newcomer.apply([source()], agents=exported) == []


@pytest.mark.parametrize(
    "base", ["https://m.example/v1{}", "https://m.example/v1/{}", "https://m.example/v1/messages{}"]
)
@pytest.mark.parametrize("query", ["", "?api-version=1"])
def test_an_endpoint_extends_the_path_and_keeps_the_query(base, query):
    assert endpoint(base.format(query), "/messages") == f"https://m.example/v1/messages{query}"


@pytest.mark.parametrize("url", ["https://notopenai.azure.com/v1", "http://models.internal:11434/v1"])
def test_a_server_that_may_cut_a_request_needs_a_limit(newcomer, url):
    with pytest.raises(InvalidInputError, match=r"agents\.presets\.a\.max_input_characters: this is required"):
        newcomer.apply([source()], agents={"presets": {"a": PRESET | {"url": url}}}, environ=ENVIRON)


@pytest.mark.parametrize("url", [None, "https://acme.openai.azure.com/openai/v1"])
def test_a_provider_that_rejects_overflow_needs_none(newcomer, url):
    newcomer.apply([source()], agents={"presets": {"a": PRESET | {"url": url}}}, environ=ENVIRON)
    with newcomer.scope():
        assert AGENTS.current().spec.presets["a"].input_limit == 400_000


def test_a_stored_preset_with_no_limit_still_loads(tenant):
    stored = parse(Agents, {"presets": {"a": PRESET | {"url": "http://models.internal/v1"}}})
    with tenant.scope():
        Section(AGENTS.name, Agents).publish(stored, actor=COMMAND_LINE)
        assert AGENTS.current().spec.presets["a"].input_limit == 400_000
