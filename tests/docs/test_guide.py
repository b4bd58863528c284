"""The guide's examples have the outcomes that it shows.

The stand-in models check the resolver's part quickly. The slow tests hold every cell against the shipped models.
"""

import json
import re

import pytest
import yaml

from reliance.policy import Policy
from tests.docs.guide import ORG_FILE, apply, change_in, fields, organization, quotation, sections, tables
from tests.docs.kit import CHARGE, find, shown
from tests.tenants import grades

RULES = ["Context", "Rank", "Conflicts within a tier", "In force", "Caps", "Values", "Thresholds", "Scopes"]
SECTIONS_BY_FILE = {"plain": RULES, "outage": ["Outages"], "injection": ["Prompt injections"]}
"""The sections of grades.md that have worked examples, grouped by the organization file that they need."""

SWITCH = "Set the CH-200 high-pressure switch to 26 bar."
STRAINER = "Clean the CH-200 water strainer every 3 months."


@pytest.fixture
def chillers(newcomer):
    apply(newcomer, organization())
    return newcomer


@pytest.fixture(params=SECTIONS_BY_FILE)
def examples(request, server):
    """An organization file, and the examples that are graded against it. Any connector of its own is down."""
    headings = SECTIONS_BY_FILE[request.param]
    org = organization(change_in("grades.md", headings[0]))
    server.answer = lambda request: (503, {})
    for connector in org.get("connectors", []):
        connector["url"] = server.url
    return org, [row for heading in headings for table in tables("grades.md", heading) for row in table]


def graded(tenant, row):
    [claim] = tenant.verify(row["Answer"], **fields(row.get("Sent with", "")))["claims"]
    return claim


def guarded(tenant, record, **options):
    return tenant.post(f"verifications/{record['id']}/guard", options)


def test_every_table_of_examples_is_tested():
    with_examples = [heading for heading, text in sections("grades.md").items() if "\n| Answer |" in text]
    assert with_examples == [heading for headings in SECTIONS_BY_FILE.values() for heading in headings]


def test_the_resolver_gives_the_grades_shown(examples, newcomer):
    """The stand-in grader reads only a claim that repeats a source, so the others are left to the shipped one."""
    org, rows = examples
    apply(newcomer, org)
    for row in rows:
        if row["Answer"] not in ORG_FILE.code:
            continue
        claim = graded(newcomer, row)
        assert claim["grade"] == row["grade"], row
        if row.get("lowered_by"):
            assert claim["reason"] == row["reason"], row


@pytest.mark.slow
@pytest.mark.model
def test_the_shipped_models_give_every_cell_shown(real_models, examples, newcomer):
    org, rows = examples
    apply(newcomer, org)
    for row in rows:
        claim = graded(newcomer, row)
        claim["flags"] = ", ".join(claim["flags"])
        for column in row.keys() - {"Answer", "Sent with", "support"}:
            assert (claim[column] or "") == row[column], (column, row)
        if "support" in row:
            assert claim["support"] == pytest.approx(float(row["support"]), abs=0.08), row


@pytest.mark.slow
@pytest.mark.model
@shown("docs/guide/grades.md", '"lowered_by": "currency"')
def test_the_shipped_models_explain_cut_and_repair_as_shown(sample, real_models, chillers):
    result = json.loads(sample.code)
    [claim] = chillers.verify(result["text"])["claims"]
    assert {name: claim[name] for name in result} == result

    [rows] = tables("grades.md", "How an answer is cut")
    claims = chillers.verify(quotation("grades.md", "How an answer is cut"))["claims"]
    assert [(claim["text"], claim["grade"]) for claim in claims] == [(row["Claim"], row["Grade"]) for row in rows]

    wrong = chillers.verify("The CH-200 holds 4.6 kg of refrigerant.")
    chillers.call("POST", f"verifications/{wrong['id']}/guard", {"repair": True})  # This starts the repair.
    chillers.work()
    repaired = guarded(chillers, wrong, repair=True)
    assert (repaired["decision"], repaired["text"]) == ("deny", CHARGE)


def test_the_policy_shown_is_the_default():
    [rows] = tables("guarding.md", "The reliance policy")
    for row in rows:
        operation = row.pop("Operation")
        assert {grade: Policy().cell(operation, grade) for grade in row} == row


