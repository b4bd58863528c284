"""The checks in the pipeline: what they do to a grade, and what the record says of them."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claims.config import AGENTS
from claims.extraction.base import Answer
from grading.case import Case, Verdict
from grading.check_results import Check, CheckResult, CheckRun, CheckStatus
from grading.checks import runner
from grading.checks.config import CHECKS, Checks
from grading.checks.lowering import lowered
from grading.service import GradingService
from hierarchies.spec import HIERARCHY
from orgs.config import Section
from orgs.roles import COMMAND_LINE
from tests.grading.checks import registries as known
from tests.tenants import CHARGE, grades, source
from truthlock.core.errors import InvalidInputError, ModelUnavailableError
from truthlock.core.grades import SCALE, Grade, strength
from truthlock.core.reasons import Reason

WRONG = "The pack stores 3.7 × 1400 = 8880 mWh."
ROUNDED = "Each loop takes 10 / 3 ≈ 3.33 kg."
ALL = ["math", "quote", "citation"]
GUIDE = b"Owners must drain it before the frost, says our secret guide."


def ran(claim):
    return [(run["check"], run["status"], run["lowered"]) for run in claim["checks"]]


def stated(tenant, *claims, **checks):
    """Verify claims that the organization's manual states word for word."""
    tenant.apply([source(text="\n\n".join(claims))], checks=checks)
    return tenant.verify("\n\n".join(claims), claims=claims)


@pytest.fixture
def outside(server):
    """Settings under which every check runs, against the test's own server."""
    pages = {"/guide": (200, GUIDE), "/other": (200, b"Nothing here."), "/down": (500, b"")}
    server.answer = lambda request: pages.get(request.path) or known.answer(request)
    return {"in_answers": ALL, "domains": ["127.0.0.1"], "registries": known.settings_for(server)}


def test_wrong_arithmetic_lowers_a_claim_that_a_source_states(newcomer):
    record = stated(newcomer, WRONG, ROUNDED, CHARGE)
    wrong, rounded, plain = record["claims"]
    assert grades(record) == ["contradicted", "verified", "verified"]
    assert (wrong["proposed_grade"], wrong["lowered_by"], wrong["reason"]) == (
        "verified",
        "check_math",
        "wrong_arithmetic",
    )
    assert wrong["checks"] == [
        {
            "check": "math",
            "subject": "3.7 × 1400 = 8880",
            "status": "refuted",
            "method": "arithmetic",
            "evidence": "5180",
            "detail": "3.7 × 1400 is 5180, not 8880.",
            "lowered": True,
        }
    ]
    assert (ran(rounded), ran(plain)) == ([("math", "checked", False)], [])
    assert newcomer.decision("display", record) == "deny"


def test_right_arithmetic_raises_nothing(tenant):
    [claim] = tenant.verify(ROUNDED)["claims"]
    assert (claim["grade"], ran(claim)) == ("unconfirmed", [("math", "checked", False)])


def test_a_record_shows_that_arithmetic_was_turned_off(newcomer):
    record = stated(newcomer, WRONG, in_answers=[])
    assert (grades(record), record["loosened"]) == (["verified"], ["checks.in_answers"])


def test_nothing_in_an_answer_is_fetched_by_default(newcomer, server, outside):
    claim = f'{server.url}/guide says "drain it before the frost" (doi:{known.INVENTED}).'
    record = stated(newcomer, claim, registries=outside["registries"])
    assert (ran(record["claims"][0]), server.requests) == ([], [])


def test_a_refuted_quotation_or_citation_leaves_a_claim_unconfirmed(newcomer, server, outside):
    record = stated(
        newcomer,
        f'The guide at {server.url}/guide says "drain it before the frost".',
        f'The leaflet at {server.url}/guide says "fill it before the frost".',
        f'The poster at {server.url}/down says "fill it before the thaw".',
        f"Ice floats, as On chillers shows (doi:{known.REAL}).",
        f"Steam sinks (doi:{known.INVENTED}).",
        f"Fog burns (doi:{known.RETRACTED}).",
        f"The retracted study is doi:{known.RETRACTED}.",
        **outside,
    )
    assert [(claim["reason"], *ran(claim)[0][1:]) for claim in record["claims"]] == [
        ("stated_in_source", "checked", False),
        ("misquoted", "refuted", True),
        ("stated_in_source", "unverifiable", False),
        ("stated_in_source", "checked", False),
        ("unsound_citation", "refuted", True),
        ("unsound_citation", "refuted", True),
        ("stated_in_source", "unverifiable", False),
    ]
    assert record["grade"] == "unconfirmed"
    asked = [request.path for request in server.requests]
    assert len(asked) == len(set(asked))


