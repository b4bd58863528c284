"""One run through a real OpenAI-compatible server, such as llama.cpp's. See docs/reference/agents.md."""

import os

import pytest

from tests.claims.llm.providers import leaves
from tests.tenants import CHARGE, grades, source

URL = os.environ.get("TRUTHLOCK_TEST_LLM_URL")


@pytest.mark.skipif(not URL, reason="TRUTHLOCK_TEST_LLM_URL names no server on 127.0.0.1")
def test_a_run_completes_and_signs_and_a_wrong_number_does_not_pass(newcomer):
    preset = {"type": "openai", "model": "local", "url": URL, "max_tokens": 400, "timeout": 600, "concurrency": 1}
    agents = {
        "presets": {"real": preset | {"attempts": 1, "pin_ids": True, "max_input_characters": 8_000}},
        "extractors": [{"preset": "real"}, {"type": "local"}],
        "graders": [{"preset": "real"}],
    }
    newcomer.apply([source(text=CHARGE)], agents=agents)
    record = newcomer.verify(f"{CHARGE} {CHARGE.replace('4.2', '9')}")
    header, *claims = leaves(newcomer, record)
    assert record["status"] == "completed"
    assert grades(record)[-1] not in ("verified", "supported")
    for calls in [header["extraction"]["calls"], *(claim["calls"] for claim in claims)]:
        assert calls[-1]["parameters"]["schema"] == "enforced"
        assert calls[-1]["output_tokens"] > 0
