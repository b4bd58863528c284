"""Which extractor and which graders made a record, and which failed, as the API shows them."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import BaseModel, Field

from attestations.models import Attestation
from claims.texts import Texts
from truthlock.core.leaf_types import ClaimJson, ExtractionJson
from truthlock.core.reasons import Reason
from truthlock.proofs.canonical import Json


class Agent(BaseModel):
    name: str = Field(description="For an LLM, its preset's name.")
    kind: Literal["local", "llm"]
    models: list[str]

    @classmethod
    def that_answered(cls, chain: Sequence[Json], place: int | None) -> Self | None:
        return None if place is None else cls.model_validate(chain[place])


class AgentFailure(BaseModel):
    agent: Agent
    reason: Reason
    explanation: str | None

    @classmethod
    def all_in(cls, signed: ClaimJson | ExtractionJson, chain: Sequence[Json], texts: Texts) -> list[Self]:
        return [
            cls(
                agent=Agent.model_validate(chain[failure["agent"]]),
                reason=failure["reason"],
                explanation=texts.get(failure["explanation"]),
            )
            for failure in signed.get("failures", ())
        ]


def grader_chains(head: Attestation) -> dict[str, list[Json]]:
    """Return the chain that was in use for each `graded_in`. A refresh may have graded some claims with another."""
    chains = {str(head.id): head.header["grading"]["chain"]}
    if earlier := {leaf["graded_in"] for leaf in head.claims} - chains.keys():
        rows = Attestation.objects.filter(pk__in=earlier).values_list("pk", "leaves__0__grading__chain")
        chains |= {str(attestation_id): chain for attestation_id, chain in rows}
    return chains
