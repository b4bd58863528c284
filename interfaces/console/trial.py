"""What a trial shows: the answers that would have been blocked, and the questions that the sources lack."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Count, F, Q

from attestations.models import RecordSummary
from claims.models import Text, Verification
from reliance.models import RelianceCheck
from reliance.policy import Decision
from truthlock.core.text import terms

_SHOWN = 10
MAX_ANSWERS_READ = 500
"""How many of the latest answers that are at least half unconfirmed are searched for gaps."""
_LONGEST_QUESTION = 300


@dataclass(frozen=True)
class Shadow:
    answers: int
    blocked: int
    latest: list[tuple[RelianceCheck, str]]
    """The latest checks that would have blocked an answer, each with its question."""


@dataclass(frozen=True)
class Gap:
    question: str
    times: int
    latest: UUID


def shadow_since(start: datetime) -> Shadow:
    checks = RelianceCheck.objects.filter(in_shadow=True, created_at__gte=start)
    is_blocked = ~Q(decision=Decision.ALLOW)
    counts = checks.aggregate(answers=Count("pk"), blocked=Count("pk", filter=is_blocked))
    latest = list(checks.filter(is_blocked).order_by("-created_at")[:_SHOWN])
    questions = _questions([check.verification_id for check in latest])
    return Shadow(**counts, latest=[(check, questions.get(check.verification_id, "")) for check in latest])


def gaps_since(start: datetime) -> list[Gap]:
    """Count questions in the same words as one. An answer counts if at least half of its claims are unconfirmed."""
    others = F("verified") + F("supported") + F("contradicted")
    records = RecordSummary.objects.filter(
        created_at__gte=start, invalidated=False, unconfirmed__gt=0, unconfirmed__gte=others
    )
    ids = list(records.order_by("-created_at").values_list("verification", flat=True)[:MAX_ANSWERS_READ])
    questions = _questions(ids)
    alike = defaultdict[frozenset[str], list[UUID]](list)
    for verification_id in ids:
        if words := frozenset(terms(questions.get(verification_id, ""))):
            alike[words].append(verification_id)
    commonest = sorted(alike.values(), key=len, reverse=True)[:_SHOWN]
    return [Gap(questions[group[0]], len(group), group[0]) for group in commonest]


def _questions(ids: list[UUID]) -> dict[UUID, str]:
    requests = Verification.objects.filter(pk__in=ids).values_list("request", flat=True)
    commitments = [request["question"]["commitment"] for request in requests if request["question"]]
    rows = Text.objects.filter(verification__in=ids, commitment__in=commitments)
    return {row.verification_id: row.text[:_LONGEST_QUESTION] for row in rows}
