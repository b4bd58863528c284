import json

import pytest
from django.utils import timezone
from pyld import jsonld

from interfaces.cli.main import run
from tests.shared import SHARED, needs_shared
from tests.tenants import CHARGE, HISTORY, QUESTION, STEPS, UNKNOWN, source, visit
from truthlock.proofs.credentials import CONTEXT, check_credential
from truthlock.proofs.dids import Identity


@pytest.fixture
def credential_of(tenant):
    def checked(record):
        credential = tenant.get(f"attestations/{record['attestation']['id']}/credential")
        document = did_json(tenant)
        check_credential(credential, [Identity.of(document["id"], document)], timezone.now())
        return credential

    return checked


def did_json(tenant):
    return visit(f"/orgs/{tenant.slug}/did.json").json()


def grades(credential):
    subject = credential["credentialSubject"]
    return subject["grade"], [claim["grade"] for claim in subject["claim"]]


def test_a_credential_checks_offline_against_the_did_document(tenant, credential_of, tmp_path, capsys):
    credential = credential_of(tenant.verify(f"{CHARGE} {UNKNOWN}"))
    assert grades(credential) == ("unconfirmed", ["verified", "unconfirmed"])
    assert visit(credential["credentialStatus"]["id"]).json()["status"] == "current"
    (tmp_path / "did.json").write_text(json.dumps(did_json(tenant)))
    for text, code in (json.dumps(credential), 0), (json.dumps(credential).replace("unconfirmed", "verified"), 3):
        (tmp_path / "vc.json").write_text(text)
        assert run(["check-credential", str(tmp_path / "vc.json"), "--trust", str(tmp_path / "did.json")]) == code
    assert "Grade: unconfirmed" in capsys.readouterr().out


def test_a_pass_that_no_longer_stands_is_none(tenant, credential_of):
    stale = tenant.verify(CHARGE)
    erased = tenant.verify(CHARGE)
    past = tenant.verify(CHARGE, as_of="2025-06-01")
    tenant.post(f"verifications/{erased['id']}/erase")
    tenant.apply([source(revision="2")])
    assert grades(credential_of(stale)) == grades(credential_of(past)) == ("unconfirmed", ["unconfirmed"])
    assert grades(credential_of(erased)) == ("refused", ["refused"])
    assert CHARGE not in json.dumps(credential_of(erased))


def test_a_credential_gives_lead_ins_and_says_that_there_is_a_question_which_it_leaves_out(tenant, credential_of):
    credential = credential_of(tenant.verify(STEPS, question=QUESTION, history=HISTORY))
    subject = credential["credentialSubject"]
    assert (subject["inConversation"], subject["claim"][-1]["under"]) == (True, ["Service", "Check these first:"])
    assert not any(word in json.dumps(credential) for word in ("Ashgrove", "Birchwood"))
    assert credential_of(tenant.verify(CHARGE))["credentialSubject"]["inConversation"] is False


@needs_shared
def test_every_term_survives_expansion_under_the_w3c_context(tenant, credential_of):
    context = json.loads((SHARED / "vectors/vc-context/credentials-v2.jsonld").read_bytes())
    options = {"documentLoader": lambda url, options: {"contextUrl": None, "documentUrl": url, "document": context}}
    credential = credential_of(tenant.verify(CHARGE))
    [expanded] = jsonld.expand(credential, options)
    assert credential["@context"][0] == CONTEXT
    assert len(expanded) == len(credential) - 1
    [subject] = expanded["https://www.w3.org/2018/credentials#credentialSubject"]
    assert subject["urn:truthlock:vocab:claim"][0]["urn:truthlock:vocab:text"] == [{"@value": CHARGE}]