def test_the_leaf_holds_no_text_and_the_pages_words_can_be_withheld_or_erased(newcomer, server, outside):
    record = stated(newcomer, f'The guide at {server.url}/guide says "drain it before the frost".', **outside)
    bundle = newcomer.export(record)
    newcomer.check(bundle)
    header, leaf = bundle["attestations"][0]["leaves"]
    assert (header["checks"]["version"], header["checks"]["in_answers"]) == (1, ALL)
    [signed] = leaf["checks"]
    assert [list(signed.pop(name)) for name in ("subject", "quote", "explanation")] == [["commitment"]] * 3
    assert signed == {"check": "quote", "status": "checked", "method": "page_text", "lowered": False}
    assert "secret guide" in json.dumps(bundle)
    assert "secret guide" not in json.dumps(newcomer.export(record, withhold="evidence"))
    [erased] = newcomer.post(f"verifications/{record['id']}/erase")["claims"][0]["checks"]
    assert (erased["status"], erased["subject"], erased["evidence"], erased["detail"]) == ("checked", None, None, None)


def test_a_markdown_link_is_checked_though_the_claims_text_has_lost_it(newcomer, outside):
    newcomer.apply([source()], checks=outside)
    [claim] = newcomer.verify(f"{CHARGE[:-1]} [source](https://doi.org/{known.INVENTED}).")["claims"]
    assert (claim["text"], claim["proposed_grade"], claim["reason"]) == (CHARGE, "verified", "unsound_citation")


def test_nothing_is_fetched_for_a_refused_claim(newcomer, grader, server, outside):
    def fail(case):
        raise ModelUnavailableError("It is away.")

    grader.before_grading = fail
    assert grades(stated(newcomer, f"Steam sinks (doi:{known.INVENTED}).", **outside)) == ["refused"]
    assert server.requests == []


def test_nothing_is_fetched_for_a_claim_that_states_no_fact(newcomer, server, outside):
    newcomer.apply([source()], checks=outside)
    record = newcomer.verify(f"Thanks for the [paper](https://doi.org/{known.INVENTED}).")
    assert (grades(record), server.requests) == (["not_applicable"], [])


def test_with_its_span_a_claim_is_checked_on_the_links_that_its_text_has_lost(newcomer, outside):
    newcomer.apply([source()], checks=outside)
    answer = Answer(f"{CHARGE[:-1]} [1]. {CHARGE}\n\n[1]: https://doi.org/{known.INVENTED}")
    with newcomer.scope():
        service = GradingService(HIERARCHY.current(), AGENTS.current().spec, date(2026, 1, 1))
        spans = [(0, len(CHARGE) + 4), (len(CHARGE) + 5, 2 * len(CHARGE) + 5)]
        graded = service.grade(spans, lambda span: service.gather(CHARGE, answer, span))
        assert [service.resolve(proposed).verdict.grade for _, proposed in graded] == ["unconfirmed", "verified"]


@pytest.mark.parametrize(("second", "status"), [("guide", "checked"), ("down", "unverifiable"), ("other?", "refuted")])
def test_a_quotation_with_several_links_is_refuted_only_by_all(tenant, server, outside, second, status):
    claim = f'It says "drain it before the frost" ({server.url}/other, {server.url}/{second}).'.replace("?", "#top")
    with tenant.scope():
        [found] = runner.CheckRunner(Checks(**outside)).inspect(Case(claim, (), date.min))
    assert found.result.status == status


def test_an_answer_has_a_limited_number_of_look_ups(outside, monkeypatch):
    monkeypatch.setattr(runner, "MOST_LOOK_UPS", 1)
    case = Case(f"See On chillers, doi:{known.REAL} and doi:{known.INVENTED}.", (), date.min)
    assert [run.result.status for run in runner.CheckRunner(Checks(**outside)).inspect(case)] == [
        "checked",
        "unverifiable",
    ]


def test_a_page_that_is_at_hand_is_not_searched_once_the_time_is_spent(server, outside, monkeypatch):
    monkeypatch.setattr(runner, "MOST_SECONDS", 1e-9)
    case = Case(f'{server.url}/guide says "owners must drain it" and "it before the frost".', (), date.min)
    found = runner.CheckRunner(Checks(**outside)).inspect(case)
    assert [run.result.status for run in found] == ["checked", "unverifiable"]


def test_a_quotation_with_too_many_links_is_not_refuted(server, outside):
    links = " ".join(f"{server.url}/other#{number}" for number in range(40))
    [found] = runner.CheckRunner(Checks(**outside)).inspect(Case(f'It says "a b c d e" ({links}).', (), date.min))
    assert (found.result.status, len(server.requests)) == ("unverifiable", runner.MOST_LINKS)


