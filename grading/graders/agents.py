"""Builds an organization's graders."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import cast

from django.conf import settings
from django.utils.module_loading import import_string

from claims.config import Agents, installed_graders
from connectors.inference.embedder import LocalEmbedder
from connectors.inference.embedding import CachingEmbedder, embedder, local_embedder
from connectors.llm.agent_spec import AgentSpec
from grading.case import Case, Grader, Proposal
from grading.graders.chain import ChainedGrader
from grading.graders.local.grader import LocalGrader
from grading.specialists import Specialist, specialists
from truthlock.core.agents import AgentCard
from truthlock.core.errors import ModelUnavailableError
from truthlock.core.wiring import wiring

logger = logging.getLogger(__name__)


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


def grader_chain(agents: Agents) -> list[ChainedGrader]:
    return [ChainedGrader(_build(spec), spec.escalate_below) for spec in agents.specs(agents.graders)]


def _build(spec: AgentSpec) -> Grader | Specialist:
    if specialist := specialists().get(spec.type):
        return specialist
    if built_in := wiring().GRADERS.get(spec.type):
        return cast(Grader, import_string(built_in)(spec))
    try:
        return cast(Grader, installed_graders()[spec.type].load()(spec))
    except Exception:
        logger.exception("The grader %s could not be loaded.", spec.name)
        return _Unloaded(AgentCard(spec.name, "local", "unloaded"))


@dataclass(frozen=True)
class _Unloaded:
    """Holds the place of another package's grader that failed to load, so that the rest of the chain is tried."""

    card: AgentCard

    def grade(self, cases: Sequence[Case]) -> list[Proposal]:
        raise ModelUnavailableError(f"The grader “{self.card.name}” could not be loaded. The error has been logged.")
