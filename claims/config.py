"""What an organization configures about claims: their types, and the agents that extract and grade them."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from claims.taxonomy import Taxonomy
from connectors.llm.agent_spec import AgentSpec
from connectors.llm.presets import Preset, without_secrets
from orgs.config import Section
from truthlock.core.schema import FieldError, Identifier, SomeText, Spec

Prompt = Annotated[SomeText, Field(max_length=20_000), AfterValidator(without_secrets)]

PLACES = "places"
"""The grader of claims about street addresses. Wherever it stands in the chain, it takes those and no others."""


@cache
def installed_graders() -> Mapping[str, EntryPoint]:
    """The kinds of grader that other packages add. Each entry point takes an AgentSpec, and returns a Grader."""
    return {entry.name: entry for entry in entry_points(group="truthlock.graders")}


class Link(Spec):
    """One place in a fallback chain: a type, such as `local` or `places`, or a preset and perhaps a prompt."""

    type: str | None = None
    preset: Identifier | None = None
    prompt: Identifier | None = None
    escalate_below: float | None = Field(None, gt=0, le=1)

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.type not in ((None,) if self.preset else ("local", PLACES, *installed_graders())):
            raise ValueError(
                "write {type: local}, or {preset: NAME} for an LLM that is described under presets, "
                "or the type of a grader that a package adds"
            )
        if self.prompt and not self.preset:
            raise FieldError(("prompt",), f"the {self.type} agent takes no prompt")
        return self


class Agents(Spec):
    """Two fallback chains: an agent is tried only when those before it have failed, or have escalated the claim."""

    presets: dict[Identifier, Preset] = {}
    prompts: dict[Identifier, Prompt] = {}
    extractors: tuple[Link, ...] = Field((Link(type="local"),), min_length=1, max_length=5)
    graders: tuple[Link, ...] = Field((Link(type="local"),), min_length=1, max_length=5)

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for chain, links in (("extractors", self.extractors), ("graders", self.graders)):
            for place, link in enumerate(links):
                for key, name, known in (("preset", link.preset, self.presets), ("prompt", link.prompt, self.prompts)):
                    if name and name not in known:
                        raise FieldError((chain, place, key), f"there is no {key} {name!r}")
        return self

    @model_validator(mode="after")
    def _check_roles(self) -> Self:
        for place, link in enumerate(self.extractors):
            if link.type not in (None, "local"):
                raise FieldError(("extractors",), f"{{type: {link.type}}} is a grader, and extracts nothing")
            if link.escalate_below:
                raise FieldError(("extractors", place, "escalate_below"), "only a grader escalates")
        last = max((place for place, link in enumerate(self.graders) if link.type != PLACES), default=0)
        for place, link in enumerate(self.graders):
            if link.escalate_below and (place >= last or link.type == PLACES):
                raise FieldError(("graders", place, "escalate_below"), "no later grader would take these claims")
        if all(link.type == PLACES for link in self.graders):
            raise FieldError(("graders",), "add {type: local} or an LLM, for claims that are not about a place")
        return self

    def specs(self, chain: Sequence[Link]) -> list[AgentSpec]:
        return [
            AgentSpec(
                link.preset or link.type or "local",
                self.presets[link.preset] if link.preset else None,
                self.prompts[link.prompt] if link.prompt else "",
                link.escalate_below,
            )
            for link in chain
        ]


class _AgentsSection(Section[Agents]):
    def check(self, spec: Agents) -> None:
        for name, preset in spec.presets.items():
            preset.require_limit(at=("presets", name))


TAXONOMY = Section("taxonomy", Taxonomy)
AGENTS = _AgentsSection("agents", Agents)
