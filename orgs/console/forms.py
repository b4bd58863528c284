"""The base of every form in the console, and the fields that many of them share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django import forms

from truthlock.core.errors import TruthLockError
from truthlock.core.schema import FieldError

REFUSED = 422


class Form(forms.Form):
    is_unfinished = False
    """Whether it was sent only to be drawn again, as when a row is added."""

    def __init__(self, *posted: Any, **options: Any) -> None:
        """`posted` is nothing, or the data and perhaps the files."""
        super().__init__(*posted, **options)

    @property
    def result(self) -> Any:
        """What a valid form gives to its page."""
        return self.cleaned_data

    @property
    def problem(self) -> str:
        """What is said at the top of a form that was refused."""
        if not self.errors:
            return ""
        return " ".join(map(str, self.non_field_errors())) or "Nothing was saved. See what is marked below."

    def offer(self, name: str, choices: Mapping[str, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(choices.items())

    def refuse(self, error: TruthLockError) -> None:
        if not isinstance(error, FieldError):
            self.add_error(None, error.message)
            return
        for mistake in (error, *error.others):
            self.mark(mistake)

    def mark(self, mistake: FieldError) -> None:
        if mistake.path and mistake.path[0] in self.fields:
            self.add_error(str(mistake.path[0]), sentence(mistake.problem))
        else:
            self.add_error(None, sentence(mistake.message))


class TextAreaField(forms.CharField):
    """Never trimmed. A browser sends CR LF for each line break, whatever was pasted."""

    def __init__(self, *, rows: int = 3, placeholder: str = "", **options: Any) -> None:
        super().__init__(strip=False, widget=forms.Textarea({"rows": rows, "placeholder": placeholder}), **options)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


class Day(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    input_formats = ["%Y-%m-%d"]


def sentence(problem: str) -> str:
    return f"{problem[:1].upper()}{problem[1:].rstrip('.')}."


@contextmanager
def refusing(form: Form) -> Iterator[None]:
    """Put a service's error on the form, and carry on after the block."""
    try:
        yield
    except TruthLockError as error:
        form.refuse(error)
