"""Routes that belong to no app: the API's schema and reference, and Django's own errors."""

import sys
from functools import cache

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer

from orgs.api.problems import DATABASE_DOWN, INTERNAL_ERROR, error_page, problem
from orgs.infra import database, disk


def openapi(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_schema(), content_type=OpenApiJsonRenderer.media_type)


@cache
def _schema() -> bytes:
    """Made once, since it is slow to make and anyone may ask for it."""
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return bytes(OpenApiJsonRenderer().render(schema, renderer_context={}))


def api_reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api_reference.html")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, problem(400, "bad_request", "The request is malformed."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    hint = " Routes have no final slash." if request.path.endswith("/") else ""
    return error_page(request, problem(404, "not_found", f"There is nothing at this address.{hint}"))


def server_error(request: HttpRequest) -> HttpResponse:
    if disk.noticed(sys.exception()):
        return error_page(request, problem(503, "unavailable", disk.FULL))
    if isinstance(sys.exception(), database.OUTAGES):
        return error_page(request, problem(503, "unavailable", DATABASE_DOWN))
    return error_page(request, problem(500, "internal_error", INTERNAL_ERROR))
