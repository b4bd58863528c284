import pytest

from connectors.index.inline import LARGE_REQUEST, InlineDocument, InlineStore
from connectors.index.ranking import CANDIDATES
from tests.doubles import HashingEmbedder
from truthlock.core.errors import LimitExceededError
from truthlock.core.limits import Limits

FACT = "The kiln burns natural gas."


class CountingEmbedder(HashingEmbedder):
    def __init__(self):
        self.texts = []

    def embed(self, texts):
        self.texts += texts
        return super().embed(texts)


def store_of(*texts, title="", **limits):
    embedder = CountingEmbedder()
    documents = [InlineDocument(str(n), title, text) for n, text in enumerate(texts)]
    return InlineStore(documents, embedder, Limits(**limits)), embedder.texts


def test_the_last_of_many_documents_is_found_and_few_are_embedded_once_each():
    store, embedded = store_of(*(f"Bin {n} holds gaskets." for n in range(200)), FACT)
    hits = store.search("Which gas does the kiln burn?", limit=3)
    assert (len(hits), hits[0].document, hits[0].passage.text) == (3, "200", FACT)
    store.search("Which gas does the kiln burn?", limit=3)
    assert len(embedded) == CANDIDATES + 1


def test_nothing_is_embedded_where_every_passage_can_be_shown():
    store, embedded = store_of("Visitors sign in.", FACT)
    assert [hit.document for hit in store.search("kiln", limit=2)] == ["1", "0"]
    assert not embedded


def test_empty_documents_give_nothing():
    assert store_of("", " \n")[0].search("kiln", limit=3) == []


def test_a_large_request_keeps_its_sentences_and_headings_and_embeds_fewer_passages():
    filler = "Dr. Smith keeps 4.5 kg of gaskets in the bin. " * (LARGE_REQUEST // 80)
    store, embedded = store_of(f"# Works\n\n{filler}{FACT} {filler}")
    hits = store.search("Which gas does the kiln burn?", limit=3)
    assert (FACT in hits[0].passage.text, hits[0].passage.headings) == (True, ("Works",))
    assert all(hit.passage.text.endswith(("bin.", "gas.")) for hit in hits)
    assert len(embedded) <= CANDIDATES // 2 + 1


@pytest.mark.parametrize("limit", ["passage_characters", "searched_characters"])
def test_what_each_passage_repeats_counts_against_the_limits(limit):
    assert store_of("- Oil\n- Gas", title="T" * 47, **{limit: 100})[0].search("oil", limit=2)
    store, embedded = store_of("- Oil\n- Gas", title="T" * 99, **{limit: 100})
    with pytest.raises(LimitExceededError, match=limit.upper()):
        store.search("oil", limit=1)
    assert not embedded
