"""The pages of the labelled set."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse

from interfaces.evaluation.models import LabelledItem
from interfaces.evaluation.quality import labelled
from interfaces.evaluation.quality.uploads import read_labelled_answers
from orgs.console.form_pages import FormPage
from orgs.console.forms import Form
from orgs.console.listing import paged
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.roles import Capability
from truthlock.core.errors import LimitExceededError


class LabelledAnswers(OrgPage):
    needs = {"GET": Capability.ADMINISTER}

    def get(self, request: HttpRequest) -> HttpResponse:
        listing = paged(request, LabelledItem.objects.order_by("-created_at", "pk"))
        return self.page("quality/answers", listing=listing, answers=labelled.answers_of(listing.rows))


class LabelledUploadForm(Form):
    file = forms.FileField(widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.json,.jsonl", "hx-preserve": True}))


class Upload(FormPage):
    needs = ADMINS_ONLY
    template = "quality/upload"
    form_class = LabelledUploadForm

    def save(self, data: dict[str, Any]) -> HttpResponse:
        upload = data["file"]
        if upload.size > labelled.MAX_BYTES:
            raise LimitExceededError(f"The file can have at most {labelled.MAX_BYTES // 10**6} MB.")
        answers = read_labelled_answers(upload.name, upload.read())
        new = labelled.add_uploaded(answers, actor=self.actor)
        wrong = sum(bool(answer.unsupported_spans) for answer in answers)
        message = f"Read {len(answers) - wrong:,} correct and {wrong:,} wrong."
        if repeats := len(answers) - new:
            message += f" Of those, {repeats:,} were in the set already, and took the latest label."
        return self.go("labelled-answers", saying=message)


class TakeRulings(OrgPage):
    needs = {"POST": Capability.ADMINISTER}

    def post(self, request: HttpRequest) -> HttpResponse:
        if added := labelled.add_from_rulings(actor=self.actor):
            return self.go("labelled-answers", saying=f"Added {added:,} from reviewers' rulings.")
        is_full = LabelledItem.objects.count() >= labelled.MAX_ANSWERS
        why = "The set is full." if is_full else "No other answer's rulings settle whether it is right."
        return self.go("labelled-answers", saying=f"Nothing was added. {why}")


class RemoveOne(OrgPage):
    needs = {"POST": Capability.ADMINISTER}

    def load(self, item_id: UUID) -> None:
        self.item = LabelledItem.objects.find(item_id)

    def post(self, request: HttpRequest) -> HttpResponse:
        labelled.remove(self.item.id, actor=self.actor)
        return self.go("labelled-answers", saying="The answer is out of the set.")


class RemoveAll(FormPage):
    needs = ADMINS_ONLY
    template = "quality/empty"

    def stored(self) -> dict[str, Any]:
        return {"answers": LabelledItem.objects.count()}

    def context(self) -> dict[str, Any]:
        return self.stored()

    def save(self, data: dict[str, Any]) -> HttpResponse:
        labelled.remove(None, actor=self.actor)
        return self.go("labelled-answers", saying="The set is empty.")
