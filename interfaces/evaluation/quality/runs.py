"""Running the live configuration, and perhaps a draft, against the set. Nothing is signed. A draft can be published."""

from dataclasses import replace
from typing import Any, Self
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from claims.config import AGENTS, TAXONOMY, Agents, Link
from grading.checks.config import CHECKS
from hierarchies import services
from hierarchies.spec import HIERARCHY, GradingRules, Hierarchy
from interfaces.evaluation.configurations import LIVE, Configuration
from interfaces.evaluation.examples import LabelledAnswer
from interfaces.evaluation.models import LabelledItem, Outcome, QualityRun
from interfaces.evaluation.quality import labelled
from interfaces.evaluation.results import Result
from interfaces.evaluation.running import measure_answer
from orgs.config import Section
from orgs.jobs import time_slices
from orgs.jobs.queue import GAVE_UP, Lease, enqueue
from orgs.jobs.watched_jobs import raise_if_transient
from orgs.organizations import current_org, org_lock
from orgs.roles import Actor
from reliance.checks import POLICY
from truthlock.core.errors import ConflictError, TruthLockError
from truthlock.core.schema import Spec, parse

Status = QualityRun.Status

RUNS_KEPT = 20

_SECTIONS: tuple[Section[Any], ...] = (HIERARCHY, AGENTS, TAXONOMY, POLICY, CHECKS)


class DraftConfiguration(Spec):
    """What can be tried without indexing anything: the rules, the thresholds and the two chains."""

    grading_rules: GradingRules
    extractors: tuple[Link, ...]
    graders: tuple[Link, ...]

    @classmethod
    def of(cls, hierarchy: Hierarchy, agents: Agents) -> Self:
        grading_rules = GradingRules(**{name: getattr(hierarchy, name) for name in GradingRules.model_fields})
        return cls(grading_rules=grading_rules, extractors=agents.extractors, graders=agents.graders)

    @classmethod
    def live(cls) -> Self:
        return cls.of(HIERARCHY.current().spec, AGENTS.current().spec)

    def applied_to(self, agents: Agents) -> Agents:
        return parse(Agents, dict(agents) | {"extractors": self.extractors, "graders": self.graders})


def live_then(run: QualityRun) -> DraftConfiguration:
    return DraftConfiguration.of(
        HIERARCHY.version(run.versions["hierarchy"]).spec, AGENTS.version(run.versions["agents"]).spec
    )


def start(draft: DraftConfiguration | None, *, actor: Actor) -> QualityRun:
    with org_lock():
        if draft:
            draft.applied_to(AGENTS.current().spec)
        if QualityRun.objects.filter(status=Status.RUNNING).exists():
            raise ConflictError("A run is under way. Wait for it, or stop it first.", code="run_under_way")
        items = [str(item_id) for item_id in LabelledItem.objects.order_by("created_at").values_list("pk", flat=True)]
        if not items:
            raise ConflictError("There are no labelled answers to run against. Add some first.", code="no_answers")
        old = list(QualityRun.objects.order_by("-created_at").values_list("pk", flat=True)[RUNS_KEPT - 1 :])
        QualityRun.objects.filter(pk__in=old).delete()
        run = QualityRun.objects.create(
            asked_by=actor.id,
            versions={section.name: section.current().number for section in _SECTIONS},
            draft=draft and draft.model_dump(mode="json"),
            items=items,
        )
        enqueue("measure_quality", run.id)
    return run


def stop(run_id: UUID) -> None:
    _end(run_id, Status.STOPPED)


def why_not_publishable(run: QualityRun) -> str:
    if run.draft is None or run.status != Status.DONE:
        return "Only a draft whose run has finished can be published."
    if run.published_at:
        return "This draft has been published."
    if not Outcome.objects.filter(run=run, is_draft=True, is_measured=True).exists():
        return "No answer was measured under this draft, so it cannot be published from here."
    # Presets and prompts count too, since the draft's chains name them.
    if DraftConfiguration.live() != live_then(run) or AGENTS.current().number != run.versions["agents"]:
        return "The rules or the agents have changed since this run, and the draft would undo that. Run a new draft."
    return ""


