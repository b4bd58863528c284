"""What an extractor or a grader is built from."""

from dataclasses import dataclass

from connectors.llm.presets import Preset


@dataclass(frozen=True)
class AgentSpec:
    """A link of a chain, with its preset and prompt looked up."""

    name: str = "local"
    preset: Preset | None = None
    prompt: str = ""
    escalate_below: float | None = None

    @property
    def type(self) -> str:
        return self.preset.type if self.preset else self.name
