"""LiteLLM's generic guardrail contract. Whatever stops an answer from being checked blocks it."""

import logging
from collections import Counter
from typing import Any, Literal, Self
from uuid import UUID, uuid4, uuid5

from pydantic import BaseModel, Field, Json, model_validator

from attestations.records.waiting import Deadline, await_finished
from claims.extraction.blocks import reasoning_end
from claims.submission import Submission, submit
from hierarchies.applicability import Scope
from orgs.api.queries import LONGEST_WAIT
from orgs.roles import Actor
from reliance.gateways import prompts
from reliance.gateways.prompts import GatewayPrompt, Recalled
from reliance.guard.guarding import Guarded, GuardOptions, guard
from reliance.guard.treatment import Treatment
from reliance.policy import Decision
from truthlock.core.errors import TruthLockError
from truthlock.core.schema import FieldError, parse

logger = logging.getLogger(__name__)

MOST_TEXTS = 128
"""As many choices as one completion can have."""
_HEADERS_OF_OTHER_ROUTES = {"anthropic-version", "x-goog-api-client"}
"""Callers of Anthropic's and Google's routes send these. A stream on those routes loses its edits."""


class GatewayOptions(GuardOptions):
    mode: Literal["block", "edit", "shadow"] = "block"
    """LiteLLM drops edits to a stream unless it is set up for them, and does not say that a call is one."""
    unchecked: Literal["block", "pass"] = "block"
    """For an answer with tool calls or images. LiteLLM offers no way to mark them."""
    wait: float = Field(LONGEST_WAIT, ge=0, le=LONGEST_WAIT)
    scope: Json[Scope] | None = None

    @model_validator(mode="after")
    def _check_mode(self) -> Self:
        for name in ("repair", "footnotes"):
            if self.mode == "block" and getattr(self, name):
                raise FieldError((name,), f"this changes the answer, so it needs {header_for('mode')}: edit")
        return self


def header_for(option: str) -> str:
    return f"TruthLock-{option.replace('_', '-').title()}"


class GuardrailCall(BaseModel):
    """LiteLLM sends more than this, and adds fields from release to release."""

    input_type: Literal["request", "response"]
    texts: list[str] | None = None
    tool_calls: list[Any] | None = None
    images: list[Any] | None = None
    litellm_call_id: str | None = None
    request_headers: dict[str, Any] | None = None
    structured_messages: list[dict[str, Any]] | None = None
    additional_provider_specific_params: dict[str, Any] | None = None

    @property
    def may_lose_edits(self) -> bool:
        return any(name.lower() in _HEADERS_OF_OTHER_ROUTES for name in self.request_headers or ())

    @model_validator(mode="after")
    def _refuse_options(self) -> Self:
        # LiteLLM lets the gateway's own callers override these, and a guardrail is not theirs to loosen.
        for name in GatewayOptions.model_fields.keys() & (self.additional_provider_specific_params or {}).keys():
            raise FieldError(
                ("additional_provider_specific_params", name), f"set this under `headers`, as {header_for(name)}"
            )
        return self


class GuardrailVerdict(BaseModel):
    action: Literal["NONE", "GUARDRAIL_INTERVENED", "BLOCKED"]
    texts: list[str] | None = None
    blocked_reason: str | None = None


def judge(
    call: GuardrailCall, options: GatewayOptions, *, actor: Actor, site: str, request_id: UUID | None = None
) -> GuardrailVerdict:
    """A call with the `request_id` of an earlier one is judged by that one's records, as they stand now."""
    try:
        if call.input_type == "response":
            return _judge_answer(call, options, actor, site, request_id or uuid4())
        # An empty one is kept too: a caller can choose the id, and must not inherit another's question.
        if call.litellm_call_id:
            prompts.remember(call.litellm_call_id, GatewayPrompt.of(call.structured_messages or []))
        return GuardrailVerdict(action="NONE")
    except TruthLockError as error:  # Not an HTTP error, which LiteLLM can be set to let through.
        if options.mode == "shadow":
            logger.warning("An answer in shadow mode was not graded. %s", error.message)
            return GuardrailVerdict(action="NONE")
        return _blocked(f"It could not be checked. {error.message}")


def _judge_answer(
    call: GuardrailCall, options: GatewayOptions, actor: Actor, site: str, request_id: UUID
) -> GuardrailVerdict:
    texts = call.texts or []
    recalled = prompts.recall(call.litellm_call_id) if call.litellm_call_id else Recalled()
    prompt = GatewayPrompt.of(call.structured_messages) if call.structured_messages else recalled
    if options.mode == "shadow":
        _submit_each(texts[:MOST_TEXTS], call, prompt, options, actor, request_id)
        return GuardrailVerdict(action="NONE")
    if len(texts) > MOST_TEXTS:
        return _blocked(f"It has more than {MOST_TEXTS} parts.")
    if (call.tool_calls or call.images) and options.unchecked == "block":
        return _blocked(
            f"It has tool calls or images, which are not checked. See the {header_for('unchecked')} option."
        )
    if _has_grown(recalled.earlier_answer, texts):
        return _blocked(
            "It is being streamed before it is checked. The gateway needs streaming_buffer_until_moderated."
        )
    results = _guard_each(_submit_each(texts, call, prompt, options, actor, request_id), options, actor, site)
    may_edit = options.mode == "edit" and not call.may_lose_edits
    for text, result in results.items():
        passes_as_written = result.decision == Decision.ALLOW and not result.changed
        if not result.text or not (passes_as_written or may_edit):
            return _blocked(_why(text, result))
    edited = [results[text].text if text in results else text for text in texts]
    return GuardrailVerdict(action="NONE") if edited == texts else _intervened(edited)


def _has_grown(earlier: str | None, texts: list[str]) -> bool:
    """Unless it buffers a stream, LiteLLM asks again every few chunks, and passes on the chunks in between."""
    return earlier is not None and earlier not in texts and any(text.startswith(earlier) for text in texts)


def _submit_each(
    texts: list[str],
    call: GuardrailCall,
    prompt: GatewayPrompt,
    options: GatewayOptions,
    actor: Actor,
    request_id: UUID,
) -> dict[str, UUID]:
    context = {"question": prompt.question, "history": prompt.history, "documents": prompt.documents}
    chosen = {"scope": options.scope, "shadow": options.operation if options.mode == "shadow" else None}
    answers = [text for text in dict.fromkeys(texts) if text.strip()]
    submissions = [parse(Submission, {"response": text} | context | chosen) for text in answers]
    ids = {}
    for place, submission in enumerate(submissions):
        verification = submit(submission, actor=actor, verification_id=uuid5(request_id, str(place)))
        ids[submission.response] = verification.id
    if ids and call.litellm_call_id:
        prompts.remember(call.litellm_call_id, GatewayPrompt(answered_in=next(iter(ids.values()))))
    return ids


def _guard_each(ids: dict[str, UUID], options: GatewayOptions, actor: Actor, site: str) -> dict[str, Guarded]:
    deadline = Deadline(options.wait)
    results = {}
    for text, verification_id in ids.items():
        await_finished(verification_id, deadline.seconds_left)
        wait = deadline.seconds_left if options.repair else 0
        results[text] = guard(verification_id, options, wait=wait, actor=actor, site=site)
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
