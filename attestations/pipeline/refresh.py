"""Bringing a stale record up to date. It gathers again and never extracts again."""

from collections.abc import Iterator, Sequence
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
from attestations.records.triggers import Trigger, triggers_of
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
from truthlock.core.grades import Stance
from truthlock.core.leaf_types import ClaimJson
from truthlock.core.reasons import Flag, Remark
from truthlock.proofs.canonical import digest
from truthlock.proofs.schemas import Cause

MOST_ATTEMPTS = 20
"""About an hour of outage. The record stays stale after that, and the next read asks again."""

_ATTEMPTS_FOR_A_CLAIM = 3
"""If a claim fails so often while the graders answer a probe, the fault lies with that claim, and is no outage."""

_BATCH = 16
"""How many claims are gathered and then graded, before the work is saved and the job may give way."""


class _Work(BaseModel):
    """What has been found of some stale claims. Nothing is signed until it covers them all."""

    freshness: dict[str, Freshness | None] = {}
    """None for a claim that has turned out to state no fact."""
    regraded: dict[str, Any] = {}
    """The new leaves. They are not declared as `ClaimJson`, which pydantic would rewrite as it read them."""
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
    awaited = {name for each in standing.freshness.values() for name in each.awaiting}
    if availability.still_down(awaited & {outages.EXTRACTORS}):
        raise UnavailableError("No extractor is back yet.")
    verification = Verification.objects.find(verification_id)
    after_regrade = Regrade.latest_id()
    grading = GradingRun(verification, texts, HIERARCHY.current(), AGENTS.current(), today, after_regrade)
    work = _Work()
    name = digest([standing.head.entry_id, grading.header()])
    for part in time_slices.saved(name):
        work.add(_Work.model_validate_json(part))
    stale = Claim.objects.filter(verification=verification_id, pk__in=standing.stale_claims - work.freshness.keys())
    left = list(stale.order_by("position"))
    while True:
        new = NewTexts(verification_id)
        batch = left[:_BATCH]
        left = left[_BATCH:]
        gathered = [grading.gather(claim, must_be_scored=_was_reviewed(standing.claim(claim.id))) for claim in batch]
        done = _examine(gathered, standing, grading, new, lease.job.attempts)
        work.add(done)
        if not left:
            break
        with holding_head(standing.head):  # So that no text is saved after an erasure.
            new.save()
            time_slices.save(name, done.model_dump_json().encode())
        if time_slices.is_over():
            time_slices.yield_worker()
    _conclude(work, standing, grading, new, lease)


def _was_reviewed(claim: ClaimStanding) -> bool:
    """What a reviewer took for a fact is one, whatever a later grader makes of it."""
    return bool(claim.leaf["ruling"]) or Flag.RULING_LAPSED in claim.flags


def _examine(
    gathered: Sequence[GatheredClaim], standing: Standing, grading: GradingRun, new: NewTexts, attempt: int
) -> _Work:
    work = _Work()
    changed = []
    for found in gathered:
        claim = standing.claim(found.claim.id)
        unchanged = _if_unchanged(claim, standing, found)
        if unchanged and not _has_new_warning(claim, found, grading):
            work.freshness[claim.id] = unchanged
            snapshots.mend(standing.head.verification_id, found.snapshots)
        else:
            changed.append(found)
    judged = []
    for found, judgement in _judged(changed, grading, attempt):
        earlier = standing.claim(found.claim.id).leaf
        triggers = _triggers(earlier, standing, found, grading)
        if triggers == {Trigger.REQUESTED} and _is_same_verdict(earlier, judgement):
            work.freshness[earlier["id"]] = found.freshness(judgement.verdict.deciding_rank, grading.grading)
            snapshots.mend(standing.head.verification_id, found.snapshots)
            continue
        judged.append((found, judgement))
        leaf, work.freshness[earlier["id"]] = grading.leaf_of(found, judgement, new, is_final=True)
        work.regraded[earlier["id"]] = rulings.regraded(earlier, leaf)
        work.triggers |= triggers
    grading.keep_snapshots(judged)
    return work


