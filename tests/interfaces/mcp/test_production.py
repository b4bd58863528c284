"""The real web server, on PostgreSQL, with a Celery worker doing what needs a model."""

import pytest
import redis

from tests.interfaces.mcp.conftest import over_http
from tests.stack.production import Installation, Services
from tests.tenants import CHARGE, Tenant, source

pytestmark = pytest.mark.service


def test_facts_are_retrieved_and_an_answer_verified_through_a_worker():
    with Services() as services, Installation(services.new_environ()) as site:
        key = site.create_org(Tenant().file([source()])).headers["Authorization"].removeprefix("Bearer ")
        site.work()
        site.serve()
        with over_http(f"{site.url}/mcp", key) as host:
            assert CHARGE in host.call("retrieve_facts", query="How much refrigerant is held?")["facts"][0]["text"]
            assert host.call("verify_answer", response=CHARGE)["grade"] == "verified"
        with redis.Redis.from_url(services.redis.url) as store:
            assert store.keys("*facts:*") == []
