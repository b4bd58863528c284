import re
import sys
from pathlib import Path

import pytest

from connectors.outside import registry
from tests.connectors.outside.kit import ARTICLE, DOCS, SECRET, examples, mistake, search, spec_of
from tests.tenants import CHARGE


@pytest.mark.parametrize(
    ("kind", "changes", "expected"),
    [
        ("rest", {"type": "postgres"}, ".type: there is no connector type 'postgres'; the closest is 'postgresql'"),
        ("rest", {"type": None}, ".type: this is required; use one of rest, "),
        ("rest", {"type": ["x"]}, ".type: there is no connector type"),
        ("rest", {"feilds": {}}, ".feilds: there is no such field"),
        ("rest", {"fields": {"text": "a..b"}}, ".fields.text: 'a..b' is not a JMESPath expression"),
        ("rest", {"headers": {"X-Api-Key": SECRET}}, ".headers.X-Api-Key: give a credential as ${NAME}"),
        ("rest", {"url": f"https://kb.example/?api_key={SECRET}"}, ".url: its parameter api_key is a secret"),
        ("rest", {"url": f"https://kb.example/?authToken={SECRET}"}, ".url: its parameter authToken is a secret"),
        ("rest", {"url": f"https://kb.example/?user=me&pwd={SECRET}"}, ".url: its parameter pwd is a secret"),
        ("rest", {"url": f"https://me:{SECRET}@kb.example/"}, ".url: a URL must not hold credentials"),
        ("mysql", {"password": SECRET}, ".password: give a credential as ${NAME}"),
        ("mysql", {"query": "DELETE FROM articles WHERE body = :claim"}, ".query: the query must be one SELECT"),
        ("mysql", {"query": "SELECT :claim; DROP TABLE articles"}, ".query: the query must be one SELECT"),
        ("sqlite", {"query": "SELECT 1 WHERE body LIKE '%:claim%'"}, ".query: the query must use :claim"),
        ("postgresql", {"query": "SELECT :claim::text, :other"}, ".query: there is no parameter :other"),
        ("postgresql", {"host": "/var/run/postgresql"}, ".host: this must be a host name or address"),
        ("postgresql", {"host": "a.example,b.example"}, ".host: this must be a host name or address"),
        ("postgresql", {"ca_certificate": "/etc/ssl/ca.pem"}, ".ca_certificate: this must be the certificate itself"),
        ("pgvector", {"query": "SELECT :claim"}, ".query: the query must use :vector"),
        ("sparql", {"query": "DELETE WHERE { ?s ?p $claim }"}, ".query: the query must be a SELECT"),
        ("sparql", {"query": 'SELECT * { ?s ?p "$claim" }'}, ".query: the query must use $claim"),
        ("neo4j", {"query": "MATCH (n {a: $claim}) SET n.b = 1"}, ".query: the query must only read, but has SET"),
        ("s3", {"secret_access_key": None}, ": give both access_key_id and secret_access_key"),
        ("brave", {"domains": []}, ".domains: list the domains"),
        ("brave", {"domains": ["https://epa.gov/"]}, ".domains[0]: this must be a host name"),
    ],
)
def test_a_mistake_is_named_at_its_place(kind, changes, expected):
    message = mistake(examples()[kind] | changes)
    assert message.startswith(expected)
    assert SECRET not in message


def test_a_connector_must_be_an_object():
    assert mistake("kb") == ": this must be an object of named fields"


def test_every_example_comes_back_from_what_is_stored_and_exported():
    for config in examples().values():
        spec = spec_of(config)
        assert spec_of(spec.model_dump(mode="json")) == spec_of(spec.model_dump(exclude_defaults=True)) == spec


def test_a_connector_says_who_is_sent_the_claim():
    told = {kind: spec_of(config).third_parties for kind, config in examples().items()}
    assert (told["brave"], told["qdrant"], told["chroma"]) == (["Brave"], ["api.openai.com"], [])
    assert all(kind.label for kind in registry.kinds().values())


PLUG_INS = {
    "in today's manual": re.search(r"```python\n(.*?)```", (DOCS / "connectors.md").read_text(), re.S)[1],
    "in the manual of 1.0.0": (Path(__file__).parent / "plug_in_of_1_0_0.txt").read_text(),
}


@pytest.fixture(params=PLUG_INS)
def plug_in(request, tmp_path, monkeypatch):
    """The documentation's own example, installed beside two entry points that are at fault."""
    (tmp_path / "acme_truthlock.py").write_text(PLUG_INS[request.param])
    (tmp_path / "acme-1.dist-info").mkdir()
    (tmp_path / "acme-1.dist-info" / "METADATA").write_text("Name: acme\nVersion: 1\n")
    entries = "acme_wiki = acme_truthlock:WikiSpec\nrest = acme_truthlock:WikiSpec\nbroken = acme_absent:Spec\n"
    (tmp_path / "acme-1.dist-info" / "entry_points.txt").write_text(f"[truthlock.connectors]\n{entries}")
    monkeypatch.syspath_prepend(tmp_path)
    registry.kinds.cache_clear()
    yield
    registry.kinds.cache_clear()
    del sys.modules["acme_truthlock"]


def test_another_package_adds_a_kind(plug_in, org, server, caplog):
    server.answer = lambda request: (200, {"pages": [ARTICLE]})
    config = {"id": "wiki", "type": "acme_wiki", "url": server.url, "token": "${KB_TOKEN}"}
    assert [hit.passage.text for hit in search(config)] == [CHARGE]
    assert server.requests[0].headers["x-token"] == SECRET
    assert registry.kinds()["rest"].label == "REST search endpoint"
    assert "broken" not in registry.kinds()
    assert "The connector type broken is left out" in caplog.text
