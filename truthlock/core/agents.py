"""Extractors and graders are agents. Each says exactly what it is, and that goes into every record."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class AgentCard:
    name: str
    kind: Literal["local", "llm"]
    version: str
    """Changes whenever the same input could give another result."""
    models: tuple[str, ...] = ()
    parameters: Mapping[str, str] = field(default_factory=dict)
    """Whatever else decides its results, such as the hash of a prompt or of fitted weights."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"models": list(self.models), "parameters": dict(self.parameters)}
