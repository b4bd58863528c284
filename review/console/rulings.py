"""Ruling on one item, or on several at once."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils import timezone

from attestations.api.schemas import Verification
from attestations.console.claims import claim_details, marked_answer
from attestations.models import Attestation
from attestations.records.standing import Standing, refresh_if_stale, signed_standing
from claims.texts import Texts
from orgs.console.form_pages import FormPage
from orgs.console.forms import Form, TextAreaField
from orgs.console.listing import PAGE_SIZE, names_of
from orgs.roles import Capability
from review import groups, queue
from review.adjudication import MOST_AT_ONCE, adjudicate, adjudicate_each, correct, correct_each
from review.api.schemas import Adjudication
from review.console.contexts import SharedContext, other_contexts
from review.models import ReviewItem
from truthlock.core.errors import ConflictError, InvalidInputError
from truthlock.core.grades import SCALE, Grade
from truthlock.core.schema import parse
from truthlock.proofs.canonical import Json

Status = ReviewItem.Status

_STALE = (
    "Nothing was signed. The sources have changed since this claim was graded, or a re-grade was asked for, "
    "so it is being graded again. "
    "Wait a moment, then send your ruling again: if the evidence differs, you will be shown it first."
)
_REGRADED = "Nothing was signed. The claim has been graded again. Check your ruling against the evidence, then sign it."


class RulingForm(Form):
    grade = forms.ChoiceField(choices=[(grade, grade) for grade in reversed(SCALE)])
    rationale = TextAreaField(
        help_text="Signed with your ruling. Members and exports show it; the public page does not."
    )


class _RulingPage(FormPage):
    form_class = RulingForm
    saves_under_lock = False
    out_of_date = "Nothing was signed. A grade has been proposed since you opened this. Read why, then sign again."

    def shown(self, item: ReviewItem, standing: Standing, most_others: int) -> dict[str, Any]:
        """Return what is shown of an item: its claim with the evidence, any raise that waits, and its group."""
        record = Verification.of(item.verification, standing, "")
        number = next(number for number, claim in enumerate(record.claims, 1) if claim.id == item.claim_id)
        is_open = item.status == Status.OPEN
        contexts = other_contexts(item, most_others) if item.status != Status.WITHDRAWN else []
        return claim_details(record, number) | {
            "item": item,
            "record": record,
            "pieces": marked_answer(record),
            "proposal": _proposal(item),
            "contexts": [(context, self._is_ticked(context)) for context in contexts],
            "precedent": groups.last_decided_like(item) if is_open else None,
        }

    def ticked_others(self, item: ReviewItem, most: int) -> dict[UUID, str]:
        """Return the others of its group that the ruling is for too, each with the proposal that was seen for it."""
        ticked = []
        for context in other_contexts(item, most):
            if self._is_ticked(context):
                ticked += context.items
        return {other.id: other.proposal_mark if _has_same_proposal(item, other) else "" for other in ticked}

    def report(self, outcomes: Sequence[ReviewItem | ConflictError]) -> str:
        """Warn of the items that were left, and return what to say of the rest."""
        left = Counter(outcome.message for outcome in outcomes if isinstance(outcome, ConflictError))
        for why, count in left.items():
            messages.error(self.request, f"{_claims(count)} got no ruling from you. {why}")
        statuses = Counter(outcome.status for outcome in outcomes if isinstance(outcome, ReviewItem))
        said = {Status.DECIDED: "Your ruling is signed", Status.OPEN: "Your raise waits for a second reviewer"}
        return " ".join(
            f"{words}, for {_claims(statuses[status])}." if len(outcomes) > 1 else f"{words}."
            for status, words in said.items()
            if statuses[status]
        )

    def _is_ticked(self, context: SharedContext) -> bool:
        """The same words can mean something else in another answer, so that takes a reviewer's own tick."""
        if "grade" in self.request.POST:
            return context.name in self.request.POST.getlist("also")
        return context.is_same


