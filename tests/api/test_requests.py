from base64 import b64encode
from dataclasses import replace
from urllib.parse import quote

import pytest
from django.test import Client
from django.utils import timezone

from orgs.accounts import access
from orgs.roles import COMMAND_LINE
from tests.tenants import CHARGE, SWITCH, problem, visit


@pytest.mark.parametrize(
    ("body", "status", "code", "cause"),
    [
        (b"{", 400, "malformed_json", "not JSON"),
        (b"\xff\xfe\xfd", 400, "malformed_json", "not JSON"),
        (b"[" * 40_000, 400, "malformed_json", "nested"),
        (b'{"response": "A", "as_of": %b}' % (b"[" * 900 + b"]" * 900), 400, "malformed_json", "nested"),
        (b'{"response": "A", "response": "B"}', 400, "malformed_json", "repeats a key"),
        ({"response": CHARGE, "claims": [1] * 50_000}, 413, "limit_exceeded", "request values is 50,000"),
        ({"response": CHARGE, "question": '\\",[{' * 60_000}, 413, "limit_exceeded", "question characters"),
        ({"response": CHARGE, "\ud800": 1}, 422, "invalid_input", "surrogate"),
        (b'{"response": %b}' % (b"1" * 1_000_000), 400, "malformed_json", "a number has more than 500 digits"),
        ({"response": "A" * 2_000, "claims": ["A" * 2_000] * 501}, 413, "limit_exceeded", "claim characters"),
        ({"response": CHARGE, "documents": [{"text": "[" * 100_001}]}, 413, "limit_exceeded", "document marks"),
        ({"response": CHARGE, "documents": [{"text": "- a\n" * 20_001}]}, 413, "limit_exceeded", "document blocks"),
        ([], 422, "invalid_input", "object"),
        ({}, 422, "invalid_input", "response: this is required"),
        ({"response": 7}, 422, "invalid_input", "response"),
        ({"response": "\n "}, 422, "invalid_input", "blank"),
        ({"response": "a\ud800"}, 422, "invalid_input", "surrogate"),
        ({"respnse": CHARGE}, 422, "invalid_input", "respnse: there is no such field"),
        ({"response": CHARGE, "as_of": "2025-02-30"}, 422, "invalid_input", "not a date"),
        ({"response": CHARGE, "as_of": 20250101}, 422, "invalid_input", "not a date"),
        ({"response": CHARGE, "as_of": "2999-01-01"}, 422, "invalid_input", "future"),
        ({"response": CHARGE, "documents": [{"text": ""}]}, 422, "request_documents_not_admitted", "request_documents"),
        ({"response": "word " * 20_001}, 413, "limit_exceeded", "100,000"),
        ({"response": "- It has 2 feet.\n" * 1_001}, 413, "limit_exceeded", "claims is 1,000"),
        ({"response": CHARGE, "documents": [{"text": ""}] * 201}, 413, "limit_exceeded", "documents is 200"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_refused_by_its_cause_and_stores_nothing(tenant, body, status, code, cause):
    reply = tenant.call("POST", "verifications", body)
    assert (problem(reply), cause in reply.json()["detail"]) == ((status, code), True)
    assert tenant.get("verifications")["results"] == []


def test_a_listed_claim_must_be_in_the_response(tenant):
    assert tenant.call("POST", "verifications", {"response": CHARGE, "claims": [SWITCH]}).status_code == 422


@pytest.mark.parametrize("query", ["wait=-1", "wait=nan", "wait=soon"])
def test_a_bad_wait_is_refused_before_the_answer_is_accepted(tenant, query):
    assert problem(tenant.call("POST", f"verifications?{query}", {"response": CHARGE})) == (422, "invalid_input")
    assert tenant.get("verifications")["results"] == []


def test_an_unknown_route_or_method_gets_a_problem(tenant):
    assert problem(tenant.call("GET", "verifications/")) == (404, "not_found")
    assert problem(tenant.call("DELETE", "verifications")) == (405, "method_not_allowed")


def test_lists_are_paged(tenant):
    ids = [tenant.post("verifications", {"response": CHARGE})["id"] for _ in range(3)]
    first = tenant.get("verifications?limit=2")
    second = tenant.get(first["next"].partition("/api/v1/")[2])
    assert [record["id"] for record in first["results"] + second["results"]] == ids[::-1]
    assert second["next"] is None


@pytest.mark.parametrize("cursor", [b"o=x", b"p=soon", b"p=0001-01-01T00:00%2B23:00", b"\xff"])
@pytest.mark.parametrize("path", ["verifications", "audit-log", "sources"])
def test_a_made_up_cursor_is_refused(tenant, path, cursor):
    reply = tenant.call("GET", f"{path}?cursor={quote(b64encode(cursor))}")
    assert (problem(reply), reply.json()["field"]) == ((422, "invalid_input"), "cursor")


def test_a_codec_in_the_content_type_is_ignored(tenant):
    reply = Client().get(f"/orgs/{tenant.slug}/log/consistency?from=0&to=0", CONTENT_TYPE="text/plain; charset=hex")
    assert reply.json() == {"from": 0, "to": 0, "path": []}


def test_a_key_is_stored_hashed_and_stops_working_when_revoked(tenant):
    token = tenant.key("auditor")
    with tenant.scope():
        row = access.find_key(token)
        assert token not in str(vars(row))
        access.revoke_key(row, actor=COMMAND_LINE)
    assert tenant.call("GET", "verifications", key=token).status_code == 401


def test_each_key_has_its_own_rate_limit(tenant, settings, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    settings.LIMITS = replace(settings.LIMITS, requests_per_minute=2)
    replies = [tenant.call("GET", "hierarchy", role=role) for role in ("admin", "admin", "admin", "auditor")]
    assert [reply.status_code for reply in replies] == [200, 200, 429, 200]
    assert "2 requests a minute" in replies[2].json()["detail"]


def test_the_reference_page_loads_nothing_from_elsewhere(database):
    page = visit("/api/v1/docs", "text/html")
    assert (b"swagger-ui-bundle.js" in page.content, b"//" in page.content) == (True, False)
    assert Client().get("/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js").status_code == 200
