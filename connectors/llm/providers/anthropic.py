"""Anthropic's Messages API."""

from pydantic import BaseModel

from connectors.llm.fallbacks import RequestFallbacks
from connectors.llm.presets import Preset
from connectors.llm.providers.base import Completion, Ending, Prompt, ProviderRequest, Reveal, Tokens, endpoint, given

_ENDINGS: dict[str | None, Ending] = {
    "end_turn": Ending.WHOLE,
    "max_tokens": Ending.CUT_OFF,
    "model_context_window_exceeded": Ending.CUT_OFF,
    "refusal": Ending.DECLINED,
}


class _Block(BaseModel):
    type: str
    text: str = ""


class _Usage(BaseModel):
    input_tokens: Tokens = 0
    cache_creation_input_tokens: Tokens = 0
    cache_read_input_tokens: Tokens = 0
    output_tokens: Tokens = 0


class _Reply(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage = _Usage()
    model: str | None = None


class Anthropic:
    def request(self, preset: Preset, question: Prompt, fallbacks: RequestFallbacks) -> ProviderRequest:
        parameters = given(
            model=preset.model, max_tokens=preset.max_tokens, temperature=None if fallbacks.no_temperature else 0
        )
        form = None if fallbacks.no_schema else {"type": "json_schema", "schema": question.schema}
        body = parameters | given(
            system=question.instructions,
            messages=[{"role": "user", "content": question.data}],
            output_config=given(format=form, effort=preset.effort),
        )
        url = endpoint(preset.url or "https://api.anthropic.com/v1", "/messages")
        return ProviderRequest(url, body, parameters | given(effort=preset.effort))

    def headers(self, preset: Preset, url: str, body: bytes, reveal: Reveal) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": reveal(preset.api_key)} if preset.api_key else {})

    def completion(self, body: bytes) -> Completion:
        reply = _Reply.model_validate_json(body)
        text = "".join(block.text for block in reply.content if block.type == "text")
        usage = reply.usage
        read = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
        return Completion(text, _ENDINGS.get(reply.stop_reason, Ending.OTHER), read, usage.output_tokens, reply.model)
