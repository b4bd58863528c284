"""Items for the same claim on the same evidence form a group. A reviewer sees it once, however many answers have it."""

from uuid import uuid4

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from attestations.records.standing import ClaimStanding, standings_of
from claims.submission import submitted_scope
from claims.texts import Texts
from review.models import ReviewItem
from truthlock.core.leaf_types import EvidenceJson, HeaderJson
from truthlock.proofs.canonical import digest

_PASSAGE_MEMBERS = ("sha256", "source", "rank", "stance", "currency", "may_not_apply")


def group_of(claim: ClaimStanding, header: HeaderJson, texts: Texts) -> str:
    """The answer around a claim is left out, so whoever rules on a group must be shown each one's context."""
    passages = sorted(_passage_digest(cited) for cited in claim.leaf["evidence"])
    return digest(
        {
            "text": " ".join((texts.get(claim.leaf["text"]) or "").split()),
            "grade": str(claim.grade),
            "flags": sorted(claim.leaf["flags"]),
            "remarks": sorted(remark["kind"] for remark in claim.remarks),
            "passages": passages,
            "scope": dict(submitted_scope(header, texts)),
            "as_of": header["as_of"] if header["historical"] else None,
        }
    )


def _passage_digest(cited: EvidenceJson) -> str:
    return digest([cited.get(name) for name in _PASSAGE_MEMBERS])


def group_of_corrections(decided: ReviewItem) -> str:
    return digest([decided.group, decided.ruled_grade])


def own_group() -> str:
    return uuid4().hex


def open_items() -> QuerySet[ReviewItem]:
    return ReviewItem.objects.filter(status=ReviewItem.Status.OPEN)


def first_of_each() -> QuerySet[ReviewItem]:
    """Return the oldest open item of each group, which stands for it in the queue."""
    same_time = Q(created_at=OuterRef("created_at"), pk__lt=OuterRef("pk"))
    older = open_items().filter(Q(created_at__lt=OuterRef("created_at")) | same_time, group=OuterRef("group"))
    return open_items().filter(~Exists(older))


def with_sizes(items: QuerySet[ReviewItem]) -> QuerySet[ReviewItem]:
    """Give each item a `size`: the number of open items in its group."""
    sizes = open_items().filter(group=OuterRef("group")).values("group").annotate(size=Count("pk")).values("size")
    return items.annotate(size=Subquery(sizes))


def others_like(item: ReviewItem, most: int) -> list[ReviewItem]:
    return _others(open_items(), item, most)


def ruled_like(item: ReviewItem, most: int) -> list[ReviewItem]:
    """Return the other items of a decided item's group that are still under a ruling of the same grade."""
    decided = ReviewItem.objects.filter(status=ReviewItem.Status.DECIDED)
    later = decided.filter(claim=OuterRef("claim"), created_at__gt=OuterRef("created_at"))
    others = _others(decided.filter(~Exists(later), ruled_grade=item.ruled_grade), item, most)
    standings = standings_of({other.verification_id for other in others})
    return [other for other in others if standings[other.verification_id].claim(other.claim_id).leaf["ruling"]]


def _others(items: QuerySet[ReviewItem], item: ReviewItem, most: int) -> list[ReviewItem]:
    in_group = items.filter(group=item.group).exclude(pk=item.pk)
    return list(in_group.select_related("claim", "verification").order_by("created_at")[:most])


def last_decided_like(item: ReviewItem) -> ReviewItem | None:
    decided = ReviewItem.objects.filter(group=item.group, status=ReviewItem.Status.DECIDED)
    return decided.exclude(pk=item.pk).order_by("created_at").last()
