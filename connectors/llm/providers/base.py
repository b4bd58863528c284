"""What a provider is: the shape of its requests and replies. The client does the sending."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any, Protocol

import httpx
from pydantic import BeforeValidator, Field

from connectors.llm.fallbacks import RequestFallbacks
from connectors.llm.presets import Preset
from truthlock.proofs.canonical import Json

Reveal = Callable[[str], str]
"""Turns a `${NAME}` into its secret."""

Tokens = Annotated[int, BeforeValidator(lambda value: value or 0), Field(ge=0, lt=2**40)]


@dataclass(frozen=True)
class Prompt:
    instructions: str
    data: str
    schema: Json


@dataclass(frozen=True)
class ProviderRequest:
    url: str
    body: Json
    parameters: Mapping[str, Any]
    """Those in the body that steer the model, for the record."""


class Ending(Enum):
    """Why the model stopped writing."""

    WHOLE = auto()
    CUT_OFF = auto()
    DECLINED = auto()
    """By the model, or by its provider's filter."""
    OTHER = auto()


@dataclass(frozen=True)
class Completion:
    text: str
    ending: Ending
    input_tokens: int
    output_tokens: int
    model: str | None = None


class Provider(Protocol):
    def request(self, preset: Preset, question: Prompt, fallbacks: RequestFallbacks) -> ProviderRequest: ...

    def headers(self, preset: Preset, url: str, body: bytes, reveal: Reveal) -> dict[str, str]: ...

    def completion(self, body: bytes) -> Completion:
        """Read a successful reply, or raise ValueError."""


def endpoint(base: str, path: str) -> str:
    """Extend a URL's path, and keep its query: Azure names its API's version there."""
    url = httpx.URL(base)
    stem, mark, query = url.raw_path.partition(b"?")
    return str(url.copy_with(raw_path=stem.rstrip(b"/").removesuffix(path.encode()) + path.encode() + mark + query))


def given(**members: Any) -> Json:
    return {name: value for name, value in members.items() if value is not None and value != {}}
