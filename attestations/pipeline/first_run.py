"""From a submitted answer to its first attestation. Each stage is saved, so a run resumes where it stopped."""

import time
from collections.abc import Iterator
from datetime import date

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from attestations.models import GradedClaim, Regrade
from attestations.pipeline.grading_run import GradingRun
from attestations.pipeline.progress import GradeSaver
from attestations.pipeline.stage_times import save_times, stopwatch_of
from attestations.records import leaves
from attestations.records.freshness import Freshness, dependencies_by_rank
from attestations.records.sealing import rebuilt_on_lost_race, sealing
from attestations.records.standing import refresh_if_stale, signed_standing
from claims import preset_health
from claims.config import AGENTS, TAXONOMY
from claims.extraction.service import extract, extractor_chain
from claims.models import Claim, Verification
from claims.submission import submitted_answer
from claims.texts import NewTexts, Texts
from grading import outages, resolver
from grading.case import Verdict
from grading.service import Judgement
from hierarchies.spec import HIERARCHY
from hierarchies.state import state_on
from orgs.events import EventType, emit
from orgs.jobs import notifications, time_slices
from orgs.jobs.queue import GAVE_UP, Lease
from truthlock.core.errors import AgentError, LimitExceededError
from truthlock.core.grades import Grade
from truthlock.core.stages import Stage, Stopwatch, spend

Status = Verification.Status


def verify_job(lease: Lease) -> None:
    verification = Verification.objects.find(lease.subject)
    if verification.is_finished:
        return
    if lease.is_last_chance:
        _fail(verification, GAVE_UP, lease)
        return
    stopwatch = stopwatch_of(verification.id)
    try:
        with stopwatch.running():
            run_stages(verification, lease, stopwatch)
    except LimitExceededError as error:
        _fail(verification, error.message, lease)
        return
    notifications.notify(lease.subject)
    refresh_if_stale(signed_standing(verification.id))  # A source may have changed while it ran.


def run_stages(verification: Verification, lease: Lease, stopwatch: Stopwatch) -> None:
    """Run the five stages, or go on from where an earlier attempt stopped."""
    if verification.run is None:
        _extract(verification, lease, stopwatch)  # 1. Extract
    _drop_grades_of_other_resolvers(verification, lease)
    claims = _ungraded_claims(verification)
    run = _grading_run(verification)
    saver = GradeSaver(verification.id, run, lease, stopwatch)

    # The generator is read as the graders become free, so one claim is gathered while another is graded.
    gathered_claims = (run.gather(claim) for claim in _within_time_slice(claims, lease))  # 2. Gather
    for gathered, graded in run.grade(gathered_claims):  # 3. Grade
        judgement = run.resolve(graded)  # 4. Resolve
        saver.add(gathered, judgement)
    saver.flush()

    if saver.saved_count < len(claims):
        time_slices.yield_worker()  # Other jobs are waiting. This one is queued again, and resumes above.
    _attest(verification, run, lease, stopwatch)  # 5. Attest


def _extract(verification: Verification, lease: Lease, stopwatch: Stopwatch) -> None:
    """Save the answer's claims, and pin the date and the configuration that the rest of the run keeps to."""
    after_regrade = Regrade.latest_id()
    texts = Texts(verification.id)
    taxonomy = TAXONOMY.current()
    agents = AGENTS.current()
    answer = submitted_answer(verification.request, texts)
    spans = verification.listed_claims
    listed = None if spans is None else [answer.response[start:end] for start, end in spans]
    chain = extractor_chain(agents.spec)
    extracted = extract(answer, listed=listed, taxonomy=taxonomy.spec, chain=chain)
    cards = [extractor.card for extractor in chain]
    preset_health.report(cards, extracted.failures, extracted.agent)
    settings.LIMITS.check("claims", len(extracted.drafts))
    new_texts = NewTexts(verification.id)
    claims = [
        Claim(
            verification=verification,
            position=position,
            start=draft.start,
            end=draft.end,
            type=draft.type,
            scored=taxonomy.spec.is_scored(draft.type),
            text=new_texts.add(draft.text)["commitment"],
        )
        for position, draft in enumerate(extracted.drafts)
    ]
    verification.status = Status.RUNNING
    verification.run = {
        "on": (verification.as_of or timezone.now().date()).isoformat(),
        "hierarchy": HIERARCHY.current().number,
        "taxonomy": taxonomy.pin,
        "resolver": resolver.VERSION,
        "after_regrade": after_regrade,
        "extraction": leaves.extraction(agents.pin, cards, extracted, new_texts),
    }
    results = [GradedClaim(claim=claim, leaf=leaves.unscored_leaf(claim)) for claim in claims if not claim.scored]
    if extracted.failure:
        results += [_refused(claim, extracted.failure, new_texts) for claim in claims if claim.scored]
        outages.watch([outages.EXTRACTORS])
    with transaction.atomic():
        lease.renew()
        new_texts.save()
        Claim.objects.bulk_create(claims)
        GradedClaim.objects.bulk_create(results)
        verification.save(update_fields=["status", "run"])
        save_times(verification.id, stopwatch)


