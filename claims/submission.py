"""Accepting an answer for verification."""

import json
import re
import threading
from datetime import date
from typing import Literal
from uuid import UUID, uuid4

from django.conf import settings
from django.utils import timezone
from pydantic import Field, TypeAdapter

from claims import backlog
from claims.extraction.base import Answer, Turn
from claims.extraction.listed import listed_spans
from claims.extraction.segments import has_more_segments
from claims.models import Text, Verification
from claims.texts import NewTexts, Texts
from connectors.markup_counts import count_blocks, count_marks
from hierarchies.applicability import Scope
from hierarchies.spec import HIERARCHY
from orgs.infra import database
from orgs.jobs.queue import enqueue
from orgs.roles import Actor
from truthlock.core.errors import ConflictError, InvalidInputError
from truthlock.core.leaf_types import RequestJson
from truthlock.core.operations import Operation
from truthlock.core.schema import AnyText, Day, FieldError, SomeText, Spec
from truthlock.proofs.canonical import canonical

_MAY_END_A_CLAIM = re.compile(r"[\n\r.!?;,)>•…。！？]")
_counting = threading.Lock()


class SuppliedDocument(Spec):
    text: AnyText
    title: AnyText | None = None
    effective: Day | None = None
    revision: AnyText | None = None
    url: AnyText | None = None


class Message(Spec):
    role: Literal["user", "assistant"]
    content: AnyText


_HISTORY = TypeAdapter(list[Message])


class Answered(Spec):
    """An answer, with all that bears on its meaning and its evidence."""

    response: SomeText = Field(description="The AI's answer. Markdown is understood.")
    question: AnyText | None = Field(None, description="What the user asked. Claims are read as answers to it.")
    history: tuple[Message, ...] | None = Field(
        None, description="The conversation before the question, oldest first. It is context, and never evidence."
    )
    scope: Scope | None = Field(None, description="The case that it is about, for sources that apply to some only.")
    documents: tuple[SuppliedDocument, ...] | None = Field(
        None, description="Evidence of the caller's own, ranked last. The organization must admit it."
    )

    def answer(self) -> Answer:
        history = tuple(Turn(message.role, message.content) for message in self.history or ())
        return Answer(self.response, self.question or "", history)

    def submission(self) -> "Submission":
        return Submission.model_construct(**{name: getattr(self, name) for name in Answered.model_fields})


class Submission(Answered):
    as_of: Day | None = Field(None, description="Grade against the sources in force on this UTC date.")
    shadow: Operation | None = Field(
        None, description="For a trial: once it is graded, note what the policy would decide for this operation."
    )
    claims: tuple[SomeText, ...] | None = Field(
        None,
        description="Claims to take as they are. Each must occur in the response; the rest of it is still checked.",
    )


def submit(
    submission: Submission, *, actor: Actor, verification_id: UUID | None = None, repairs: UUID | None = None
) -> Verification:
    """Store an answer with the job that will grade it. Given the id of an earlier attempt that did, return that."""
    if verification_id and (earlier := Verification.objects.filter(pk=verification_id).first()):
        return earlier
    today = timezone.now().date()
    check_submission(submission, today)
    verification = Verification(
        id=verification_id or uuid4(),
        submitted_by=actor.id,
        as_of=submission.as_of if submission.as_of != today else None,
        listed_claims=None if submission.claims is None else listed_spans(submission.response, submission.claims),
        shadow=submission.shadow or "",
        repairs=repairs,
    )
    texts = NewTexts(verification.id)
    verification.request = {
        "response": texts.add(submission.response),
        "question": texts.add_if_any(submission.question),
        "history": texts.add(_history_text(submission.history)) if submission.history else None,
        "documents": [
            texts.add(canonical(document.model_dump(mode="json", exclude_none=True)).decode(), is_document=True)
            for document in submission.documents or ()
        ],
    }
    if submission.scope:
        verification.request["scope"] = texts.add(canonical(submission.scope).decode())
    if repairs:
        verification.request["repairs"] = str(repairs)
    verification.size = texts.size
    with backlog.admitting(verification.size):
        if repairs and Verification.objects.find(repairs).erased_at:  # A repair would store the erased text again.
            raise ConflictError("The record has been erased.", code="erased")
        verification.save(force_insert=True)
        texts.save()
        enqueue("verify", verification.id, interactive=True)
    return verification


