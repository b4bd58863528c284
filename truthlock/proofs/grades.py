"""Whether a claim's own leaf allows its grade. No check here can say that a passage means what the grader took it to.

- Only a ruling puts a grade above the resolver's, and the resolver's is never above the grader's.
- A pass needs enough support, and one quoted passage whose dates, tier and scope all allow that pass.
- No passage in force contradicts a pass from the same tier or a higher one.
- Each quote is in its snapshot, and each passage's currency follows from its dates.
"""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import get_args

from truthlock.proofs import schemas
from truthlock.proofs.errors import require
from truthlock.proofs.records import Record

_SCALE = get_args(schemas.ScaledGrade)
_PASSES = ("supported", "verified")
_ROUNDING = Decimal("0.00005")
"""A support is signed with four decimals."""

_Snapshots = Mapping[str, schemas.SnapshotContent]


def check_grades(records: Sequence[Record], texts: Mapping[str, str], snapshots: _Snapshots) -> None:
    """Call it once the succession holds, so that a claim's grading need be checked only where it was made."""
    for record in records:
        response = texts.get(record.header.response.commitment)
        for claim in record.claims:
            _check_ruling(claim)
            if claim.graded_in == record.statement.id:
                is_within = claim.start < claim.end and (response is None or claim.end <= len(response))
                require(is_within, f"The claim {claim.id} is not a stretch of the answer.")
                _check_resolution(claim, record.header, snapshots)
                for cited in claim.evidence:
                    _check_passage(cited, record.header)
                    _check_disclosed(cited, texts, snapshots)


def _check_ruling(claim: schemas.ClaimLeaf) -> None:
    if claim.ruling is None:
        require(
            claim.grade == claim.resolved_grade,
            f"The claim {claim.id} was graded {claim.resolved_grade}, and is {claim.grade} with no ruling.",
        )
        require(claim.reason != "reviewer_ruling", f"The claim {claim.id} gives a ruling as its reason, and has none.")
        return
    ruling = schemas.Ruling.read(claim.ruling, "a ruling")
    require(claim.resolved_grade != "not_applicable", f"The claim {claim.id} is never scored, and has a ruling.")
    if ruling.effect == "lowered":  # It is a ceiling, and a later grading may have come out below it.
        expected = claim.resolved_grade if _is_above(ruling.grade, claim.resolved_grade) else ruling.grade
        require(claim.grade == expected, f"The claim {claim.id} is not under the ruling that lowered it.")
    else:
        is_raise = _is_above(ruling.grade, claim.resolved_grade)
        require(is_raise == (ruling.effect == "raised"), f"The ruling on {claim.id} misstates what it did.")
        require(claim.grade == ruling.grade, "A claim does not have the grade that was ruled.")


def _is_above(grade: str, other: str) -> bool:
    """Nothing may be done with a refused claim, so any grade but the lowest is above that."""
    return _SCALE.index(grade) > (0 if other == "refused" else _SCALE.index(other))


def _check_resolution(claim: schemas.ClaimLeaf, header: schemas.Header, snapshots: _Snapshots) -> None:
    grade = claim.resolved_grade
    proposed = claim.proposed_grade
    require(claim.agent is None or claim.agent < len(header.grading.chain), "A claim names a grader that is not there.")
    if grade == "not_applicable":
        is_unscored = proposed in (None, "not_applicable") and not claim.evidence
        require(is_unscored, f"The claim {claim.id} was scored, and is called not applicable.")
    elif grade != "refused" and proposed in _SCALE:
        require(not _is_above(grade, str(proposed)), f"The claim {claim.id} is graded above what its grader proposed.")
    if grade in _PASSES:
        require(proposed in _PASSES and claim.agent is not None, f"No grader passed the claim {claim.id}.")
        _check_pass(claim, header, snapshots)


