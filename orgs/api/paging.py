"""Lists, a page at a time."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db import DataError
from django.db.models import Model, QuerySet
from pydantic import BaseModel, Field
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from truthlock.core.schema import FieldError, parse

T = TypeVar("T")
ItemT = TypeVar("ItemT", bound=BaseModel)
RowT = TypeVar("RowT", bound=Model)


class Paging(BaseModel):
    limit: int = Field(50, ge=1, le=200)
    cursor: str | None = Field(None, description="Opaque. Follow `next` rather than building it.")

    @property
    def filters(self) -> dict[str, Any]:
        """The fields that a subclass adds, where the caller gave them."""
        return self.model_dump(exclude=set(Paging.model_fields), exclude_none=True)


class Page(BaseModel, Generic[ItemT]):
    results: list[ItemT]
    next: str | None

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


def page_of_rows(
    request: Request, rows: QuerySet[RowT], show: Callable[[RowT], BaseModel], order: str = "-created_at"
) -> Response:
    paginator = CursorPagination()
    paginator.ordering = order
    paginator.page_size = parse(Paging, request.query_params.dict()).limit
    try:
        page = paginator.paginate_queryset(rows, request) or []
    except (DataError, NotFound, OverflowError, ValidationError, ValueError):  # It holds a value to compare with.
        raise _not_a_cursor() from None
    results = [show(row).model_dump(mode="json") for row in page]
    return Response({"results": results, "next": paginator.get_next_link()})


def page_of_items(request: Request, items: Sequence[T], show: Callable[[T], BaseModel]) -> Response:
    paging = parse(Paging, request.query_params.dict())
    cursor = paging.cursor or "0"
    if not cursor.isdecimal() or len(cursor) > 9:
        raise _not_a_cursor()
    end = int(cursor) + paging.limit
    following = replace_query_param(request.build_absolute_uri(), "cursor", end) if end < len(items) else None
    results = [show(item).model_dump(mode="json") for item in items[int(cursor) : end]]
    return Response({"results": results, "next": following})


def _not_a_cursor() -> FieldError:
    return FieldError(("cursor",), "this is not a cursor of this list")