class ItemPage(_RulingPage):
    needs = {"GET": Capability.READ, "POST": Capability.ADJUDICATE}
    template = "review/item"

    def load(self, review_id: UUID) -> None:
        self.item = ReviewItem.objects.find(review_id)

    def stored(self) -> Json | None:
        """A closed item has no proposal to compare. A ruling on it is refused later, with a clearer message."""
        return {"proposal": self.item.proposal_mark} if self.item.status == Status.OPEN else None

    def following(self) -> UUID | None:
        """Return the next item that this reviewer could rule on, going round to the oldest."""
        mine = Q(taken_by__in=["", self.actor.id]) | Q(taken_until__lte=timezone.now())
        proposed = groups.open_items().filter(first_opinion__reviewer=self.actor.id).values("pk")
        free = groups.first_of_each().filter(mine).exclude(Q(pk=self.item.pk) | Q(pk__in=proposed))
        ids = free.order_by("created_at").values_list("pk", flat=True)
        return ids.filter(created_at__gte=self.item.created_at).first() or ids.first()

    def context(self) -> dict[str, Any]:
        item = self.item
        standing = refresh_if_stale(signed_standing(item.verification_id))
        claim_now = standing.claim(item.claim_id)
        is_in_force = queue.standing_ruling(claim_now) == item
        is_overtaken = item.status == Status.DECIDED and not is_in_force
        if is_overtaken:
            standing = Standing.as_signed(Attestation.objects.find(str(item.ruled_in)))
        holder = queue.holder(item)
        return self.shown(item, standing, MOST_AT_ONCE - 1) | {
            "holder": holder,
            "names": names_of([holder] if holder else []),
            "following": self.following(),
            "successor": self._successor(),
            "is_correctable": is_in_force,
            "claim_now": claim_now if is_overtaken else None,
        }

    def save(self, data: dict[str, Any]) -> HttpResponse:
        ruling = parse(Adjudication, data)
        if successor := self._successor():
            self.item = successor  # The refusal shows the new item, with what was typed for the old.
            raise ConflictError(_REGRADED)
        given: dict[str, Any] = {"grade": Grade(ruling.grade), "rationale": ruling.rationale, "reviewer": self.actor}
        others = self.ticked_others(self.item, MOST_AT_ONCE - 1)
        try:
            # The form must say so: one that was opened before somebody else ruled must not replace their ruling.
            if "correct" in self.request.POST:
                outcomes = [correct(self.item.id, **given), *correct_each(others, **given)]
            else:
                ruled = adjudicate(self.item.id, seen=self.item.proposal_mark, **given)
                outcomes = [ruled, *adjudicate_each(others, **given)]
        except ConflictError as error:
            if error.code == "stale":
                raise ConflictError(_STALE) from error
            raise
        saying = self.report(outcomes)
        following = self.following()
        return self.go("review", following, saying=saying) if following else self.go("reviews", saying=saying)

    def _successor(self) -> ReviewItem | None:
        """Return the open item that took the place of this one, when its claim was graded again."""
        if self.item.status != Status.WITHDRAWN:
            return None
        return groups.open_items().filter(claim=self.item.claim_id).first()


class Take(ItemPage):
    needs = {"POST": Capability.ADJUDICATE}

    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            if "release" in request.POST:
                queue.release(self.item.id, actor=self.actor)
            else:
                queue.take(self.item.id, actor=self.actor)
        except ConflictError as error:
            messages.error(request, error.message)  # A page of its own would take the place of what was typed.
        if "HX-Request" not in request.headers:
            return self.go("review", self.item.id)
        self.item.refresh_from_db()
        return self.get(request)  # A redirect would load the whole page again.


class Together(_RulingPage):
    """One ruling for the items that were ticked in the queue, each shown with its evidence first."""

    needs = {"GET": Capability.ADJUDICATE, "POST": Capability.ADJUDICATE}
    template = "review/together"

    def load(self) -> None:
        asked = list(dict.fromkeys(self.request.GET.getlist("item")))
        if len(asked) > PAGE_SIZE:
            raise InvalidInputError(f"Choose at most {PAGE_SIZE} items at once.")
        self.items = [ReviewItem.objects.find(item_id) for item_id in asked]
        self.most_others = MOST_AT_ONCE // max(len(self.items), 1) - 1

    def stored(self) -> Json:
        return {str(item.id): item.proposal_mark for item in self.items}

    def context(self) -> dict[str, Any]:
        cases = [
            self.shown(item, refresh_if_stale(signed_standing(item.verification_id)), self.most_others)
            for item in self.items
            if item.status == Status.OPEN
        ]
        return {"cases": cases, "closed": len(self.items) - len(cases)}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        ruling = parse(Adjudication, data)
        seen: dict[UUID, str] = {}
        for item in self.items:
            if item.status == Status.OPEN:
                seen |= self.ticked_others(item, self.most_others)
        seen |= {item.id: item.proposal_mark for item in self.items}
        outcomes = adjudicate_each(seen, grade=Grade(ruling.grade), rationale=ruling.rationale, reviewer=self.actor)
        refusals = [outcome for outcome in outcomes if isinstance(outcome, ConflictError)]
        if len(refusals) == len(outcomes):
            raise ConflictError(f"Nothing was signed. {refusals[0].message if refusals else 'No item is chosen.'}")
        return self.go("reviews", saying=self.report(outcomes))


def _proposal(item: ReviewItem) -> Json | None:
    if not (opinion := item.first_opinion):
        return None
    return {
        "reviewer": names_of([opinion["reviewer"]])[opinion["reviewer"]],
        "grade": opinion["grade"],
        "rationale": Texts(item.verification_id).get(opinion["rationale"]),
    }


def _has_same_proposal(one: ReviewItem, other: ReviewItem) -> bool:
    opinion = one.first_opinion or {}
    other_opinion = other.first_opinion or {}
    return all(opinion.get(name) == other_opinion.get(name) for name in ("reviewer", "grade"))


def _claims(count: int) -> str:
    return f"{count} claim{pluralize(count)}"
