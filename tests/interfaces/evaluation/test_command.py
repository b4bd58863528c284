import json
from functools import partial

import pytest
from django.apps import apps
from django.conf import settings
from lxml import html

from interfaces.evaluation import running
from tests.claims.llm.providers import ENVIRON, KEY, Failure, Model, literal_verdict
from tests.grading.graders.llm.kit import use
from tests.tenants import CHARGE, SWITCH, UNKNOWN, source
from truthlock.core.errors import TruthLockError

WRONG = CHARGE.replace("4.2", "9")
ROWS = [
    {"id": "a", "claim": CHARGE, "label": "supported"},
    {"id": "b", "claim": UNKNOWN, "label": "supported"},
    {"id": "c", "claim": WRONG, "label": "contradicted"},
    {"id": "d", "claim": SWITCH, "label": "unsupported"},
    {"id": "e", "claim": "The R5 chiller is blue.", "label": "not_enough_evidence"},
]


@pytest.fixture
def run(evaluated):
    return partial(evaluated, rows=ROWS)


def graded(run):
    return [claim["grade"] for claim in run["claims"]]


def everything_stored():
    counts = {model: model._base_manager.count() for model in apps.get_models()}
    return counts, {path for path in settings.HOME.rglob("*") if "sqlite3" not in path.name}


def test_the_figures_are_those_of_the_grades(tenant, run):
    (live,) = run("--json")["runs"]
    assert graded(live) == ["verified", "unconfirmed", "contradicted", "verified", "unconfirmed"]
    values = [live[name]["value"] for name in ("balanced_accuracy", "false_verified", "true_verified")]
    assert values == pytest.approx([(1 / 2 + 2 / 3) / 2, 1 / 3, 1 / 2])
    assert live["confusion"]["supported"] == {"verified": 1, "supported": 0, "unconfirmed": 1, "contradicted": 0}
    printed = run().stdout
    assert "58.3% (" in printed
    assert printed.index("d: labelled unsupported, graded verified") < printed.index("b: labelled supported")


def test_a_past_version_is_compared_claim_by_claim(tenant, run):
    tenant.apply([source(text=f"{WRONG}\n\n{UNKNOWN}")])
    comparison = run("--against", "hierarchy=1", "--json")["comparison"]
    assert [(change["after"]["id"], change["effect"]) for change in comparison["changes"]] == [
        ("c", "now falsely verified"),
        ("a", "now wrong"),
        ("b", "now right"),
        ("d", "now right"),
    ]
    assert (comparison["paired"], comparison["mended"], comparison["broken"]) == (5, 2, 2)


@pytest.mark.slow
def test_a_file_is_measured_before_it_is_applied_and_leaves_no_trace(newcomer, run, server, tmp_path):
    model = Model("anthropic", server, literal_verdict)
    agents = {"presets": {"main": model.preset()}}
    newcomer.apply([source()], agents=agents, environ=ENVIRON)
    draft = newcomer.file([source(text=UNKNOWN)], agents=agents | {"graders": [{"preset": "main"}]})
    (tmp_path / "draft.json").write_text(json.dumps(draft))
    before = everything_stored()
    live, drafted = run("--config", tmp_path / "draft.json", "--against", "live", "--json")["runs"]
    assert everything_stored() == before
    assert (graded(live)[:2], graded(drafted)[:2]) == (["verified", "unconfirmed"], ["unconfirmed", "verified"])
    assert (live["cost"], drafted["cost"], drafted["input_tokens"]) == (None, "0.0825", 25_000)
    assert model.requests[0].headers["x-api-key"] == KEY
    assert not [request for request in model.requests if b"not_enough_evidence" in request.body]


def test_a_corpus_takes_the_place_of_the_sources_only_when_it_is_named(tenant, run, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "in_scratch_installation", lambda work: work())  # Starting one takes seconds.
    (tmp_path / "set.corpus.jsonl").write_text(json.dumps({"id": 7, "title": "Data sheet", "text": UNKNOWN}))
    assert graded(run("--json")["runs"][0])[:2] == ["verified", "unconfirmed"]
    assert "name it with --corpus" in run().stderr
    named = run("--json", "--corpus", tmp_path / "set.corpus.jsonl")
    assert graded(named["runs"][0])[:2] == ["unconfirmed", "verified"]


