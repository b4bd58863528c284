"""Django fields for the values of a spec. Each cleans to what the organization file would hold."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import yaml
from django import forms
from django.core.exceptions import ValidationError

Schema = dict[str, Any]

UNSET: Any = object()
"""Left blank, so that the spec's default holds."""

SCALARS = ("string", "integer", "number")

_ACRONYMS = {
    acronym.lower(): acronym
    for acronym in ("API", "arXiv", "AWS", "DataCite", "DID", "DOI", "HTML", "ID", "ISO", "OIDC", "SQL", "TLS", "URL")
}


@dataclass(frozen=True)
class Hint:
    """What a page knows of a field that its schema does not."""

    label: str = ""
    help: str = ""
    choices: Mapping[str, str] | None = None
    placeholder: str = ""
    lines: int = 0
    is_code: bool = False
    hidden: bool = False
    readonly: bool = False
    verbatim: bool = False
    """Whether spaces at its ends count."""
    commas: bool = False
    """Whether a comma separates the items of a list, as a line break does."""
    last: bool = False


class TextField(forms.CharField):
    """A number is typed here too, since a browser sends a number box that holds "7 years" as blank."""

    advice = ""

    def __init__(self, schema: Schema, hint: Hint, stored: Any) -> None:
        self.schema = schema
        self.hint = hint
        self.stored = stored
        shown = self.show(stored)
        super().__init__(strip=False, required=False, initial=shown, widget=self.make_widget(shown))

    def show(self, stored: Any) -> str:
        if isinstance(stored, float):
            return str(stored).removesuffix(".0")
        return "" if stored is None else str(stored)

    def make_widget(self, shown: str) -> forms.Widget:
        if self.hint.hidden or "const" in self.schema:
            return forms.HiddenInput()
        if self.hint.lines or self.advice or "\n" in shown:  # A one-line box would drop the line breaks.
            rows = min(20, max(self.hint.lines or 2, shown.count("\n") + 1))
            return forms.Textarea({"rows": rows, "class": "font-monospace" if self.hint.is_code else ""})
        attributes = {"placeholder": self.hint.placeholder, "autocomplete": "off", "readonly": self.hint.readonly}
        if self.schema.get("type") in ("integer", "number"):
            attributes["inputmode"] = "decimal"
        if self.schema.get("format") == "date":
            attributes["type"] = "date"
        return forms.TextInput(attributes)

    def clean(self, value: Any) -> Any:
        if "const" in self.schema:
            return self.schema["const"]
        text = super().clean(value).replace("\r\n", "\n")
        # Text cannot show every value exactly, so it is read only once it is edited.
        is_untouched = self.stored is not None and text == self.initial
        return self.stored if is_untouched else self.read(text)

    def read(self, text: str) -> Any:
        if text.strip():
            return text if self.hint.verbatim or self.hint.lines else text.strip()
        return None if self.schema.get("nullable") else UNSET


class Choice(TextField):
    def make_widget(self, shown: str) -> forms.Widget:
        options = {"": self.hint.placeholder or "None"} if self.schema.get("nullable") else {}
        options |= _choices(self.schema, self.hint)
        if shown:  # What is no longer on offer stays in view, so that saving never changes it unseen.
            options.setdefault(shown, shown)
        return forms.Select(choices=list(options.items()))


class Lines(TextField):
    advice = "One to a line."

    def show(self, stored: Any) -> str:
        return "\n".join(map(str, stored or ()))

    def read(self, text: str) -> Any:
        parts = re.split(r"[\n,;]" if self.hint.commas else r"\n", text)
        items = [part.strip() for part in parts if part.strip()]
        return items or (None if self.schema.get("nullable") and self.stored != [] else [])


class Pairs(Lines):
    advice = "One to a line, as name: value."

    def show(self, stored: Any) -> str:
        return super().show([f"{name}: {value}" for name, value in (stored or {}).items()])

    def read(self, text: str) -> Any:
        pairs = {}
        for line in super().read(text) or ():
            padded = f"{line} "
            name, colon, value = padded.partition(": " if ": " in padded else ":")  # `dc:title` is one name.
            if not colon:
                raise ValidationError(f"Write “{line}” as name: value.")
            pairs[name.strip()] = value.strip()
        return pairs


class YamlField(TextField):
    """For any shape that has no field of its own."""

    advice = "In YAML, as in the organization file."

    def show(self, stored: Any) -> str:
        if stored in (None, {}, []):
            return ""
        return yaml.safe_dump(stored, allow_unicode=True, sort_keys=False).removesuffix("...\n")

    def read(self, text: str) -> Any:
        try:
            if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
                raise ValueError("An alias can make a short text into a huge value.")
            return yaml.safe_load(text) if text.strip() else UNSET
        except (yaml.YAMLError, ValueError, RecursionError):
            raise ValidationError("This is not plain YAML.") from None


def switch(is_on: bool) -> forms.BooleanField:
    return forms.BooleanField(required=False, initial=is_on, widget=forms.CheckboxInput({"role": "switch"}))


def field_for(schema: Schema, items: Schema, hint: Hint, stored: Any) -> forms.Field:
    """`items` is the schema of what a list or a mapping holds."""
    kind = schema.get("type")
    if kind == "array" and items.get("type") in SCALARS:
        if choices := _choices(items, hint):
            widget = forms.CheckboxSelectMultiple
            return forms.MultipleChoiceField(choices=choices, initial=stored, required=False, widget=widget)
        return Lines(schema, hint, stored)
    if hint.hidden or "const" in schema:
        return TextField(schema, hint, stored)
    if "enum" in schema or hint.choices is not None:
        return Choice(schema, hint, stored)
    if kind == "object" and items.get("type") == "string":
        return Pairs(schema, hint, stored)
    if kind == "boolean":
        return switch(bool(stored))
    return TextField(schema, hint, stored) if kind in SCALARS else YamlField(schema, hint, stored)


def label_for(name: str) -> str:
    text = " ".join(_ACRONYMS.get(word, word) for word in name.split("_"))
    return text if text.startswith("arXiv") else text[:1].upper() + text[1:]


def _choices(schema: Schema, hint: Hint) -> dict[str, str]:
    if hint.choices is not None:
        return dict(hint.choices)
    return {str(value): label_for(str(value)) for value in schema.get("enum", ())}
