"""The review queue."""

from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from orgs.api.base import OrgView, reply
from orgs.api.paging import Page, page_of_rows
from orgs.api.schema import documented
from orgs.roles import Capability
from review import queue
from review.adjudication import adjudicate, adjudicate_each, correct
from review.api import schemas
from review.models import ReviewItem
from truthlock.core.grades import Grade


class ReviewsView(OrgView):
    needs = {"GET": Capability.READ}

    @documented("List review items", {200: Page[schemas.ReviewItem]}, query=(schemas.ReviewFilter,))
    def get(self, request: Request) -> Response:
        """Oldest first."""
        rows = ReviewItem.objects.filter(**self.query(schemas.ReviewFilter).filters)
        return page_of_rows(request, rows, schemas.ReviewItem.of, order="created_at")


class ReviewView(OrgView):
    needs = {"GET": Capability.READ}

    @documented("Get a review item", {200: schemas.ReviewCase})
    def get(self, request: Request, review_id: UUID) -> Response:
        """The claim in its answer and conversation, beside the full text of its evidence."""
        return reply(schemas.ReviewCase.of(ReviewItem.objects.find(review_id)))


class TakeView(OrgView):
    needs = {"POST": Capability.ADJUDICATE}

    @documented("Take a review item", {200: schemas.ReviewCase})
    def post(self, request: Request, review_id: UUID) -> Response:
        """Until the lease ends, no other reviewer can take it or rule on it. Taking it again extends the lease."""
        item = queue.take(review_id, actor=self.actor)
        self.reply_holds_texts_of(item.verification_id)
        return reply(schemas.ReviewCase.of(item))


class ReleaseItemView(OrgView):
    needs = {"POST": Capability.ADJUDICATE}

    @documented("Release a review item", {200: schemas.ReviewItem})
    def post(self, request: Request, review_id: UUID) -> Response:
        """Ends your lease without a ruling."""
        return reply(schemas.ReviewItem.of(queue.release(review_id, actor=self.actor)))


class AdjudicationView(OrgView):
    needs = {"POST": Capability.ADJUDICATE}

    @documented("Rule on a review item", {200: schemas.ReviewItem, 202: schemas.ReviewItem}, body=schemas.Adjudication)
    def post(self, request: Request, review_id: UUID) -> Response:
        """200 when the ruling is signed as a new attestation; 202 while a raise waits for a second reviewer."""
        ReviewItem.objects.find(review_id)
        body = self.body(schemas.Adjudication)
        item = adjudicate(review_id, grade=Grade(body.grade), rationale=body.rationale, reviewer=self.actor)
        return _ruled(item)


class AdjudicationsView(OrgView):
    needs = {"POST": Capability.ADJUDICATE}

    @documented("Rule on several review items", {200: schemas.Adjudicated}, body=schemas.Adjudications)
    def post(self, request: Request) -> Response:
        """Each is signed by itself, so one that cannot take the ruling does not hold up the rest."""
        body = self.body(schemas.Adjudications)
        unseen: dict[UUID, str | None] = {ReviewItem.objects.find(item_id).id: None for item_id in body.items}
        outcomes = adjudicate_each(unseen, grade=Grade(body.grade), rationale=body.rationale, reviewer=self.actor)
        ruled = [schemas.ReviewItem.of(outcome) for outcome in outcomes if isinstance(outcome, ReviewItem)]
        refused = [
            schemas.RefusedRuling(id=item_id, code=outcome.code, detail=outcome.message)
            for item_id, outcome in zip(unseen, outcomes, strict=True)
            if not isinstance(outcome, ReviewItem)
        ]
        return reply(schemas.Adjudicated(ruled=ruled, refused=refused))


class CorrectionView(OrgView):
    needs = {"POST": Capability.ADJUDICATE}

    @documented("Correct a ruling", {200: schemas.ReviewItem, 202: schemas.ReviewItem}, body=schemas.Adjudication)
    def post(self, request: Request, review_id: UUID) -> Response:
        """Replaces this decided item's ruling, and gives the correction's own item. 202 while a raise waits."""
        ReviewItem.objects.find(review_id)
        body = self.body(schemas.Adjudication)
        return _ruled(correct(review_id, grade=Grade(body.grade), rationale=body.rationale, reviewer=self.actor))


def _ruled(item: ReviewItem) -> Response:
    return reply(schemas.ReviewItem.of(item), 200 if item.status == ReviewItem.Status.DECIDED else 202)