def test_a_corpus_is_graded_under_the_organizations_own_checks(tenant, run, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "in_scratch_installation", lambda work: work())
    tenant.apply([source()], checks={"in_answers": []})
    (tmp_path / "set.corpus.jsonl").write_text(json.dumps({"text": UNKNOWN}))
    rows = [{"claim": "So 12 * 12 = 150.", "label": "unsupported"}]
    assert graded(run("--json", "--corpus", tmp_path / "set.corpus.jsonl", rows=rows)["runs"][0]) == ["unconfirmed"]


def test_a_rows_documents_count_only_if_they_are_admitted_and_only_for_that_row(tenant, run):
    rows = [ROWS[1] | {"documents": [{"title": "", "text": UNKNOWN}]}, ROWS[1]]
    with pytest.raises(TruthLockError, match="--trust-documents"):
        run(rows=rows)
    assert graded(run("--trust-documents", "--json", rows=rows)["runs"][0]) == ["verified", "unconfirmed"]


def test_an_unsupported_stretch_that_no_claim_covers_counts_as_a_false_pass(tenant, run):
    response = f"{CHARGE} {WRONG} Thanks for asking!"
    spans = [
        {"start": response.index(words), "end": response.index(words) + len(words)} for words in ("9 kg", "Thanks")
    ]
    (live,) = run("--json", rows=[{"response": response, "unsupported_spans": spans}])["runs"]
    assert graded(live) == ["verified", "contradicted", "not_applicable"]
    assert live["false_passed"]["value"] == 0.5


def test_listed_claims_measure_extraction(tenant, run, tmp_path):
    row = {"response": CHARGE, "claims": [{"claim": CHARGE}, {"claim": SWITCH}, {"claim": "Nice.", "type": "opinion"}]}
    (live,) = run("--json", "--html", tmp_path / "report.html", rows=[row])["runs"]
    assert (live["listed_claims_found"]["value"], live["balanced_accuracy"]) == (0.5, None)


def test_refusals_are_called_out(newcomer, run, server):
    preset = Model("openai", server, lambda asked: Failure(401)).preset()
    newcomer.apply([source()], agents={"presets": {"a": preset}, "graders": [{"preset": "a"}]}, environ=ENVIRON)
    assert "live refused 5. Most often" in run().stderr


def test_users_text_stays_text(tenant, run, tmp_path):
    nasty = '</td></svg><script>alert(1)</script><img src="x"> \x1b[2J{{ report }}'
    rows = [*ROWS, {"id": nasty, "claim": nasty, "label": "supported"}]
    result = run("--against", "hierarchy=0", "--html", tmp_path / "report.html", rows=rows)
    page = html.parse(tmp_path / "report.html").getroot()
    assert "\x1b" not in result.stdout
    assert not page.xpath("//script | //*[@src or @href]")
    assert "<script>alert(1)</script>" in page.text_content()
    assert page.xpath("//svg/circle")
    assert page.xpath("//svg/rect")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-false-verified", 2], "False verified is 33.3%"),
        (["--min-balanced", 80], "the bar is 80%"),
        (["--min-balanced", "nan"], "the bar is nan%"),
        (["--against", "agents=9"], "no version 9"),
        (["--against", "2001-01-01"], "had not been configured"),
        (["--config", "yesterday"], "is not a file"),
        (["--html", "no/such/folder.html"], "cannot be written"),
    ],
)
def test_a_missed_bar_or_a_mistake_is_an_error(tenant, run, options, message):
    with pytest.raises(TruthLockError, match=message):
        run(*options)


def test_an_outage_flatters_no_rate(tenant, run, grader):
    grader.before_grading = lambda case: 1 / 0
    answer = {"response": WRONG, "errors": ["9 kg"]}
    (live,) = run("--json", rows=[*ROWS, answer])["runs"]
    assert [live[name] for name in ("false_verified", "false_passed", "wrong_answers_stopped")] == [None] * 3
    assert live["refused"]["value"] == 1
    assert "leave out 5 for which a model or a store was down" in run().stderr


def test_no_bar_is_met_during_an_outage(tenant, run, grader):
    grader.before_grading = lambda case: 1 / 0
    with pytest.raises(TruthLockError, match="was down"):
        run("--max-false-verified", 2)


def test_a_fallbacks_figures_are_not_credited_to_the_llm(tenant, run, server):
    use(tenant, Model("openai", server, lambda asked: Failure(401)).preset(), rest=[{"type": "local"}])
    assert "not those of its first grader: it failed on 5" in run().stderr
    assert run("--json")["runs"][0]["fallbacks"] == 5
    with pytest.raises(TruthLockError, match="fell back"):
        run("--min-balanced", 1)


def test_a_bar_that_is_just_met_holds(tenant, run):
    assert run("--min-true-verified", 50).exit_code == 0
