"""Bringing a stale record up to date. It gathers again and never extracts again."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, Self
from uuid import UUID

from django.utils import timezone
from pydantic import BaseModel

from attestations.models import Regrade
from attestations.pipeline.grading_run import GatheredClaim, GradingRun
from attestations.records import leaves, rulings
from attestations.records.freshness import Freshness, rank_with_same_evidence
from attestations.records.sealing import confirm, holding_head, rebuilt_on_lost_race, sealing
from attestations.records.standing import ClaimStanding, Standing, signed_standing
from attestations.records.triggers import Trigger
from claims.config import AGENTS
from claims.models import Claim, Verification
from claims.texts import NewTexts, Texts
from grading import outages
from grading.evidence import snapshots
from grading.service import Judgement
from hierarchies.spec import HIERARCHY
from orgs import availability
from orgs.jobs import time_slices
from orgs.jobs.queue import Lease
from orgs.roles import SYSTEM
from truthlock.core.errors import LimitExceededError, UnavailableError
from truthlock.core.leaf_types import ClaimJson
from truthlock.core.reasons import Flag, Remark
from truthlock.proofs.canonical import digest
from truthlock.proofs.schemas import Cause

MOST_ATTEMPTS = 20
"""About an hour of outage. The record stays stale after that, and the next read asks again."""

_ATTEMPTS_FOR_A_CLAIM = 3
"""If a claim fails so often while the graders answer a probe, the fault lies with that claim, and is no outage."""

BATCH_SIZE = 16
"""How many claims are gathered and graded before the work is saved, and another job may have the worker."""


class _Work(BaseModel):
    """The results so far for the stale claims. Nothing is signed until it covers them all."""

    freshness: dict[str, Freshness | None] = {}
    """None for a claim that has turned out to state no fact."""
    regraded: dict[str, Any] = {}
    """The new leaves. Declared as `ClaimJson`, they would be validated by pydantic, which could change them."""
    triggers: set[Trigger] = set()

    def add(self, other: Self) -> None:
        self.freshness |= other.freshness
        self.regraded |= other.regraded
        self.triggers |= other.triggers


def refresh_job(lease: Lease) -> None:
    if lease.job.attempts <= MOST_ATTEMPTS and not lease.is_last_chance:
        with suppress(LimitExceededError):  # Its documents are past a limit. It stays stale until that is raised.
            _refresh(UUID(lease.subject), lease)


@rebuilt_on_lost_race
def _refresh(verification_id: UUID, lease: Lease) -> None:
    texts = Texts(verification_id)  # Read first: if they have been erased, the standing will say so.
    standing = signed_standing(verification_id)
    today = timezone.now().date()
    if not standing.stale:
        return
    _require_extractor(standing)
    verification = Verification.objects.find(verification_id)
    after_regrade = Regrade.latest_id()
    run = GradingRun(verification, texts, HIERARCHY.current(), AGENTS.current(), today, after_regrade)
    progress_key = digest([standing.head.entry_id, run.header()])
    work = _saved_work(progress_key)
    remaining = _claims_to_refresh(standing, work)
    while True:
        batch = remaining[:BATCH_SIZE]
        remaining = remaining[BATCH_SIZE:]
        new_texts = NewTexts(verification_id)
        batch_work = _refresh_claims(batch, standing, run, new_texts, lease.job.attempts)
        work.add(batch_work)
        if not remaining:
            break  # The last batch is saved with the attestation.
        with holding_head(standing.head):  # So that no text is saved after an erasure.
            new_texts.save()
            time_slices.save(progress_key, batch_work.model_dump_json().encode())
        if time_slices.is_over():
            time_slices.yield_worker()
    _attest(work, standing, run, new_texts, lease)


def _require_extractor(standing: Standing) -> None:
    awaits_extractor = any(outages.EXTRACTORS in basis.awaiting for basis in standing.freshness.values())
    if awaits_extractor and availability.still_down({outages.EXTRACTORS}):
        raise UnavailableError("No extractor is back yet.")


def _saved_work(progress_key: str) -> _Work:
    work = _Work()
    for part in time_slices.saved(progress_key):
        work.add(_Work.model_validate_json(part))
    return work


def _claims_to_refresh(standing: Standing, work: _Work) -> list[Claim]:
    claim_ids = standing.stale_claims - work.freshness.keys()
    claims = Claim.objects.filter(verification=standing.head.verification_id, pk__in=claim_ids)
    return list(claims.order_by("position"))


def _was_reviewed(claim: ClaimStanding) -> bool:
    """A claim that a reviewer has ruled on is always scored, even if a later grader finds no fact in it."""
    return bool(claim.leaf["ruling"]) or Flag.RULING_LAPSED in claim.flags


def _refresh_claims(
    claims: Sequence[Claim], standing: Standing, run: GradingRun, new_texts: NewTexts, attempt: int
) -> _Work:
    """Gather for every claim, and then grade and resolve those whose evidence has changed."""
    work = _Work()
    changed = []
    for row in claims:
        claim = standing.claim(row.id)
        gathered = run.gather(row, must_be_scored=_was_reviewed(claim))
        freshness = _freshness_if_unchanged(claim, standing, gathered)
        if freshness and not _has_new_warning(claim, gathered, run):
            work.freshness[claim.id] = freshness
            snapshots.mend(standing.head.verification_id, gathered.snapshots)
        else:
            changed.append(gathered)

    regraded = []
    graders_are_up = cache(outages.graders_are_up)
    for gathered, graded in run.grade(changed):
        judgement = _unless_outage(gathered, run.resolve(graded), run, attempt, graders_are_up)
        claim = standing.claim(gathered.claim.id)
        triggers = _triggers(claim, standing, gathered, run)
        if triggers == {Trigger.REQUESTED} and _is_same_verdict(claim.leaf, judgement):
            work.freshness[claim.id] = gathered.freshness(judgement.verdict.deciding_rank, run.graded_under)
            snapshots.mend(standing.head.verification_id, gathered.snapshots)
            continue
        leaf, freshness = run.leaf_of(gathered, judgement, new_texts, is_final=True)
        work.freshness[claim.id] = freshness
        work.regraded[claim.id] = rulings.regraded(claim.leaf, leaf)
        work.triggers |= triggers
        regraded.append((gathered, judgement))
    run.keep_snapshots(regraded)
    return work


def _unless_outage(
    gathered: GatheredClaim, judgement: Judgement, run: GradingRun, attempt: int, graders_are_up: Callable[[], bool]
) -> Judgement:
    """Return the judgement to sign. If an outage caused it, raise UnavailableError, so that the job is retried."""
    awaiting = outages.awaited_by(judgement.verdict, gathered.gathering)
    if awaiting == [outages.GRADERS] and attempt >= _ATTEMPTS_FOR_A_CLAIM and graders_are_up():
        # The request may have failed because of another claim in it, so this one is asked about alone.
        [(_, graded)] = run.grade([gathered])
        alone = run.resolve(graded)
        judgement = replace(alone, calls=judgement.calls + alone.calls)
        awaiting = [name for name in outages.awaited_by(alone.verdict, gathered.gathering) if name != outages.GRADERS]
    if awaiting:
        outages.watch(awaiting)
        raise UnavailableError(judgement.verdict.reason.words)
    return judgement


def _triggers(claim: ClaimStanding, standing: Standing, gathered: GatheredClaim, run: GradingRun) -> set[Trigger]:
    """Return why the claim was graded again."""
    if claim.id not in standing.awaiting_regrade:
        return run.source_triggers(claim.leaf, gathered)
    earlier = standing.freshness[claim.id]
    has_same_standard = earlier.grading.standard == run.graded_under.standard
    triggers = {Trigger.REQUESTED if has_same_standard else Trigger.RULES_CHANGED}
    if rank_with_same_evidence(earlier, gathered.dependencies) is None:
        triggers |= run.source_triggers(claim.leaf, gathered)
    return triggers


def _is_same_verdict(earlier: ClaimJson, judgement: Judgement) -> bool:
    verdict = judgement.verdict
    if earlier["ruling"]:  # The ruling took the place of the reason and the flags.
        return earlier["resolved_grade"] == verdict.grade
    flags = set(earlier["flags"]) - {Flag.RULING_LAPSED}
    remarks = {remark["kind"] for remark in earlier.get("remarks", ())}
    return (
        earlier["grade"] == verdict.grade
        and earlier["reason"] == verdict.reason
        and flags == set(verdict.flags)
        and remarks == {remark.kind for remark in verdict.remarks}
    )


def _has_new_warning(claim: ClaimStanding, gathered: GatheredClaim, run: GradingRun) -> bool:
    """A source can gain a warning for a step though the step's own evidence stays as it was."""
    is_noted = any(remark["kind"] == Remark.MISSING_WARNING for remark in claim.remarks)
    if is_noted or claim.leaf["ruling"] or not claim.grade.passes:
        return False
    return run.lacks_warning(claim.leaf, gathered)


