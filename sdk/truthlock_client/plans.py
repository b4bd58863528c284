"""The methods of both clients, as plans."""

import hmac
import json
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, get_args
from urllib.parse import quote

from pydantic import TypeAdapter

from truthlock_client._proofs import Trust, content_sha256, plain_sha256, salted_sha256
from truthlock_client.calls import Api, Plan
from truthlock_client.errors import ApiError, TruthLockError, UnfinishedError
from truthlock_client.shapes import (
    Document,
    Guarded,
    Message,
    OnReview,
    Operation,
    Released,
    RelianceCheck,
    Scope,
    Verification,
)

logger = logging.getLogger("truthlock_client")

_json_object = TypeAdapter(dict[str, Any]).validate_python
_SHADOW_SECONDS = 2
_POLL_PAUSE = 0.2
"""A busy server answers at once instead of holding the request."""


def submit(
    api: Api,
    answer: str,
    *,
    question: str | None = None,
    history: Sequence[Message] = (),
    documents: Sequence[Document] = (),
    scope: Scope | None = None,
    claims: Sequence[str] | None = None,
    as_of: date | None = None,
    idempotency_key: str | None = None,
) -> Plan[Verification]:
    """Hand an answer in, and return without waiting for its grades."""
    context = _context(question, history, documents, scope)
    return _submit(api, {"response": answer, "claims": claims, "as_of": as_of} | context, idempotency_key)


def verify(
    api: Api,
    answer: str,
    *,
    question: str | None = None,
    history: Sequence[Message] = (),
    documents: Sequence[Document] = (),
    scope: Scope | None = None,
    claims: Sequence[str] | None = None,
    as_of: date | None = None,
    idempotency_key: str | None = None,
) -> Plan[Verification]:
    """Grade an answer. Returns a completed verification, or raises."""
    accepted = yield from submit(
        api,
        answer,
        question=question,
        history=history,
        documents=documents,
        scope=scope,
        claims=claims,
        as_of=as_of,
        idempotency_key=idempotency_key,
    )
    return (yield from standing(api, accepted.id))


def standing(api: Api, verification: str) -> Plan[Verification]:
    """Return a verification as it stands now, once it is completed."""
    while True:
        found = yield from api.call(_path("verifications", verification), Verification.model_validate, waits=True)
        if found.status == "completed":
            return found
        if found.status == "failed":
            raise UnfinishedError(f"The verification failed. {found.error}", verification)
        yield _next_poll(api, verification)


def check_reliance(
    api: Api, operation: Operation, *, verification: str | None = None, claim: str | None = None
) -> Plan[RelianceCheck]:
    """Ask whether a completed verification, or one claim, may be used for an operation."""
    body = {"operation": operation, "verification": verification, "claim": claim}
    return api.call("/api/v1/reliance-checks", RelianceCheck.model_validate, body, waits=True)


def guard(
    api: Api,
    answer: str,
    operation: Operation = "display",
    *,
    question: str | None = None,
    history: Sequence[Message] = (),
    documents: Sequence[Document] = (),
    scope: Scope | None = None,
    on_review: OnReview = "leave_out",
    placeholder: str | None = None,
    repair: bool = False,
    footnotes: bool = False,
    revise: Callable[[str], str | Awaitable[str]] | None = None,
    shadow: bool = False,
    idempotency_key: str | None = None,
) -> Plan[Guarded]:
    """Grade an answer, and return the decision with the text that may be used.

    An answer that could not be checked, for whatever reason, is denied: `text` is empty and `error` says why.
    `revise` is given the findings on an answer that is not allowed, and returns another, which is guarded in its place.
    With `shadow`, the answer is handed in and allowed at once, whatever becomes of it.
    """
    check_operation(operation)
    options: dict[str, Any] = {"operation": operation, "on_review": on_review, "placeholder": placeholder}
    if repair:
        options["repair"] = True
    if footnotes:
        options["footnotes"] = True
    body = {"response": answer} | _context(question, history, documents, scope)
    if shadow:
        return (yield from _in_shadow(api, body | {"shadow": operation}, idempotency_key))
    first = yield from _guard(api, body, options, idempotency_key)
    if not revise or first.allowed or first.repaired or first.error or not first.verification:
        return first
    try:
        findings = _findings((yield from standing(api, first.verification)), first)
    except TruthLockError:
        return first
    left = api.time_left
    revised = yield partial(revise, findings)
    api = replace(api, deadline=time.monotonic() + left)  # The caller's model takes its own time.
    second = yield from _guard(api, body | {"response": revised}, options, None)
    return second if second.allowed or second.repaired or (second.text and not first.text) else first


def check_operation(operation: str) -> None:
    if operation not in get_args(Operation):
        raise ValueError(f"The operation must be one of {', '.join(get_args(Operation))}.")


def release(api: Api, /, answer: str, released: int, operation: Operation, **context: Any) -> Plan[Released]:
    """Ask how much of an unfinished answer may be shown. After any failure, the rest waits for the whole."""
    body = {"response": answer, "released": released, "operation": operation} | _context(**context)
    try:
        return (yield from api.call("/api/v1/releases", Released.model_validate, body))
    except TruthLockError as error:
        logger.warning("A stream is held until it ends. %s", error)
        return Released(released=released, is_held=True)


def export(api: Api, attestation: str) -> Plan[dict[str, Any]]:
    """Return a record's bundle, which `truthlock check-bundle` checks offline."""
    return api.call(_path("attestations", attestation, "export"), _json_object)


