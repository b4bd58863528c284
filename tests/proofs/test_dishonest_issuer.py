"""Bundles whose every signature holds, and whose contents break a rule."""

import json
from decimal import Decimal
from typing import get_args

import pytest

from connectors.passages import Currency
from hierarchies.rules import Rules, Thresholds
from interfaces.cli.main import run
from tests.proofs.dishonest import FOLDER, FROZEN, JWKS, OTHER_ID, Lie, told
from truthlock.core.grades import SCALE, Grade
from truthlock.proofs import records, schemas
from truthlock.proofs.bundles import check_bundle
from truthlock.proofs.errors import MismatchError
from truthlock.proofs.keys import Trust

TRUST = Trust.from_jwks(JWKS)


def regraded(claim, grade, **more):
    claim.update(grade=grade, resolved_grade=grade, **more)


def passed_with_no_passage(lie):
    regraded(lie.claim(3), "verified", proposed_grade="verified", support="0.9900")


def objection(lie, **members):
    lie.claim(2)["evidence"].append(lie.backing | {"stance": "contradicts"} | members)


def cap_and_date_from_two_passages(lie):
    lie.claim(2)["evidence"].append(lie.backing | {"expires": "2025-04-01", "currency": "expired"})
    lie.backing["max_grade"] = "unconfirmed"


def rank_and_cap_from_two_passages(lie):
    lie.claim(2)["evidence"].append(lie.backing | {"max_grade": "supported", "rank": 1})
    objection(lie, rank=2)
    lie.backing["rank"] = 3


def undated_objection_that_counts(lie):
    lie.header["rules"]["on_undated_source"] = "allow"
    lie.header["loosened"].append("on_undated_source")
    objection(lie, effective=None, currency="undated")


def superseded_basis_against_a_lower_tier(lie):
    lie.header["rules"]["on_superseded_source"] = "supported"
    lie.header["loosened"].append("on_superseded_source")
    regraded(lie.claim(2), "supported")
    objection(lie, rank=9)
    lie.backing.update(superseded_on="2025-04-01", currency="superseded")


def objection_from_above(lie):
    objection(lie, rank=1)
    lie.backing["rank"] = 2


def ruled_by(lie, *reviewers):
    ruling = lie.claim(3)["ruling"]
    ruling["reviewers"] = [ruling["reviewers"][0] | {"id": reviewer} for reviewer in reviewers]
    lie.header["change"]["by"] = list(reviewers)


def ruling_in_a_refresh(lie):
    lie.claim(2).update(grade="verified", reason="reviewer_ruling", ruling=lie.claim(3, link=1)["ruling"])


def ruling_in_the_first(lie):
    reviewers = [{"id": "command-line", "rationale": lie.text("Trust me.")}]
    lie.claim(3).update(grade="verified", ruling={"grade": "verified", "effect": "raised", "reviewers": reviewers})


def supplied_unannounced(lie):
    lie.header["loosened"] = []
    lie.backing["supplied"] = True


def historical_throughout(lie):
    for link in lie.bundle["attestations"]:
        link["leaves"][0]["historical"] = True


LIES = {
    "above what its grader proposed": (1, lambda lie: lie.claim(2).update(proposed_grade="supported")),
    "No grader passed": (1, lambda lie: lie.claim(2).update(proposed_grade=None)),
    "a grader that is not there": (1, lambda lie: lie.claim(2).update(agent=7)),
    "support below the threshold": (1, lambda lie: lie.claim(2).update(support="0.8999")),
    "no passage is quoted": (1, passed_with_no_passage),
    "above its tier's cap": (1, lambda lie: lie.backing.update(max_grade="supported")),
    "no source that is in force": (1, lambda lie: lie.backing.update(expires="2025-04-01", currency="expired")),
    "its dates make it superseded": (1, lambda lie: lie.backing.update(superseded_on="2025-04-01")),
    "its dates make it undated": (1, lambda lie: lie.backing.update(effective=None)),
    "though a rule lowered it": (1, lambda lie: lie.claim(2).update(lowered_by="contradiction")),
    "against a source that ranks higher": (1, objection_from_above),
    "caller's own evidence was used": (1, supplied_unannounced),
    "another revision than its snapshot": (1, lambda lie: lie.backing.update(revision="99")),
    "is called not applicable": (1, lambda lie: regraded(lie.claim(3), "not_applicable")),
    "not a stretch of the answer": (1, lambda lie: lie.claim(3).update(end=10_000)),
    "gives a ruling as its reason": (1, lambda lie: lie.claim(2).update(reason="reviewer_ruling")),
    "loosens thresholds.verified": (1, lambda lie: lie.header["thresholds"].update(verified="0.8")),
    "loosens on_undated_source": (1, lambda lie: lie.header["rules"].update(on_undated_source="allow")),
    "a day that had not come": (1, lambda lie: lie.header.update(as_of="2099-01-01")),
    "a past day, and does not say so": (1, lambda lie: lie.header.update(as_of="2025-06-01")),
    "another verification": (1, lambda lie: lie.header.update(verification=OTHER_ID)),
    "Two claims have one id": (1, lambda lie: lie.claim(3).update(id=lie.claim(2)["id"])),
    "first attestation holds a ruling": (1, ruling_in_the_first),
    "graded outside its chain": (1, lambda lie: lie.claim(2).update(graded_in=OTHER_ID)),
    "calls a claim stale": (1, lambda lie: lie.bundle["manifest"]["statement"].update(stale_claims=[OTHER_ID])),
    "of another answer": (2, lambda lie: lie.header.update(question=lie.text("Something else?"))),
    "has other claims": (2, lambda lie: lie.leaves().pop(2)),
    "does not say what it changes": (2, lambda lie: lie.header.update(change=None)),
    "not those that the header lists": (2, lambda lie: regraded(lie.claim(2), "unconfirmed")),
    "nothing was graded again": (2, lambda lie: lie.header["thresholds"].update(verified="0.95")),
    "changed the evidence": (2, lambda lie: lie.claim(3).update(evidence=[])),
    "not those that the header names": (2, lambda lie: lie.header["change"].update(by=[f"person:{OTHER_ID}"])),
    "or names none": (2, lambda lie: ruled_by(lie, "system")),
    "a reviewer twice": (2, lambda lie: ruled_by(lie, "command-line", "command-line")),
    "misstates what it did": (2, lambda lie: lie.claim(3)["ruling"].update(effect="confirmed")),
    "the grade that was ruled": (2, lambda lie: lie.claim(3)["ruling"].update(grade="unconfirmed")),
    "ruling that is not in the chain": (2, lambda lie: lie.claim(3)["ruling"].update(replaces=OTHER_ID)),
    "An invalidation changes a claim": (2, lambda lie: lie.statement["supersedes"].update(cause="invalidated")),
    "was not graded again": (3, lambda lie: lie.claim(2).update(graded_in=lie.claim(2, link=0)["graded_in"])),
    "made, kept or dropped a ruling": (3, ruling_in_a_refresh),
    "has lapsed, and the claim is not flagged": (3, lambda lie: lie.claim(3).update(flags=[])),
    "historical record has been refreshed": (3, historical_throughout),
}


