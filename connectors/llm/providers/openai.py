"""Chat Completions, as OpenAI, Azure, llama.cpp, vLLM, Ollama and many others serve it."""

from pydantic import BaseModel, Field

from connectors.llm.fallbacks import RequestFallbacks
from connectors.llm.presets import Preset
from connectors.llm.providers.base import Completion, Ending, Prompt, ProviderRequest, Reveal, Tokens, endpoint, given

_ENDINGS = {
    "stop": Ending.WHOLE,
    "eos": Ending.WHOLE,
    "length": Ending.CUT_OFF,
    "model_length": Ending.CUT_OFF,
    "content_filter": Ending.DECLINED,
}


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    """Mistral's reasoning models give a list, with their thinking in parts of its own."""
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None

    @property
    def ending(self) -> Ending:
        if self.message.refusal:
            return Ending.DECLINED
        reason = (self.finish_reason or "stop").partition(":")[0]  # Gemini adds its filter's name after a colon.
        return _ENDINGS.get(reason, Ending.OTHER)


class _Usage(BaseModel):
    prompt_tokens: Tokens = 0
    completion_tokens: Tokens = 0
    total_tokens: Tokens = 0

    @property
    def output_tokens(self) -> int:
        """xAI bills reasoning as output, but counts it only in the total."""
        return max(self.completion_tokens, self.total_tokens - self.prompt_tokens)


class _Reply(BaseModel):
    choices: list[_Choice] = Field(min_length=1, max_length=1)
    usage: _Usage | None = None
    model: str | None = None


class OpenAi:
    def request(self, preset: Preset, question: Prompt, fallbacks: RequestFallbacks) -> ProviderRequest:
        parameters = given(
            model=preset.model,
            temperature=None if fallbacks.no_temperature else 0,
            seed=preset.seed,
            reasoning_effort=preset.effort,
        )
        limit_name = "max_completion_tokens" if fallbacks.renamed_limit else "max_tokens"
        parameters[limit_name] = preset.max_tokens
        form = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": question.schema}}
        body = parameters | given(
            messages=[{"role": "system", "content": question.instructions}, {"role": "user", "content": question.data}],
            response_format=None if fallbacks.no_schema else form,
        )
        url = endpoint(preset.url or "https://api.openai.com/v1", "/chat/completions")
        return ProviderRequest(url, body, parameters)

    def headers(self, preset: Preset, url: str, body: bytes, reveal: Reveal) -> dict[str, str]:
        return {"Authorization": f"Bearer {reveal(preset.api_key)}"} if preset.api_key else {}

    def completion(self, body: bytes) -> Completion:
        reply = _Reply.model_validate_json(body)
        choice = reply.choices[0]
        usage = reply.usage or _Usage()
        return Completion(choice.message.text, choice.ending, usage.prompt_tokens, usage.output_tokens, reply.model)
