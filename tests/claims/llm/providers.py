"""A loopback server that speaks as each provider does, and a model behind it that a test scripts."""

import json
import threading
from dataclasses import dataclass

PROVIDERS = ("openai", "anthropic", "bedrock")
KEY = "sk-not-a-real-key"
ENVIRON = {"MODEL_KEY": KEY, "AWS_ID": "AKIDEXAMPLE", "AWS_SECRET": "dummy-secret"}
TOKENS = (5000, 100)
STOP_REASONS = {
    "whole": ("stop", "end_turn", "end_turn"),
    "cut": ("length", "max_tokens", "max_tokens"),
    "declined": ("content_filter", "refusal", "content_filtered"),
}


@dataclass
class Cut:
    """Text after which the model ran out of tokens."""

    text: str


@dataclass
class Failure:
    status: int
    message: str = "No."
    retry_after: str = "0"
    code: str | None = None


class Refusal:
    """The model, or a filter on what it writes, stops the reply."""


class Silence:
    """No reply until the client has given up."""


class Model:
    """`script` takes what was asked, and returns JSON, text, or one of the classes above."""

    def __init__(self, provider, server, script):
        self.provider = provider
        self.server = server
        self.script = script
        self.tokens = TOKENS
        server.answer = self._answer

    def preset(self, **more):
        preset = {"type": self.provider, "model": "model-1", "url": self.server.url, "api_key": "${MODEL_KEY}"}
        preset |= {"region": "eu-west-1"} if self.provider == "bedrock" else {}
        return (
            preset | {"attempts": 2, "max_input_characters": 400_000, "prices": {"input": "3", "output": "15"}} | more
        )

    @property
    def requests(self):
        return self.server.requests

    def instructions(self, request):
        body = request.json
        if self.provider == "openai":
            return body["messages"][0]["content"]
        return body["system"] if self.provider == "anthropic" else body["system"][0]["text"]

    def asked(self, request):
        content = request.json["messages"][-1]["content"]
        return json.loads(content[0]["text"] if self.provider == "bedrock" else content)

    def _answer(self, request):
        said = self.script(self.asked(request))
        if isinstance(said, Silence):
            threading.Event().wait(3)
            said = Failure(504)
        if isinstance(said, Failure):
            error = {"message": said.message, "code": said.code}
            body = error if self.provider == "bedrock" else {"error": error}
            return said.status, body, {"Retry-After": said.retry_after}
        if isinstance(said, Refusal):
            return 200, self._body("", "declined")
        if isinstance(said, Cut):
            return 200, self._body(said.text, "cut")
        return 200, self._body(said if isinstance(said, str) else json.dumps(said), "whole")

    def _body(self, text, ending):
        read, written = self.tokens
        stop = STOP_REASONS[ending][PROVIDERS.index(self.provider)]
        return {
            "openai": {
                "model": "model-1-0301",
                "choices": [{"message": {"content": text}, "finish_reason": stop}],
                "usage": {"prompt_tokens": read, "completion_tokens": written},
            },
            "anthropic": {
                "model": "model-1-0301",
                "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
                "stop_reason": stop,
                "usage": {"input_tokens": read, "output_tokens": written, "cache_read_input_tokens": None},
            },
            "bedrock": {
                "output": {"message": {"role": "assistant", "content": [{"text": text}]}},
                "stopReason": stop,
                "usage": {"inputTokens": read, "outputTokens": written},
            },
        }[self.provider]


def literal_verdict(asked):
    """A grader's whole reply. It verifies each claim that a passage repeats."""
    return {"request_id": asked["request_id"], "verdicts": [verdict_on(claim, asked) for claim in asked["claims"]]}


def verdict_on(claim, asked, quote=None):
    """Verify one of `asked["claims"]` by each of its passages that has the quote: by default, the claim's own text."""
    quote = quote or claim["text"]
    texts = {passage["id"]: passage["text"] for passage in asked["passages"]}
    stating = [passage_id for passage_id in claim["passages"] if quote in texts[passage_id]]
    grade, reason, support = ("verified", "stated_in_source", 0.98) if stating else ("unconfirmed", "no_evidence", 0)
    return {
        "claim": claim["id"],
        "findings": [{"passage": passage_id, "stance": "states", "quote": quote} for passage_id in stating],
        "neutral": [passage_id for passage_id in claim["passages"] if passage_id not in stating],
        "calculations": [],
        "explanation": f"About {claim['text']}",
        "grade": grade,
        "reason": reason,
        "type": "",
        "support": support,
    }


def replying(quote=None, **members):
    """Return a script whose every verdict rests on the quote, and has the given members in place of its own."""

    def script(asked):
        verdicts = [verdict_on(claim, asked, quote) | members for claim in asked["claims"]]
        return {"request_id": asked["request_id"], "verdicts": verdicts}

    return script


def leaves(tenant, record):
    bundle = tenant.export(record)
    tenant.check(bundle)
    return bundle["attestations"][-1]["leaves"]
