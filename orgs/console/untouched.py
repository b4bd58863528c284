"""Which fields of a form its user left alone, so that a form that is out of date can take up somebody else's change."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from truthlock.proofs.canonical import digest


def field_hashes(form: forms.Form) -> dict[str, str]:
    """Return a short hash of what each field shows. Rows are left out, since their numbers can shift."""
    fields = [field for field in form if not any(part.isdecimal() for part in field.name.split("."))]
    return {field.name: digest(_as_sent(field.value()))[:8] for field in fields}


def with_current_values(sent: forms.Form, opened_with: Mapping[str, str], current: forms.Form) -> QueryDict:
    """Return what was sent, with the current value of each field that still shows what it was opened with."""
    assert isinstance(sent.data, QueryDict)
    data = sent.data.copy()
    for name, field_hash in field_hashes(sent).items():
        if name in current.fields and opened_with.get(name) == field_hash:
            data.setlist(name, _as_sent(current[name].value()))
    return data


def _as_sent(value: Any) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [str(part).replace("\r\n", "\n") for part in values if part is not False and part not in (None, "")]
