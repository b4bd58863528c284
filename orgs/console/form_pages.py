"""Pages that are one form. A form that is refused comes back with what was typed."""

import json
from collections.abc import Mapping
from contextlib import nullcontext
from itertools import islice
from typing import Any, ClassVar

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from pydantic import BaseModel, TypeAdapter, ValidationError

from orgs.config import Section
from orgs.console.differences import Difference, differences
from orgs.console.forms import REFUSED, Form, refusing
from orgs.console.pages import ADMINS_ONLY, OrgPage
from orgs.console.spec_fields import Hint
from orgs.console.spec_forms import SpecForm
from orgs.console.untouched import field_hashes, with_current_values
from orgs.organizations import org_lock
from orgs.roles import Capability
from orgs.secrets import REFERENCE, forget_unused_secrets, set_secrets, stored_secrets
from truthlock.core.errors import ConflictError, InvalidInputError
from truthlock.proofs.canonical import Json

_MOST_DIFFERENCES = 12
_SEEN = TypeAdapter(tuple[Any, dict[str, str]])


class FormPage(OrgPage):
    template: ClassVar[str] = "form"
    form_class: ClassVar[type[Form]] = Form
    out_of_date = (
        "Nothing was saved. Somebody changed this after you opened the page. "
        "The form has your changes, and theirs in the fields that you left alone, lists of rows aside. "
        "Check it, then save again."
    )
    saves_under_lock = True
    """False where saving signs or stores a file, which is too slow for the lock."""

    _seen = ""
    """What was stored when the form was opened, and the hashes of its fields then. The form carries it."""
    _differences: tuple[Difference, ...] = ()

    def form(self, *posted: Any) -> Form:
        return self.form_class(*posted)

    def stored(self) -> Json | None:
        """Return what saving would replace, as it is now. A form that was opened before a change to it is refused."""
        return None

    def context(self) -> dict[str, Any]:
        return {}

    def save(self, data: Any) -> HttpResponse:
        """An error is shown on the form. Under the lock, it also undoes all that was done."""
        raise NotImplementedError

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._show(self._opened())

    def post(self, request: HttpRequest) -> HttpResponse:
        self._seen = request.POST.get("seen", "")
        form = self.form(request.POST, request.FILES)
        if form.is_unfinished:
            return self._show(form)
        if form.is_valid():
            with refusing(form):
                return self._save_unless_out_of_date(form)
        return self._show(form, REFUSED)

    def accept(self, form: Form) -> HttpResponse:
        return self.save(form.result)

    def _save_unless_out_of_date(self, form: Form) -> HttpResponse:
        if self.stored() is None:
            return self.accept(form)
        with org_lock() if self.saves_under_lock else nullcontext():
            was, opened_with = _parsed(self._seen)
            if was != json.loads(json.dumps(self.stored())):
                form.data = with_current_values(form, opened_with, self._opened())
                self._differences = tuple(islice(differences(was, _parsed(self._seen)[0]), _MOST_DIFFERENCES))
                raise ConflictError(self.out_of_date, code="changed")
            return self.accept(form)

    def _opened(self) -> Form:
        stored = self.stored()  # Before the form is filled, so that a change in between is caught.
        form = self.form()
        self._seen = json.dumps([stored, field_hashes(form)])
        return form

    def _show(self, form: Form, status: int = 200) -> HttpResponse:
        shown = {"form": form, "seen": self._seen, "differences": self._differences}
        return self.page(self.template, status, editable=self.can(self.needs["POST"]), **shown, **self.context())


class SpecPage(FormPage):
    """A form made from a spec. `save` is given the spec's value."""

    needs = ADMINS_ONLY
    template = "spec"
    takes_secrets = False
    spec: type[BaseModel]
    hints: Mapping[str, Hint] = {}
    _has_new_secret = False

    def stored(self) -> Json:
        return {}

    def initial(self) -> Json:
        return self.stored()

    def form(self, *posted: Any) -> Form:
        return SpecForm(self.spec, self.initial(), self.hints, *posted, takes_secrets=self.takes_secrets)

    def accept(self, form: Form) -> HttpResponse:
        assert isinstance(form, SpecForm)
        if not self.takes_secrets:
            return self.save(form.result)
        self._set_secrets(form.secret_values)
        response = self.save(form.result)
        forget_unused_secrets()
        return response

    def saved(self, is_new: bool) -> str:
        return "The secret is saved." if self._has_new_secret and not is_new else saved(is_new)

    def _set_secrets(self, given: Mapping[str, str]) -> None:
        stored = stored_secrets()
        if missing := [f"${{{name}}}" for name, value in given.items() if not value and name not in stored]:
            raise InvalidInputError(f"Give the value of {' and of '.join(missing)}, under Secrets.")
        new = {name: value for name, value in given.items() if value not in ("", stored.get(name))}
        own = REFERENCE.findall(str(self.stored()))
        if taken := sorted(name for name in new if name in stored and name not in own):
            raise InvalidInputError(
                f"${{{taken[0]}}} is in use elsewhere, with another value. "
                "Choose another name, or leave its value blank to share it."
            )
        set_secrets(new, actor=self.actor)
        self._has_new_secret = bool(new)


class SectionPage(SpecPage):
    """A form for the whole of one section."""

    needs = {"GET": Capability.READ, "POST": Capability.ADMINISTER}
    section: ClassVar[Section[Any]]

    def load(self) -> None:
        self.spec = self.section.spec_type

    def stored(self) -> Json:
        return dict(self.section.current().spec.model_dump(mode="json"))

    def save(self, value: Any) -> HttpResponse:
        messages.success(self.request, self.saved(self.section.publish(value, actor=self.actor)))
        return redirect(self.request.path)


def saved(is_new: bool) -> str:
    return "Saved as a new version." if is_new else "Nothing had changed."


def _parsed(seen: str) -> tuple[Any, dict[str, str]]:
    try:
        return _SEEN.validate_json(seen)
    except ValidationError:
        return None, {}
