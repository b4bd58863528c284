"""Papers as evidence, from a claim to its record and on to a later retraction."""

from importlib.resources import files

import pytest
import yaml
from django.core.cache import cache

from connectors.base import ConnectorUnavailableError
from connectors.outside.registry import kinds
from connectors.outside.scholarly import arxiv
from connectors.outside.scholarly.spec import PaperSearchSpec
from interfaces.orgfile import loading
from orgs.jobs.queue import enqueue
from tests.connectors.outside import stand_ins
from tests.connectors.outside.rigs import playing
from tests.connectors.outside.stand_ins import RETRACTION, WORK, is_retraction_check, items
from tests.tenants import CHARGE, SWITCH, grades, source


@pytest.fixture
def work(newcomer, server):
    """Crossref's record of a paper that PubMed and OpenAlex both find, below a manual."""
    record = dict(WORK)

    def answer(request):
        if is_retraction_check(request):
            return items(record)
        return (stand_ins.pubmed if "fcgi" in request.path else stand_ins.openalex)(request)

    newcomer.apply(
        [source(text=SWITCH)],
        [{"id": "pubmed", "connector": "pubmed"}],
        [{"id": "openalex", "connector": "openalex"}],
        connectors=[playing(kind, server, answer) | {"api_key": None} for kind in ("pubmed", "openalex")],
        hierarchy={"rules": {"on_superseded_source": "supported", "on_undated_source": "allow"}},
    )
    return record


def test_a_later_retraction_makes_the_claims_that_rely_on_it_stale(newcomer, work):
    record = newcomer.verify(f"{CHARGE} {SWITCH}")
    assert grades(record) == ["verified", "verified"]
    assert {evidence["source"] for evidence in record["claims"][0]["evidence"]} <= {"manual", "pubmed"}

    def follow():
        cache.clear()
        with newcomer.scope():
            enqueue("follow_retractions")
        newcomer.work("follow_retractions")
        return [claim["stale"] for claim in newcomer.standing(record)["claims"]]

    assert follow() == [False, False]
    work["updated-by"] = [RETRACTION]
    assert follow() == [True, False]
    assert newcomer.decision("cite", record) == "deny"

    successor = newcomer.refreshed(record)
    assert grades(successor) == ["unconfirmed", "verified"]
    assert newcomer.export(successor)["attestations"][-1]["leaves"][0]["change"]["triggers"] == ["source_retracted"]
    assert follow() == [False, False]


def test_one_sources_failure_does_not_stop_the_check_of_the_rest(newcomer, work, monkeypatch):
    record = newcomer.verify(CHARGE)
    asked = []
    retracted = PaperSearchSpec.retracted

    def failing_at_first(spec, documents):
        asked.append(spec.id)
        if len(asked) == 1:
            raise ConnectorUnavailableError("Crossref is down.")
        return retracted(spec, documents)

    monkeypatch.setattr(PaperSearchSpec, "retracted", failing_at_first)
    work["updated-by"] = [RETRACTION]
    cache.clear()
    with newcomer.scope():
        enqueue("follow_retractions")
    newcomer.work("follow_retractions")
    assert asked == ["pubmed", "openalex"]
    newcomer.work("follow_retractions", early=True)
    assert asked == ["pubmed", "openalex", "pubmed"]
    assert newcomer.standing(record)["stale"]


def test_a_retraction_counts_while_arxiv_is_down(newcomer, work, monkeypatch):
    record = newcomer.verify(CHARGE)
    asked = []

    def down(documents, url):
        asked.append(url)
        raise ConnectorUnavailableError("arXiv is down.")

    monkeypatch.setattr(arxiv, "withdrawn_among", down)
    work["updated-by"] = [RETRACTION]
    cache.clear()
    with newcomer.scope():
        enqueue("follow_retractions")
    newcomer.work("follow_retractions")
    assert newcomer.standing(record)["stale"]
    asked.clear()
    newcomer.work("follow_retractions", early=True)
    assert asked


def test_a_retracted_paper_supports_nothing_even_as_of_a_day_before(newcomer, work):
    work["updated-by"] = [RETRACTION]
    assert grades(newcomer.verify(CHARGE, as_of="2025-06-01")) == ["unconfirmed"]


def test_the_science_starter_ranks_every_scholarly_connector():
    path = files("truthlock") / "starters" / "science" / "org.yaml"
    assert loading.load(path).slug == "science"
    file = yaml.safe_load(path.read_text())
    ranked = {source["connector"] for tier in file["hierarchy"]["tiers"] for source in tier["sources"]}
    scholarly = {name for name, kind in kinds().items() if ".scholarly." in kind.__module__}
    assert {config["type"] for config in file["connectors"] if config["id"] in ranked} == scholarly
