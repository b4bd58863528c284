"""Agents: the two fallback chains, and the presets and prompts that they name."""

from collections.abc import Sequence
from typing import Any, Self

from django.http import HttpRequest, HttpResponse
from pydantic import Field, create_model

from claims import preset_health
from claims.config import AGENTS, Agents, Link, Prompt, installed_graders
from claims.console.presets import failed_last_test, publish_agents, start_test
from connectors.llm.presets import Preset
from orgs import availability
from orgs.console.form_pages import FormPage, SpecPage, saved
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.console.spec_fields import Hint
from orgs.organizations import org_lock
from orgs.roles import Capability
from orgs.secrets import forget_unused_secrets
from truthlock.core.errors import ConflictError, NotFoundError
from truthlock.core.schema import FieldError, Identifier, Spec, parse
from truthlock.core.wiring import wiring

_TYPE = "type:"
"""Marks a type of grader, as a choice among the presets. No preset can have such a name."""
_PRESET_HINTS = {
    "value": Hint("Model"),
    "type": Hint(
        "Provider", choices={"openai": "OpenAI, or a compatible server", "anthropic": "Anthropic", "bedrock": "Bedrock"}
    ),
    "url": Hint(help="Leave it blank for the provider's own."),
    "api_key": Hint(help="Name a secret here, and give its value below.", placeholder="${NAME}"),
    "aws": Hint("Sign with AWS keys", "For Bedrock, in place of an API key."),
    "access_key_id": Hint(placeholder="${NAME}"),
    "secret_access_key": Hint(placeholder="${NAME}"),
    "region": Hint(help="For Bedrock."),
    "seed": Hint(help="For OpenAI."),
    "effort": Hint(help="Of a reasoning model, such as low."),
    "pin_ids": Hint("Pin passage ids in the schema", "Keeps a small local model from looping.", last=True),
    "max_input_characters": Hint(help="Required for a server of your own. Blank is 400,000 for the large providers."),
    "timeout": Hint("Timeout in seconds"),
    "concurrency": Hint("Calls at once"),
    "prices": Hint("Count its cost", "The price of a million tokens, in the currency that you count in."),
}
_PARTS: dict[str, tuple[Any, dict[str, Hint]]] = {
    "preset": (Preset, _PRESET_HINTS),
    "prompt": (Prompt, {"value": Hint("Instructions", "Added to TruthLock's own instructions.", lines=10)}),
}


class LinkFields(Spec):
    """A link as the form has it: one choice of agent, which is blank for the local one."""

    preset: str | None = None
    prompt: Identifier | None = None

    @classmethod
    def of(cls, link: Link) -> Self:
        """Only those of the link's fields that this kind of step has are kept."""
        agent = link.preset if link.type in (None, "local") else f"{_TYPE}{link.type}"
        return cls.model_validate(link.model_dump(include=set(cls.model_fields)) | {"preset": agent})

    def as_link(self) -> dict[str, Any]:
        if self.preset and not self.preset.startswith(_TYPE):
            return self.model_dump()
        return self.model_dump() | {"type": (self.preset or "local").removeprefix(_TYPE), "preset": None}


class GraderStep(LinkFields):
    escalate_below: float | None = Field(None, gt=0, le=1)


class Chains(Spec):
    extractors: tuple[LinkFields, ...] = Field(min_length=1, max_length=5)
    graders: tuple[GraderStep, ...] = Field(min_length=1, max_length=5)

    @staticmethod
    def fields_for(extractors: Sequence[Link], graders: Sequence[Link]) -> dict[str, Any]:
        return {
            "extractors": [LinkFields.of(link).model_dump() for link in extractors],
            "graders": [GraderStep.of(link).model_dump() for link in graders],
        }

    def links(self) -> dict[str, Any]:
        return {name: self._links_of(name) for name in Chains.model_fields}

    def _links_of(self, chain: str) -> tuple[Link, ...]:
        steps = getattr(self, chain)
        return tuple(parse(Link, step.as_link(), at=(chain, place)) for place, step in enumerate(steps))


