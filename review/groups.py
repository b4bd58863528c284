"""Items for the same claim on the same evidence form a group. A reviewer sees it once, however many answers have it."""

from uuid import uuid4

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from attestations.standing import ClaimStanding
from claims.submission import submitted_scope
from claims.texts import Texts
from review.models import ReviewItem
from truthlock.proofs.canonical import Json, digest

_OF_A_PASSAGE = ("sha256", "source", "rank", "stance", "currency", "may_not_apply")


def group_of(claim: ClaimStanding, header: Json, texts: Texts) -> str:
    """The answer around a claim is left out, so whoever rules on a group must be shown each one's context."""
    passages = sorted(digest([cited.get(name) for name in _OF_A_PASSAGE]) for cited in claim.leaf["evidence"])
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


def others_like(item: ReviewItem) -> QuerySet[ReviewItem]:
    return open_items().filter(group=item.group).exclude(pk=item.pk).order_by("created_at")


def last_decided_like(item: ReviewItem) -> ReviewItem | None:
    decided = ReviewItem.objects.filter(group=item.group, status=ReviewItem.Status.DECIDED)
    return decided.exclude(pk=item.pk).order_by("created_at").last()
