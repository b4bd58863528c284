import pytest
from django.core.cache import cache

from interfaces.mcp.tool import Caller
from interfaces.mcp.tools.facts import SEARCH_CALL, FactsQuery, retrieve_facts
from orgs.models import Job
from orgs.roles import COMMAND_LINE
from tests.doubles import HashingEmbedder
from tests.interfaces.mcp.conftest import working
from tests.tenants import CHARGE, source
from truthlock.core.errors import InvalidInputError, ModelUnavailableError, UnavailableError


def retrieve(tenant, **options):
    with tenant.scope():
        return retrieve_facts(FactsQuery(query=CHARGE, **options), Caller(COMMAND_LINE, ""))


def cached():
    return [key for key in cache._cache if "facts:" in key]


def test_only_what_is_in_force_is_given_unless_more_is_asked_for(newcomer):
    old = source("old", CHARGE.replace("4.2", "3.9"), effective="2020-01-01", superseded_by=["new"])
    newcomer.apply([source("new", CHARGE), old], [source("notes", CHARGE)])

    def found(**options):
        return [(fact.source, fact.rank, fact.currency) for fact in retrieve(newcomer, **options).facts]

    assert found() == [("new", 1, "in_force"), ("notes", 2, "in_force")]
    assert found(as_of="2021-01-01") == [("old", 1, "in_force")]
    assert ("old", 1, "superseded") in found(include_out_of_force=True)
    with pytest.raises(InvalidInputError, match="in the future"):
        found(as_of="2999-01-01")


def test_a_store_that_is_down_is_named(newcomer, server):
    server.answer = lambda request: (500, b"")
    store = {"id": "kb", "type": "rest", "url": server.url, "results": "hits", "fields": {"id": "id", "text": "body"}}
    newcomer.apply([{"id": "kb", "title": "Notes", "connector": "kb"}], [source()], connectors=[store])
    result = retrieve(newcomer)
    assert [(outage.source, outage.rank) for outage in result.unreached] == [("kb", 1)]
    assert {fact.rank for fact in result.facts} == {2}


def test_a_worker_gives_the_same_facts_and_keeps_nothing(tenant):
    with working(tenant), tenant.scope():
        assert SEARCH_CALL.on_a_worker(FactsQuery(query=CHARGE)) == retrieve(tenant)
    assert cached() == []


def test_a_job_that_no_worker_took_holds_no_text(tenant):
    with tenant.scope():
        with pytest.raises(UnavailableError, match="No worker answered"):
            SEARCH_CALL.on_a_worker(FactsQuery(query=CHARGE), seconds=0.05)
        [job] = Job.objects.filter(kind="retrieve_facts").values()
        assert ("refrigerant" in str(job), cached()) == (False, [])
        tenant.work()
        assert (Job.objects.filter(kind="retrieve_facts").exists(), cached()) == (False, [])


def test_a_missing_model_is_an_error_and_not_an_empty_result(tenant, monkeypatch):
    def fail(self, texts):
        raise ModelUnavailableError("Download the model.")

    monkeypatch.setattr(HashingEmbedder, "embed", fail)
    with working(tenant), tenant.scope(), pytest.raises(UnavailableError, match="Download the model"):
        SEARCH_CALL.on_a_worker(FactsQuery(query="A question that has not been embedded before"))