def _judged(
    claims: Sequence[GatheredClaim], grading: GradingRun, attempt: int
) -> Iterator[tuple[GatheredClaim, Judgement]]:
    """Grade the claims, or raise UnavailableError at an outage."""
    graders_are_up = cache(outages.graders_are_up)
    for found, judgement in grading.resolve(grading.grade(claims)):
        awaiting = outages.awaited_by(judgement.verdict, found.gathering)
        if awaiting == [outages.GRADERS] and attempt >= _ATTEMPTS_FOR_A_CLAIM and graders_are_up():
            # Its request may have failed because of another claim in it.
            [(_, alone)] = grading.resolve(grading.grade([found]))
            judgement = replace(alone, calls=judgement.calls + alone.calls)
            awaiting = [name for name in outages.awaited_by(alone.verdict, found.gathering) if name != outages.GRADERS]
        if awaiting:
            outages.watch(awaiting)
            raise UnavailableError(judgement.verdict.reason.words)
        yield found, judgement


def _triggers(earlier: ClaimJson, standing: Standing, found: GatheredClaim, grading: GradingRun) -> set[Trigger]:
    of_sources = triggers_of(earlier, found.citations, grading.survey, grading.service.on)
    if earlier["id"] not in standing.awaiting_regrade:
        return of_sources
    basis = standing.freshness[earlier["id"]]
    asked = {Trigger.REQUESTED if basis.grading.standard == grading.grading.standard else Trigger.RULES_CHANGED}
    return asked | of_sources if rank_with_same_evidence(basis, found.dependencies) is None else asked


def _is_same_verdict(earlier: ClaimJson, judgement: Judgement) -> bool:
    verdict = judgement.verdict
    if earlier["ruling"]:  # The ruling took the place of the reason and the flags.
        return earlier["resolved_grade"] == verdict.grade
    flags = set(earlier["flags"]) - {Flag.RULING_LAPSED}
    has_same_remarks = {each["kind"] for each in earlier.get("remarks", ())} == {each.kind for each in verdict.remarks}
    is_same = (earlier["grade"], earlier["reason"], flags) == (verdict.grade, verdict.reason, set(verdict.flags))
    return is_same and has_same_remarks


def _has_new_warning(claim: ClaimStanding, found: GatheredClaim, grading: GradingRun) -> bool:
    """A source can gain a warning for a step though the step's own evidence stays as it was."""
    is_noted = any(each["kind"] == Remark.MISSING_WARNING for each in claim.remarks)
    if is_noted or claim.leaf["ruling"] or not claim.grade.passes:
        return False
    case = found.gathering.case
    quoted = {each["sha256"] for each in claim.leaf["evidence"] if each["stance"] == Stance.SUPPORTS}
    cited = zip(case.evidence, found.citations, strict=True)
    backing = [evidence for evidence, citation in cited if citation["sha256"] in quoted and case.counts(evidence)]
    return bool(grading.service.remarker.missing_warnings(case, backing))


def _conclude(work: _Work, standing: Standing, grading: GradingRun, new: NewTexts, lease: Lease) -> None:
    head = standing.head
    latest = {**standing.freshness, **work.freshness}
    freshness = {claim_id: basis for claim_id, basis in latest.items() if basis is not None}
    if not work.regraded:
        confirm(head, freshness)
        return
    triggers = sorted(map(str, work.triggers))
    header = leaves.changed(grading.header(), [SYSTEM.id], claims=list(work.regraded), triggers=triggers)
    claims = [work.regraded.get(each.id, each.leaf) for each in standing.claims]
    with sealing(head.verification_id, header, claims, freshness, (head, Cause.REFRESHED)):
        lease.renew()
        new.save()


def _if_unchanged(claim: ClaimStanding, standing: Standing, found: GatheredClaim) -> Freshness | None:
    """Return the claim's new freshness if its evidence is as it was, so that no model need be called."""
    earlier = standing.freshness[claim.id]
    if claim.id in standing.awaiting_regrade or (earlier.awaiting and not claim.leaf["ruling"]):
        return None
    rank = rank_with_same_evidence(earlier, found.dependencies)
    if rank is None:
        return None
    if any(outage.rank <= rank for outage in found.gathering.case.outages):
        raise UnavailableError("A source that the claim depends on is out of reach.")
    return found.freshness(rank, earlier.grading)
