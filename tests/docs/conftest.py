import re

import pytest

from tests.attestations.anchors.conftest import authority  # noqa: F401
from tests.docs.kit import CHARGE, Shell
from tests.integrations.environments import refused_hosts
from tests.production.calls import verify
from tests.stack.production import Installation
from truthlock.core.wiring import wiring


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The installation that the manual speaks of: a running `truthlock demo`."""
    with Installation() as site:
        site.printed = Shell(site, tmp_path_factory.mktemp("demo")).serve(f"truthlock demo --port {site.port}").log
        site.key = re.search(r"export TRUTHLOCK_KEY=(\S+)", site.printed)[1]
        site.api = site.client(site.key)
        yield site


@pytest.fixture
def shell(demo, tmp_path):
    """A terminal beside the demo, with the key that it printed."""
    shell = Shell(demo, tmp_path)
    shell.environ["TRUTHLOCK_KEY"] = demo.key
    yield shell
    assert refused_hosts(tmp_path) == []


@pytest.fixture
def new_shell(tmp_path):
    """A terminal on a machine where nothing has been run yet."""
    with Installation() as site:
        yield Shell(site, tmp_path)
    assert refused_hosts(tmp_path) == []


@pytest.fixture
def record(demo, shell):
    """What the first API call leaves behind."""
    record = verify(demo.api, CHARGE)
    shell.save("verification.json", record)
    return record


@pytest.fixture
def jwks(demo, shell):
    shell.save("jwks.json", demo.api.get("/orgs/demo/jwks.json").text)


@pytest.fixture
def real_models(monkeypatch):
    """The shipped models, in place of their stand-ins."""
    monkeypatch.setattr(wiring(), "EMBEDDER", "connectors.inference.embedding.local_embedder")
    monkeypatch.setattr(wiring(), "GRADERS", wiring().GRADERS | {"local": "grading.graders.agents.local_grader"})
