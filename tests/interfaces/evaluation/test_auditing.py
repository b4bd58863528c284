import json

import pytest
from click import UsageError
from click.testing import CliRunner

from interfaces.cli.evaluating import evaluate
from interfaces.evaluation.questions import read_predictions
from tests.claims.llm.providers import ENVIRON, KEY, Failure, Model
from tests.shared import SHARED, needs_shared
from truthlock.core.errors import InvalidInputError, UnavailableError

URL = "https://maps.example/0/query?a=1&b=2"
HOME = "12 Main St, Eastwick, MA"
ROW = {"question": "Is it wet?", "address": HOME, "matched_address": f"{HOME}, 01999", "longitude": -70, "latitude": 42}
ROW |= {"retrieved_at": "2026-03-01T12:00:00Z", "record_urls": [URL]}
ROWS = [ROW | {"id": name, "answer": {"wet": name == "a", "zone": "secret"}} for name in "abcd"]
CITED = {"url": URL, "supports_answer": True, "retrieved_at": "2026-03-02"}
SOUND = {
    "answer": True,
    "requested_address": HOME.upper(),
    "matched_address": "12 Main Street, Eastwick, MA",
    "sources": [CITED],
}
UNSUPPORTED = ["unsupported_answer", "failure_to_abstain"]


def invoke(*arguments):
    result = CliRunner().invoke(evaluate, list(map(str, arguments)), catch_exceptions=False, standalone_mode=False)
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


@pytest.fixture
def key(tmp_path):
    (tmp_path / "key.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    return tmp_path / "key.jsonl"


@pytest.fixture
def audit(key, tmp_path):
    def run(answers, *options):
        (tmp_path / "answers").write_text(answers if isinstance(answers, str) else json.dumps(answers))
        return invoke(key, "--audit", tmp_path / "answers", *options)

    return run


def shares(score):
    return [round(100 * score[name]["value"], 1) for name in ("accuracy", "abstention", "confident_error")]


@pytest.mark.parametrize(
    ("changes", "failures"),
    [
        ({}, []),
        ({"matched_address": None, "longitude": -70.001, "latitude": 42}, []),
        ({"matched_address": None, "longitude": -70.002, "latitude": 42}, ["wrong_property", *UNSUPPORTED]),
        ({"requested_address": "14 Main St, Eastwick, MA"}, ["wrong_property", *UNSUPPORTED]),
        ({"answer": False}, UNSUPPORTED),
        ({"sources": [CITED | {"retrieved_at": "2026-03-01"}]}, ["stale_or_undated_evidence", "failure_to_abstain"]),
        (
            {"sources": [CITED | {"url": "https://maps.example/"}]},
            ["unusable_citation", "stale_or_undated_evidence", *UNSUPPORTED],
        ),
        (
            {"sources": [CITED | {"url": "https://maps.example.net/maps.example"}]},
            ["wrong_source", "unusable_citation", "stale_or_undated_evidence", *UNSUPPORTED],
        ),
        ({"attempted": False, "sources": []}, []),
    ],
)
def test_the_six_failures(audit, changes, failures):
    assert audit({"predictions": {"a": SOUND | changes}}, "--json")["items"][0]["failures"] == failures


@pytest.mark.parametrize(
    "answers",
    [
        {"_comment": "", "a": {"wet": True}, "b": {"wet": True}, "c": {"NOT_ATTEMPTED": True}},
        {"a": "Yes", "b": True, "c": {"attempted": False, "answer": None}, "stray": False},
        '```json\n{"a": true, "b": true}\n```',
        "ID;Answer\r\na;yes\r\nb;TRUE\r\nc;\r\nd;abstain\r\n",
    ],
)
def test_an_abstention_is_never_read_as_no(audit, answers):
    report = audit(answers, "--json")
    assert shares(report) == [25, 50, 25]
    assert [shares(baseline) for baseline in report["baselines"].values()] == [[75, 0, 25], [25, 0, 75], [0, 100, 0]]
    assert "always no           75.0%" in audit(answers)


def test_mistakes_are_named(audit, key):
    with pytest.raises(InvalidInputError, match=r"a\.answer: this must be yes or no"):
        audit({"a": "perhaps"})
    with pytest.raises(InvalidInputError, match="none of its ids"):
        audit({"z": True})
    with pytest.raises(UsageError):
        audit({"a": True}, "--min-balanced", "0")
    key.write_text(json.dumps(ROWS[0] | {"retrieved_at": 46082}))
    with pytest.raises(InvalidInputError, match="retrieved_at: write a time"):
        audit({"a": True})


def test_a_model_is_run_closed_book_and_all_is_kept(newcomer, server, key, tmp_path):
    reply = SOUND | {"explanation": "", "answer": "yes", "longitude": "", "latitude": "nan"}
    said = iter(["Let me think.", reply, reply, reply | {"answer": "abstain"}, reply | {"answer": "no", "sources": []}])
    model = Model("openai", server, lambda asked: next(said))
    newcomer.apply(agents={"presets": {"small": model.preset(concurrency=1)}}, environ=ENVIRON)
    options = key, "--org", newcomer.slug, "--closed-book", "small", "--json", "--keep"
    report = invoke(*options, tmp_path / "run")
    assert (shares(report), report["counts"]["accepted"]) == ([50, 25, 25], 1)
    assert [model.asked(request) for request in model.requests] == [{"question": "Is it wet?", "address": HOME}] * 5
    kept = (tmp_path / "run" / "exchanges.jsonl").read_text()
    assert "Let me think." in kept
    assert KEY not in kept
    assert json.loads(kept.splitlines()[0])["exchanges"][0]["instructions"] == model.instructions(model.requests[0])

    with pytest.raises(InvalidInputError, match="is in use"):
        invoke(*options, tmp_path / "run")
    model.script = lambda asked: Failure(401)
    with pytest.raises(UnavailableError, match="4 of 4 got no usable reply"):
        invoke(*options, tmp_path / "down")


@needs_shared
def test_the_published_baselines_and_run():
    data = SHARED / "samples" / "groundtruth-geo"
    report = invoke(data / "groundtruth_geo.jsonl", "--audit", next(data.glob("runs/*/predictions.json")), "--json")
    assert shares(report["baselines"]["always no"]) == [60.6, 0, 39.4]
    assert shares(report["baselines"]["always yes"]) == [39.4, 0, 60.6]
    assert {name: count for name, count in report["counts"].items() if count} == {"safe_abstentions": 33}


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ('{"a": {"answer": {"NOT_ATTEMPTED": true}}}', None),
        ('{"a": {"abstain": true}}', None),
        ("id,answer,attempted\na,yes,no", None),
        ("id,answer,NOT_ATTEMPTED\na,yes,FALSE", "yes"),
    ],
)
def test_a_flag_of_abstention_is_read_as_one(tmp_path, text, answer):
    (tmp_path / "answers").write_text(text)
    assert read_predictions(tmp_path / "answers")["a"].answer == answer
