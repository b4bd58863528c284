"""`truthlock science`, here in the tests' own installation. tests/docs runs it as a program, in a scratch one."""

import json
from urllib.parse import unquote_plus
from uuid import uuid4

import pytest
import yaml

from connectors.outside.registry import kinds
from interfaces.cli import science
from tests.connectors.outside import stand_ins
from tests.connectors.outside.conftest import only_loopback  # noqa: F401
from tests.tenants import CHARGE, grades

LIGHT = "The speed of light is 299792458 m/s."
HIGGS = "The Higgs boson has a mass of about 125 GeV."


@pytest.fixture(autouse=True)
def no_scratch(database, grader, monkeypatch):
    monkeypatch.setattr(science, "in_scratch_installation", lambda work: work())  # Starting one takes seconds.


@pytest.fixture
def starter(server, tmp_path):
    """The starter's file, with every address on loopback."""
    file = yaml.safe_load(science.STARTER.read_text())
    file["org"]["slug"] = f"org-{uuid4().hex[:12]}"
    for connector in file["connectors"]:
        fields = kinds()[connector["type"]].model_fields
        places = {"url": connector["type"], "crossref_url": "crossref", "arxiv_url": "arxiv"}
        connector |= {name: f"{server.url}/{place}" for name, place in places.items() if name in fields}

    def answer(request):
        kind = request.path.partition("?")[0].split("/")[1]
        if kind == "crossref" and not stand_ins.is_retraction_check(request):
            return stand_ins.items()
        return getattr(stand_ins, kind)(request, found=kind in ("pubmed", "crossref", "nist_constants"))

    server.answer = answer
    (tmp_path / "org.yaml").write_text(yaml.safe_dump(file))
    return tmp_path / "org.yaml"


def test_offline_a_claim_gets_its_verdict_and_evidence_marked_as_a_sample(truthlock):
    code, printed, errors = truthlock("science", "--offline", LIGHT)
    assert (code, printed.startswith("SAMPLE EVIDENCE"), "third parties" in errors) == (0, True, False)
    for words in (f"Claim: {LIGHT}", "Verdict: verified", "sample-constants supports", f"“{LIGHT}”"):
        assert words in printed
    assert "http" not in printed


def test_offline_json_has_each_claim_and_no_link(truthlock):
    claims = [HIGGS, HIGGS.replace("125", "140"), "Aspirin cures baldness."]
    record = json.loads(truthlock("science", "--offline", "--json", " ".join(claims))[1])
    assert grades(record) == ["supported", "contradicted", "unconfirmed"]
    assert (record["sample"], record["attestation"]) == (True, None)
    quoted = [evidence for claim in record["claims"] for evidence in claim["evidence"] if evidence["quote"]]
    assert {(evidence["title"], evidence["url"] or None) for evidence in quoted} == {("Sample: textbook facts", None)}


def test_online_it_names_the_third_parties_and_shows_the_paper(truthlock, starter, server, monkeypatch):
    monkeypatch.setattr(science, "STARTER", starter)
    code, printed, errors = truthlock("science", CHARGE)
    for party in ("Crossref", "National Library of Medicine", "INSPIRE-HEP", "OpenAlex", "Semantic Scholar", "arXiv"):
        assert party in errors.splitlines()[0]
    assert (code, "SAMPLE" in printed) == (0, False)
    for words in ("Verdict: supported", "pubmed supports (Journals, in force)", "R5 manual", "https://"):
        assert words in printed
    assert any("refrigerant" in unquote_plus(request.path) for request in server.requests)


def test_services_that_are_down_refuse_the_claim_and_the_sample_is_not_used(truthlock, starter, server):
    server.answer = lambda request: (500, {})
    code, printed, _ = truthlock("science", "--file", starter, LIGHT)
    assert (code, "Verdict: refused" in printed, "HTTP 500" in printed, "Evidence:" in printed) == (
        0,
        True,
        True,
        False,
    )


def test_a_mistake_is_named_before_anything_is_sent(truthlock, starter, server):
    assert truthlock("science", "--file", starter, " ")[0] == 64
    assert truthlock("science", "--offline", "--file", starter, LIGHT)[0] == 64
    code, _, errors = truthlock("science", "--file", starter.with_name("absent.yaml"), LIGHT)
    assert (code, "absent.yaml" in errors, server.requests) == (1, True, [])
