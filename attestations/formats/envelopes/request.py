"""gtv's request to verify a claim."""

from typing import Literal

from pydantic import Field

from claims.submission import Submission
from hierarchies.applicability import Scope
from truthlock.core.schema import AnyText, SomeText, Spec
from truthlock.proofs.envelopes import LONGEST_CLAIM, MOST_SOURCES

DOMAIN = "domain"
"""The name in a scope, and in a source's `applies_to`, that holds gtv's domain."""

Domain = Literal["physics", "math", "cs", "astronomy", "materials", "general"]


class Presentation(Spec):
    domain: Domain = Field("general", description="Noted in the graph, unless the record was graded for a domain.")
    min_confidence: float = Field(
        0.8, ge=0, le=1, description="Below this, a claim that passes is UNVERIFIED. 0.5 admits `supported` too."
    )


class ClaimRequest(Presentation):
    domain: Domain = Field(
        "general", description="Leaves out the sources whose `applies_to` names other domains. `general` asks all."
    )
    claim: SomeText = Field(max_length=LONGEST_CLAIM, description="One statement.")
    context: AnyText | None = Field(
        None, max_length=8_000, description="The question that the claim answers. It is never evidence."
    )
    max_sources: int = Field(5, ge=1, le=MOST_SOURCES, description="The most passages to show. All are weighed.")

    @property
    def domain_scope(self) -> Scope:
        return {} if self.domain == "general" else {DOMAIN: self.domain}

    def submission(self) -> Submission:
        return Submission(response=self.claim, question=self.context, scope=self.domain_scope)