def issue_receipt(
    api: Api,
    content: str | bytes | None = None,
    *,
    sha256: str | None = None,
    salt: bool = True,
    idempotency_key: str | None = None,
) -> Plan[dict[str, Any]]:
    """Get a signed receipt for some content, or for its hash. Keep the receipt as JSON.

    Only a salted hash is sent, so the server's copy cannot be used to test guesses. The salt is in your copy alone.
    """
    if (content is None) == (sha256 is None):
        raise ValueError("Give either the content or its sha256.")
    content_hash = plain_sha256(str(sha256)) if content is None else content_sha256(content)
    body = {"content_sha256": content_hash}
    unsent = {}
    if salt:
        unsent["salt"] = _new_salt(api, content_hash, idempotency_key)
        body["content_sha256"] = salted_sha256(content_hash, unsent["salt"])
    return api.call(
        "/api/v1/receipts", lambda reply: _json_object(reply) | unsent, body, idempotency_key=idempotency_key
    )


def receipt(api: Api, receipt_id: str) -> Plan[dict[str, Any]]:
    """Fetch one of the organization's receipts. It lacks the `salt`, which the server never had."""
    return api.call(_path("receipts", receipt_id), _json_object)


def with_anchors(api: Api, receipt: dict[str, Any] | str | bytes) -> Plan[dict[str, Any]]:
    """Return your copy of a receipt, with the outside timestamps that it has by now under `anchors`.

    All else in your copy is kept, its salt too. Until the log is anchored, the result has no `anchors`.
    """
    try:
        own = dict(json.loads(receipt) if isinstance(receipt, str | bytes) else receipt)
        path = _path("receipts", own["statement"]["id"])
    except (ValueError, KeyError, TypeError):
        raise ValueError("Give the receipt itself, as a dict or as JSON.") from None
    served = yield from api.call(f"{path}?anchors=true", _json_object)
    return own | {"anchors": served["anchors"]} if "anchors" in served else own


def trust(api: Api, org: str) -> Plan[Trust]:
    """Fetch the public keys of the organization with this slug."""
    return api.call(f"/orgs/{_segment(org)}/jwks.json", Trust.from_jwks)


def _new_salt(api: Api, content_hash: str, idempotency_key: str | None) -> str:
    """A repeat under the caller's own key must send the same hash, so its salt is derived from the API key."""
    if not idempotency_key:
        return secrets.token_hex(32)
    return hmac.new(api.key.encode(), f"receipt salt {content_hash} {idempotency_key}".encode(), "sha256").hexdigest()


def _context(
    question: str | None = None,
    history: Sequence[Message] = (),
    documents: Sequence[Document] = (),
    scope: Scope | None = None,
) -> dict[str, Any]:
    lists = {"history": list(history) or None, "documents": list(documents) or None}
    return {"question": question, "scope": dict(scope or {}) or None} | lists


def _submit(api: Api, body: dict[str, Any], idempotency_key: str | None) -> Plan[Verification]:
    return api.call("/api/v1/verifications", Verification.model_validate, body, idempotency_key=idempotency_key)


def _guard(api: Api, body: dict[str, Any], options: dict[str, Any], idempotency_key: str | None) -> Plan[Guarded]:
    verification = None
    try:
        verification = (yield from _submit(api, body, idempotency_key)).id
        return (yield from _guarded(api, verification, options))
    except TruthLockError as error:
        logger.warning("An answer was denied because it could not be checked. %s", error)
        nothing: dict[str, Any] = {"text": "", "changed": True, "claims": [], "attestation": None}
        return Guarded(decision="deny", verification=verification, error=str(error), **nothing)


def _findings(verification: Verification, guarded: Guarded) -> str:
    """What is wrong with the answer, for the model that wrote it. It quotes the sources."""
    barred = {claim.id for claim in guarded.claims if claim.decision != "allow"}
    failed = (claim for claim in verification.claims if claim.id in barred)
    faults = [f"“{claim.text}” is {claim.grade}. {claim.explanation or ''}" for claim in failed]
    remarks = (remark for claim in verification.claims for remark in claim.remarks)
    faults += dict.fromkeys(f"{remark.explanation} {remark.quote or ''}" for remark in remarks)
    return "\n".join(f"- {fault.strip()}" for fault in faults)


def _in_shadow(api: Api, body: dict[str, Any], idempotency_key: str | None) -> Plan[Guarded]:
    """A trial must not slow the application, so it is tried once, and briefly."""
    brief = replace(api, retries=0, deadline=min(api.deadline, time.monotonic() + _SHADOW_SECONDS))
    unchanged: dict[str, Any] = {"text": body["response"], "changed": False, "claims": [], "attestation": None}
    try:
        accepted = yield from _submit(brief, body, idempotency_key)
        return Guarded(decision="allow", verification=accepted.id, **unchanged)
    except TruthLockError as error:
        logger.warning("An answer in shadow mode was not graded. %s", error)
        return Guarded(decision="allow", verification=None, error=str(error), **unchanged)


def _guarded(api: Api, verification: str, options: dict[str, Any]) -> Plan[Guarded]:
    path = _path("verifications", verification, "guard")
    while True:
        try:
            return (yield from api.call(path, Guarded.model_validate, options, waits=True))
        except ApiError as error:
            if error.code != "unfinished":
                raise
        yield _next_poll(api, verification)


def _next_poll(api: Api, verification: str) -> float:
    if api.time_left <= 2 * _POLL_PAUSE:
        raise UnfinishedError("The answer was not graded in time.", verification)
    return _POLL_PAUSE


def _path(*segments: str) -> str:
    return "/api/v1/" + "/".join(map(_segment, segments))


def _segment(text: str) -> str:
    return quote(str(text), safe="").replace(".", "%2E")  # Or an id of ".." would climb the path.
