"""Every route of the API, as every role and as an outsider. A new route fails here until it is in the table."""

import re

import pytest
from django.test import Client
from drf_spectacular.validation import validate_schema
from jsonschema import Draft202012Validator

from orgs.models import Delivery, Event
from tests.tenants import UNKNOWN, Tenant, source

READERS = "operator reviewer auditor application"
ROLES_BESIDE_ADMIN = {
    "GET verifications": READERS,
    "POST verifications": "application",
    "GET verifications/{verification_id}": READERS,
    "POST verifications/{verification_id}/erase": "",
    "PUT verifications/{verification_id}/legal-hold": "",
    "DELETE verifications/{verification_id}/legal-hold": "",
    "POST verifications/{verification_id}/regrade": "",
    "GET verifications/{verification_id}/source-history": READERS,
    "GET source-history": READERS,
    "GET regrades": READERS,
    "POST regrades": "",
    "GET attestations/{attestation_id}": READERS,
    "GET attestations/{attestation_id}/export": "auditor application",
    "POST attestations/{attestation_id}/invalidate": "operator",
    "GET attestations/{attestation_id}/claims/{claim_id}/proof": "auditor application",
    "POST verifications/{verification_id}/guard": "application",
    "POST releases": "application",
    "POST gateways/litellm/beta/litellm_basic_guardrail_api": "application",
    "GET attestations/{attestation_id}/envelope": "auditor application",
    "GET attestations/{attestation_id}/credential": "auditor application",
    "GET federation/issuers": READERS,
    "POST federation/issuers": "operator",
    "POST federation/revocations": "operator",
    "POST federation/sync": "operator",
    "GET federation/log": "auditor",
    "GET receipts": READERS,
    "POST receipts": "application",
    "GET receipts/{receipt_id}": READERS,
    "GET reliance-checks": READERS,
    "POST reliance-checks": "application",
    "GET reliance-policy": READERS,
    "POST checks/quote": "application",
    "POST checks/citation": "application",
    "POST checks/math": "application",
    "POST checks/repo": "application",
    "POST checks/code": "application",
    "GET reviews": READERS,
    "GET reviews/{review_id}": READERS,
    "POST reviews/adjudicate": "reviewer",
    "POST reviews/{review_id}/take": "reviewer",
    "POST reviews/{review_id}/release": "reviewer",
    "POST reviews/{review_id}/adjudicate": "reviewer",
    "POST reviews/{review_id}/correct": "reviewer",
    "GET hierarchy": READERS,
    "GET sources": READERS,
    "POST sources": "operator",
    "GET sources/{source_id}": READERS,
    "PUT sources/{source_id}": "operator",
    "DELETE sources/{source_id}": "operator",
    "POST sources/{source_id}/supersede": "operator",
    "GET sources/{source_id}/impact": READERS,
    "GET stores": READERS,
    "POST stores": "",
    "GET stores/{store_id}": READERS,
    "DELETE stores/{store_id}": "",
    "GET audit-log": "auditor",
    "GET webhook-deliveries": "auditor",
    "POST webhook-deliveries/{delivery_id}/replay": "",
}
PUBLIC = [
    "GET /health",
    "GET /health/live",
    "GET /verify/{code}",
    "POST /verify/{code}",
    "GET /receipts/{receipt_id}",
    "GET /orgs/{slug}/jwks.json",
    "GET /orgs/{slug}/did.json",
    "GET /orgs/{slug}/log/checkpoint",
    "GET /orgs/{slug}/log/consistency",
    "GET /orgs/{slug}/federation/revocations",
    "GET /orgs/{slug}/federation/keys/{kid}",
    "GET /orgs/{slug}/federation/attestations/{attestation_id}",
]
QUERIES = {"consistency": {"from": 1, "to": 2}, "source-history": {"address": "12 Main St, Eastwick, MA"}}
BODIES = {
    "PUT sources/{source_id}": {"id": "manual", "tier": "Tier 1", "text": "Other words."},
    "POST sources/{source_id}/supersede": {"by": ["terms"]},
}


@pytest.fixture(scope="module")
def schema(database):
    return Client().get("/api/v1/openapi.json").json()


@pytest.fixture(scope="module")
def furnished(database):
    """An organization, and the id of one of each thing in it."""
    tenant = Tenant()
    tenant.apply([source()], stores=[{"id": "archive"}])
    record = tenant.verify(UNKNOWN)
    tenant.decision("display", record)
    with tenant.scope():
        delivery = Delivery.objects.create(event=Event.objects.first(), webhook="hook")
    return tenant, {
        "verification_id": record["id"],
        "attestation_id": record["attestation"]["id"],
        "claim_id": record["claims"][0]["id"],
        "review_id": tenant.open_reviews()[0]["id"],
        "receipt_id": tenant.post("receipts", {"content_sha256": "0" * 64})["statement"]["id"],
        "source_id": "manual",
        "store_id": "archive",
        "delivery_id": delivery.id,
    }


def test_the_table_and_the_schema_list_the_same_routes(schema):
    validate_schema(schema)
    assert "#/$defs/" not in str(schema)
    routes = {
        f"{method.upper()} {path.removeprefix('/api/v1/')}"
        for path, methods in schema["paths"].items()
        for method in methods
        if path.startswith("/api/v1/")
    }
    assert routes == set(ROLES_BESIDE_ADMIN)


def operations(schema):
    return {
        f"{method.upper()} {path}": operation
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    }


def test_the_schema_says_which_routes_need_no_key(schema):
    keyless = {route for route, operation in operations(schema).items() if not all(operation.get("security", [{}]))}
    assert keyless == set(PUBLIC)


def test_what_each_route_reads_fits_the_schema(schema, furnished):
    tenant, ids = furnished
    code = tenant.get(f"attestations/{ids['attestation_id']}")["verify_code"]
    (key,) = tenant.jwks()["keys"]
    names = ids | {"slug": tenant.slug, "code": code, "kid": key["kid"]}
    client = Client(headers={"Authorization": f"Bearer {tenant.key()}", "Accept": "application/json"})
    for route, operation in operations(schema).items():
        method, path = route.format(**names).split()
        if method == "GET":
            reply = client.get(path, QUERIES.get(path.rpartition("/")[2], {}))
            assert reply.status_code == 200, route
            kind = reply["Content-Type"].partition(";")[0]
            shape = operation["responses"]["200"]["content"][kind]["schema"] | {"components": schema["components"]}
            Draft202012Validator(shape).validate(reply.json() if kind == "application/json" else reply.text)


def test_a_route_admits_only_its_roles(tenant):
    for route, roles in ROLES_BESIDE_ADMIN.items():
        method, path = re.sub(r"\{\w+\}", "00000000-0000-4000-8000-000000000000", route).split()
        statuses = {role: tenant.call(method, path, role=role).status_code for role in ["admin", *READERS.split()]}
        assert {role for role, status in statuses.items() if status != 403} == {"admin", *roles.split()}, route
        assert max(statuses.values()) < 500, route
        assert Client().generic(method, f"/api/v1/{path}").status_code == 401, route


def test_an_outsider_finds_nothing(furnished, outsider):
    _, ids = furnished
    for route in ROLES_BESIDE_ADMIN:
        method, path = route.split()
        reply = outsider.call(method, path.format(**ids), BODIES.get(route))
        if "{" in path:
            assert reply.status_code == 404, route
        elif method == "GET":
            assert not any(str(row_id) in reply.content.decode() for row_id in ids.values()), route
