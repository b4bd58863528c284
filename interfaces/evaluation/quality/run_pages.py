"""The pages of runs: the list, a draft's form, one run's figures, and publishing its draft."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from claims.config import AGENTS
from claims.console.agents import Chains, chain_hints
from hierarchies.console.tiers import WEIGHING_HINTS
from hierarchies.spec import GradingRules
from interfaces.evaluation import thresholds
from interfaces.evaluation.examples import LabelledAnswer
from interfaces.evaluation.models import LabelledItem, Outcome, QualityRun
from interfaces.evaluation.quality import labelled, runs
from interfaces.evaluation.quality.figures import Figures, Pair
from interfaces.evaluation.quality.runs import DraftConfiguration
from orgs.console.differences import differences
from orgs.console.form_pages import FormPage, SpecPage
from orgs.console.listing import Filter, names_of, paged
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.roles import Capability
from truthlock.core.errors import ConflictError, InvalidInputError
from truthlock.core.grades import Grade
from truthlock.core.reasons import Flag, Reason, Remark
from truthlock.proofs.canonical import Json

_USUAL_PERCENT = 95
_CLAIMS_SHOWN = 3
_HOLDS = {str(cause): cause.words for cause in (*Flag, *Remark)}
_WORDS = _HOLDS | {str(reason): reason.words for reason in Reason}


class Quality(OrgPage):
    needs = {"GET": Capability.ADMINISTER}

    def get(self, request: HttpRequest) -> HttpResponse:
        listing = paged(request, QualityRun.objects.defer("items").order_by("-created_at"))
        outcomes = defaultdict(list)
        for outcome in Outcome.objects.filter(run__in=[run.id for run in listing.rows]).defer("claims"):
            outcomes[outcome.run_id].append(outcome)
        return self.page(
            "quality/runs",
            listing=listing,
            figures={run.id: Figures(outcomes[run.id]) for run in listing.rows},
            answers=LabelledItem.objects.count(),
        )


class RunLive(OrgPage):
    needs = {"POST": Capability.ADMINISTER}

    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            return self.go("quality-run", runs.start(None, actor=self.actor).id)
        except ConflictError as error:
            messages.error(request, error.message)
            return self.go("quality")


class DraftFields(Chains, GradingRules):
    """A draft as the form has it."""


class TryDraft(SpecPage):
    template = "quality/draft"
    spec = DraftFields

    def load(self) -> None:
        self.hints = WEIGHING_HINTS | chain_hints(AGENTS.current().spec)

    def stored(self) -> Json:
        return _as_fields(DraftConfiguration.live())

    def initial(self) -> Json:
        """Start from what is live, or from an earlier draft. A proposed threshold comes in the address."""
        asked = self.request.GET
        earlier = QualityRun.objects.find(asked["from"]).draft if "from" in asked else None
        fields = _as_fields(DraftConfiguration.model_validate(earlier) if earlier else DraftConfiguration.live())
        candidates = {str(threshold): threshold for threshold in thresholds.CANDIDATES}
        if proposed := candidates.get(asked.get("supported", "")):
            fields["thresholds"] = {"supported": proposed, "verified": max(proposed, fields["thresholds"]["verified"])}
        return fields

    def save(self, value: DraftFields) -> HttpResponse:
        grading_rules = GradingRules(**{name: getattr(value, name) for name in GradingRules.model_fields})
        draft = DraftConfiguration(grading_rules=grading_rules, **value.links())
        if draft == DraftConfiguration.live():
            raise InvalidInputError("This is the live configuration. Change something, or run that from Quality.")
        return self.go("quality-run", runs.start(draft, actor=self.actor).id)


class AimForm(Filter):
    stop = forms.FloatField(label="Wrong answers to stop, in percent", min_value=1, max_value=100)


@dataclass(frozen=True)
class MistakeRow:
    pair: Pair
    answer: LabelledAnswer | None
    """None if it has since left the set."""

    @property
    def claims(self) -> list[tuple[str, str, str]]:
        """The claims that stopped it, or that would have had to. Each is its words, its grade and why."""
        if self.answer is None:
            return []
        is_newly_shown = self.pair.is_changed and self.pair.latest.is_shown
        outcome = self.pair.live if is_newly_shown else self.pair.latest
        chosen = []
        for start, end, grade, cause in outcome.claims:
            if outcome.is_shown:
                is_relevant = any(start < error.end and error.start < end for error in self.answer.unsupported_spans)
            else:
                is_relevant = not Grade(grade).passes or cause in _HOLDS
            if is_relevant:
                chosen.append((self.answer.response[start:end], grade, _WORDS[cause]))
        return chosen[:_CLAIMS_SHOWN]


class _OneRun(OrgPage):
    def load(self, run_id: UUID) -> None:
        self.run = QualityRun.objects.find(run_id)

    def draft_changes(self) -> list[Any]:
        if self.run.draft is None:
            return []
        live = runs.live_then(self.run)
        draft = DraftConfiguration.model_validate(self.run.draft)
        return list(differences(_as_fields(live), _as_fields(draft)))

    def figures(self) -> Figures:
        return Figures(list(Outcome.objects.filter(run=self.run).order_by("pk")))


class RunPage(_OneRun):
    needs = {"GET": Capability.ADMINISTER}

    def get(self, request: HttpRequest) -> HttpResponse:
        run = self.run
        shown = {"run": run, "names": names_of([run.asked_by]), "differences": self.draft_changes()}
        if run.status == QualityRun.Status.RUNNING:
            return self.page("quality/running", **shown)
        figures = self.figures()
        listing = paged(request, figures.notable)
        answers = labelled.answers_of(list(LabelledItem.objects.filter(pk__in=[pair.item for pair in listing.rows])))
        aim = AimForm({"stop": request.GET.get("stop") or _USUAL_PERCENT})
        least = aim.cleaned_data["stop"] / 100 if aim.is_valid() else None
        estimates = figures.estimates
        measured = DraftConfiguration.model_validate(run.draft) if run.draft else runs.live_then(run)
        present = measured.grading_rules.thresholds.supported
        proposal = thresholds.proposal(estimates, least, present) if least else None
        return self.page(
            "quality/run",
            **shown,
            figures=figures,
            unlabelled=run.graded - len(figures.pairs) - figures.unmeasured,
            listing=listing,
            rows=[MistakeRow(pair, answers.get(pair.item)) for pair in listing.rows],
            aim=aim,
            estimates=estimates,
            proposal=proposal,
            is_uncertain=bool(proposal and least and proposal.wrong_stopped.low < least),
            threshold=present,
            not_publishable=runs.why_not_publishable(run),
        )


class Stop(_OneRun):
    needs = {"POST": Capability.ADMINISTER}

    def post(self, request: HttpRequest) -> HttpResponse:
        runs.stop(self.run.id)
        return self.go("quality-run", self.run.id)


class Publish(_OneRun, FormPage):
    needs = ADMINS_ONLY
    template = "quality/publish"

    def context(self) -> dict[str, Any]:
        return {"run": self.run, "changes": self.draft_changes(), "figures": self.figures()}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        runs.publish(self.run.id, actor=self.actor)
        return self.go("quality-run", self.run.id, saying="The draft is live. Old records keep their grades.")


def _as_fields(draft: DraftConfiguration) -> Json:
    return draft.grading_rules.model_dump(mode="json") | Chains.fields_for(draft.extractors, draft.graders)
