"""Every error, as an RFC 9457 problem with a stable code."""

import json
import logging
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from pydantic import BaseModel, Field
from rest_framework.exceptions import APIException, ParseError

from orgs.infra import database, disk
from truthlock.core.errors import NoRoomError, TruthLockError
from truthlock.core.schema import FieldError, format_path

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
DATABASE_DOWN = f"{database.OUT_OF_REACH} Try again shortly."
INTERNAL_ERROR = "Something went wrong on the server. It has been logged."


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="Stable, for programs.")
    detail: str = Field(description="For people.")
    field: str | None = Field(None, description="Where in the request the mistake is.")


def problem(status: int, code: str, detail: str, field: str | None = None) -> JsonResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail, field=field)
    return JsonResponse(body.model_dump(exclude_none=True), status=status, content_type=MEDIA_TYPE)


def handle_exception(error: Exception, context: Any = None) -> JsonResponse:
    if isinstance(error, RequestDataTooBig):  # A form's fields, apart from its files.
        error = settings.LIMITS.exceeded("request_bytes")
    if isinstance(error, SuspiciousOperation | ParseError):
        return problem(400, "bad_request", "The request is malformed, or has too many parts.")
    if isinstance(error, NoRoomError):
        response = problem(error.status, error.code, error.message)
        response["Retry-After"] = str(error.retry_after)
        return response
    if isinstance(error, TruthLockError):
        field = format_path(error.path) if isinstance(error, FieldError) else None
        return problem(error.status, error.code, error.message, field or None)
    if isinstance(error, APIException):
        response = problem(error.status_code, error.default_code, str(error.detail))
        if error.status_code == HTTPStatus.UNAUTHORIZED:
            response["WWW-Authenticate"] = "Bearer"
        if wait := getattr(error, "wait", None):
            response["Retry-After"] = str(wait)
        return response
    if disk.noticed(error):
        return problem(503, "unavailable", disk.FULL)
    if isinstance(error, database.OUTAGES):
        logger.error("The database failed a request.", exc_info=error)
        return problem(503, "unavailable", DATABASE_DOWN)
    logger.error("A request failed.", exc_info=error)
    return problem(500, "internal_error", INTERNAL_ERROR)


def wants_html(request: HttpRequest, *, by_default: bool = False) -> bool:
    """`by_default` answers for a client that accepts anything."""
    kinds = ["text/html", "application/json"]
    return request.get_preferred_type(kinds if by_default else kinds[::-1]) == "text/html"


def error_page(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Turn a problem into a page, if a browser asked."""
    if wants_html(request):
        context = {
            "problem": json.loads(response.content),
            "typed": getattr(request.resolver_match, "kwargs", {}).get("code"),
        }
        response.content = render_to_string("public/error.html", context)
        response["Content-Type"] = "text/html; charset=utf-8"
    return response
