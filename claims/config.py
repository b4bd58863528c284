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
from truthlock.core.wiring import wiring

Prompt = Annotated[SomeText, Field(max_length=20_000), AfterValidator(without_secrets)]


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

    @property
    def is_specialist(self) -> bool:
        return self.type in wiring().SPECIALISTS

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        allowed_types = (None,) if self.preset else ("local", *wiring().SPECIALISTS, *installed_graders())
        if self.type not in allowed_types:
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
            for position, link in enumerate(links):
                if link.preset and link.preset not in self.presets:
                    raise FieldError((chain, position, "preset"), f"there is no preset {link.preset!r}")
                if link.prompt and link.prompt not in self.prompts:
                    raise FieldError((chain, position, "prompt"), f"there is no prompt {link.prompt!r}")
        return self

    @model_validator(mode="after")
    def _check_roles(self) -> Self:
        for position, link in enumerate(self.extractors):
            if link.type not in (None, "local"):
                raise FieldError(("extractors",), f"{{type: {link.type}}} is a grader, and extracts nothing")
            if link.escalate_below:
                raise FieldError(("extractors", position, "escalate_below"), "only a grader escalates")
        last = max((position for position, link in enumerate(self.graders) if not link.is_specialist), default=0)
        for position, link in enumerate(self.graders):
            if link.escalate_below and (position >= last or link.is_specialist):
                raise FieldError(("graders", position, "escalate_below"), "no later grader would take these claims")
        if all(link.is_specialist for link in self.graders):
            subjects = " or ".join(specialty.subject for specialty in wiring().SPECIALISTS.values())
            raise FieldError(("graders",), f"add {{type: local}} or an LLM, for claims that are not about {subjects}")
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
