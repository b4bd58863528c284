"""A set of questions about the invented town, kept from the command line."""

import json
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from grading.places.maps.rule import Rule
from interfaces.evaluation.question_sets import replication
from interfaces.evaluation.questions import read_questions
from tests.places.kit import key_pair
from tests.places.town import DRY, FLOOD, MILL, zone

ROWS = [
    {"id": "flood", "task": "fema_sfha", "address": DRY, "question": "In a flood zone?", "Note": "Kept as it is."},
    {"id": "district", "task": "historic_district", "address": MILL, "question": "In a district?"},
    {"id": "sites", "task": "contamination_nearby", "address": MILL, "question": "Near an EPA site?"},
]
MIRROR = "--mirror", "127.0.0.1"


class Kept:
    def __init__(self, truthlock, office, folder):
        self._truthlock = truthlock
        self._org = office.slug
        self.folder = folder
        self.file = folder / "set.jsonl"

    def run(self, command, *more):
        code, printed, errors = self._truthlock("questions", command, self.file, *more)
        return code, printed + errors

    def refresh(self, *more):
        return self.run("refresh", "--org", self._org, *more)

    def write(self, rows):
        self.file.write_text("".join(json.dumps(row) + "\n" for row in rows))

    @property
    def rows(self):
        return [json.loads(line) for line in self.file.read_text().splitlines()]

    @property
    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def is_independent(self, *more):
        return json.loads(self.run("review", *MIRROR, "--json", *more)[1])["independent_review"]


@pytest.fixture
def kept(truthlock, office, tmp_path):
    kept = Kept(truthlock, office, tmp_path)
    kept.write(ROWS)
    assert kept.refresh("--yes")[0] == 0
    return kept


def test_a_first_refresh_gives_bare_questions_their_answers_and_evidence(kept):
    flood, district, sites = kept.rows
    assert (flood["answer"], flood["Note"]) == ({"in_sfha": False, "zone": "X"}, "Kept as it is.")
    assert (district["answer"]["districts"], sites["answer"]["count"]) == (["Old Mill Historic District"], 2)
    assert kept.run("validate")[0] == 0
    assert [question.answer for question in read_questions(kept.file)] == ["no", "yes", "yes"]


def test_changes_are_shown_before_anything_is_replaced_and_then_chained(kept, town):
    town.layers[FLOOD][0] = zone("AE", True, -3000, -3000, 1000, 3000)
    kept.write(kept.rows[:2])
    before = kept.files
    code, printed = kept.refresh()
    assert '"zone": "X"} -> {"in_sfha": true, "zone": "AE"}' in printed
    assert (code, kept.files) == (0, before)

    kept.refresh("--yes")
    assert kept.rows[0]["answer"]["zone"] == "AE"
    assert before.keys() <= kept.files.keys()
    changes = json.loads(kept.run("history", "--json")[1])[-1]["changes"]
    assert changes == {"flood": "classification_change", "district": "unchanged", "sites": "case_removed"}
    assert "sites: case_removed" in kept.run("history")[1]
    history = kept.folder / "set.history.jsonl"
    history.write_text(history.read_text().replace("case_removed", "unchanged"))
    assert [kept.run("history")[0], kept.run("validate")[0]] == [4, 4]


def test_one_failure_replaces_nothing(kept, town):
    town.faults[FLOOD] = {"error": {"code": 500}, "features": []}
    before = kept.files
    code, printed = kept.refresh("--yes")
    assert (code, "source_unavailable" in printed, kept.files) == (1, True, before)


def test_a_changed_answer_or_reply_is_neither_valid_nor_signed_off(kept):
    flood, district, sites = kept.rows
    kept.write([flood | {"answer": {"in_sfha": False, "zone": "AE"}}, district, sites])
    evidence = kept.folder / district["evidence_path"]
    evidence.write_text(evidence.read_text().replace("Old Mill", "New Mill"))
    (kept.folder / sites["evidence_path"]).unlink()
    assert "3 of 3 questions are not valid" in kept.run("validate")[1]
    signer = "--name", "Ada", "--key", key_pair(kept.folder, "ada")[0], "--independent"
    code, printed = kept.run("sign-off", *MIRROR, *signer)
    assert all(issue in printed for issue in ("wrong_answer", "broken_hash", "malformed_evidence"))
    assert (code, (kept.folder / "set.sign-off.json").exists()) == (1, False)


def test_the_review_rejects_every_mutation_and_holds_evidence_to_its_host_and_age(kept, monkeypatch):
    code, printed = kept.run("review", *MIRROR)
    assert (code, "agrees on 3 of 3" in printed, "rejected 24 of 24" in printed) == (0, True, True)
    assert "wrong_source" in kept.run("review")[1]
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        assert "stale_evidence" in kept.run("review", *MIRROR, "--max-age-days", 30)[1]
    monkeypatch.setattr(replication, "_asks_of_the_point", lambda row, url: True)
    code, printed = kept.run("review", *MIRROR)
    assert (code, "missed moved_query" in printed) == (1, True)


def test_the_review_catches_a_mistake_in_the_first_derivation(kept, monkeypatch):
    monkeypatch.setattr(Rule, "_key", lambda rule, feature: ())  # One site is now counted twice.
    kept.refresh("--yes")
    assert kept.run("validate")[0] == 0
    assert "sites     wrong_answer" in kept.run("review", *MIRROR)[1]


def test_a_review_is_independent_only_while_a_known_person_has_signed_this_very_set(kept):
    private, public = key_pair(kept.folder, "ada")
    signer = *MIRROR, "--name", "Ada Quill", "--key", private
    assert not kept.is_independent("--reviewer", public)
    assert kept.run("sign-off", *signer)[0] == 64
    assert kept.run("sign-off", *signer, "--independent")[0] == 0
    assert (kept.is_independent("--reviewer", public), kept.is_independent()) == (True, False)
    assert (kept.rows[0]["independent_review"], kept.run("validate")[0]) == (True, 0)
    assert kept.run("review", *MIRROR, "--reviewer", key_pair(kept.folder, "other")[1])[0] == 7

    kept.write([kept.rows[0] | {"question": "Out of the flood zone?"}, *kept.rows[1:]])
    assert not kept.is_independent("--reviewer", public)
    assert "nobody has signed off" in kept.run("validate")[1]
    kept.refresh("--yes")
    assert (kept.rows[0]["independent_review"], kept.run("validate")[0]) == (False, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it has no rows"),
        ("id,task\na,fema_sfha", "set.jsonl:1: a question set has one JSON object on each line"),
        (json.dumps(ROWS[0] | {"task": "zoning"}), "task"),
        (json.dumps(ROWS[0] | {"address": "City Hall"}), "write a whole street address"),
        (json.dumps(ROWS[0] | {"evidence_path": "../other.json"}), "inside the set's folder"),
        (f"{json.dumps(ROWS[0])}\n" * 2, "set.jsonl:2: id: an earlier row has this one"),
    ],
)
def test_a_mistake_in_the_set_is_named(truthlock, tmp_path, text, message):
    (tmp_path / "set.jsonl").write_text(text)
    code, _, errors = truthlock("questions", "validate", tmp_path / "set.jsonl")
    assert (code, message in errors) == (1, True), errors
