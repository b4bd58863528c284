import pytest

from tests.claims.llm.providers import PROVIDERS, leaves
from tests.tenants import CHARGE, SWITCH, source

WRONG = SWITCH.replace("29", "41")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_hosted_model_extracts_and_grades_an_answer(services, newcomer, provider):
    agents = {
        "presets": {"hosted": services.preset(provider)},
        "extractors": [{"preset": "hosted"}],
        "graders": [{"preset": "hosted"}],
    }
    newcomer.apply([source()], agents=agents, environ=services.secrets)
    record = newcomer.verify(f"{CHARGE} {WRONG}")
    failures = [failure for claim in record["claims"] for failure in claim["grader_failures"]]
    failures += record["extractor_failures"]
    assert not failures, failures[0]["explanation"]
    true, *_, false = record["claims"]
    assert true["grade"] in ("verified", "supported"), true["explanation"]
    assert false["grade"] in ("contradicted", "unconfirmed"), false["explanation"]
    header, *claims = leaves(newcomer, record)
    assert header["extraction"]["calls"][-1]["output_tokens"] > 0
    assert claims[-1]["calls"][-1]["output_tokens"] > 0
