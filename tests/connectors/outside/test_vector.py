import numpy as np
import pytest

from connectors.outside import config_warnings
from tests.connectors.outside import rigs, stand_ins
from tests.connectors.outside.kit import SECRET, connector, refusal, search
from tests.doubles import HashingEmbedder
from tests.tenants import CHARGE

WRONG_DIMENSION = "The store holds vectors of 64 dimensions, but the embedding model gives 2."


def test_the_claim_is_embedded_by_the_configured_service(org, server):
    config = rigs.playing("qdrant", server)
    search(config, embedding=config["embedding"] | {"prefix": "query: "}, vector="dense")
    embedding, query = server.requests
    assert embedding.json == {"model": "text-embedding-3-small", "input": [f"query: {CHARGE}"]}
    assert embedding.headers["authorization"] == f"Bearer {SECRET}"
    assert (query.path, query.headers["api-key"]) == ("/collections/articles/points/query", SECRET)
    assert query.json == {"query": [0.6, 0.8], "using": "dense", "limit": 20, "with_payload": True}


def test_or_else_by_the_installations_model(org, server):
    assert search(rigs.playing("qdrant", server), embedding=None)
    assert [len(request.json["query"]) for request in server.requests] == [64]


@pytest.mark.parametrize("vector", [[], [0, 0], ["NaN", 1], "AAAA"])
def test_an_embedding_that_is_no_direction_is_a_failure(org, server, vector):
    config = rigs.playing("qdrant", server, lambda request: (200, {"data": [{"embedding": vector}]}))
    assert refusal(config).startswith("The embedding service sent")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((400, {"status": {"error": "Wrong input: Vector dimension error: expected dim: 64, got 2"}}), WRONG_DIMENSION),
        ((200, {"result": {"points": [{"id": 7, "payload": None}]}}), "Qdrant sent a reply"),
    ],
)
def test_qdrant_says_what_is_wrong(org, server, reply, reason):
    config = rigs.playing("qdrant", server, lambda it: reply if "points" in it.path else stand_ins.qdrant(it))
    assert refusal(config).startswith(reason)


@pytest.mark.service
@pytest.mark.parametrize("kind", ["pgvector", "chroma"])
def test_a_wrong_dimension_is_a_clear_error(org, server, real, kind):
    embedding = rigs.playing("qdrant", server)["embedding"]
    assert refusal(rigs.addressed(kind, real(rigs.REAL[kind]).port), embedding=embedding).startswith(WRONG_DIMENSION)


TEXTS = [f"Part p{number} fits q{number * 7} and r{number * 13} with s{number * 29}." for number in range(60)]


def filled_with(vectors):
    """Qdrant, holding TEXTS under these vectors."""

    def answer(request):
        nearest = np.argsort(-vectors @ request.json["query"])[: request.json["limit"]].tolist()
        return 200, {"result": {"points": [{"id": place, "payload": {"body": TEXTS[place]}} for place in nearest]}}

    return answer


def doubted(config):
    with config_warnings.gathered() as noted:
        connector(config, embedding=None).health()
    return noted


def test_a_store_that_does_not_find_its_own_text_is_doubted_by_its_test_and_still_searched(org, server):
    others = np.random.default_rng(1).normal(size=(len(TEXTS), 64))
    config = rigs.playing("qdrant", server, filled_with(others))
    assert search(config, TEXTS[5], embedding=None)
    connector(config, embedding=None).health()
    assert len(server.requests) == 2
    assert "does not find its documents by their own text" in doubted(config)["embedding"]


def test_a_store_that_this_model_filled_raises_no_doubt(org, server):
    config = rigs.playing("qdrant", server, filled_with(HashingEmbedder().embed(TEXTS)))
    assert search(config, TEXTS[5], embedding=None)[0].passage.text == TEXTS[5]
    assert doubted(config) == {}