def _check_pass(claim: schemas.ClaimLeaf, header: schemas.Header, snapshots: _Snapshots) -> None:
    grade = claim.resolved_grade
    is_graded = f"The claim {claim.id} is {grade}"
    least = Decimal(getattr(header.thresholds, grade))
    require(Decimal(claim.support or 0) + _ROUNDING >= least, f"{is_graded}, with a support below the threshold.")
    require(grade != "verified" or claim.lowered_by is None, f"{is_graded}, though a rule lowered it.")
    backing = [cited for cited in claim.evidence if cited.stance == "supports" and cited.quote]
    require(backing, f"{is_graded}, and no passage is quoted for it.")
    objections = [cited for cited in claim.evidence if cited.stance == "contradicts"]
    if header.resolver is None:
        _check_basis_in_first_release(grade, backing, objections, header.rules, is_graded)
        return

    basis = _within_cap(grade, backing, is_graded)
    basis = _current(grade, basis, header.rules, is_graded)
    if grade == "verified":
        basis = [cited for cited in basis if not cited.may_not_apply]
        require(basis, f"{is_graded}, on a source that may not apply.")
        basis = [cited for cited in basis if not (cited.sha256 in snapshots and snapshots[cited.sha256].in_doubt)]
        require(basis, f"{is_graded}, on a passage that may have been misread.")

    # A superseded passage may be a basis, but all that is in force outranks it.
    counted = _currencies_for("supported", header.rules) - {"superseded"}
    basis_ranks = [cited.rank for cited in basis if cited.currency in counted]
    for objection in objections:
        is_outranked = any(rank < objection.rank for rank in basis_ranks)
        require(is_outranked or objection.currency not in counted, f"{is_graded}, against a source that ranks as high.")


def _check_basis_in_first_release(
    grade: str, backing: list[schemas.Cited], objections: list[schemas.Cited], rules: schemas.Rules, is_graded: str
) -> None:
    """Release 1.0.0 named no resolver.

    It could take the cap from one passage and the date from another, and it passed over an objection in the same tier
    that seemed to be off the subject.
    """
    _within_cap(grade, backing, is_graded)
    rank = min(cited.rank for cited in _current(grade, backing, rules, is_graded))
    is_overruled = any(cited.currency == "in_force" and cited.rank < rank for cited in objections)
    require(not is_overruled, f"{is_graded}, against a source that ranks higher.")


def _within_cap(grade: str, backing: list[schemas.Cited], is_graded: str) -> list[schemas.Cited]:
    within = [cited for cited in backing if not _is_above(grade, cited.max_grade)]
    require(within, f"{is_graded}, above its tier's cap.")
    return within


def _current(grade: str, backing: list[schemas.Cited], rules: schemas.Rules, is_graded: str) -> list[schemas.Cited]:
    current = [cited for cited in backing if cited.currency in _currencies_for(grade, rules)]
    require(current, f"{is_graded}, on no source that is in force.")
    return current


def _currencies_for(grade: str, rules: schemas.Rules) -> set[str]:
    currencies = {"in_force"}
    if rules.on_undated_source == "allow" or (grade, rules.on_undated_source) == ("supported", "supported"):
        currencies.add("undated")
    if (grade, rules.on_superseded_source) == ("supported", "supported"):
        currencies.add("superseded")
    return currencies


def _check_passage(cited: schemas.Cited, header: schemas.Header) -> None:
    by_its_dates = _currency(cited, header.as_of)
    is_assumed = cited.supplied and "request_documents.assume_current" in header.loosened
    allowed = "in_force" if by_its_dates == "undated" and is_assumed else by_its_dates
    require(cited.currency == allowed, f"A passage is called {cited.currency}, and its dates make it {allowed}.")
    is_admitted = "request_documents" in header.loosened
    require(is_admitted or not cited.supplied, "The caller's own evidence was used, and the header does not say so.")


def _currency(cited: schemas.Cited, day: str) -> str:
    """Days that are written as the format has them sort as text."""
    if cited.effective and day < cited.effective:
        return "not_yet_effective"
    if cited.superseded_on and cited.superseded_on <= day:
        return "superseded"
    if cited.expires and cited.expires < day:
        return "expired"
    return "in_force" if cited.effective else "undated"


def _check_disclosed(cited: schemas.Cited, texts: Mapping[str, str], snapshots: _Snapshots) -> None:
    if (snapshot := snapshots.get(cited.sha256)) is None:
        return
    require(cited.supplied or cited.revision == snapshot.revision, "A passage has another revision than its snapshot.")
    if cited.quote:
        quote = texts[cited.quote.commitment]
        require(quote.strip() and quote in snapshot.text, "A quote is not in the snapshot of its passage.")
