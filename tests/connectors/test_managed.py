"""The managed store, on whichever database the tests run on."""

import pytest
from django.db import connection

from connectors import reading
from connectors.base import ConnectorUnavailableError
from connectors.index import documents, ranking
from connectors.index.documents import ManagedDocument
from connectors.index.search import base, postgres
from connectors.index.store import ManagedStore
from connectors.inference.embedding import CachingEmbedder, embedder
from connectors.passages import Hit, Passage
from tests.connectors.test_inline import CountingEmbedder

NEEDLE = "The zeolite cartridge is changed every 1,250.5 hours."


def indexed(title, texts):
    document = ManagedDocument(reading.from_text("\n\n".join(texts)), title)
    documents.index(document, [Passage(text, position=number) for number, text in enumerate(texts)])
    return document.key


def hay(count):
    return [f"The cartridge {number} is changed every {number % 7} hours." for number in range(count)]


def found(keys, query, limit=3):
    return [hit.passage.text for hit in ManagedStore(frozenset(keys), embedder()).search(query, limit=limit)]


@pytest.fixture(autouse=True)
def large_starts_early(monkeypatch):
    for module in (base, postgres):
        monkeypatch.setattr(module, "MOST_MATCHES", 50)


def test_a_small_tenant_is_found_beside_a_large_one(tenant, outsider):
    with outsider.scope():
        theirs = indexed("Theirs", hay(300))
    with tenant.scope():
        assert found([indexed("Ours", ["Swap the filter in spring."])], hay(1)[0]) == ["Swap the filter in spring."]
    with outsider.scope():
        assert "Swap the filter in spring." not in found([theirs], "Swap the filter in spring.")


def test_a_small_tier_is_found_beside_a_large_one(tenant):
    with tenant.scope():
        large = indexed("Manual", hay(300))
        small = indexed("Bulletin", [NEEDLE])
        assert found([small], hay(1)[0]) == [NEEDLE]
        assert NEEDLE not in found([large], NEEDLE)


def test_a_rare_word_finds_its_passage_among_many(tenant):
    with tenant.scope():
        key = indexed("Manual", [*hay(300), NEEDLE])
        assert found([key], "The zeolite cartridge is changed every 3 hours.")[0] == NEEDLE


@pytest.mark.parametrize(
    "query", ['"zeolite" OR NOT (', "zeolite' | !x:* \\", "zeolite\x00; DROP TABLE x", "zeolite " + "z" * 5000]
)
def test_a_claim_is_never_query_syntax(tenant, query):
    with tenant.scope():
        assert found([indexed("Manual", [*hay(5), NEEDLE, "z" * 3000])], query).count(NEEDLE) == 1


def test_a_newer_release_replaces_what_an_older_one_indexed(tenant, monkeypatch):
    with tenant.scope():
        indexed("Manual", [NEEDLE])
        monkeypatch.setattr(reading, "VERSION", reading.VERSION + 1)
        assert found([indexed("Manual", [NEEDLE])], NEEDLE) == [NEEDLE]


def test_a_document_that_is_indexed_again_during_a_run_is_never_missed(tenant, monkeypatch):
    with tenant.scope():
        shelf = ManagedStore(frozenset([indexed("Manual", hay(40)), indexed("Bulletin", [NEEDLE])]), embedder())
        shelf.search(NEEDLE, limit=1)
        indexed("Bulletin", [NEEDLE])
        assert shelf.search(NEEDLE, limit=1)[0].passage.text == NEEDLE
        with monkeypatch.context() as newer_release:
            newer_release.setattr(reading, "VERSION", reading.VERSION + 1)
            indexed("Bulletin", [NEEDLE])
        with pytest.raises(ConnectorUnavailableError, match="reindex"):
            shelf.search(NEEDLE, limit=1)


def test_a_search_ends_though_its_document_is_replaced_at_every_chance(tenant, monkeypatch):
    def terms_after_a_replacement(query, query_terms=ranking.query_terms):
        if not connection.in_atomic_block:
            assert first + 10 > reading.VERSION
            monkeypatch.setattr(reading, "VERSION", reading.VERSION + 1)
            indexed("Bulletin", [NEEDLE])
        return query_terms(query)

    first = reading.VERSION
    monkeypatch.setattr(ranking, "query_terms", terms_after_a_replacement)
    with tenant.scope():
        assert found([indexed("Bulletin", [NEEDLE])], NEEDLE) == [NEEDLE]


def test_neighbours_are_of_the_same_document_and_organization(tenant, outsider):
    with outsider.scope():
        indexed("Manual", hay(9))
    with tenant.scope():
        key = indexed("Manual", hay(9))
        other = indexed("Bulletin", [NEEDLE] * 9)
        shelf = ManagedStore(frozenset([key, other]), embedder())
        hits = [Hit(Passage("", position=position), key) for position in (0, 6)]
        near = [(hit.document, hit.passage.position) for hit in shelf.around(hits, reach=1)]
        assert near == [(key, position) for position in (0, 1, 5, 6, 7)]
        assert shelf.around([], reach=1) == []


def test_a_vector_is_kept_for_its_own_organization(tenant, outsider):
    model = CountingEmbedder()
    for organization in (tenant, tenant, outsider):
        with organization.scope():
            assert (CachingEmbedder(model).embed([NEEDLE]) == embedder().embed([NEEDLE])).all()
    assert model.texts == [NEEDLE] * 2