def check_submission(submission: Submission, today: date) -> None:
    limits = settings.LIMITS
    history = submission.history or ()
    documents = submission.documents or ()
    limits.check("response_characters", len(submission.response))
    limits.check("question_characters", len(submission.question or ""))
    limits.check("history_turns", len(history))
    limits.check("history_characters", sum(len(message.content) for message in history))
    limits.check("claims", len(submission.claims or ()))
    limits.check("claim_characters", sum(map(len, submission.claims or ())))
    _check_documents(documents)
    check_as_of(submission.as_of, today)
    if documents and HIERARCHY.current().spec.request_documents is None:
        raise InvalidInputError(
            "This organization does not admit documents sent with a request: hierarchy.request_documents is not set.",
            code="request_documents_not_admitted",
        )
    _check_claim_count(submission.response)


def _check_documents(documents: tuple[SuppliedDocument, ...]) -> None:
    limits = settings.LIMITS
    limits.check("documents", len(documents))
    limits.check("document_characters", sum(map(_characters_in, documents)))
    limits.check("document_marks", sum(count_marks(document.text) for document in documents))
    limits.check("document_blocks", sum(count_blocks(document.text) for document in documents))


def _characters_in(document: SuppliedDocument) -> int:
    return sum(len(value) for _, value in document if isinstance(value, str))


def _check_claim_count(response: str) -> None:
    """Refuse an answer with too many claims early, where that is cheap. The job always counts them again.

    A request counts only a response that could have too many claims, and only while no other request is counting.
    """
    most = settings.LIMITS.claims
    if len(_MAY_END_A_CLAIM.findall(response)) < most or not _counting.acquire(blocking=False):
        return
    try:
        database.release_connection()
        if has_more_segments(response, most):
            raise settings.LIMITS.exceeded("claims")
    finally:
        _counting.release()


def check_as_of(as_of: date | None, today: date) -> None:
    if as_of and as_of > today:
        raise FieldError(("as_of",), f"this is in the future; today is {today} in UTC")


def submitted_answer(request: RequestJson, texts: Texts) -> Answer:
    """`request` is a verification's, or a record's header. Nothing is left of it after an erasure."""
    return Answer(
        texts.get(request["response"]) or "",
        texts.get(request["question"]) or "",
        tuple(Turn(message.role, message.content) for message in submitted_history(request, texts)),
    )


def submitted_history(request: RequestJson, texts: Texts) -> list[Message]:
    """A request or header of release 1.0.0 has no such member."""
    return _HISTORY.validate_json(texts.get(request.get("history")) or "[]")


def submitted_scope(request: RequestJson, texts: Texts) -> Scope:
    scope: Scope = json.loads(texts.get(request.get("scope")) or "{}")
    return scope


def resubmission(verification: Verification, texts: Texts) -> Submission:
    """Return what would have the same answer graded again, today."""
    request = verification.request
    return Submission(
        response=texts.get(request["response"]) or "",
        question=texts.get(request["question"]),
        history=tuple(submitted_history(request, texts)),
        scope=submitted_scope(request, texts),
        documents=tuple(document for document, _ in supplied_documents(verification)),
    )


def has_conversation(request: RequestJson) -> bool:
    """Whether its claims were graded as replies to a question or to earlier turns. An erasure does not change it."""
    return bool(request["question"] or request.get("history"))


def _history_text(history: tuple[Message, ...]) -> str:
    return canonical([message.model_dump() for message in history]).decode()


def supplied_documents(verification: Verification) -> list[tuple[SuppliedDocument, bytes]]:
    """Return each document that came with the request, and its salt. None is left after an erasure."""
    if not verification.request["documents"]:
        return []
    rows = Text.objects.filter(verification=verification, is_document=True).order_by("pk")
    return [(SuppliedDocument.model_validate_json(row.text), bytes(row.salt)) for row in rows]
