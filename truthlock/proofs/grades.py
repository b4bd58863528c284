"""Whether a claim's own leaf allows its grade. No check here can say that a passage means what the grader took it to.

- Only a ruling puts a grade above the resolver's, and the resolver's is never above the grader's.
- A pass needs enough support, and a quoted passage whose dates and tier allow that pass.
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


def check_grades(
    records: Sequence[Record], texts: Mapping[str, str], snapshots: Mapping[str, schemas.SnapshotContent]
) -> None:
    """Call it once the succession holds, so that a claim's grading need be checked only where it was made."""
    for record in records:
        response = texts.get(record.header.response.commitment)
        for claim in record.claims:
            _check_ruling(claim)
            if claim.graded_in == record.statement.id:
                is_within = claim.start < claim.end and (response is None or claim.end <= len(response))
                require(is_within, f"The claim {claim.id} is not a stretch of the answer.")
                _check_resolution(claim, record.header)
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


def _is_above(grade: str, other: str) -> bool:
    """Nothing may be done with a refused claim, so any grade but the lowest is above that."""
    return _SCALE.index(grade) > (0 if other == "refused" else _SCALE.index(other))


def _check_resolution(claim: schemas.ClaimLeaf, header: schemas.Header) -> None:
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
        _check_pass(claim, header)


def _check_pass(claim: schemas.ClaimLeaf, header: schemas.Header) -> None:
    grade = claim.resolved_grade
    is_graded = f"The claim {claim.id} is {grade}"
    least = Decimal(getattr(header.thresholds, grade))
    require(Decimal(claim.support or 0) + _ROUNDING >= least, f"{is_graded}, with a support below the threshold.")
    backing = [cited for cited in claim.evidence if cited.stance == "supports" and cited.quote]
    require(backing, f"{is_graded}, and no passage is quoted for it.")
    require(any(not _is_above(grade, cited.max_grade) for cited in backing), f"{is_graded}, above its tier's cap.")
    usable = [cited for cited in backing if cited.currency in _currencies_for(grade, header.rules)]
    require(usable, f"{is_graded}, on no source that is in force.")
    if grade == "verified":
        require(not all(cited.may_not_apply for cited in backing), f"{is_graded}, on a source that may not apply.")
    # Release 1.0.0 named no resolver, and passed over an objection in the same tier that seemed to be off the subject.
    outranking = min(cited.rank for cited in usable) - (header.resolver is None)
    objections = [cited for cited in claim.evidence if cited.stance == "contradicts" and cited.currency == "in_force"]
    require(all(cited.rank > outranking for cited in objections), f"{is_graded}, against a source that ranks as high.")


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


def _check_disclosed(
    cited: schemas.Cited, texts: Mapping[str, str], snapshots: Mapping[str, schemas.SnapshotContent]
) -> None:
    if (snapshot := snapshots.get(cited.sha256)) is None:
        return
    require(cited.supplied or cited.revision == snapshot.revision, "A passage has another revision than its snapshot.")
    if cited.quote:
        quote = texts[cited.quote.commitment]
        require(quote.strip() and quote in snapshot.text, "A quote is not in the snapshot of its passage.")
