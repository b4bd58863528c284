"""The official client drives every tool: over stdio with no server, and over HTTP in both eras of the protocol."""

import json

import pytest
from django.test import override_settings
from mcp import MCPError

from interfaces.mcp.registry import TOOLS
from interfaces.mcp.tool import Caller
from interfaces.mcp.tools.facts import FactsQuery, retrieve_facts
from orgs.roles import COMMAND_LINE
from tests.doubles import Server
from tests.grading.checks import registries
from tests.interfaces.mcp.conftest import over_http, over_stdio, working
from tests.tenants import CHARGE, UNKNOWN, Tenant, grades, source


@pytest.fixture(scope="module")
def outside():
    with Server(
        lambda request: (200, CHARGE.encode()) if request.path == "/" else registries.answer(request)
    ) as server:
        yield server


@pytest.fixture(scope="module", params=["stdio", "auto", "legacy"])
def host(request, database, mcp_url, outside, tmp_path_factory):
    tenant = Tenant()
    root = tmp_path_factory.mktemp("code")
    tenant.apply([source()], checks={"registries": registries.settings_for(outside)})
    (root / "limits.py").write_text("RETRIES = 3")
    if request.param == "stdio":
        with over_stdio(tenant.slug, TRUTHLOCK_REPO_ROOTS=f"*={root}", TRUTHLOCK_RUN_CODE="true") as connected:
            yield connected
        return
    with (
        override_settings(REPO_ROOTS=(root,), RUN_CODE=True),
        working(tenant),
        over_http(mcp_url, tenant.key("application"), request.param) as connected,
    ):
        yield connected


def test_every_tool_is_listed_with_its_schemas(host):
    listed = host.tools()
    assert list(listed) == [tool.name for tool in TOOLS]
    for tool in listed.values():
        assert tool.description
        assert tool.input_schema["properties"]
        assert tool.output_schema["properties"]


def test_an_answer_is_verified_relied_on_and_attested(host):
    record = host.call("verify_answer", response=f"{CHARGE} {UNKNOWN}")
    assert grades(record) == ["verified", "unconfirmed"]
    assert host.call("get_verification", id=record["id"]) == record
    assert host.call("check_reliance", operation="act", verification=record["id"])["decision"] == "deny"
    assert host.call("check_reliance", operation="act", claim=record["claims"][0]["id"])["decision"] == "allow"
    attestation = host.call("get_attestation", id=record["attestation"]["id"])
    assert (attestation["status"], attestation["verification"]) == ("current", record["id"])


def test_facts_come_with_their_tier_and_date(host):
    result = host.attempt("retrieve_facts", query="How much refrigerant does the R5 chiller hold?", limit=1)
    [fact] = result.structured_content["facts"]
    assert CHARGE in fact["text"]
    assert (fact["source"], fact["rank"], fact["effective"]) == ("manual", 1, "2025-03-01")
    assert json.loads(result.content[0].text) == result.structured_content


def test_a_table_row_comes_with_a_header_that_lines_up_with_it(tenant):
    tenant.apply([source(text="# Ageing\n\n| | Humidity (%) | Days |\n|---|---|---|\n| Tomme | 92 | 60 |")])
    with tenant.scope():
        [fact] = retrieve_facts(FactsQuery(query="How many days is Tomme aged?"), Caller(COMMAND_LINE, "")).facts
    assert (fact.context, fact.text) == ("Ageing\n | Humidity (%) | Days", "Tomme | 92 | 60")


def test_the_checks_that_run_no_code(host, outside):
    results = [
        host.call("check_quote", quote="holds 4.2 kg", url=outside.url),
        host.call("check_citation", identifier=registries.RETRACTED),
        host.call("check_math", expression="3.7 * 1400", claimed_result=8880),
        host.call("check_repo", pattern="RETRIES = [0-9]", path=".", regex=True),
    ]
    assert [(result["status"], result["evidence"]) for result in results] == [
        ("checked", CHARGE),
        ("refuted", "On chillers"),
        ("refuted", "5180"),
        ("checked", "limits.py:1: RETRIES = 3"),
    ]


@pytest.mark.service
def test_code_is_checked_in_the_sandbox(host):
    result = host.call("check_code", snippet="print(6 * 7)", expected_output="4")
    assert (result["status"], result["evidence"]) == ("refuted", "42\n")


def test_a_mistake_is_a_result_that_the_model_can_read(host):
    assert host.refusal("verify_answer", response=" ") == "invalid_input: response: this must not be blank"
    assert host.refusal("verify_answer", answer=CHARGE) == "invalid_input: answer: there is no such field"
    assert host.refusal("get_attestation", id="00000000-0000-4000-8000-000000000000").startswith("not_found: ")
    with pytest.raises(MCPError, match="There is no tool 'verify'"):
        host.attempt("verify")


def test_both_ways_to_verify_take_the_conversation(host):
    history = [{"role": "user", "content": "Which chillers are there?"}, {"role": "assistant", "content": "The R5."}]
    question = "How much does it hold?"
    of_answer = host.call("verify_answer", response=CHARGE, question=question, history=history)
    graded = host.call("verify_claim", claim=CHARGE, context=question, history=history)
    of_claim = host.call("get_verification", id=graded["verification"])
    for record in (of_answer, of_claim):
        assert (record["grade"], record["question"], record["history"]) == ("verified", question, history)
    assert "history turns" in host.refusal("verify_claim", claim=CHARGE, history=history * 101)


def test_one_claim_is_verified(host):
    graded = host.call("verify_claim", claim=CHARGE.replace("4.2", "5.2"))
    assert graded["claim"]["grade"] == "contradicted"
