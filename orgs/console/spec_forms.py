"""A Django form made from a spec's JSON Schema, so that it stays in step with the organization file.

Its fields are flat, with names such as `f.tiers.0.name`. A tree of parts lays them out and puts their values together.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.http import QueryDict
from pydantic import BaseModel

from orgs.console.forms import Form, refusing, sentence
from orgs.console.spec_fields import SCALARS, UNSET, Hint, Schema, field_for, label_for, switch
from orgs.secrets import REFERENCE, stored_secrets
from truthlock.core.schema import FieldError, Path, parse

_MOST_ROWS = 100


@dataclass
class Leaf:
    field: forms.BoundField
    template = "leaf"

    def value(self) -> Any:
        return self.field.form.cleaned_data.get(self.field.name, UNSET)

    def mark(self, path: Path, problem: str) -> None:
        if not self.field.errors:
            self.field.form.add_error(self.field.name, problem)


@dataclass
class FieldGroup:
    """An object. One that may be absent has a switch."""

    name: str
    label: str
    help: str
    switch: forms.BoundField | None
    parts: dict[str, "Part"]
    error: str = ""
    template = "group"

    def value(self) -> Any:
        if self.switch is not None and not self.switch.data:
            return None
        values = {name: part.value() for name, part in self.parts.items()}
        return {name: value for name, value in values.items() if value is not UNSET}

    def mark(self, path: Path, problem: str) -> None:
        part = self.parts.get(str(path[0])) if path else None
        if part is None or (isinstance(part, Leaf) and part.field.is_hidden):
            self.error = self.error or problem
        else:
            part.mark(path[1:], problem)


@dataclass
class Rows:
    """A list of objects. Each row keeps its number while buttons add, remove and reorder rows."""

    name: str
    label: str
    help: str
    noun: str
    most: int
    rows: dict[int, "Part"] = field(default_factory=dict)
    error: str = ""
    template = "rows"

    @property
    def is_full(self) -> bool:
        return len(self.rows) >= self.most

    def value(self) -> Any:
        return [row.value() for row in self.rows.values()]

    def mark(self, path: Path, problem: str) -> None:
        if path and isinstance(path[0], int) and path[0] < len(self.rows):
            list(self.rows.values())[path[0]].mark(path[1:], problem)
        else:
            self.error = self.error or problem


Part = Leaf | FieldGroup | Rows


class SpecForm(Form):
    """`hints` are by a field's name at any depth, or by a dotted path from the top, such as `.graders.preset`."""

    data: QueryDict

    def __init__(
        self, spec: type[BaseModel], stored: Any, hints: Mapping[str, Hint], *posted: Any, takes_secrets: bool = False
    ) -> None:
        super().__init__(*(sent.copy() for sent in posted), auto_id="%s")
        schema = spec.model_json_schema()
        self._spec = spec
        self._hints = hints
        self._definitions = schema.get("$defs", {})
        self.is_unfinished = "act" in self.data
        self.root = self._part(schema, (), stored)
        self.secrets = self._secret_fields() if takes_secrets else None

    @property
    def result(self) -> Any:
        return self._value

    @property
    def secret_values(self) -> dict[str, str]:
        """What was typed for each secret that the value names. Blank keeps a stored one."""
        names = REFERENCE.findall(str(self.root.value()))
        return {name: self.cleaned_data.get(f"secret.{name}", "") for name in names}

    def full_clean(self) -> None:
        if self.is_unfinished:
            self._errors = forms.utils.ErrorDict()
        else:
            super().full_clean()

    def clean(self) -> None:
        with refusing(self):
            self._value = parse(self._spec, self.root.value())

    def mark(self, mistake: FieldError) -> None:
        problem = mistake.problem.replace("set NAME in the environment", "its value below")
        self.root.mark(mistake.path, sentence(problem))
        if not self.non_field_errors():  # A group's error is no field's, and must make the form invalid too.
            self.add_error(None, getattr(self.root, "error", "") or "Nothing was saved. See what is marked below.")

    def _part(self, schema: Schema, path: Path, stored: Any, *, required: bool = False, is_new: bool = False) -> Part:
        """A part `is_new` in a row that has just been added, for which nothing was posted."""
        schema = self._resolve(schema)
        items = schema.get("items") or schema.get("additionalProperties")
        items = self._resolve(items) if isinstance(items, dict) else {}
        stored = schema.get("default") if stored is UNSET else stored
        hint = self._hint(path)
        name = ".".join(map(str, ("f", *path)))
        label = hint.label or label_for(str(path[-1]) if path else "")
        help_text = hint.help or schema.get("description", "")
        if "properties" in schema:
            is_optional = schema.get("nullable")
            switched = self._add(name, switch(stored is not None), label, is_new=is_new) if is_optional else None
            return FieldGroup(
                name, label, help_text, switched, self._members(schema, path, stored or {}, is_new=is_new)
            )
        if schema.get("type") == "array" and "properties" in items:
            rows = Rows(name, label, help_text, hint.placeholder or "row", schema.get("maxItems", _MOST_ROWS))
            rows.rows = self._rows(name, items, path, stored or [])
            return rows
        made = field_for(schema, items, hint, stored)
        made.help_text = f"{help_text} {getattr(made, 'advice', '')}".strip()
        if required:
            made.widget.attrs["aria-required"] = "true"
        return Leaf(self._add(name, made, label, is_new=is_new))

    def _members(self, schema: Schema, path: Path, stored: Schema, *, is_new: bool) -> dict[str, Part]:
        names = sorted(schema["properties"], key=lambda name: self._hint((*path, name)).last)
        required = schema.get("required", ())
        return {
            name: self._part(
                schema["properties"][name],
                (*path, name),
                stored.get(name, UNSET),
                required=name in required,
                is_new=is_new,
            )
            for name in names
        }

    def _rows(self, name: str, schema: Schema, path: Path, stored: list[Any]) -> dict[int, Part]:
        if name not in self.data:
            return {number: self._part(schema, (*path, number), row) for number, row in enumerate(stored)}
        posted = [int(number) for number in self.data.getlist(name) if number.isdecimal() and len(number) < 9]
        numbers = _arranged(posted, name, self.data.get("act", ""))
        return {number: self._part(schema, (*path, number), UNSET, is_new=number not in posted) for number in numbers}

    def _add(self, name: str, made: forms.Field, label: str, *, is_new: bool = False) -> forms.BoundField:
        made.label = label
        self.fields[name] = made
        if is_new and made.initial:
            self.data.setlist(name, made.initial if isinstance(made.initial, list) else [str(made.initial)])
        return self[name]

    def _secret_fields(self) -> list[forms.BoundField]:
        stored = stored_secrets()
        typed = " ".join(str(bound.value()) for bound in self)
        fields = []
        for name in dict.fromkeys(REFERENCE.findall(typed)):
            placeholder = "Stored. Type to replace it." if name in stored else ""
            widget = forms.PasswordInput({"autocomplete": "new-password", "placeholder": placeholder}, True)
            fields.append(self._add(f"secret.{name}", forms.CharField(required=False, widget=widget), name))
        return fields

    def _hint(self, path: Path) -> Hint:
        names = [step for step in path if isinstance(step, str)]
        return self._hints.get(".".join(["", *names])) or self._hints.get("".join(names[-1:])) or Hint()

    def _resolve(self, schema: Schema) -> Schema:
        """Follow references, and fold `X | None` into X with the mark `nullable`."""
        if "$ref" in schema:
            target = self._definitions[schema["$ref"].rpartition("/")[2]]
            # A class's docstring is written for programmers.
            return self._resolve(_without(target, "description") | _without(schema, "$ref"))
        options = [option for option in schema.get("anyOf", ()) if option.get("type") != "null"]
        if len(options) == 1 or (options and all(option.get("type") in SCALARS for option in options)):
            nullable = len(options) < len(schema["anyOf"])
            return self._resolve(options[0] | _without(schema, "anyOf") | {"nullable": nullable})
        return schema


def _arranged(numbers: list[int], name: str, act: str) -> list[int]:
    """Return the rows' numbers after a button such as `add:f.tiers` or `up:f.tiers.2`."""
    action, _, target = act.partition(":")
    if (action, target) == ("add", name):
        return [*numbers, max(numbers, default=-1) + 1]
    names = [f"{name}.{number}" for number in numbers]
    if target not in names:
        return numbers
    place = names.index(target)
    others = numbers[:place] + numbers[place + 1 :]
    if action != "remove":
        others.insert(max(0, place + (-1 if action == "up" else 1)), numbers[place])
    return others


def _without(schema: Schema, key: str) -> Schema:
    return {name: value for name, value in schema.items() if name != key}
