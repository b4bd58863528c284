"""The wire formats, by a preset's type."""

from connectors.llm.presets import ProviderName
from connectors.llm.providers.anthropic import Anthropic
from connectors.llm.providers.base import Provider
from connectors.llm.providers.bedrock import Bedrock
from connectors.llm.providers.openai import OpenAi

PROVIDERS: dict[ProviderName, Provider] = {"openai": OpenAi(), "anthropic": Anthropic(), "bedrock": Bedrock()}