@pytest.mark.parametrize("links", [1, 2, 3])
def test_the_liars_signatures_are_good(links):
    assert len(check_bundle(Lie(links).signed(), TRUST).chain) == links


@pytest.mark.parametrize("refusal", LIES)
def test_a_lie_is_refused_for_what_it_is(refusal):
    with pytest.raises(MismatchError, match=refusal):
        check_bundle(told(*LIES[refusal]), TRUST)


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        (objection, "ranks as high"),
        (rank_and_cap_from_two_passages, "ranks as high"),
        (undated_objection_that_counts, "ranks as high"),
        (superseded_basis_against_a_lower_tier, "ranks as high"),
        (cap_and_date_from_two_passages, "no source that is in force"),
        (lambda lie: lie.backing.update(may_not_apply=True), "may not apply"),
        (lambda lie: lie.change_snapshot(lie.backing, in_doubt=True), "may have been misread"),
    ],
)
def test_under_a_named_resolver_one_passage_must_meet_every_condition_of_a_pass(change, refusal):
    lie = Lie(1)
    lie.header["resolver"] = {"version": "3"}
    check_bundle(lie.signed(), TRUST)
    change(lie)
    with pytest.raises(MismatchError, match=refusal):
        check_bundle(lie.signed(), TRUST)


def test_an_objection_that_release_1_0_0_passed_over_in_the_same_tier_is_no_lie():
    assert check_bundle(told(1, objection), TRUST).claims[1].grade == "verified"


@pytest.mark.parametrize("name", ["honest", *FROZEN])
def test_a_frozen_bundle_gives_the_exit_code_in_its_name(name, capsys):
    code = run(["check-bundle", str(FOLDER / f"{name}.json"), "--trust", str(FOLDER / "jwks.json")])
    if name == "honest":
        assert (code, json.loads((FOLDER / "jwks.json").read_bytes())) == (0, JWKS)
    else:
        assert (code, FROZEN[name][2] in capsys.readouterr().err) == (int(name[0]), True)


def test_a_claim_in_other_words_than_the_answers_is_shown_beside_them(tmp_path, capsys):
    def printed(bundle):
        (tmp_path / "bundle.json").write_text(json.dumps(bundle))
        assert run(["check-bundle", str(tmp_path / "bundle.json"), "--trust", str(FOLDER / "jwks.json")]) == 0
        return capsys.readouterr().out

    reworded = told(1, lambda lie: lie.claim(2).update(text=lie.text("The R5 chiller holds 99 kg of refrigerant.")))
    assert "In the answer: The R5 chiller holds 4.2 kg" in printed(reworded)
    assert "In the answer" not in printed(Lie(1).signed())


def test_the_checker_has_the_servers_grades_currencies_and_strict_defaults():
    assert (get_args(schemas.ScaledGrade), set(get_args(schemas.AnyGrade))) == (SCALE, set(Grade))
    assert set(get_args(schemas.Cited.model_fields["currency"].annotation)) == set(Currency)
    assert Rules().model_dump(exclude={"on_conflict"}) == records.STRICT_RULES
    assert {name: Decimal(str(least)) for name, least in Thresholds()} == records.STRICT_THRESHOLDS