def chain_hints(agents: Agents) -> dict[str, Hint]:
    presets = {name: name for name in agents.presets}
    types = {f"{_TYPE}{name}": specialty.label for name, specialty in wiring().SPECIALISTS.items()}
    types |= {f"{_TYPE}{name}": name for name in installed_graders()}
    return {
        "extractors": Hint(help="They split an answer into claims.", placeholder="fallback"),
        "graders": Hint(help="They weigh each claim against its evidence.", placeholder="fallback"),
        "preset": Hint("Agent", choices=presets, placeholder="Local"),
        ".graders.preset": Hint("Agent", choices=types | presets, placeholder="Local"),
        "escalate_below": Hint(help="A claim that does not pass with this much support goes to the next grader."),
        "prompt": Hint(choices={name: name for name in agents.prompts}),
    }


def _stored_parts(part: str, name: str | None = None) -> dict[str, Any]:
    """Return the presets or the prompts, which must include the named one."""
    parts: dict[str, Any] = AGENTS.current().spec.model_dump(mode="json")[f"{part}s"]
    if name is not None and name not in parts:
        raise NotFoundError(f"There is no such {part}.")
    return parts


class AgentsPage(OrgPage):
    needs = {"GET": Capability.ADMINISTER}

    def get(self, request: HttpRequest) -> HttpResponse:
        agents = AGENTS.current().spec
        chains = {"Extractors": agents.extractors, "Graders": agents.graders}
        # As lists, since a template would take a preset named `items` for the dictionary's method.
        named = {"presets": list(agents.presets.items()), "prompts": list(agents.prompts.items())}
        failed = failed_last_test()
        return self.page(
            "agents/show", chains=chains, outages=preset_health.failing_presets(), failed_tests=failed, **named
        )


class EditChains(SpecPage):
    template = "agents/chains"
    spec = Chains

    def load(self) -> None:
        self.hints = chain_hints(AGENTS.current().spec)

    def stored(self) -> dict[str, Any]:
        agents = AGENTS.current().spec
        return Chains.fields_for(agents.extractors, agents.graders)

    def save(self, value: Chains) -> HttpResponse:
        return self.go("agents", saying=saved(publish_agents(value.links(), self.actor)))


class EditPart(SpecPage):
    """A preset or a prompt."""

    template = "agents/part"

    def load(self, part: str, name: str | None = None) -> None:
        _stored_parts(part, name)
        kind, hints = _PARTS[part]
        self.part = part
        self.name = name
        self.spec = create_model("Named", __base__=Spec, name=(Identifier, ...), value=(kind, ...))
        self.hints = hints | {"name": Hint(help="Letters, digits and hyphens.", readonly=bool(name))}
        self.takes_secrets = part == "preset"

    def stored(self) -> dict[str, Any]:
        return {"name": self.name, "value": _stored_parts(self.part, self.name)[self.name]} if self.name else {}

    def context(self) -> dict[str, Any]:
        return {"part": self.part, "name": self.name, "removal": f"remove-{self.part}"}

    def save(self, value: Any) -> HttpResponse:
        parts = _stored_parts(self.part)
        if not self.name and value.name in parts:
            raise FieldError(("name",), f"another {self.part} has this name")
        if isinstance(value.value, Preset):
            value.value.require_limit(at=("value",))
        is_new = publish_agents({f"{self.part}s": parts | {self.name or value.name: value.value}}, self.actor)
        if self.part == "prompt":
            return self.go("agents", saying=self.saved(is_new))
        start_test(self.name or value.name, self.actor)
        return self.go("preset-health", self.name or value.name, saying=self.saved(is_new))


class RemovePart(FormPage):
    needs = ADMINS_ONLY
    template = "agents/remove"

    def load(self, part: str, name: str) -> None:
        _stored_parts(part, name)
        self.part = part
        self.name = name

    def context(self) -> dict[str, Any]:
        return {"part": self.part, "name": self.name}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        with org_lock():
            agents = AGENTS.current().spec
            if any(getattr(link, self.part) == self.name for link in (*agents.extractors, *agents.graders)):
                raise ConflictError(f"A chain uses this {self.part}. Take it out of the chain first.", code="in_use")
            kept = {name: spec for name, spec in _stored_parts(self.part).items() if name != self.name}
            publish_agents({f"{self.part}s": kept}, self.actor)
            forget_unused_secrets()
            if self.part == "preset":  # A later one of the same name starts afresh.
                availability.report_success(preset_health.dependency(self.name))
        return self.go("agents", saying=f"The {self.part} is removed.")
