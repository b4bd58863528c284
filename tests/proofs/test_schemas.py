"""The published schemas are the checker's, and take what is really signed."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.proofs.dishonest import FOLDER as DISHONEST
from tests.proofs.schemas import FOLDER, generated
from tests.tenants import CHARGE, UNKNOWN, visit

RELEASED = Path(__file__).parents[1] / "released/1.0.0/given/plant"


def load(path):
    return json.loads(path.read_bytes())


def mistakes(name, *values):
    validator = Draft202012Validator(load(FOLDER / f"{name}.json"))
    return [error.json_path for value in values for error in validator.iter_errors(value)]


def mistakes_in(bundle):
    found = mistakes("bundle", bundle) + mistakes("snapshot", *(kept["content"] for kept in bundle["snapshots"]))
    for header, *claims in (attestation["leaves"] for attestation in bundle["attestations"]):
        rulings = [claim["ruling"] for claim in claims if claim["ruling"]]
        found += mistakes("header", header) + mistakes("claim", *claims) + mistakes("ruling", *rulings)
    return found


def test_the_files_are_up_to_date():
    assert {path.stem: load(path) for path in FOLDER.glob("*.json")} == generated(), (
        "Run python -m tests.proofs.schemas"
    )


def test_they_take_what_release_1_0_0_signed():
    assert [found for path in RELEASED.glob("exports/*.json") for found in mistakes_in(load(path))] == []
    for name in ("receipt", "credential"):
        assert mistakes(name, load(RELEASED / f"{name}.json")) == []
    assert mistakes("envelope", load(RELEASED / "envelope.json")["envelope"]) == []


def test_they_take_what_is_signed_today(tenant):
    record = tenant.verify(f"{CHARGE} {UNKNOWN}")
    tenant.decision("display", record)
    tenant.rule(tenant.open_reviews()[0], "verified")
    tenant.post("federation/issuers", {"did": "did:web:lab.example", "trust_tier": "TIER_3"})
    assert mistakes_in(tenant.export(tenant.standing(record))) == []
    assert mistakes("receipt", tenant.post("receipts", {"content_sha256": "0" * 64})) == []
    assert mistakes("trust-update", tenant.get("federation/log")["results"][0]["statement"]) == []
    assert mistakes("revocations", visit(f"/orgs/{tenant.slug}/federation/revocations").json()) == []


@pytest.mark.parametrize(("name", "place"), [("5-unknown-grade", "$.grade"), ("5-time-in-words", ".issued_at")])
def test_they_refuse_a_value_of_the_wrong_kind(name, place):
    [found] = mistakes_in(load(DISHONEST / f"{name}.json"))
    assert found.endswith(place)
