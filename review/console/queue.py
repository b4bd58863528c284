"""The review queue, and putting a claim in it."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse

from attestations.records.standing import signed_standing
from claims.models import Claim
from orgs.console.listing import Filter, names_of, paged
from orgs.console.pages import OrgPage
from orgs.roles import Capability
from review import groups, queue
from review.console.contexts import claims_of
from review.models import ReviewItem
from truthlock.core.errors import ConflictError
from truthlock.core.grades import Grade

Status = ReviewItem.Status


class QueueFilter(Filter):
    status = forms.ChoiceField(choices=Status.choices)


class QueuePage(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        asked = QueueFilter(request.GET)
        status = (asked.is_valid() and asked.cleaned_data["status"]) or Status.OPEN
        if status == Status.OPEN:
            items = groups.with_sizes(groups.first_of_each()).order_by("created_at")
        else:
            items = ReviewItem.objects.filter(status=status).order_by("-created_at")
        listing = paged(request, items.select_related("claim", "verification"))
        holders = {item.id: holder for item in listing.rows if (holder := queue.holder(item))}
        return self.page(
            "review/list",
            listing=listing,
            shown=status,
            statuses=Status.choices,
            claims=claims_of(listing.rows),
            holders=holders,
            names=names_of(holders.values()),
            may_choose=status == Status.OPEN and self.can(Capability.ADJUDICATE) and len(listing.rows) > 1,
        )


class Ask(OrgPage):
    """A reviewer who doubts a claim that nothing flagged can put it in the queue, or is taken to its ruling."""

    needs = {"POST": Capability.ADJUDICATE}

    def load(self, claim_id: UUID) -> None:
        self.claim = Claim.objects.find(claim_id)

    def post(self, request: HttpRequest) -> HttpResponse:
        claim = signed_standing(self.claim.verification_id).claim(self.claim.id)
        if claim.grade != Grade.NOT_APPLICABLE and not claim.stale:
            queue.ask_for_review(self.claim.verification_id, [claim], queue.Origin.REVIEWER)
        item = groups.open_items().filter(claim=self.claim).first() or queue.standing_ruling(claim)
        if item is None:
            raise ConflictError("This claim is stale, withdrawn or never scored.")
        return self.go("review", item.id)
