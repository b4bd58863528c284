import re
from base64 import b64decode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.outside.graph.sparql import bind
from connectors.outside.queries import keywords, parameters
from tests.connectors.outside import rigs, stand_ins
from tests.connectors.outside.kit import AWKWARD, SECRET, examples, refusal, search

CLAIMS = st.text(st.sampled_from("\"'\\\n\r#{}<>$u02 a|*:-") | st.characters(codec="utf-8"), max_size=30)


@given(CLAIMS)
def test_a_claim_is_always_one_sparql_literal(claim):
    assert re.fullmatch(r"""\("([^"'\\\n\r]|\\["'])*"\)""", bind("($claim)", parameters(claim, 5)))


@given(CLAIMS)
def test_keywords_are_never_empty_and_never_syntax(claim):
    words = keywords(claim)
    assert words
    assert not any(re.search(r"[\x00-/:-`{-\x7f]|\s", word) or word in ("and", "or", "not") for word in words)


def test_a_parameter_is_bound_only_where_it_is_code():
    hidden = "<urn:a#$claim> '$claim' \"\\\"$claim\" '''it's\n$claim''' $claims # $claim \"\n"
    assert bind(f"{hidden} $claim $limit", parameters("x", 5)) == f'{hidden} "x" 5'


def test_a_partial_sparql_result_is_a_failure(org, server):
    partial = (200, {"head": {"vars": ["text"]}, "results": {"bindings": []}}, {"X-SQL-State": "S1TAT"})
    assert "only a part" in refusal(rigs.playing("sparql", server, lambda request: partial))


def test_neo4j_is_sent_the_claim_beside_the_query_and_asked_only_to_read(org, server):
    search(rigs.playing("neo4j", server), AWKWARD[0])
    (request,) = server.requests
    assert (request.path, request.json["accessMode"]) == ("/db/neo4j/query/v2", "Read")
    assert request.json["statement"] == examples()["neo4j"]["query"]
    assert request.json["parameters"]["keywords"] == '"chiller" OR "drop" OR "table" OR "articles"'
    assert b64decode(request.headers["authorization"].split()[1]).decode() == f"reader:{SECRET}"


@pytest.mark.parametrize("status", [202, 400])
def test_an_error_after_some_rows_of_neo4j_is_a_failure(org, server, status):
    errors = {"errors": [{"code": "Neo.ClientError.Statement.ArithmeticError", "message": "private words"}]}
    config = rigs.playing("neo4j", server, lambda request: (status, stand_ins.neo4j(request)[1] | errors))
    assert refusal(config) == "Neo4j answered with Neo.ClientError.Statement.ArithmeticError."
