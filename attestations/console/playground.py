"""Grading an answer by hand. It makes a record like any other."""

from typing import Any

from django.http import HttpResponse

from claims.submission import Submission, submit
from hierarchies.console.cases import ScopeField
from hierarchies.spec import HIERARCHY
from orgs.console.form_pages import FormPage
from orgs.console.forms import Day, Form, TextAreaField
from orgs.roles import Capability
from truthlock.core.schema import parse


class AnswerForm(Form):
    question = TextAreaField(label="Question (optional)", rows=2, required=False, placeholder="What was the AI asked?")
    response = TextAreaField(rows=10, placeholder="Paste what it answered. Markdown is understood.")
    scope = ScopeField()
    as_of = Day(label="As of (optional)", required=False, help_text="Grade against the sources in force on a past day.")


class Playground(FormPage):
    needs = {"GET": Capability.SUBMIT, "POST": Capability.SUBMIT}
    template = "playground"
    form_class = AnswerForm

    def context(self) -> dict[str, Any]:
        return {"hierarchy": HIERARCHY.current().spec}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        submission = parse(Submission, {name: value for name, value in data.items() if value})
        return self.go("record", submit(submission, actor=self.actor).id)