def test_a_claim_with_too_many_checks_keeps_the_refuted_and_says_what_was_left_out():
    claim = "".join(f"{number} + 1 = {number + 1}.\n" for number in range(80)) + "2 + 2 = 9."
    found = runner.CheckRunner(Checks()).inspect(Case(claim, (), date.min))
    assert [run.result.status for run in found] == ["refuted", *["checked"] * 49, "unverifiable"]
    assert "31 were left out" in found[-1].result.detail


@given(st.sampled_from(Grade), st.lists(st.tuples(st.sampled_from(ALL), st.sampled_from(CheckStatus)), max_size=4))
def test_only_a_refuted_check_changes_a_grade_and_only_downward(grade, outcomes):
    check_runs = [
        CheckRun(Check(check), "", CheckResult(status=status, method="", evidence=None, detail=""))
        for check, status in outcomes
    ]
    after = lowered(Verdict(grade, Reason.NO_EVIDENCE), check_runs)
    blamed = [run.result.status for run in after.check_runs if run.lowered]
    assert blamed == ["refuted"] * (after.grade != grade)
    assert after.grade == grade or (grade in SCALE and strength(after.grade) < strength(grade))
    assert not (after.grade.passes and any(status == "refuted" for _, status in outcomes))


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_file_cannot_turn_on_quotations_in_answers_for_every_site(newcomer, tmp_path, dry_run):
    path = tmp_path / "org.json"
    path.write_text(json.dumps(newcomer.file([source()], checks={"in_answers": ["quote"]})))
    with pytest.raises(InvalidInputError, match=r"org\.json:1: checks\.domains: to check the quotations in answers"):
        newcomer.apply_path(path, dry_run=dry_run)


def test_no_new_version_turns_on_quotations_in_answers_for_every_site(tenant):
    with tenant.scope(), pytest.raises(InvalidInputError, match="domains: to check the quotations in answers"):
        CHECKS.publish(Checks(in_answers=["quote"]), actor=COMMAND_LINE)


def test_stored_settings_that_name_no_sites_still_load_and_fetch_nothing(tenant, server):
    with tenant.scope():
        Section(CHECKS.name, Checks).publish(Checks(in_answers=["quote"]), actor=COMMAND_LINE)
    [claim] = tenant.verify(f'The guide at {server.url}/guide says "drain it before the frost".')["claims"]
    assert (ran(claim), server.requests) == ([("quote", "unverifiable", False)], [])
    assert "checks.domains" in claim["checks"][0]["detail"]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("Lee, A. (2020). On Chillers. Cold Letters, 4. doi:{doi}", "checked"),
        ("Ice floats [1].\n\n[1]: Lee, On chillers, doi:{doi}", "checked"),
        ('Lee, A. (2020). "Garlic Cures Most Fevers." Cold Letters, 4. doi:{doi}', "refuted"),
        ('2. Lee et al., "Garlic Cures Most Fevers" (doi:{doi})', "refuted"),
        ('The "Dietary Approaches to Stop Hypertension" diet lowers blood pressure (doi:{doi}).', "unverifiable"),
        ('Still, "Dietary Approaches to Stop Hypertension" works (doi:{doi}).', "unverifiable"),
        ('A study in "The New England Journal of Medicine" found this (doi:{doi}).', "unverifiable"),
        ('Ice floats [1].\n\n[1]: A study in "The New England Journal of Medicine", doi:{doi}', "unverifiable"),
        ('See "On Chillers" (doi:{doi}).', "checked"),
        ('Ice floats [1].\n\n[1]: Lee, "Garlic Cures Most Fevers", doi:{doi}', "refuted"),
        ('Lee, "On Chillers That Cure Most Fevers" (doi:{doi}).', "refuted"),
        ("Lee, A. (2020). Garlic cures most fevers. Cold Letters, 4. doi:{doi}", "unverifiable"),
        ("On chillers, little is known.\nIce floats (doi:{doi}).", "unverifiable"),
        ('See "Garlic Cures Most Fevers" (doi:{untitled}).', "unverifiable"),
        ('See "Garlic Cures Most Fevers" (doi:{untitled}) and doi:{doi}.', "unverifiable"),
    ],
)
def test_a_real_doi_is_checked_only_under_its_own_title(tenant, outside, answer, status):
    case = Case(answer.format(doi=known.REAL, untitled=known.OTHER_AGENCY), (), date.min)
    with tenant.scope():
        assert {found.result.status for found in runner.CheckRunner(Checks(**outside)).inspect(case)} == {status}