def _attest(work: _Work, standing: Standing, run: GradingRun, new_texts: NewTexts, lease: Lease) -> None:
    """Sign a successor if any claim has a new leaf. Otherwise only note that the record is fresh."""
    head = standing.head
    latest = {**standing.freshness, **work.freshness}
    freshness = {claim_id: basis for claim_id, basis in latest.items() if basis is not None}
    if not work.regraded:
        confirm(head, freshness)
        return
    triggers = sorted(map(str, work.triggers))
    header = leaves.changed(run.header(), [SYSTEM.id], claims=list(work.regraded), triggers=triggers)
    claims = [work.regraded.get(claim.id, claim.leaf) for claim in standing.claims]
    with sealing(head.verification_id, header, claims, freshness, (head, Cause.REFRESHED)):
        lease.renew()
        new_texts.save()


def _freshness_if_unchanged(claim: ClaimStanding, standing: Standing, gathered: GatheredClaim) -> Freshness | None:
    """Return the claim's new freshness if its evidence is as it was, so that no model need be called."""
    earlier = standing.freshness[claim.id]
    if claim.id in standing.awaiting_regrade or (earlier.awaiting and not claim.leaf["ruling"]):
        return None
    rank = rank_with_same_evidence(earlier, gathered.dependencies)
    if rank is None:
        return None
    if gathered.has_outage_down_to(rank):
        raise UnavailableError("A source that the claim depends on is out of reach.")
    return gathered.freshness(rank, earlier.grading)
