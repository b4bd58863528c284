"""Each record in figures, for lists, charts and metrics."""

from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F

from attestations.models import Attestation, RecordSummary
from attestations.records.freshness import Freshness
from attestations.records.standards import shared_standard
from truthlock.core import metrics
from truthlock.core.grades import SCALE, Grade, answer_grade
from truthlock.core.leaf_types import ClaimJson


def summarize(head: Attestation, freshness: Mapping[str, Freshness]) -> None:
    """Call it in the transaction that appends the attestation."""
    graded_now = [leaf for leaf in head.claims if leaf["graded_in"] == str(head.id)]
    calls = [call for leaf in graded_now for call in leaf["calls"]]
    if not head.supersedes_id:
        calls += head.header["extraction"]["calls"]
    tokens = {
        "input_tokens": sum(call["input_tokens"] for call in calls),
        "output_tokens": sum(call["output_tokens"] for call in calls),
    }
    spent: dict[str, Any] = {**tokens, "cost": sum(Decimal(call["cost"] or 0) for call in calls)}
    figures = _figures(head, freshness)
    if head.supersedes_id:
        totals = {name: F(name) + amount for name, amount in spent.items()}
        RecordSummary.objects.filter(verification=head.verification_id).update(**figures, **totals)
    else:
        figures |= spent | {"verification_id": head.verification_id, "created_at": head.created_at}
        RecordSummary.objects.create(**figures)  # type: ignore[misc]
    transaction.on_commit(partial(_update_metrics, graded_now, tokens))


def _figures(head: Attestation, freshness: Mapping[str, Freshness]) -> dict[str, Any]:
    counts = Counter(Grade(leaf["grade"]) for leaf in head.claims)
    figures: dict[str, Any] = {str(grade): counts[grade] for grade in Grade}
    figures["grade"] = Grade.REFUSED if head.is_final else answer_grade(counts) or ""
    figures["invalidated"] = head.is_final
    figures["graded_under"] = "" if head.header["historical"] else shared_standard(head.claims, freshness)
    return figures


def _update_metrics(claims: list[ClaimJson], tokens: dict[str, int]) -> None:
    for claim in claims:
        support = float(claim["support"]) if claim["support"] and claim["grade"] in SCALE else None
        metrics.GRADES.labels(claim["grade"]).inc()
        metrics.VERDICTS.labels(claim["grade"], metrics.confidence_band(support)).inc()
    for name, amount in tokens.items():
        metrics.TOKENS.labels(name.removesuffix("_tokens")).inc(amount)
