"""What is searched for a claim, and which passages come along."""

from urllib.parse import parse_qs, urlsplit

import pytest

from claims.extraction.context import Context
from connectors.index.inline import InlineDocument, InlineStore
from connectors.passages import Hit, Passage
from grading.evidence.retrieval import Query, search_index
from tests.doubles import HashingEmbedder
from tests.tenants import CHARGE, source
from truthlock.core.limits import Limits

HAY = "\n\n".join(f"## Bay {number}\n\nIt is kept dry in bay {number}." for number in range(30))
KILN = "The kiln burns propane."
STEPS = ["Close the gate.", "Lift the pawl.", "Unwind the capstan.", "Hang up the crank."]
NOTE = "Halve each figure near the coast."
WORKSHOP = "\n\n".join(
    [
        HAY,
        f"## Firing\n\n{KILN}",
        "## Release\n\nDo these in order:\n\n" + "\n".join(f"{at}. {step}" for at, step in enumerate(STEPS, 1)),
        f"## Intervals\n\n| Part | Months |\n|---|---|\n| Gudgeon | 6 |\n| Hasp | 8 |\n| Shim | 9 |\n\n{NOTE}",
        "## Visitors\n\nSign the book.",
    ]
)


@pytest.fixture(params=["managed", "request"])
def shown(request, newcomer, grader):
    """Return the text that the grader is shown for an answer's last claim, wherever the document is kept."""
    if request.param == "managed":
        newcomer.apply([source(text=WORKSHOP)])
        documents = {}
    else:
        newcomer.apply([source("other", "Invoices go by post.")], hierarchy={"request_documents": {}})
        documents = {"documents": [{"text": WORKSHOP, "effective": "2025-01-01"}]}

    def text(answer, **more):
        cases = []
        grader.before_grading = cases.append
        newcomer.verify(answer, **documents, **more)
        return "\n".join(evidence.passage.text for evidence in cases[-1].evidence)

    return text


def test_the_question_and_the_history_find_what_a_bare_claim_does_not(shown):
    assert KILN not in shown("It is kept dry.")
    assert KILN in shown("It is kept dry.", question="What does the kiln burn?")
    history = [{"role": "user", "content": "What does the kiln burn?"}]
    assert KILN in shown("It is kept dry.", question="And then?", history=history)


def test_a_question_on_another_subject_does_not_crowd_out_the_claims_own_source(shown):
    assert KILN in shown(KILN, question="Which bay is kept dry, and is it kept dry in every bay?")


def test_a_step_brings_the_other_steps_and_a_row_its_tables_note(shown):
    for_step = shown("Unwind the capstan in a dry bay.")
    for_row = shown("A gudgeon is kept in a dry bay.")
    assert [step for step in STEPS if step not in for_step] == []
    assert (NOTE in for_row, "Sign the book." in for_row) == (True, False)


class OneHit(InlineStore):
    """It finds only the passage with the given word, so that all the rest are neighbours."""

    def __init__(self, word, *texts):
        documents = [InlineDocument(str(at), "", text) for at, text in enumerate(texts)]
        super().__init__(documents, HashingEmbedder(), Limits())
        self._word = word

    def search(self, query, *, limit):
        return super().search(self._word, limit=1000)[:1]


def found(word, *texts, limit=8):
    return [hit.passage.text for hit in search_index(OneHit(word, *texts), Query(word), limit)]


def test_neighbours_come_after_the_hit_nearest_first():
    assert found("capstan", WORKSHOP)[:4] == [f"{number}. {STEPS[number - 1]}" for number in (3, 4, 2, 1)]


def test_a_row_does_not_bring_the_other_rows():
    row, note = found("gudgeon", WORKSHOP)
    assert ("Gudgeon" in row, note) == (True, NOTE)


def test_no_neighbour_is_of_another_section_or_document():
    assert found("propane", WORKSHOP) == [KILN]
    assert found("propane", KILN, "Sign the book.\n\nWipe your feet.") == [KILN]


def test_a_long_list_brings_few_neighbours():
    items = [f"- Item {'capstan' if number == 20 else number}." for number in range(40)]
    listing = "\n".join(["Pack these:\n", *items])
    assert [len(found("capstan", listing, limit=limit)) for limit in (8, 3)] == [7, 4]


def test_a_claim_with_no_context_is_searched_for_once():
    class Counting:
        def search(self, query, *, limit):
            searches.append((query, limit))
            return [Hit(Passage(KILN), "a")]

        def around(self, hits, *, reach):
            return []

    searches = []
    assert len(search_index(Counting(), Query(KILN), 8)) == 1
    assert searches == [(KILN, 8)]


def test_without_a_conversation_the_headings_and_the_sentence_before_are_searched_for():
    assert Query("It is hot.", Context(leads=("Firing",), before=KILN)).in_context == f"Firing {KILN} It is hot."


@pytest.fixture
def sent(newcomer, server):
    """Return what an outside store is sent for an answer."""
    server.answer = lambda request: (200, [])
    newcomer.apply([{"id": "kb", "connector": "kb"}], connectors=[{"id": "kb", "type": "rest", "url": server.url}])

    def queries(answer, **more):
        newcomer.verify(answer, **more)
        return [parse_qs(urlsplit(request.path).query)["q"][0] for request in server.requests]

    return queries


def test_an_outside_store_is_sent_a_full_claim_once_and_nothing_of_the_conversation(sent):
    assert sent(CHARGE, question="Is mine low?", history=[{"role": "user", "content": "I am Ada."}]) == [CHARGE]


def test_an_outside_store_is_sent_a_terse_claim_with_the_question_and_no_history(sent):
    history = [{"role": "user", "content": text} for text in ("I am Ada.", "I have an R5.", "It is outdoors.")]
    assert sent("No.", question="Is it low?", history=history) == ["Is it low? No."]


def test_an_outside_store_is_sent_only_the_ends_of_a_long_question(sent):
    [query] = sent("No.", question=f"My R5 {'hums and ' * 500}hums. Is it low?")
    assert (query[:5], query[-14:], len(query) < 320) == ("My R5", "Is it low? No.", True)
