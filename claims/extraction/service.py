"""The first stage: an answer becomes claims."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.conf import settings
from django.utils.module_loading import import_string

from claims.config import Agents
from claims.extraction.base import Answer, ExtractedClaim, Extractor
from claims.extraction.coverage import add_missed_claims, listed_claims
from claims.extraction.local import LocalExtractor
from claims.extraction.segments import read_segments
from claims.taxonomy import Taxonomy
from connectors.llm.agent_spec import AgentSpec
from connectors.llm.usage import Call, Usage, metered
from truthlock.core.errors import AgentError
from truthlock.core.stages import Stage, timed
from truthlock.core.wiring import wiring


@dataclass(frozen=True)
class Extraction:
    drafts: list[ExtractedClaim]
    agent: int | None
    """Which of the chain made them, or None if the caller listed them."""
    failures: Mapping[int, AgentError] = field(default_factory=dict)
    """By the place in the chain of each extractor that failed."""
    calls: tuple[Call, ...] = ()

    @property
    def failure(self) -> AgentError | None:
        """Set if the whole chain failed. The drafts are then the answer's sentences, and are all refused."""
        return self.failures[max(self.failures)] if self.failures and self.agent is None else None

    @property
    def usage(self) -> Usage:
        return Usage.total(call.usage for call in self.calls)


def local_extractor(spec: AgentSpec) -> Extractor:
    return LocalExtractor()


def extractor_chain(agents: Agents) -> list[Extractor]:
    return [import_string(wiring().EXTRACTORS[spec.type])(spec) for spec in agents.specs(agents.extractors)]


@timed(Stage.EXTRACT)
def extract(
    answer: Answer, *, listed: Sequence[str] | None, taxonomy: Taxonomy, chain: Sequence[Extractor]
) -> Extraction:
    """Whoever makes the claims, code then checks that they account for the whole answer."""

    def checked(drafts: Sequence[ExtractedClaim]) -> list[ExtractedClaim]:
        return add_missed_claims(answer, drafts, taxonomy)

    segments = read_segments(answer.response)
    settings.LIMITS.check("claims", len(segments))
    # Each row of a table repeats its header, so the claims can be far longer than the response.
    settings.LIMITS.check("claim_characters", sum(len(segment.text) for segment in segments))
    if listed is not None:
        return Extraction(checked(listed_claims(answer.response, listed, taxonomy=taxonomy)), None)
    failures = {}
    with metered() as calls:
        for place, extractor in enumerate(chain):
            try:
                drafts = extractor.extract(answer, taxonomy)
            except AgentError as error:
                failures[place] = error
            else:
                return Extraction(checked(drafts), place, failures, tuple(calls))
    return Extraction(checked([]), None, failures, tuple(calls))
