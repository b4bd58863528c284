"""The types that an organization sorts claims into."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from truthlock.core.schema import Spec, matching


class ClaimType(Spec):
    name: Annotated[
        str, Field(max_length=50), *matching("[a-z][a-z0-9_-]*", "use lower-case letters, digits and hyphens")
    ]
    description: str = ""
    verifiable: bool = True
    keywords: tuple[str, ...] = ()
    """The local extractor gives this type to a claim that holds one of these words."""


DEFAULT_TYPES = (
    ClaimType(name="fact", description="A statement that is true or false."),
    ClaimType(name="specification", description="A measurement, limit, price, date or identifier."),
    ClaimType(name="procedure", description="An instruction, a prohibition or a step."),
    ClaimType(name="opinion", description="A matter of taste that states no fact.", verifiable=False),
    ClaimType(name="conversation", description="A greeting, apology, question or offer of help.", verifiable=False),
    ClaimType(name="creative", description="A request for a story, a poem or other fiction.", verifiable=False),
)


class Taxonomy(Spec):
    types: tuple[ClaimType, ...] = DEFAULT_TYPES

    @model_validator(mode="after")
    def _check(self) -> Self:
        names = [claim_type.name for claim_type in self.types]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"the claim type {repeated[0]} is listed twice")
        if not any(claim_type.verifiable for claim_type in self.types):
            raise ValueError("at least one claim type must be verifiable")
        return self

    @property
    def fallback(self) -> str:
        """The type of a claim that must be scored and fits no other."""
        return next(claim_type.name for claim_type in self.types if claim_type.verifiable)

    def is_scored(self, type_name: str) -> bool:
        """Only a type that is listed as non-verifiable escapes grading."""
        return not any(claim_type.name == type_name and not claim_type.verifiable for claim_type in self.types)
