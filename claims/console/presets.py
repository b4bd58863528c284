"""An LLM grader in two minutes: connect one, see it grade a sample, and put it in the chain."""

import secrets
from dataclasses import dataclass
from itertools import count
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from claims import preset_health
from claims.config import AGENTS, Agents, Link
from connectors.llm.presets import Preset
from orgs.console.form_pages import FormPage, saved
from orgs.console.forms import Form
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.jobs import watched_jobs
from orgs.models import WatchedJob
from orgs.organizations import org_lock
from orgs.roles import Actor, Capability
from orgs.secrets import set_secrets
from truthlock.core.errors import NotFoundError
from truthlock.core.schema import parse
from truthlock.proofs.canonical import Json

TRY_PRESET = "try_preset"
ESCALATE_BELOW = 0.9
"""The setting that docs/reference/accuracy.md measures."""


@dataclass(frozen=True)
class ProviderChoice:
    label: str
    type: str
    model: str
    url: str | None = None


PROVIDERS = {
    "anthropic": ProviderChoice("Anthropic", "anthropic", "claude-sonnet-4-6"),
    "openai": ProviderChoice("OpenAI", "openai", "gpt-4.1"),
    "gemini": ProviderChoice(
        "Google Gemini", "openai", "gemini-flash-latest", "https://generativelanguage.googleapis.com/v1beta/openai"
    ),
    "mistral": ProviderChoice("Mistral", "openai", "mistral-large-latest", "https://api.mistral.ai/v1"),
}


def publish_agents(changes: dict[str, Any], actor: Actor) -> bool:
    return AGENTS.publish(parse(Agents, AGENTS.current().spec.model_dump() | changes), actor=actor)


def start_test(name: str, actor: Actor) -> None:
    watched_jobs.start(TRY_PRESET, name, actor=actor, interactive=True)


def last_test(name: str) -> WatchedJob | None:
    return WatchedJob.objects.filter(kind=TRY_PRESET, subject=name).order_by("-created_at").first()


def failed_last_test() -> list[str]:
    tests = WatchedJob.objects.filter(kind=TRY_PRESET).order_by("created_at")
    latest = dict(tests.values_list("subject", "status"))
    return [name for name, status in latest.items() if status == "failed"]


class ProviderForm(Form):
    provider = forms.ChoiceField(
        choices=lambda: [(name, f"{provider.label} ({provider.model})") for name, provider in PROVIDERS.items()],
        widget=forms.RadioSelect,
    )
    key = forms.CharField(
        label="API key",
        max_length=2_000,
        help_text="It is stored encrypted, and never shown again.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )
    model = forms.CharField(label="Another model (optional)", required=False, help_text="The provider's id for it.")


class ConnectLlm(FormPage):
    needs = ADMINS_ONLY
    template = "agents/connect"
    form_class = ProviderForm

    def save(self, data: dict[str, Any]) -> HttpResponse:
        provider = PROVIDERS[data["provider"]]
        secret = f"{data['provider']}_KEY_{secrets.token_hex(3)}".upper()
        given = {"type": provider.type, "url": provider.url, "model": data["model"] or provider.model}
        preset = parse(Preset, given | {"api_key": f"${{{secret}}}"})
        with org_lock():
            presets = AGENTS.current().spec.presets
            names = (data["provider"] if number == 1 else f"{data['provider']}-{number}" for number in count(1))
            name = next(name for name in names if name not in presets)
            set_secrets({secret: data["key"]}, actor=self.actor)
            publish_agents({"presets": presets | {name: preset}}, self.actor)
            start_test(name, self.actor)
        return self.go("preset-health", name)


class UseForm(Form):
    way = forms.ChoiceField(
        label="Grade with it",
        initial="escalate",
        widget=forms.RadioSelect,
        choices=[
            ("escalate", "Only the claims that the local grader is unsure of. This costs less."),
            ("first", "Every claim. The local grader takes over when it fails."),
        ],
    )


class _OnePreset(OrgPage):
    def load(self, name: str) -> None:
        self.name = name
        self.agents = AGENTS.current().spec
        if name not in self.agents.presets:
            raise NotFoundError("There is no such preset.")


class PresetPage(_OnePreset, FormPage):
    needs = ADMINS_ONLY
    template = "agents/preset"
    form_class = UseForm

    def stored(self) -> Json:
        return AGENTS.current().spec.model_dump(mode="json", include={"graders"})

    def context(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "preset": self.agents.presets[self.name],
            "graders": self.agents.graders,
            "is_grader": any(link.preset == self.name for link in self.agents.graders),
            "outage": preset_health.failing_presets().get(self.name),
            "test": last_test(self.name),
        }

    def save(self, data: dict[str, Any]) -> HttpResponse:
        specialists = [link for link in AGENTS.current().spec.graders if link.is_specialist]
        local_first = [Link(type="local", escalate_below=ESCALATE_BELOW)] if data["way"] == "escalate" else []
        graders = [*specialists, *local_first, Link(preset=self.name), Link(type="local")]
        return self.go("agents", saying=saved(publish_agents({"graders": graders}, self.actor)))


class TestPreset(_OnePreset):
    needs = {"POST": Capability.ADMINISTER}

    def post(self, request: HttpRequest) -> HttpResponse:
        start_test(self.name, self.actor)
        return self.go("preset-health", self.name)
