import pytest

from connectors.llm import failures
from tests.claims.llm.providers import PROVIDERS, Model, literal_verdict


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(failures, "FIRST_WAIT", 0)


@pytest.fixture(params=PROVIDERS)
def model(request, server):
    return Model(request.param, server, literal_verdict)


@pytest.fixture
def one_model(server):
    return Model("openai", server, literal_verdict)