def _refused(claim: Claim, failure: AgentError, new_texts: NewTexts) -> GradedClaim:
    """Refuse a claim because no extractor answered. Once one is back, the claim is graded as it stands."""
    refusal = Judgement(Verdict(Grade.REFUSED, failure.reason, failure.message))
    leaf = leaves.claim_leaf(claim, refusal, [], new_texts)
    now = timezone.now()
    every_tier = dependencies_by_rank(state_on(HIERARCHY.current(), now.date()), [], None)[-1]
    freshness = Freshness(deciding=None, whole=every_tier, gathered_at=now, awaiting=(outages.EXTRACTORS,))
    return GradedClaim(claim=claim, leaf=leaf, freshness=freshness.model_dump(mode="json"))


def _drop_grades_of_other_resolvers(verification: Verification, lease: Lease) -> None:
    """A run may resume after an upgrade. The header names one resolver, so that one must grade every claim."""
    assert verification.run is not None
    if verification.run.get("resolver") == resolver.VERSION:
        return
    verification.run["resolver"] = resolver.VERSION
    with transaction.atomic():
        lease.renew()
        GradedClaim.objects.filter(claim__verification=verification, claim__scored=True).delete()
        verification.save(update_fields=["run"])


def _grading_run(verification: Verification) -> GradingRun:
    """Keep to the date and the configuration that the run began with."""
    assert verification.run is not None
    hierarchy = HIERARCHY.version(verification.run["hierarchy"])
    agents = AGENTS.version(verification.run["extraction"]["agents"]["version"])
    on = date.fromisoformat(verification.run["on"])
    after_regrade = verification.run.get("after_regrade", 0)
    return GradingRun(verification, Texts(verification.id), hierarchy, agents, on, after_regrade)


def _ungraded_claims(verification: Verification) -> list[Claim]:
    done = GradedClaim.objects.filter(claim__verification=verification).values("claim")
    return list(Claim.objects.filter(verification=verification).exclude(pk__in=done).order_by("position"))


def _within_time_slice(claims: list[Claim], lease: Lease) -> Iterator[Claim]:
    """Yield at least one claim, so that the run always advances, and then more until another job's turn has come."""
    for position, claim in enumerate(claims):
        if position > 0 and lease.is_slice_over():
            return
        yield claim


@rebuilt_on_lost_race
def _attest(verification: Verification, run: GradingRun, lease: Lease, stopwatch: Stopwatch) -> None:
    started = time.perf_counter()
    lease.renew()  # If another worker has signed it, this is where we learn so.
    graded = GradedClaim.objects.filter(claim__verification=verification)
    results = list(graded.order_by("claim__position"))
    claim_leaves = [row.leaf for row in results]
    freshness = {str(row.claim_id): Freshness.model_validate(row.freshness) for row in results if row.freshness}
    with sealing(verification.id, run.header(), claim_leaves, freshness):
        lease.renew()
        graded.delete()
        Verification.objects.filter(pk=verification.pk).update(status=Status.COMPLETED)
        spend(Stage.ATTEST, time.perf_counter() - started)
        save_times(verification.id, stopwatch)


@transaction.atomic
def _fail(verification: Verification, error: str, lease: Lease) -> None:
    lease.renew()
    GradedClaim.objects.filter(claim__verification=verification).delete()
    Verification.objects.filter(pk=verification.pk).update(status=Status.FAILED, error=error)
    emit(EventType.FAILED, verification=str(verification.id))
