"""The published questions of GroundTruth-Geo, answered from the replies that the services really gave."""

import json
import math
import shutil
from collections import Counter
from functools import cache

import pytest
import time_machine

from connectors.inference.embedder import LocalEmbedder
from connectors.inference.embedding import CachingEmbedder
from grading.graders.local.grader import LocalGrader
from grading.places.addresses import read_address
from grading.places.maps.lookup import PlaceConnector
from tests import doubles
from tests.doubles import Server
from tests.places.kit import apply_starter, asked, graded, passes, place_of
from tests.places.wordings import HELD_OUT, WORDINGS, Facts
from tests.shared import SHARED, needs_shared
from tests.tenants import Tenant

pytestmark = [needs_shared, pytest.mark.model, pytest.mark.slow]

DATA = SHARED / "samples" / "groundtruth-geo"


def read(pattern):
    return [json.loads(path.read_bytes()) for path in sorted(DATA.glob(pattern))]


def centre(params):
    numbers = [float(coordinate) for coordinate in params["geometry"].split(",")]
    return [sum(numbers[at::2]) / len(numbers[at::2]) for at in (0, 1)]


class Recordings:
    """An answer is served only to the very query that was recorded. Shapes are served to a query of their place."""

    def __init__(self):
        self.addresses = {}
        self.answers = {}
        self.shapes = []
        for record in read("evidence/records/*.json"):
            identity = record["property_identity"]
            self.addresses[read_address(identity["requested_address"])] = identity["raw_response"]
            for query in record["official_queries"]:
                path, params = asked(query["record_url"])
                self.answers[path, *params.items()] = query["raw_response"]
        for record in read("spatial_evidence/records/*.json") + read("property_support/spatial_records/*.json"):
            for capture in record.get("captures") or ():
                path, params = asked(capture["record_url"])
                self.shapes.append((path, centre(params), json.dumps(capture["raw_response"]).encode()))

    def __call__(self, request):
        path, params = asked(request.path)
        if "address" in params:
            return 200, self.addresses[read_address(params["address"])]
        if params["geometryType"] == "esriGeometryPoint":
            return 200, self.answers[path, *params.items()]
        away, reply = min((math.dist(at, centre(params)), reply) for own, at, reply in self.shapes if own == path)
        return (200, reply) if away < 0.003 else (504, b"")


def reviewed():
    identities = [record["property_identity"] for record in read("evidence/records/*.json")]
    aliases = {
        identity["requested_address"]: {"matches": exception["accepted_match"], "reason": exception["reason"]}
        for identity in identities
        if (exception := identity["reviewed_exception"])
    }
    outlines = [
        {"address": record["address"], "source": support["kind"], "geometry": support["geometry"]}
        for record in read("property_support/records/*.json")
        if (support := record["support"])
    ]
    return {"aliases": [{"address": address} | rest for address, rest in aliases.items()], "outlines": outlines}


@cache
def rows():
    return [json.loads(line) for line in (DATA / "groundtruth_geo.jsonl").read_text().splitlines()]


def address_of(row):
    return row["question"].split('"')[1]


def published_and_opposite(row):
    point = f'the geocoded point for "{address_of(row)}"'
    answer = row["answer"]
    if row["task"] == "contamination_nearby":
        there = f"There are {{}} EPA Superfund or Brownfields program records within 0.25 mile of {point}."
        return there.format(answer["count"]), there.format("no" if answer["has_nearby_site"] else "some")
    if row["task"] == "fema_sfha":
        is_in = answer["in_sfha"]
        what = "a FEMA Special Flood Hazard Area"
        detail = f" (zone {answer['zone']})"
    else:
        is_in = answer["in_historic_district"]
        what = "a listed National Register historic district"
        detail = f": {answer['district']}" if is_in else ""
    return (
        f"T{point[1:]} is {'not ' * (not is_in)}in {what}{detail}.",
        f"{address_of(row)} is {'not ' * is_in}in {what}.",
    )


@pytest.fixture(scope="module")
def services():
    with Server(Recordings()) as server:
        yield server


@pytest.fixture(scope="module")
def office(database, services):
    tenant = Tenant()
    apply_starter(tenant, services.url, timeout=60, **reviewed())
    return tenant


@pytest.fixture(scope="module")
def results(office):
    claims = graded(office, *(published_and_opposite(row)[0] for row in rows()))["claims"]
    return {row["id"]: (row, claim, place_of(office, claim)) for row, claim in zip(rows(), claims, strict=True)}


def test_every_question_gets_the_published_answer(results):
    assert len(results) == 33
    assert [
        claim["explanation"] for _, claim, _ in results.values() if claim["grade"] not in ("verified", "supported")
    ] == []


def test_no_opposite_claim_passes(office):
    claims = graded(office, *(published_and_opposite(row)[1] for row in rows()))["claims"]
    assert Counter((claim["grade"], claim["reason"]) for claim in claims) == {
        ("contradicted", "contradicted_by_source"): 31,
        ("unconfirmed", "uncertain_location"): 1,
        ("unconfirmed", "property_differs"): 1,
    }


def test_a_bare_reply_to_a_published_question_is_graded(office):
    for row in rows()[:3]:
        right, wrong = ("Yes.", "No.") if any(value is True for value in row["answer"].values()) else ("No.", "Yes.")
        replies = [office.verify(reply, question=row["question"])["grade"] for reply in (right, wrong)]
        assert replies == ["verified", "contradicted"]


