"""An organization's set of labelled answers: those that were uploaded, and those that reviewers have ruled on."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Sum
from django.db.models.functions import Length

from attestations.records.standing import Standing, standings_of
from claims.models import Verification
from claims.submission import submitted_history, submitted_scope, supplied_documents
from claims.texts import Texts
from interfaces.evaluation.examples import ErrorSpan, LabelledAnswer
from interfaces.evaluation.models import LabelledItem
from orgs.audit import audit
from orgs.organizations import org_lock
from orgs.roles import Actor
from review.models import ReviewItem
from truthlock.core.errors import LimitExceededError
from truthlock.core.grades import Grade
from truthlock.proofs.canonical import sha256
from truthlock.proofs.commitments import commitments_in

MAX_ANSWERS = 2_000
MAX_BYTES = 20_000_000

_BATCH = 200


def add_uploaded(answers: Sequence[LabelledAnswer], *, actor: Actor) -> int:
    """Return how many were new. One that is in the set already takes the new label."""
    rows = {answer_digest(answer): answer.model_dump_json().encode() for answer in answers}
    with org_lock():
        before = LabelledItem.objects.count()
        LabelledItem.objects.bulk_create(
            [LabelledItem(digest=digest, example=example) for digest, example in rows.items()],
            batch_size=_BATCH,
            update_conflicts=True,
            unique_fields=["org", "digest"],
            update_fields=["example"],
        )
        held = LabelledItem.objects.count()
        size = LabelledItem.objects.aggregate(size=Sum(Length("example")))["size"] or 0
        if held > MAX_ANSWERS or size > MAX_BYTES:
            raise LimitExceededError(
                f"The set can hold {MAX_ANSWERS:,} answers and {MAX_BYTES // 10**6} MB. Nothing was added."
            )
        audit("labelled_answers.added", actor, count=len(rows))
    return held - before


def add_from_rulings(*, actor: Actor) -> int:
    """Add the latest records whose rulings settle whether they are right, as far as there is room. Return how many."""
    held = LabelledItem.objects.filter(verification__isnull=False).values("verification")
    ruled = ReviewItem.objects.filter(status=ReviewItem.Status.DECIDED).exclude(verification__in=held)
    newest_first = ruled.order_by("-created_at").values_list("verification", flat=True)
    latest = list(dict.fromkeys(newest_first[: 5 * MAX_ANSWERS]))
    settled = []
    for start in range(0, len(latest), _BATCH):
        batch = latest[start : start + _BATCH]
        standings = standings_of(batch)
        settled += [record_id for record_id in batch if errors_by_rulings(standings[record_id]) is not None]
    with org_lock():
        room = MAX_ANSWERS - LabelledItem.objects.count()
        rows = [LabelledItem(verification_id=record_id, digest=record_id.hex) for record_id in settled[:room]]
        LabelledItem.objects.bulk_create(rows, batch_size=_BATCH, ignore_conflicts=True)
        if rows:
            audit("labelled_answers.added", actor, count=len(rows))
    return len(rows)


def remove(item_id: UUID | None, *, actor: Actor) -> None:
    """Remove one answer, or all of them."""
    with org_lock():
        chosen = LabelledItem.objects.filter(pk=item_id) if item_id else LabelledItem.objects.all()
        count, _ = chosen.delete()
        if count:
            audit("labelled_answers.removed", actor, count=count)


def errors_by_rulings(standing: Standing) -> list[ErrorSpan] | None:
    """Return the spans that reviewers ruled not to pass, or None if their rulings do not settle the answer.

    It is correct once a claim is ruled to pass and no other fails. The grader's word is taken for those others.
    """
    ruled = [claim for claim in standing.claims if claim.leaf["ruling"]]
    if not ruled or standing.invalidated or standing.historical:
        return None
    if errors := [claim.leaf for claim in ruled if not claim.grade.passes]:
        return [ErrorSpan(start=leaf["start"], end=leaf["end"]) for leaf in errors]
    return [] if all(claim.grade.passes or claim.grade is Grade.NOT_APPLICABLE for claim in standing.claims) else None


def answers_of(items: Sequence[LabelledItem]) -> dict[UUID, LabelledAnswer]:
    """One from rulings is read from its record as it stands. It is left out if that no longer gives it a label."""
    answers = {
        labelled.id: LabelledAnswer.model_validate_json(bytes(labelled.example))
        for labelled in items
        if labelled.example
    }
    item_ids = {labelled.verification_id: labelled.id for labelled in items if labelled.verification_id}
    standings = standings_of(item_ids)
    records = list(Verification.objects.filter(pk__in=item_ids))
    wanted = {commitment for _, commitment in commitments_in([record.request for record in records])}
    texts = Texts(*item_ids, only=wanted)
    for record in records:
        errors = errors_by_rulings(standings[record.id])
        if errors is not None and (response := texts.get(record.request["response"])):
            answers[item_ids[record.id]] = LabelledAnswer(
                id=str(record.id),
                response=response,
                question=texts.get(record.request["question"]) or "",
                history=tuple(submitted_history(record.request, texts)),
                scope=submitted_scope(record.request, texts),
                documents=tuple(document for document, _ in supplied_documents(record)),
                unsupported_spans=tuple(errors),
            )
    return answers


def answer_digest(answer: LabelledAnswer) -> str:
    return sha256(answer.model_dump_json(exclude={"id", "unsupported_spans"}).encode())