def publish(run_id: UUID, *, actor: Actor) -> None:
    with org_lock():
        run = QualityRun.objects.find(run_id)
        if problem := why_not_publishable(run):
            raise ConflictError(problem, code="not_publishable")
        draft = DraftConfiguration.model_validate(run.draft)
        services.set_grading_rules(draft.grading_rules, actor=actor)
        AGENTS.publish(draft.applied_to(AGENTS.current().spec), actor=actor)
        run.published_at = timezone.now()
        run.save(update_fields=["published_at"])


def measure_job(lease: Lease) -> None:
    run = QualityRun.objects.filter(pk=lease.subject, status=Status.RUNNING).first()
    if run is None:
        return
    if lease.is_last_chance:
        _end(run.id, Status.FAILED, GAVE_UP)
        return
    try:
        _measure(run, lease)
    except TruthLockError as error:
        raise_if_transient(error)
        _end(run.id, Status.FAILED, error.message)


def _measure(run: QualityRun, lease: Lease) -> None:
    """Each answer is saved as it is done, so the run resumes where it stopped."""
    configurations = _configurations(run)
    for number, item_id in enumerate(run.items[run.graded :], run.graded + 1):
        answers = labelled.answers_of(list(LabelledItem.objects.filter(pk=item_id)))
        outcomes = []
        for answer in answers.values():
            outcomes += [_outcome(run, UUID(item_id), answer, configuration) for configuration in configurations]
        with transaction.atomic():
            lease.renew()
            if not QualityRun.objects.filter(pk=run.pk, status=Status.RUNNING).update(graded=number):
                return
            Outcome.objects.bulk_create(outcomes)
        if time_slices.is_over():
            time_slices.yield_worker()
    _end(run.id, Status.DONE)


def _configurations(run: QualityRun) -> list[Configuration]:
    hierarchy = HIERARCHY.version(run.versions[HIERARCHY.name])
    agents = AGENTS.version(run.versions[AGENTS.name])
    taxonomy = TAXONOMY.version(run.versions[TAXONOMY.name])
    checks = CHECKS.version(run.versions[CHECKS.name])
    policy = POLICY.version(run.versions[POLICY.name])
    live = Configuration(LIVE, current_org().slug, hierarchy, agents, taxonomy, checks.spec, policy.spec)
    if run.draft is None:
        return [live]
    draft = DraftConfiguration.model_validate(run.draft)
    hierarchy = replace(hierarchy, spec=hierarchy.spec.model_copy(update=dict(draft.grading_rules)))
    agents = replace(agents, spec=draft.applied_to(agents.spec))
    return [live, replace(live, name="draft", hierarchy=hierarchy, agents=agents)]


def _outcome(run: QualityRun, item_id: UUID, answer: LabelledAnswer, configuration: Configuration) -> Outcome:
    measured = measure_answer(configuration, answer, timezone.now().date())
    [result] = measured.answers
    return Outcome(
        run=run,
        item=item_id,
        is_draft=configuration.name != LIVE,
        is_correct=result.is_correct,
        is_shown=result.is_shown,
        is_measured=not (result.met_outage or measured.fallbacks),
        shown_up_to=result.shown_up_to,
        claims=[[claim.location.start, claim.location.end, claim.grade, _cause(claim)] for claim in measured.results],
        tokens=measured.usage.input_tokens + measured.usage.output_tokens,
    )


def _cause(claim: Result) -> str:
    return claim.holds[0] if claim.grade.passes and claim.holds else claim.reason


def _end(run_id: UUID, status: Status, error: str = "") -> None:
    QualityRun.objects.filter(pk=run_id, status=Status.RUNNING).update(status=status, error=error)
