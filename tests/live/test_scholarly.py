import pytest

from tests.connectors.outside.rigs import PAPER_SEARCHES
from tests.tenants import source

CITATIONS = {
    "arxiv": "checked",
    "crossref": "checked",
    "datacite": "checked",
    "retraction": "refuted",
    "doi_org": "refuted",
}
"""Each method of the citation check, and what it should say of its work."""
KINDS = (*PAPER_SEARCHES, "retraction_watch", "nist_constants")


@pytest.mark.parametrize("kind", KINDS)
def test_a_search_gives_the_grader_a_dated_passage_on_the_subject(services, newcomer, grader, kind):
    search = services.search(kind)
    tier = [{"id": "papers", "title": "Papers", "connector": search.connector["id"]}]
    newcomer.apply(tier, connectors=[search.connector], environ=services.secrets)
    shown = []
    grader.before_grading = lambda case: shown.extend(case.evidence)
    (claim,) = newcomer.verify(search.claim, claims=[search.claim])["claims"]
    assert claim["grade"] != "refused", claim["explanation"]
    relevant = [evidence for evidence in shown if search.words in evidence.passage.text.lower()]
    assert relevant, f"None of the {len(shown)} passages found has {search.words!r}."
    assert any(evidence.title and evidence.stamp.effective for evidence in relevant)


@pytest.mark.parametrize(("method", "status"), CITATIONS.items())
def test_a_citation_is_settled_by_its_registry(services, newcomer, method, status):
    newcomer.apply([source()], checks={"registries": services.registries()})
    result = newcomer.post("checks/citation", vars(services.citations[method]))
    assert (result["method"], result["status"]) == (method, status), result["detail"]
