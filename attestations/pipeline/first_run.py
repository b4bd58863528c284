"""From a submitted answer to its first attestation. Each stage is saved, so a run resumes where it stopped."""

import time
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import takewhile

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from attestations.models import GradedClaim, Regrade
from attestations.pipeline.grading_run import GatheredClaim, GradingRun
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
from truthlock.core.errors import LimitExceededError
from truthlock.core.grades import Grade
from truthlock.core.stages import Stage, Stopwatch, spend
from truthlock.proofs.canonical import Json

Status = Verification.Status

_SECONDS_UNSAVED = 2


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
    """The five stages. Claims stream through the middle three, so one is gathered while another is graded."""
    if verification.run is None:
        _extract(verification, lease, stopwatch)  # 1. Extract
    _drop_other_resolvers_grades(verification, lease)
    claims = _ungraded(verification)
    run = _grading_run(verification)
    gathered = map(run.gather, _this_turn(claims, lease))  # 2. Gather
    graded = run.grade(gathered)  # 3. Grade
    resolved = run.resolve(graded)  # 4. Resolve
    saved = _save(resolved, verification, run, lease, stopwatch)
    if saved < len(claims):
        time_slices.yield_worker()
    _attest(verification, run, lease, stopwatch)  # 5. Attest


def _extract(verification: Verification, lease: Lease, stopwatch: Stopwatch) -> None:
    after_regrade = Regrade.latest_id()
    texts = Texts(verification.id)
    taxonomy = TAXONOMY.current()
    agents = AGENTS.current()
    answer = submitted_answer(verification.request, texts)
    spans = verification.listed_claims
    chain = extractor_chain(agents.spec)
    found = extract(
        answer,
        listed=None if spans is None else [answer.response[start:end] for start, end in spans],
        taxonomy=taxonomy.spec,
        chain=chain,
    )
    cards = [extractor.card for extractor in chain]
    preset_health.report(cards, found.failures, found.agent)
    settings.LIMITS.check("claims", len(found.drafts))
    new = NewTexts(verification.id)
    claims = [
        Claim(
            verification=verification,
            position=position,
            start=draft.start,
            end=draft.end,
            type=draft.type,
            scored=taxonomy.spec.is_scored(draft.type),
            text=new.add(draft.text)["commitment"],
        )
        for position, draft in enumerate(found.drafts)
    ]
    verification.status = Status.RUNNING
    verification.run = {
        "on": (verification.as_of or timezone.now().date()).isoformat(),
        "hierarchy": HIERARCHY.current().number,
        "taxonomy": taxonomy.pin,
        "resolver": resolver.VERSION,
        "after_regrade": after_regrade,
        "extraction": leaves.chain(agents.pin, cards)
        | {"agent": found.agent, "calls": leaves.calls(found.calls)}
        | leaves.failures(found.failures, new),
    }
    results = [GradedClaim(claim=each, leaf=leaves.unscored_leaf(each)) for each in claims if not each.scored]
    if found.failure:
        refusal = Judgement(Verdict(Grade.REFUSED, found.failure.reason, found.failure.message))
        results += [
            GradedClaim(claim=each, leaf=leaves.claim_leaf(each, refusal, [], new), freshness=_awaiting_extractors())
            for each in claims
            if each.scored
        ]
        outages.watch([outages.EXTRACTORS])
    with transaction.atomic():
        lease.renew()
        new.save()
        Claim.objects.bulk_create(claims)
        GradedClaim.objects.bulk_create(results)
        verification.save(update_fields=["status", "run"])
        save_times(verification.id, stopwatch)


def _awaiting_extractors() -> Json:
    """Once an extractor is back, the answer's sentences are graded as they stand."""
    now = timezone.now()
    whole = dependencies_by_rank(state_on(HIERARCHY.current(), now.date()), [], None)[-1]
    return Freshness(deciding=None, whole=whole, gathered_at=now, awaiting=(outages.EXTRACTORS,)).model_dump(
        mode="json"
    )


def _drop_other_resolvers_grades(verification: Verification, lease: Lease) -> None:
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


def _ungraded(verification: Verification) -> list[Claim]:
    done = GradedClaim.objects.filter(claim__verification=verification).values("claim")
    return list(Claim.objects.filter(verification=verification).exclude(pk__in=done).order_by("position"))


def _this_turn(claims: list[Claim], lease: Lease) -> Iterator[Claim]:
    """Yield at least one claim, and then more until another job's turn has come."""
    return takewhile(lambda claim: claim is claims[0] or not lease.is_slice_over(), claims)


def _save(
    resolved: Iterable[tuple[GatheredClaim, Judgement]],
    verification: Verification,
    run: GradingRun,
    lease: Lease,
    stopwatch: Stopwatch,
) -> int:
    """Return how many claims were saved."""
    saved = 0
    for batch in _worth_saving(resolved):
        new = NewTexts(verification.id)
        results = []
        for found, judgement in batch:
            leaf, freshness = run.leaf_of(found, judgement, new)
            stored = freshness.model_dump(mode="json") if freshness else None
            results.append(GradedClaim(claim=found.claim, leaf=leaf, freshness=stored))
        run.keep_snapshots(batch)
        with transaction.atomic():
            lease.renew()
            new.save()
            GradedClaim.objects.bulk_create(results)
            save_times(verification.id, stopwatch)
        saved += len(batch)
    return saved


def _worth_saving(judged: Iterable[tuple[GatheredClaim, Judgement]]) -> Iterator[list[tuple[GatheredClaim, Judgement]]]:
    """Group claims to be saved together. A crash repeats at most a moment's work, and no finished LLM call."""
    batch = []
    saved_at = time.monotonic()
    for found, judgement in judged:
        batch.append((found, judgement))
        if judgement.calls or time.monotonic() >= saved_at + _SECONDS_UNSAVED:
            yield batch
            batch = []
            saved_at = time.monotonic()
    if batch:
        yield batch


@rebuilt_on_lost_race
def _attest(verification: Verification, run: GradingRun, lease: Lease, stopwatch: Stopwatch) -> None:
    started = time.perf_counter()
    lease.renew()  # If another worker has signed it, this is where we learn so.
    graded = GradedClaim.objects.filter(claim__verification=verification)
    results = list(graded.order_by("claim__position"))
    freshness = {str(each.claim_id): Freshness.model_validate(each.freshness) for each in results if each.freshness}
    with sealing(verification.id, run.header(), [each.leaf for each in results], freshness):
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
