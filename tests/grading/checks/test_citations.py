import json

import pytest

from grading.checks.citations import check_citation
from grading.checks.config import Registries
from tests.grading.checks import registries as known
from tests.shared import SHARED, needs_shared


@pytest.fixture
def check(server):
    def run(identifier, **replies):
        """`replies` stand in for those of the named services."""
        server.answer = lambda request: replies.get(request.path.split("/")[1]) or known.answer(request)
        return check_citation(identifier, Registries(**known.settings_for(server)))

    return run


@pytest.mark.parametrize(
    ("identifier", "status", "method", "evidence"),
    [
        (known.REAL, "checked", "crossref", "On chillers"),
        (" https://doi.org/10.1000%2FREAL1. ", "checked", "crossref", "On chillers"),
        (f"DOI: {known.CORRECTED}", "checked", "crossref", "On chillers"),
        (known.NOTICE, "checked", "crossref", "On chillers"),
        (known.OTHER_AGENCY, "checked", "doi_org", known.OTHER_AGENCY),
        (known.RETRACTED, "refuted", "retraction", "On chillers"),
        (known.INVENTED, "refuted", "doi_org", None),
        (known.PREPRINT, "checked", "arxiv", "On frost"),
        (f"10.48550/arXiv.{known.PREPRINT}", "checked", "arxiv", "On frost"),
        (f"https://arxiv.org/pdf/{known.PREPRINT}.pdf", "checked", "arxiv", "On frost"),
        (f"arXiv:{known.WITHDRAWN}", "refuted", "retraction", "On frost"),
        (known.PUBLISHED_THEN_RETRACTED, "refuted", "retraction", "On frost"),
        ("2101.99999", "refuted", "arxiv", None),
        ("Lee et al. 2020", "unverifiable", "identifier", None),
    ],
)
def test_an_identifier_is_looked_up_where_it_is_registered(check, identifier, status, method, evidence):
    result = check(identifier)
    assert (result.status, result.method, result.evidence) == (status, method, evidence)


def test_a_datacite_doi_is_not_refuted_for_being_unknown_to_crossref(check):
    assert check(known.DATASET).evidence == "Frost readings"
    assert check(known.DATASET, datacite=(500, b"")).status == "checked"


def test_a_doi_that_ends_like_an_arxiv_id_is_a_doi(check, server):
    assert check(known.LIKE_ARXIV).status == "checked"
    assert [request.path.split("/")[1] for request in server.requests] == ["crossref"]


@pytest.mark.parametrize(
    "reply",
    [
        (429, b"", {"Retry-After": "600"}),
        (500, b""),
        (403, b""),
        (404, b"<html>No such page"),
        (200, b"<html>Hello"),
        (200, {}),
    ],
)
@pytest.mark.parametrize(
    ("identifier", "service"),
    [
        ("2101.99999", "arxiv"),
        (known.INVENTED, "crossref"),
        (known.INVENTED, "doi"),
        (known.RETRACTED, "crossref"),
        (known.PUBLISHED_THEN_RETRACTED, "crossref"),
    ],
)
def test_a_service_that_is_down_or_throttling_decides_nothing(check, identifier, service, reply):
    assert check(identifier, **{service: reply}).status == "unverifiable"


@needs_shared
def test_replies_that_the_services_really_gave(check):
    def said(status, name):
        return status, (SHARED / "services" / name).read_bytes()

    absent = said(404, "crossref/not-found.txt")
    no_retraction = (200, json.dumps({"status": "ok", "message": {"items": []}}).encode())
    results = [
        check(known.PREPRINT, arxiv=said(200, "arxiv/hit.xml"), crossref=no_retraction),
        check(known.PREPRINT, arxiv=said(200, "arxiv/unknown-id.xml")),
        check(known.PREPRINT, arxiv=said(400, "arxiv/error-malformed-id.xml")),
        check(known.REAL, crossref=said(200, "crossref/work-with-correction.json")),
        check(known.REAL, crossref=said(200, "retraction-watch/retracted-work.json")),
        check(known.REAL, crossref=absent, datacite=said(200, "datacite-doi/datacite-hit.json")),
        check(known.REAL, crossref=absent, datacite=said(404, "datacite-doi/datacite-not-found.json")),
    ]
    expected = ["checked", "refuted", "unverifiable", "checked", "refuted", "checked", "refuted"]
    assert [result.status for result in results] == expected