def test_guard_returns_the_texts_shown(chillers):
    [script] = find("docs/guide/guarding.md", "truthlock.guard(")
    record = chillers.verify(re.search(r'answer = "(.*?)"', script.code)[1])
    assert guarded(chillers, record)["text"] == quotation("guarding.md", "Guard an answer from Python")
    [rows] = tables("guarding.md", "Leaving out, or warning")
    for row in rows:
        reply = guarded(chillers, record, **fields(row["Options"]))
        assert (reply["decision"], reply["text"]) == (row["decision"], row["text"])

    procedure = chillers.verify(quotation("guarding.md", "Leaving out, or warning"))
    assert grades(procedure) == ["verified", "unconfirmed"]
    assert guarded(chillers, procedure)["text"] == ""


@pytest.mark.slow
def test_a_ruling_settles_one_record(chillers):
    record = chillers.verify(STRAINER)
    [item] = chillers.open_reviews()
    chillers.rule(item, "verified")
    [claim] = chillers.standing(record)["claims"]
    assert (claim["grade"], claim["reason"], claim["flags"]) == ("verified", "reviewer_ruling", [])
    assert chillers.decision("display", record) == "allow"
    assert chillers.verify(STRAINER)["claims"][0]["needs_review"]


@pytest.mark.slow
@shown("docs/guide/records.md", "flowchart")
def test_a_new_bulletin_makes_claims_stale_and_edited_notes_do_not(sample, chillers):
    record = chillers.verify(f"{SWITCH} {CHARGE}")
    [[after_bulletin, after_notes]] = tables("records.md", "When sources change")

    def staleness():
        return ["stale" if claim["stale"] else "not stale" for claim in chillers.standing(record)["claims"]]

    edited = organization()
    edited["hierarchy"]["tiers"][-1]["sources"][0]["text"] += " Bring a ladder."
    apply(chillers, edited)
    assert staleness() == list(after_notes.values())[1:]

    apply(chillers, organization(change_in("records.md", "When sources change")))
    assert staleness() == list(after_bulletin.values())[1:]
    assert chillers.decision("act", record) == "deny"

    switch_grade, charge_grade = grades(chillers.refreshed(record))
    assert re.findall(r"Attestation \d: (\w+)", sample.code) == [grades(record)[0], switch_grade]
    assert charge_grade == "verified"


@pytest.mark.service
@shown("docs/guide/first-steps.md", "truthlock verify")
def test_an_answer_is_graded_against_the_demo(sample, shell):
    assert "Answer: Verified" in shell.run(sample.code)
    assert "Answer: Contradicted" in shell.run(sample.code.replace("7.5", "9"))


@pytest.mark.service
@shown("docs/guide/sources.md", "truthlock apply", name="setting_up")
@shown("docs/guide/grades.md", "--json", name="explaining")
@shown("docs/guide/guarding.md", "export TRUTHLOCK_URL", name="connecting")
@shown("docs/guide/guarding.md", "/guard?wait", name="guarding")
@shown("docs/guide/records.md", "check-bundle", name="exporting")
@shown("docs/guide/measuring.md", '"errors"', name="answers")
@shown("docs/guide/measuring.md", "truthlock eval", name="measuring")
@shown("docs/guide/measuring.md", "Correct answers shown", name="report")
def test_a_reader_follows_the_guide_in_a_terminal(
    setting_up, explaining, connecting, guarding, exporting, answers, measuring, report, demo, shell
):
    shell.save("org.yaml", ORG_FILE.code)
    assert "Answer: Verified" in shell.run(setting_up.code)
    assert json.loads(shell.run(explaining.code))["reason"] == "superseded_source"
    assert json.loads(shell.run(connecting.code + guarding.code)) == {"decision": "allow", "text": SWITCH}

    shell.save("org.yaml", yaml.safe_dump(organization(change_in("records.md", "When sources change"))))
    shell.run("truthlock apply org.yaml")
    record = json.loads(shell.read("verification.json"))
    auditor = demo.client(shell.run("truthlock keys create --org chillers --role auditor").strip())
    assert auditor.get(f"/api/v1/verifications/{record['id']}?wait=60").json()["grade"] == "contradicted"
    page = demo.api.get(f"/verify/{record['attestation']['verify_code']}", headers={"Accept": "text/html"}).text
    assert "Verified → Contradicted" in page
    assert f"Valid: verification {record['id']}" in shell.run(connecting.code + exporting.code)

    shell.save("answers.jsonl", answers.code)
    printed = shell.run(measuring.code)
    assert " ".join(report.code.split()) in " ".join(printed.split())
    assert "sources_disagree" in printed
