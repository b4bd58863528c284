"""Builds an organization's graders."""

from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string

from claims.sections import Agents, AgentSpec, installed_graders
from connectors.embedder import LocalEmbedder
from connectors.managed.embedding import CachingEmbedder, embedder, local_embedder
from grading.case import Grader
from grading.chain import Link
from grading.local.grader import LocalGrader
from grading.places.grader import PlaceGrader


@cache
def installed_grader() -> LocalGrader:
    return LocalGrader(CachingEmbedder(local_embedder()), settings.ENTAILMENT_MODEL or "")


def prepare_local_models() -> None:
    """Download and load both models now, or raise ModelUnavailableError."""
    for model in (embedder(), *(link.grader for link in grader_chain(Agents()))):
        if isinstance(model, LocalEmbedder | LocalGrader):
            model.prepare()


def local_grader(spec: AgentSpec) -> Grader:
    return installed_grader()


def place_grader(spec: AgentSpec) -> Grader:
    return PlaceGrader()


def grader_chain(agents: Agents) -> list[Link]:
    return [Link(_build(spec), spec.escalate_below) for spec in agents.specs(agents.graders)]


def _build(spec: AgentSpec) -> Grader:
    built_in = settings.GRADERS.get(spec.type)
    grader: Grader = (import_string(built_in) if built_in else installed_graders()[spec.type].load())(spec)
    return grader
