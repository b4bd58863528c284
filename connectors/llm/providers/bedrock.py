"""Amazon Bedrock's Converse API.

botocore only signs. No session is made, so it never looks for the server's own credentials or opens a connection.
"""

import json
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from connectors.llm.fallbacks import RequestFallbacks
from connectors.llm.presets import Preset
from connectors.llm.providers.base import Completion, Ending, Prompt, ProviderRequest, Reveal, Tokens, endpoint, given

_ENDINGS = {
    "end_turn": Ending.WHOLE,
    "max_tokens": Ending.CUT_OFF,
    "model_context_window_exceeded": Ending.CUT_OFF,
    "content_filtered": Ending.DECLINED,
    "guardrail_intervened": Ending.DECLINED,
    "refusal": Ending.DECLINED,
}


class _Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Block(_Camel):
    text: str = ""


class _Message(_Camel):
    content: list[_Block]


class _Output(_Camel):
    message: _Message


class _Usage(_Camel):
    input_tokens: Tokens = 0
    cache_read_input_tokens: Tokens = 0
    cache_write_input_tokens: Tokens = 0
    output_tokens: Tokens = 0


class _Reply(_Camel):
    output: _Output
    stop_reason: str
    usage: _Usage = _Usage()


class Bedrock:
    def request(self, preset: Preset, question: Prompt, fallbacks: RequestFallbacks) -> ProviderRequest:
        inference = given(maxTokens=preset.max_tokens, temperature=None if fallbacks.no_temperature else 0)
        structure = {"jsonSchema": {"name": "reply", "schema": json.dumps(question.schema)}}
        form = None if fallbacks.no_schema else {"type": "json_schema", "structure": structure}
        body = given(
            system=[{"text": question.instructions}],
            messages=[{"role": "user", "content": [{"text": question.data}]}],
            inferenceConfig=inference,
            outputConfig=given(textFormat=form, effort=preset.effort),
        )
        base = preset.url or f"https://bedrock-runtime.{preset.region}.amazonaws.com"
        url = endpoint(base, f"/model/{quote(preset.model, safe='')}/converse")
        return ProviderRequest(url, body, inference | given(model=preset.model, effort=preset.effort))

    def headers(self, preset: Preset, url: str, body: bytes, reveal: Reveal) -> dict[str, str]:
        if preset.aws is None:
            return {"Authorization": f"Bearer {reveal(preset.api_key or '')}"}
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.credentials import Credentials

        keys = preset.aws
        request = AWSRequest("POST", url, data=body)
        token = reveal(keys.session_token) if keys.session_token else None
        credentials = Credentials(reveal(keys.access_key_id), reveal(keys.secret_access_key), token)
        SigV4Auth(credentials, "bedrock", preset.region or "").add_auth(request)
        return dict(request.headers.items())

    def completion(self, body: bytes) -> Completion:
        reply = _Reply.model_validate_json(body)
        text = "".join(block.text for block in reply.output.message.content)
        usage = reply.usage
        read = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_write_input_tokens
        return Completion(text, _ENDINGS.get(reply.stop_reason, Ending.OTHER), read, usage.output_tokens)
