"""A preset: which model to ask, where, with what credentials, and at what price."""

from decimal import Decimal
from functools import cached_property
from typing import Annotated, Literal, Self

import httpx
from pydantic import AfterValidator, Field, model_validator

from connectors.llm.fallbacks import LearntFallbacks
from connectors.llm.overflow import rejects_overflow
from connectors.outside.spec import Credential, StoreUrl
from orgs.secrets import REFERENCE
from truthlock.core.schema import FieldError, Spec, matching

ProviderName = Literal["openai", "anthropic", "bedrock"]

MODEL_NAME = r"[A-Za-z0-9_./][A-Za-z0-9_.:/@+-]{0,299}"
"""A model's name is signed as it stands, so it cannot be free text."""

_INPUT_CHARACTERS = 400_000


def without_secrets(text: str) -> str:
    if REFERENCE.search(text):
        raise ValueError("${NAME} is filled in only in a credential")
    return text


Price = Annotated[Decimal, Field(ge=0, le=1_000_000, decimal_places=6)]


class Prices(Spec):
    """For a million tokens, in the one currency that the organization counts in."""

    input: Price
    output: Price

    def cost(self, input_tokens: int, output_tokens: int) -> Decimal:
        return (self.input * input_tokens + self.output * output_tokens) / 1_000_000


class AwsKeys(Spec):
    access_key_id: Credential
    secret_access_key: Credential
    session_token: Credential | None = None


class Preset(Spec):
    type: ProviderName
    model: Annotated[str, *matching(MODEL_NAME, "give the provider's id for the model, which has no spaces")]
    url: Annotated[StoreUrl, AfterValidator(without_secrets)] | None = None
    api_key: Credential | None = None
    aws: AwsKeys | None = None
    region: Annotated[str, *matching("[a-z]{2,4}(-[a-z]+)+-[0-9]+", "write a region as us-east-1")] | None = None
    max_tokens: int = Field(4096, ge=64, le=200_000)
    seed: int | None = Field(None, ge=0, lt=2**31)
    effort: Annotated[str, *matching("[a-z]{1,20}", "write one word in lower case, such as low")] | None = None
    pin_ids: bool = False
    """Narrow the grader's schema to each request's ids. It helps a small model, but hosted ones compile each schema."""
    max_input_characters: int | None = Field(None, ge=1_000)
    timeout: float = Field(60, gt=0, le=600)
    attempts: int = Field(3, ge=1, le=5)
    concurrency: int = Field(4, ge=1, le=32)
    prices: Prices | None = None

    @property
    def may_drop_input(self) -> bool:
        """Whether its server might cut a request that is too long, and answer it all the same."""
        return self.type != "bedrock" and self.url is not None and not rejects_overflow(httpx.URL(self.url).host)

    @property
    def input_limit(self) -> int:
        return self.max_input_characters or _INPUT_CHARACTERS

    def require_limit(self, at: tuple[str, ...]) -> None:
        """No default suits such a server: a small one refuses ordinary claims, and a large one lets it cut them."""
        if self.may_drop_input and not self.max_input_characters:
            raise FieldError(
                (*at, "max_input_characters"),
                "this is required with this url, since some servers cut a long request and do not say so. "
                "Give what the model's context holds, such as 80000 for 32,768 tokens",
            )

    @cached_property
    def learnt(self) -> LearntFallbacks:
        """A process holds one object for each version of an organization's preset, so all its answers share this."""
        return LearntFallbacks()

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        for name, owner in (("aws", "bedrock"), ("region", "bedrock"), ("seed", "openai")):
            if getattr(self, name) is not None and self.type != owner:
                raise FieldError((name,), f"this is only for the type {owner}")
        if self.type == "bedrock":
            if not self.region:
                raise FieldError(("region",), "this is required")
            if bool(self.api_key) == bool(self.aws):
                raise ValueError("give exactly one of api_key and aws; the server's own AWS credentials are never used")
        elif not self.api_key and not self.url:
            raise FieldError(("api_key",), "this is required, unless url names a server that needs none")
        return self
