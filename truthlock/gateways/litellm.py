"""LiteLLM's generic guardrail contract. Whatever stops an answer from being checked blocks it."""

import time
from collections import Counter
from typing import Any, Literal, Self
from uuid import UUID

from django.core.cache import cache
from pydantic import BaseModel, Field, model_validator

from claims.extraction.blocks import reasoning_end
from claims.models import Verification
from claims.submission import Submission, submit
from claims.texts import Texts
from orgs.api.queries import LONGEST_WAIT
from orgs.roles import Actor
from orgs.scope import current_org_id
from reliance.policy import Decision
from truthlock.core.errors import TruthLockError
from truthlock.core.schema import MisplacedError, parse
from truthlock.gateways.editing import Treatment
from truthlock.gateways.guarding import Guarded, GuardOptions, await_grading, guard
from truthlock.proofs.canonical import sha256

MOST_TEXTS = 128
"""As many choices as one completion can have."""
LONGEST_QUESTION = 2_000
"""A longer message is a prompt with its context pasted in, and would not help to read "Yes."."""
QUESTION_KEPT_SECONDS = 600


class GatewayOptions(GuardOptions):
    mode: Literal["block", "edit"] = "block"
    """LiteLLM drops edits to a stream unless it is set up for them, and does not say that a call is one."""
    wait: float = Field(LONGEST_WAIT, ge=0, le=LONGEST_WAIT)


def header_for(option: str) -> str:
    return f"TruthLock-{option.replace('_', '-').title()}"


class GuardrailCall(BaseModel):
    """LiteLLM sends more than this, and adds fields from release to release."""

    input_type: Literal["request", "response"]
    texts: list[str] | None = None
    litellm_call_id: str | None = None
    structured_messages: list[dict[str, Any]] | None = None
    additional_provider_specific_params: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _refuse_options(self) -> Self:
        # LiteLLM lets the gateway's own callers override these, and a guardrail is not theirs to loosen.
        for name in GatewayOptions.model_fields.keys() & (self.additional_provider_specific_params or {}).keys():
            raise MisplacedError(
                ("additional_provider_specific_params", name), f"set this under `headers`, as {header_for(name)}"
            )
        return self


class GuardrailVerdict(BaseModel):
    action: Literal["NONE", "GUARDRAIL_INTERVENED", "BLOCKED"]
    texts: list[str] | None = None
    blocked_reason: str | None = None


def judge(call: GuardrailCall, options: GatewayOptions, *, actor: Actor, site: str) -> GuardrailVerdict:
    if call.input_type == "request":
        _remember(call, _last_user_message(call))
        return GuardrailVerdict(action="NONE")
    texts = call.texts or []
    if len(texts) > MOST_TEXTS:
        return _blocked(f"It has more than {MOST_TEXTS} parts.")
    try:
        results = _guard_each([text for text in texts if text.strip()], call, options, actor, site)
    except TruthLockError as error:  # Not an HTTP error, which LiteLLM can be set to let through.
        return _blocked(f"It could not be checked. {error.message}")
    for text, result in results.items():
        if not result.text or (options.mode == "block" and (result.changed or result.decision != Decision.ALLOW)):
            return _blocked(_why(text, result))
    edited = [results[text].text if text in results else text for text in texts]
    return GuardrailVerdict(action="NONE") if edited == texts else _intervened(edited)


def _guard_each(
    texts: list[str], call: GuardrailCall, options: GatewayOptions, actor: Actor, site: str
) -> dict[str, Guarded]:
    deadline, question = time.monotonic() + options.wait, _question(call)
    submissions = [parse(Submission, {"response": text, "question": question}) for text in dict.fromkeys(texts)]
    ids = {each.response: submit(each, actor=actor).id for each in submissions}
    if ids:  # The question now lives in the record alone, so that an erasure leaves no copy.
        _remember(call, next(iter(ids.values())))
    results = {}
    for text, verification_id in ids.items():
        await_grading(verification_id, deadline - time.monotonic())
        results[text] = guard(verification_id, options, actor=actor, site=site)
    return results


def _intervened(texts: list[str]) -> GuardrailVerdict:
    return GuardrailVerdict(action="GUARDRAIL_INTERVENED", texts=texts)


def _blocked(why: str) -> GuardrailVerdict:
    return GuardrailVerdict(action="BLOCKED", blocked_reason=f"TruthLock withheld the answer. {why}")


def _why(answer: str, result: Guarded) -> str:
    """The reader sees this, so it repeats nothing of the answer."""
    faulty = Counter(
        claim.grade
        for claim in result.claims
        if claim.treatment == Treatment.CAVEATED
        or (claim.treatment == Treatment.LEFT_OUT and claim.decision != Decision.ALLOW)
    )
    if not faulty and reasoning_end(answer):
        return f"It holds the model's reasoning, which is not checked. See verification {result.verification}."
    counts = ", ".join(f"{count} {grade}" for grade, count in sorted(faulty.items())) or "none could be checked"
    return f"Claims not fit for {result.operation} as written: {counts}. See verification {result.verification}."


def _remember(call: GuardrailCall, question: str | UUID | None) -> None:
    """LiteLLM sends the question and the answer in separate calls, under one id. A UUID names a record that holds it.

    None is kept too: a caller can choose the id, and must not have one answer read against another's question.
    """
    if call.litellm_call_id:
        cache.set(_cache_key(call.litellm_call_id), question, QUESTION_KEPT_SECONDS)


def _question(call: GuardrailCall) -> str | None:
    """Where there is none, an answer is graded as it stands."""
    kept: str | UUID | None = _last_user_message(call)
    if not kept and call.litellm_call_id:
        kept = cache.get(_cache_key(call.litellm_call_id))
    if isinstance(kept, UUID):
        return Texts(kept).get(Verification.objects.find(kept).request["question"])
    return kept


def _cache_key(call_id: str) -> str:
    return f"litellm-question:{current_org_id()}:{sha256(call_id.encode(errors='replace'))}"


def _last_user_message(call: GuardrailCall) -> str | None:
    asked = [each.get("content") for each in call.structured_messages or () if each.get("role") == "user"]
    content = asked[-1] if asked else None
    if isinstance(content, list):
        content = "\n".join(str(part["text"]) for part in content if isinstance(part, dict) and "text" in part)
    return content if isinstance(content, str) and len(content) <= LONGEST_QUESTION else None