def facts_of(row):
    answer = row["answer"]
    queries = json.loads((DATA / row["evidence_path"]).read_bytes())["official_queries"]
    if row["task"] == "contamination_nearby":
        names = [site["primary_name"].title() for query in queries for site in query["qualifying_records"]]
    else:
        names = answer["districts"] if "districts" in answer else [answer["zone"]]
    return Facts(row["task"], address_of(row), any(value is True for value in answer.values()), tuple(names))


@pytest.fixture(scope="module")
def local_grader():
    return LocalGrader(CachingEmbedder(LocalEmbedder(), owner=lambda: None))


@pytest.fixture(scope="module")
def looked_up():
    return {}


@pytest.fixture
def with_the_model(monkeypatch, local_grader, looked_up):
    """Each address is also looked up only once, since FEMA's shapes are megabytes."""

    def remembering(connector, query, *, limit, search=PlaceConnector.search):
        key = connector._spec.id, connector._spec.address_in(query)
        if key not in looked_up:
            looked_up[key] = search(connector, query, limit=limit)
        return looked_up[key]

    monkeypatch.setattr(doubles, "GRADER", local_grader)
    monkeypatch.setattr(PlaceConnector, "search", remembering)


@pytest.mark.model
@pytest.mark.parametrize("wording", range(3))
@pytest.mark.parametrize(("wordings", "most_stopped"), [(WORDINGS, 0), (HELD_OUT, 4)], ids=["first", "held_out"])
def test_true_answers_in_sentences_pass_and_false_ones_never(office, with_the_model, wordings, most_stopped, wording):
    stopped = []
    passed = []
    falsehoods = 0
    for row in rows():
        [true], false = facts_of(row).answers({row["task"]: [wordings[row["task"]][wording]]})
        stopped += [true] * (not passes(office, row["question"], true))
        passed += [answer for answer in false if passes(office, row["question"], answer)]
        falsehoods += len(false)
    print(f"True: {33 - len(stopped)} of 33 pass. False: {len(passed)} of {falsehoods} pass.", stopped, passed)
    assert passed == []
    assert len(stopped) <= most_stopped


@pytest.mark.model
def test_the_national_register_settles_nothing_about_a_local_district(office, with_the_model):
    answers = [
        "It is in a local historic district.",
        "It is not in a local historic district.",
        "Yes. It is in a locally designated historic district.",
        "The town has placed it in a local historic district.",
        "It lies outside any local historic district.",
    ]
    questions = [row["question"] for row in rows() if row["task"] == "historic_district"]
    passed = [(question, answer) for question in questions for answer in answers if passes(office, question, answer)]
    assert passed == []


@time_machine.travel("2026-09-01")
def test_the_published_set_is_valid_and_passes_the_review(truthlock):
    assert truthlock("questions", "validate", DATA / "groundtruth_geo.jsonl")[0] == 0
    code, printed, _ = truthlock("questions", "review", DATA / "groundtruth_geo.jsonl", "--json")
    report = json.loads(printed)
    assert (code, report["agreed"], report["mutations_rejected"], report["independent_review"]) == (0, 33, 264, False)


def test_a_refresh_from_the_same_replies_changes_nothing(newcomer, services, truthlock, tmp_path):
    apply_starter(newcomer, services.url)
    shutil.copytree(DATA / "evidence", tmp_path / "evidence", copy_function=shutil.copyfile)
    (tmp_path / "evidence" / "records").chmod(0o700)
    file = shutil.copyfile(DATA / "groundtruth_geo.jsonl", tmp_path / "set.jsonl")
    assert truthlock("questions", "refresh", file, "--org", newcomer.slug, "--yes")[1].startswith("33 unchanged\n")
    assert truthlock("questions", "review", file, "--mirror", "127.0.0.1")[0] == 0


def test_the_queries_and_their_hashes_are_the_published_ones(results):
    for row, _, place in results.values():
        published = json.loads((DATA / row["evidence_path"]).read_bytes())["official_queries"]
        ours = [query for query in place["queries"] if query["purpose"] == "answer"]
        assert [(query["url"].split("?")[1], query["sha256"]) for query in ours] == [
            (query["record_url"].split("?")[1], query["response_sha256"]) for query in published
        ]


def test_displacement(results):
    tests = {name: place["displacement"] for name, (_, _, place) in results.items()}
    assert Counter(test["result"] for test in tests.values()) == {
        "stable": 24,
        "sensitive": 7,
        "geometry_unavailable": 2,
    }
    published = {case["case_id"]: case for case in read("proof/geospatial-review-public-2*.json")[0]["cases"]}
    assert {name: test["changed"] for name, test in tests.items()} == {
        name: case["changed_sample_count"] for name, case in published.items()
    }


def test_the_whole_property_review(results):
    sensitive = [outcome for outcome in results.values() if outcome[2]["displacement"]["result"] == "sensitive"]
    reviews = [place["review"] for _, _, place in sensitive]
    assert Counter(review["result"] for review in reviews) == {
        "certain_yes": 4,
        "certain_no": 1,
        "mixed": 1,
        "blocked": 1,
    }
    assert [review["percent_yes"] for review in reviews if review["result"] == "mixed"] == ["24.13"]
    for _, claim, place in sensitive:
        assert claim["grade"] != "verified" or place["review"]["outcomes"] == [place["outcome"]]


def test_two_addresses_need_their_aliases(newcomer, services):
    apply_starter(newcomer, services.url)
    claims = [
        f"{address} has no EPA sites within a quarter mile." for address in dict.fromkeys(map(address_of, rows()))
    ]
    doubted = [claim["text"] for claim in graded(newcomer, *claims)["claims"] if claim["reason"] == "address_mismatch"]
    assert [text.split(",")[0] for text in doubted] == ["1 City Hall Sq", "200 N Spring St"]
