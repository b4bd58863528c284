"""What may differ between an attestation and the one that it supersedes. Its cause decides that.

- Nothing changes the answer, or which claims it has.
- A ruling changes one claim's grade, and names the reviewers. The first attestation has none.
- A refresh grades some claims again. It makes no ruling, keeps one that lowered a grade, and ends any other.
- An invalidation or an erasure changes no claim.
"""

from collections.abc import Sequence
from itertools import pairwise

from truthlock.proofs import schemas
from truthlock.proofs.canonical import Json
from truthlock.proofs.errors import require
from truthlock.proofs.records import Record
from truthlock.proofs.schemas import Cause

_OF_THE_SUBMISSION = (
    *("submitted_at", "submitted_by", "historical", "repairs", "taxonomy", "extraction"),
    *("response", "question", "history", "scope", "documents"),
)
_OF_A_CLAIM = ("id", "text", "start", "end")
_SET_BY_A_RULING = ("grade", "reason", "flags", "ruling")


def check_succession(records: Sequence[Record], manifest: schemas.ManifestStatement) -> None:
    check_first(records[0])
    require(len({record.statement.id for record in records}) == len(records), "Two attestations have one id.")
    rulings: set[str] = set()
    for earlier, later in pairwise(records):
        require(earlier.log_index < later.log_index, "An attestation is in the log before the one that it supersedes.")
        _check_link(earlier, later, rulings)
        if _cause(later) is Cause.RULING:
            rulings.add(later.statement.id)
    claim_ids = {claim.id for claim in records[-1].claims}
    require(claim_ids.issuperset(manifest.stale_claims), "The manifest calls a claim stale that the record lacks.")


def check_first(first: Record) -> None:
    require(first.header.change is None, "The first attestation says that it changes another.")
    require(len({claim.id for claim in first.claims}) == len(first.claims), "Two claims have one id.")
    for claim in first.claims:
        require(claim.ruling is None, "The first attestation holds a ruling, which takes an attestation of its own.")
        require(claim.graded_in == first.statement.id, f"The claim {claim.id} was graded outside its chain.")


def _check_link(earlier: Record, later: Record, rulings: set[str]) -> None:
    change = later.header.change
    require(change is not None, "A successor does not say what it changes.")
    assert change is not None
    old_header, *old_claims = earlier.leaves
    new_header, *new_claims = later.leaves
    require(
        _only(old_header, _OF_THE_SUBMISSION) == _only(new_header, _OF_THE_SUBMISSION),
        "A successor is of another answer than the attestation before it.",
    )
    require(
        [_only(claim, _OF_A_CLAIM) for claim in old_claims] == [_only(claim, _OF_A_CLAIM) for claim in new_claims],
        "A successor has other claims than the attestation before it.",
    )
    named = set(change.claims)
    changed = [(old, new) for old, new in zip(old_claims, new_claims, strict=True) if new["id"] in named or old != new]
    require({new["id"] for _, new in changed} == named, "The claims that changed are not those that the header lists.")
    if _cause(later) is Cause.REFRESHED:
        require(not later.header.historical, "A historical record has been refreshed.")
        for old, new in changed:
            _check_refresh(old, new, later.statement.id)
        return
    require(
        _without(old_header, ["change"]) == _without(new_header, ["change"]),
        "The rules in the header have changed, though nothing was graded again.",
    )
    if _cause(later) is Cause.RULING:
        require(len(changed) == 1, "A ruling is on one claim.")
        _check_ruling(*changed[0], change, rulings)
    else:
        require(not changed, "An invalidation changes a claim.")


def _check_refresh(old: Json, new: Json, attestation_id: str) -> None:
    require(new["graded_in"] == attestation_id, f"The claim {new['id']} has changed, and was not graded again.")
    effect = old["ruling"] and old["ruling"]["effect"]
    standing_ruling = old["ruling"] if effect == "lowered" else None
    require(new["ruling"] == standing_ruling, f"A refresh has made, kept or dropped a ruling on {new['id']} wrongly.")
    has_lapsed = effect == "raised" or "ruling_lapsed" in old["flags"]
    if has_lapsed and standing_ruling is None:
        require("ruling_lapsed" in new["flags"], f"The ruling on {new['id']} has lapsed, and the claim is not flagged.")


def _check_ruling(old: Json, new: Json, change: schemas.HeaderChange, earlier_rulings: set[str]) -> None:
    require(new["ruling"] is not None, "An attestation is for a ruling, and holds none.")
    require(
        _without(old, _SET_BY_A_RULING) == _without(new, _SET_BY_A_RULING),
        "A ruling has changed the evidence, or what the grader made of it.",
    )
    ruling = schemas.Ruling.read(new["ruling"], "a ruling")
    reviewers = [reviewer.id for reviewer in ruling.reviewers]
    require(reviewers == change.by, "The reviewers of a ruling are not those that the header names.")
    require(len(set(reviewers) - {"system"}) == len(reviewers), "A ruling has a reviewer twice, or names none.")
    require(new["grade"] == ruling.grade, "A claim does not have the grade that was ruled.")
    require(ruling.replaces in (None, *earlier_rulings), "A correction replaces a ruling that is not in the chain.")


def _cause(record: Record) -> Cause:
    assert record.statement.supersedes is not None
    return record.statement.supersedes.cause


def _only(leaf: Json, names: Sequence[str]) -> list[object]:
    return [leaf.get(name) for name in names]


def _without(leaf: Json, names: Sequence[str]) -> Json:
    return {name: value for name, value in leaf.items() if name not in names}
