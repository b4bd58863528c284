"""A chain of graders: escalation, and the graders that other packages add."""

import re
import sys
import tomllib
from pathlib import Path

import pytest

from claims.config import Agents, installed_graders
from connectors.llm import failures
from grading.graders.agents import grader_chain
from grading.graders.chain import ChainedGrader, ask_chain
from grading.outages import GRADERS
from orgs import availability
from tests.claims.llm.providers import ENVIRON, Failure, Model, leaves, literal_verdict
from tests.doubles import LiteralGrader
from tests.grading.graders.llm.kit import case, claims_asked
from tests.tenants import CHARGE, SWITCH, UNKNOWN, grades, source
from truthlock.core.errors import AgentError, InvalidInputError
from truthlock.core.schema import parse

MANUAL = (Path(__file__).parents[2] / "docs/reference/agents.md").read_text(encoding="utf-8")
LOCAL = {"type": "local"}
PLACES = {"type": "places"}
LLM = {"preset": "llm"}
WRONG = CHARGE.replace("4.2", "7")


@pytest.fixture
def model(server, monkeypatch):
    monkeypatch.setattr(failures, "FIRST_WAIT", 0)
    return Model("openai", server, literal_verdict)


def escalate(tenant, model, below, *tiers):
    agents = {"presets": {"llm": model.preset()}, "graders": [LOCAL | {"escalate_below": below}, LLM]}
    tenant.apply(*(tiers or [[source()]]), agents=agents, environ=ENVIRON)


def graded_by(tenant, record):
    return [leaf["agent"] for leaf in leaves(tenant, record)[1:]]


@pytest.mark.parametrize(
    ("agents", "message"),
    [
        ({"graders": [LOCAL | {"escalate_below": 0.9}]}, "no later grader"),
        ({"graders": [LOCAL | {"escalate_below": 0.9}, PLACES]}, "no later grader"),
        ({"graders": [PLACES | {"escalate_below": 0.9}, LOCAL]}, "no later grader"),
        ({"extractors": [LOCAL | {"escalate_below": 0.9}, LOCAL]}, "only a grader escalates"),
        ({"graders": [LOCAL | {"escalate_below": 0}, LOCAL]}, "escalate_below"),
        ({"graders": [LOCAL | {"escalate_below": 1.5}, LOCAL]}, "escalate_below"),
        ({"graders": [{"type": "absent"}]}, "or the type of a grader that a package adds"),
    ],
)
def test_a_mistake_in_a_chain_is_named(agents, message):
    with pytest.raises(InvalidInputError, match=message):
        parse(Agents, agents)


def test_only_what_the_first_grader_does_not_pass_is_escalated_and_the_record_says_who_graded(newcomer, model):
    escalate(newcomer, model, 0.95)
    record = newcomer.verify(f"Thank you for asking about it. {CHARGE} {UNKNOWN} {WRONG}")
    assert grades(record) == ["not_applicable", "verified", "unconfirmed", "unconfirmed"]
    assert (graded_by(newcomer, record), claims_asked(model)) == ([0, 0, 1, 1], [[UNKNOWN, WRONG]])
    first, second = leaves(newcomer, record)[0]["grading"]["chain"]
    assert (first["parameters"]["escalate_below"], "escalate_below" in second["parameters"]) == ("0.95", False)


@pytest.mark.parametrize(("below", "agent"), [(0.99, 0), (0.995, 1)])
def test_a_pass_is_settled_from_the_given_support_up(newcomer, model, below, agent):
    escalate(newcomer, model, below)
    record = newcomer.verify(CHARGE)
    assert (grades(record), graded_by(newcomer, record), len(model.requests)) == (["verified"], [agent], agent)


def test_a_pass_that_the_resolver_would_fail_is_escalated(newcomer, model):
    escalate(newcomer, model, 0.5, [source(text=CHARGE), source("other", WRONG)])
    assert graded_by(newcomer, newcomer.verify(CHARGE)) == [1]


