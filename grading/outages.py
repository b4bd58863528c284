"""What a refused claim is waiting for, and asking after the models until they are back."""

from collections.abc import Sequence
from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone

from claims.config import AGENTS, TAXONOMY
from claims.extraction.base import Answer
from claims.extraction.service import extract, extractor_chain
from connectors.passages import Passage, Validity
from grading.case import Case, Evidence, Verdict
from grading.evidence.gather import Gathering
from grading.evidence.search_targets import LOCAL_INDEX
from grading.graders.agents import grader_chain
from grading.graders.chain import ChainedGrader, ask_chain
from grading.service import GradingService
from hierarchies.spec import HIERARCHY
from orgs import availability
from orgs.jobs.queue import Lease, RetryLaterError, backoff, enqueue
from truthlock.core.reasons import AGENT_FAILURES, Reason

EXTRACTORS = "extractors"
GRADERS = "graders"

_PROBE = "Water boils when it is heated."


def awaited_by(verdict: Verdict, gathering: Gathering) -> list[str]:
    """Return the dependencies whose return might let a refused claim be graded."""
    if verdict.reason == Reason.CONNECTOR_UNAVAILABLE or gathering.missing_model:
        return sorted({name for _, name in gathering.down})
    return [GRADERS] if verdict.reason in AGENT_FAILURES else []


def watch(names: list[str]) -> None:
    """Note that the agents or the index are down. An outside store's breaker does this for itself."""
    for name in {EXTRACTORS, GRADERS, LOCAL_INDEX}.intersection(names):
        with transaction.atomic():
            availability.report_failure(name, "")
            enqueue("probe_models", name)


def graders_work(chain: Sequence[ChainedGrader], on: date) -> bool:
    evidence = Evidence("e1", Passage(_PROBE), "probe", "", "", "Probe", 1, Validity(on, revision="1"))
    [attempt] = ask_chain([Case(_PROBE, (evidence,), on)], chain)
    return attempt.proposal is not None or attempt.failure.reason not in AGENT_FAILURES


def graders_are_up() -> bool:
    # A grader that escalates might settle the probe, while the claims that it passes on still have nowhere to go.
    last_resorts = [link for link in grader_chain(AGENTS.current().spec) if link.escalate_below is None]
    return graders_work(last_resorts, timezone.now().date())


def _index_works() -> bool:
    return GradingService(HIERARCHY.current(), AGENTS.current().spec, timezone.now().date()).index_works()


def _extractors_work() -> bool:
    chain = extractor_chain(AGENTS.current().spec)
    return extract(Answer(_PROBE), listed=None, taxonomy=TAXONOMY.current().spec, chain=chain).failure is None


def probe_job(lease: Lease) -> None:
    probes = {EXTRACTORS: _extractors_work, GRADERS: graders_are_up}
    if not probes.get(lease.subject, _index_works)():
        raise RetryLaterError(min(backoff(lease.job.attempts), timedelta(minutes=1)))
    availability.report_success(lease.subject)
