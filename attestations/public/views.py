"""The verify page, and the form that leads to it."""

from datetime import UTC, datetime
from typing import Annotated, Any

import segno
from django.conf import settings
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, WithJsonSchema
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request

from attestations.public.record import PublicRecord, find_by_code, public_record
from attestations.records.codes import normalize
from orgs.api import bodies
from orgs.api.base import public_url, reply
from orgs.api.problems import wants_html
from orgs.api.public import PublicView
from orgs.api.schema import documented
from orgs.scope import org_scope
from truthlock.core.schema import parse

_BYTES_A_CHARACTER = 12
"""A character takes up to four bytes in UTF-8, and each takes three once it is percent-encoded."""
_FORM_BYTES = 1_000
_JSON_OR_PAGE: dict[Any, Any] = {(200, "application/json"): PublicRecord, (200, "text/html"): str}


def _moment(value: Any) -> datetime | None:
    if not value:
        return None
    if "T" in value:
        value = value.replace(" ", "+")  # A plus sign that was not escaped reaches us as a space.
    try:
        moment = datetime.fromisoformat(value)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ValueError("write a time as 2025-06-01T14:30:00Z") from None


def _past(moment: datetime | None) -> datetime | None:
    """Nobody knows the standing at a future time, so that asks for the standing now."""
    return moment if moment and moment <= timezone.now() else None


class When(BaseModel):
    at: Annotated[
        datetime | None, BeforeValidator(_moment), AfterValidator(_past), WithJsonSchema({"type": "string"})
    ] = Field(None, description="Show the standing at this ISO 8601 time, or date. With no zone, it is UTC.")


class PastedAnswer(BaseModel):
    text: str


class CodeForm(PublicView):
    schema = None

    def get(self, request: Request) -> HttpResponse:
        typed = request.query_params.get("code", "")
        if not (code := normalize(typed)):
            return render(request, "public/form.html")
        # What was typed may be a whole address, with a time in its query.
        query = typed.partition("#")[0].partition("?")[2]
        at = QueryDict(query.strip()).get("at")
        return redirect(reverse("verify", args=[code], query={"at": at} if at else None))


class VerifyPage(PublicView):
    parser_classes = [FormParser, MultiPartParser]

    @documented("Look up a verify code", _JSON_OR_PAGE, query=(When,))
    def get(self, request: Request, code: str) -> HttpResponse:
        """The record's standing, with no word of a source. It is a page unless JSON is asked for with `Accept`."""
        return self._show(code, None)

    @documented(
        "Compare a text with a record",
        _JSON_OR_PAGE,
        body={"application/x-www-form-urlencoded": PastedAnswer},
        query=(When,),
    )
    def post(self, request: Request, code: str) -> HttpResponse:
        """`match` says whether the text is the attested answer. Nothing is stored."""
        if bodies.length_of(request) > _BYTES_A_CHARACTER * settings.LIMITS.response_characters + _FORM_BYTES:
            raise settings.LIMITS.exceeded("response_characters")
        fields, _ = bodies.form(request)
        return self._show(code, parse(PastedAnswer, {name: values[-1] for name, values in fields.items()}).text)

    def _show(self, code: str, pasted: str | None) -> HttpResponse:
        # The query is read first, or a faulty one would tell a hidden record from an unknown one.
        at = parse(When, self.request.query_params.dict()).at
        attestation = find_by_code(code)
        with org_scope(attestation.org_id):
            record = public_record(attestation, at, pasted)
        if not wants_html(self.request, by_default=True):
            return reply(record)
        url = f"{public_url(self.request)}/verify/{record.code}"
        qr_code = segno.make(url, error="m").svg_data_uri(border=2, light="#fff")
        context = {"record": record, "url": url, "qr_code": qr_code, "pasted": pasted}
        return render(self.request, "public/record.html", context)
