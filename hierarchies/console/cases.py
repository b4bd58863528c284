"""Fields for the cases that a source applies to and that an answer is about, typed a name to a line."""

import csv
import re
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError

from orgs.console.forms import TextAreaField

_RANGE = re.compile(r"(?:from (?P<from>-?\d{1,15}))? ?(?:(?:up )?to (?P<to>-?\d{1,15}))?", re.IGNORECASE)
_DASHED = re.compile(r"(\d{1,15})(?: ?[-–] ?| to )(\d{1,15})")
_GROUPED = re.compile(r'^[^"]*\d,\d{3}')


def in_words(applies_to: dict[str, Any]) -> list[str]:
    return [f"{name}: {_condition_in_words(condition)}" for name, condition in applies_to.items()]


class AppliesToField(TextAreaField):
    def __init__(self) -> None:
        help_text = (
            "Leave it blank for all cases. A name to a line, such as “model: P40, P60” or “serial: from 1000 to 1999”."
        )
        super().__init__(label="Applies to (optional)", rows=2, required=False, help_text=help_text)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(in_words(value)) if isinstance(value, dict) else value

    def clean(self, value: Any) -> dict[str, Any]:
        return {name: _condition(text) for name, text in _named_lines(super().clean(value))}


class ScopeField(TextAreaField):
    def __init__(self) -> None:
        help_text = "The case that the answer is about. A name to a line, such as “serial: 1200”."
        super().__init__(label="Scope (optional)", rows=2, required=False, help_text=help_text)

    def clean(self, value: Any) -> dict[str, str]:
        return dict(_named_lines(super().clean(value)))


def _named_lines(text: str) -> Iterator[tuple[str, str]]:
    names = set()
    for line in filter(str.strip, text.splitlines()):
        name, _, rest = (" ".join(part.split()) for part in line.partition(":"))
        if not name or not rest or name in names:
            raise ValidationError(f"“{line[:60]}” needs a name of its own, a colon and a value.")
        names.add(name)
        yield name, rest


def _condition(text: str) -> Any:
    if dashed := _DASHED.fullmatch(text):
        return {"from": int(dashed[1]), "to": int(dashed[2])}
    if ends := _RANGE.fullmatch(text):
        return {end: int(number) for end, number in ends.groupdict().items() if number}
    if _GROUPED.search(text):
        raise ValidationError(
            f"In “{text[:60]}”, write numbers with no comma, and put a space after one between values."
        )
    return [value for part in next(csv.reader([text], skipinitialspace=True)) if (value := part.strip())]


def _condition_in_words(condition: Any) -> str:
    if isinstance(condition, dict):
        return " ".join(f"{end} {condition[end]}" for end in ("from", "to") if end in condition)
    return ", ".join(map(_quoted_if_need_be, condition))


def _quoted_if_need_be(value: str) -> str:
    would_be_misread = "," in value or '"' in value or _DASHED.fullmatch(value) or _RANGE.fullmatch(value)
    return '"{}"'.format(value.replace('"', '""')) if would_be_misread else value
