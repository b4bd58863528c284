import threading
from dataclasses import replace
from datetime import date

import pytest

from connectors.base import ConnectorUnavailableError
from connectors.passages import Hit, Passage, Validity
from grading.evidence.gather import gather
from grading.evidence.retrieval import Query
from grading.evidence.search_targets import LOCAL_INDEX, SearchTarget
from hierarchies.spec import GradingRules, Source
from tests.tenants import CHARGE, SWITCH, UNKNOWN, grades, source
from truthlock.core.errors import ModelUnavailableError
from truthlock.core.grades import Grade

ON = date(2025, 6, 1)
DATED = Validity(date(2025, 1, 1))
PAPER = Hit(Passage("A finding."), "doi:1", stamp=DATED, names=frozenset({"doi:1", "pmid:1"}))


class Store:
    def __init__(self, answer):
        self._answer = answer

    def search(self, query, *, limit):
        if isinstance(self._answer, Exception):
            raise self._answer
        return self._answer

    def around(self, hits, *, reach):
        return []

    def health(self):
        pass


def target(name, rank, answer, stamp=DATED):
    return SearchTarget(
        f"Tier {rank}", rank, Grade.VERIFIED, Store(answer), 8, [(Source(id=name), stamp)], f"connector:{name}"
    )


def gathered(*targets):
    return gather(Query(CHARGE), targets, GradingRules(), ON)


def sources(*targets):
    return [evidence.source for evidence in gathered(*targets).case.evidence]


def hits(*texts, stamp=DATED):
    return [Hit(Passage(text), text, stamp=stamp) for text in texts]


def test_evidence_is_by_rank_and_each_stores_best_come_first():
    found = gathered(
        target("a", 1, hits("a1", "a2")), target("b", 1, hits("b1")), target("c", 2, hits("c1"))
    ).case.evidence
    assert [(evidence.id, evidence.passage.text) for evidence in found] == [
        ("e1", "a1"),
        ("e2", "b1"),
        ("e3", "a2"),
        ("e4", "c1"),
    ]


def test_found_nothing_and_could_not_look_are_kept_apart():
    found = gathered(target("a", 1, []), target("b", 2, ConnectorUnavailableError("Down.")), target("c", 2, hits("c1")))
    assert [(outage.source, outage.rank, outage.message) for outage in found.case.outages] == [("b", 2, "Down.")]
    assert (found.down, len(found.case.evidence)) == (((2, "connector:b"),), 1)


def test_a_missing_model_is_not_blamed_on_the_store():
    found = gathered(target("a", 1, ModelUnavailableError("Fetch it.")))
    assert (found.down, found.missing_model) == (((1, LOCAL_INDEX),), "Fetch it.")


def test_a_document_is_in_force_only_while_its_source_is():
    own = Validity(date(2025, 2, 1), date(2030, 1, 1), "7")
    of_source = Validity(date(2025, 1, 1), date(2026, 1, 1), "1")
    (found,) = gathered(target("a", 1, hits("a1", stamp=own), of_source)).case.evidence
    assert found.stamp == Validity(date(2025, 2, 1), date(2026, 1, 1), "7")


def test_a_future_document_is_held_back_until_its_day():
    found = gathered(target("a", 1, hits("a1", stamp=Validity(date(2025, 7, 1)))))
    assert (found.case.evidence, found.turns_on) == ((), date(2025, 7, 1))


@pytest.mark.parametrize("rank", [1, 2])
def test_one_paper_through_two_services_is_one_source(rank):
    more = replace(PAPER, passage=Passage("More.", position=1))
    same = replace(PAPER, document="x", names=frozenset({"pmid:1"}))
    assert sources(target("a", 1, [PAPER, more]), target("b", rank, [same, *hits("b1")])).count("b") == 1
    assert sources(target("a", 1, [PAPER, more]), target("b", rank, [same])) == ["a", "a"]


def test_a_retraction_that_any_service_knows_of_holds_for_all():
    retracted = replace(PAPER, stamp=Validity(DATED.effective, date(2025, 2, 1)), retracted=True)
    assert sources(target("a", 1, [PAPER]), target("b", 2, [retracted])) == ["b"]


def test_a_retracted_paper_never_passes_for_a_superseded_one():
    retracted = replace(PAPER, stamp=Validity(DATED.effective, date(2025, 2, 1)), retracted=True)
    assert sources(target("a", 1, [retracted], Validity(superseded_on=date(2025, 3, 1)))) == []


def stores(server, *names):
    return [{"id": name, "type": "rest", "url": f"{server.url}/{name}"} for name in names]


def test_outside_stores_are_asked_side_by_side(newcomer, server):
    all_asked = threading.Barrier(3, timeout=8)

    def answer(request):
        all_asked.wait()
        return 200, [{"text": CHARGE, "effective": "2025-01-01", "revision": "1"}]

    server.answer = answer
    a, b, c = ({"id": name, "connector": name} for name in "abc")
    newcomer.apply([a, b], [c], connectors=stores(server, *"abc"))
    assert grades(newcomer.verify(CHARGE)) == ["verified"]


def test_a_store_that_is_down_matters_only_at_or_above_the_deciding_tier(newcomer, server):
    server.answer = lambda request: (503, {})
    tiers = [source(text=CHARGE)], [{"id": "kb", "connector": "kb"}], [source("notes", SWITCH)]
    newcomer.apply(*tiers, connectors=stores(server, "kb"))
    assert grades(newcomer.verify(f"{CHARGE} {SWITCH} {UNKNOWN}")) == ["verified", "refused", "refused"]