def test_with_the_llm_down_escalated_claims_are_refused_until_it_is_back(newcomer, model):
    model.script = lambda asked: Failure(503)
    escalate(newcomer, model, 0.95)
    record = newcomer.verify(f"{CHARGE} {UNKNOWN}")
    assert (grades(record), record["claims"][1]["reason"]) == (["verified", "refused"], "model_unavailable")
    assert graded_by(newcomer, record) == [0, None]

    with newcomer.scope():
        assert availability.outage(GRADERS)
    newcomer.work("probe_models", early=True)  # The first grader passes the probe, which says nothing of the LLM.
    with newcomer.scope():
        assert availability.outage(GRADERS)

    model.script = literal_verdict
    newcomer.work(early=True)
    record = newcomer.refreshed(record)
    assert (grades(record), graded_by(newcomer, record)) == (["verified", "unconfirmed"], [0, 1])


def test_a_local_grader_at_the_end_takes_what_the_llm_could_not(newcomer, model):
    model.script = lambda asked: Failure(503)
    agents = {"presets": {"llm": model.preset()}, "graders": [LOCAL | {"escalate_below": 0.95}, LLM, LOCAL]}
    newcomer.apply([source()], agents=agents, environ=ENVIRON)
    record = newcomer.verify(f"{CHARGE} {WRONG}")
    assert (grades(record), graded_by(newcomer, record)) == (["verified", "contradicted"], [0, 2])


class Scripted:
    card = LiteralGrader.card

    def __init__(self, grade):
        self.grade = grade


@pytest.mark.parametrize(
    "grade",
    [lambda cases: 1 / 0, lambda cases: None, lambda cases: [], lambda cases: ["verified"] * len(cases)],
    ids=["raises", "returns nothing", "returns too few", "returns no proposal"],
)
def test_a_grader_that_breaks_its_contract_gives_way_to_the_next(grade):
    [attempt] = ask_chain([case()], [ChainedGrader(Scripted(grade)), ChainedGrader(LiteralGrader())])
    assert (attempt.agent, attempt.failure.reason) == (1, "grader_failed")


def test_a_grader_may_fail_one_claim_and_settle_another():
    picky = Scripted(lambda cases: [AgentError("Not this one."), *LiteralGrader().grade(cases[1:])])
    attempts = ask_chain([case(), case(SWITCH)], [ChainedGrader(picky), ChainedGrader(LiteralGrader())])
    assert [attempt.agent for attempt in attempts] == [1, 0]


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """The manual's own example, installed beside an entry point that is at fault."""
    module, project = (re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1] for language in ("python", "toml"))
    [(group, entries)] = tomllib.loads(project)["project"]["entry-points"].items()
    lines = [f"{name} = {target}" for name, target in (entries | {"broken": "acme_absent:Grader"}).items()]
    (tmp_path / "acme_grader.py").write_text(module, encoding="utf-8")
    (tmp_path / "acme-1.dist-info").mkdir()
    (tmp_path / "acme-1.dist-info/METADATA").write_text("Name: acme\nVersion: 1\n")
    (tmp_path / "acme-1.dist-info/entry_points.txt").write_text("\n".join([f"[{group}]", *lines]))
    monkeypatch.syspath_prepend(tmp_path)
    installed_graders.cache_clear()
    yield
    installed_graders.cache_clear()
    sys.modules.pop("acme_grader", None)


def test_another_package_adds_a_grader(plug_in, newcomer):
    newcomer.apply([source()], agents={"graders": [{"type": "verbatim"}]})
    record = newcomer.verify(f"{CHARGE} {WRONG}")
    assert (grades(record), graded_by(newcomer, record)) == (["verified", "unconfirmed"], [0, 0])
    assert leaves(newcomer, record)[0]["grading"]["chain"][0]["name"] == "verbatim"


def test_the_resolver_holds_another_packages_grader_to_the_hierarchy(plug_in, newcomer):
    newcomer.apply([source(expires="2025-04-01")], agents={"graders": [{"type": "verbatim"}]})
    [claim] = newcomer.verify(CHARGE)["claims"]
    assert (claim["proposed_grade"], claim["grade"], claim["reason"]) == ("verified", "unconfirmed", "expired_source")


def test_a_grader_that_cannot_be_loaded_is_an_outage(plug_in, grader, caplog):
    [attempt] = ask_chain([case()], grader_chain(parse(Agents, {"graders": [{"type": "broken"}, LOCAL]})))
    assert (attempt.agent, attempt.failure.reason) == (1, "model_unavailable")
    assert "The grader broken could not be loaded" in caplog.text


def test_another_packages_grader_is_no_extractor(plug_in):
    with pytest.raises(InvalidInputError, match="extracts nothing"):
        parse(Agents, {"extractors": [{"type": "verbatim"}]})
