import pytest

from claims.extraction.base import Answer, Turn
from connectors.inference.embedder import LocalEmbedder
from grading.remarks.relevance import is_off_topic
from tests.console.visitors import Visitor
from tests.reliance.gateways.test_guarding import guard
from tests.tenants import CHARGE, SWITCH, UNKNOWN, grades, source

STEPS = "1. Open the drain valve.\n2. Remove the filter cap."
DANGER = "Hot coolant causes severe burns."
ADMITTED = {"request_documents": {"assume_current": True}}


def remarks(record):
    return {(remark["kind"], remark["quote"]) for claim in record["claims"] for remark in claim["remarks"]}


@pytest.mark.parametrize(
    "text",
    [
        f"# Draining\n\n**Warning:** {DANGER}\n\n{STEPS}",
        f"# Draining\n\n{STEPS}\n\n> [!CAUTION]\n> {DANGER}",
        f"# Draining\n\n## Warning\n\n{DANGER}\n\n## Steps\n\n{STEPS}",
    ],
)
def test_a_procedure_without_its_warning_is_remarked_on(newcomer, text):
    newcomer.apply([source(text=text)])
    [(kind, quote)] = remarks(newcomer.verify(STEPS))
    assert (kind, DANGER in quote) == ("missing_warning", True)
    assert not remarks(newcomer.verify(f"{DANGER}\n\n{STEPS}"))
    assert not remarks(newcomer.verify("Open the drain valve."))


def test_another_procedures_warning_is_not_asked_for(newcomer):
    newcomer.apply([source(text=f"# Filling\n\nWarning: {DANGER}\n\n# Draining\n\n{STEPS}")])
    record = newcomer.verify(STEPS)
    assert (grades(record), remarks(record)) == (["verified"] * 2, set())


@pytest.mark.parametrize(
    ("marker", "is_wrong"),
    [("[1]", False), ("[2]", True), ("[3]", False), ("[1, 2]", True), ("[9]", False), ("[manual.pdf]", True)],
)
def test_a_marker_must_point_at_a_document_that_backs_its_claim(tenant, marker, is_wrong):
    tenant.apply([source()], hierarchy=ADMITTED)
    documents = [{"text": UNKNOWN}, {"text": "The R5 chiller is green."}, {"text": f"It is green. {UNKNOWN}"}]
    record = tenant.verify(f"{UNKNOWN} {marker}", documents=documents)
    assert (grades(record), remarks(record)) == (["supported"], {("wrong_citation", marker)} if is_wrong else set())


def test_the_policy_can_act_on_a_remark(newcomer):
    newcomer.apply([source(text=f"Warning: {DANGER}\n\n{STEPS}")])
    record = newcomer.verify(STEPS)
    assert newcomer.decision("display", record) == "review"
    for chosen in ("allow", "deny", "review"):
        Visitor(newcomer, "admin").open("reliance").press("Save", {"missing_warning": chosen})
        assert newcomer.decision("display", record) == chosen
    assert "a warning that the answer leaves out.]" in guard(newcomer, record, on_review="caveat")["text"]
    for item in newcomer.open_reviews():
        newcomer.rule(item, "verified")
    assert newcomer.decision("display", record) == "allow"


def test_a_remark_is_signed_and_its_quote_is_withheld_with_the_evidence(newcomer):
    newcomer.apply([source(text=f"Warning: {DANGER}\n\n{STEPS}")])
    bundle = newcomer.export(newcomer.verify(STEPS), "evidence")
    assert bundle["attestations"][0]["leaves"][1]["remarks"][0]["kind"] == "missing_warning"
    assert DANGER not in str(bundle)


@pytest.mark.model
@pytest.mark.parametrize(
    ("question", "history", "expected"),
    [
        ("How do I get a refund for my concert tickets?", (), True),
        ("How much coolant goes into this unit?", (), False),
        ("What should I know?", (), False),
        ("And the other figure, please?", (Turn("user", "When does the chiller's pressure switch open?"),), False),
    ],
)
def test_an_answer_on_another_subject_is_off_topic(question, history, expected):
    assert is_off_topic(Answer(f"{CHARGE} {SWITCH}", question, history), LocalEmbedder()) is expected


def test_a_document_with_no_date_passes_only_if_it_is_assumed_current(tenant):
    def verified(**admitted):
        tenant.apply([source()], hierarchy={"request_documents": admitted})
        return tenant.verify(UNKNOWN, documents=[{"text": UNKNOWN}])

    assert tenant.decision("display", verified(max_grade="supported")) == "review"
    record = verified(assume_current=True)
    assert (grades(record), tenant.decision("display", record)) == (["supported"], "allow")
    assert grades(tenant.verify(UNKNOWN, documents=[{"text": UNKNOWN, "effective": "2999-01-01"}])) == ["unconfirmed"]
    verified(assume_current=False)
    tenant.post("regrades", {})
    assert grades(tenant.refreshed(record)) == ["unconfirmed"]


def test_a_warning_that_a_source_gains_reaches_its_records(newcomer):
    others = "\n\n".join(f"Open the drain valve {word} and remove the filter cap." for word in "abcdefghi")
    newcomer.apply([source(text=f"# Draining\n\n{STEPS}\n\n# Others\n\n{others}")])
    record = newcomer.verify(STEPS)
    newcomer.apply([source(text=f"# Draining\n\n{STEPS}\n\nWarning: {DANGER}\n\n# Others\n\n{others}")])
    assert remarks(newcomer.refreshed(record)) == {("missing_warning", f"Warning: {DANGER}")}


def test_a_superseded_revision_is_no_citation(newcomer):
    newcomer.apply([source("old", title="Old", superseded_by=["manual"]), source()])
    record = newcomer.verify(f"{CHARGE} [old.pdf]")
    assert remarks(record) == {("wrong_citation", "[old.pdf]")}
    assert guard(newcomer, record, footnotes=True)["text"].endswith("\n\n[^1]: Manual, revision 1")
