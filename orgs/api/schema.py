"""What the OpenAPI schema says of every route."""

from collections.abc import Callable
from typing import Any, TypeVar

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from pydantic import BaseModel

from orgs.api import components  # noqa: F401  Importing an extension registers it.
from orgs.api.problems import MEDIA_TYPE, Problem

HandlerT = TypeVar("HandlerT", bound=Callable[..., Any])


def documented(
    name: str,
    responses: dict[Any, Any],
    *,
    body: Any = None,
    query: tuple[type[BaseModel], ...] = (),
) -> Callable[[HandlerT], HandlerT]:
    """Describe a route. Its docstring is the description."""
    problems = {
        ("4XX", MEDIA_TYPE): OpenApiResponse(Problem, "A mistake in the request, named by `code`."),
        (503, MEDIA_TYPE): OpenApiResponse(Problem, "Something is out of reach, or not finished. Try again later."),
    }
    return extend_schema(
        operation_id=name.lower().replace(" ", "_"),
        summary=name,
        request=body,
        responses=responses | problems,
        parameters=[parameter for model in query for parameter in _parameters(model)],
    )


def _parameters(model: type[BaseModel]) -> list[OpenApiParameter]:
    schema = model.model_json_schema()
    parameters = []
    for name, field in schema["properties"].items():
        kind = field.get("anyOf", [field])[0]
        if "$ref" in kind:
            kind = schema["$defs"][kind["$ref"].rpartition("/")[2]]
        required = name in schema.get("required", ())
        parameters.append(OpenApiParameter(name, kind, description=field.get("description", ""), required=required))
    return parameters


class RouteSchema(AutoSchema):
    def get_description(self) -> str:  # type: ignore[override]
        needs = getattr(self.view, "needs", {}).get(self.method)
        return super().get_description() + (f"\n\nNeeds the capability `{needs}`." if needs else "")

    def get_auth(self) -> list[Any]:
        """A route that takes its key in another header takes a bearer key too."""
        listed = super().get_auth()
        bearer = {KeyScheme.name: list[str]()}
        return [*listed, bearer] if listed and bearer not in listed else listed

    def get_tags(self) -> list[str]:
        return super().get_tags() if hasattr(self.view, "needs") else ["public"]

    def get_override_parameters(self) -> list[Any]:
        if self.method != "POST" or not hasattr(self.view, "needs"):
            return []
        repeats = "A repeat gets the first reply, but is never allowed what the record no longer allows."
        return [OpenApiParameter("Idempotency-Key", str, "header", description=repeats)]


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "orgs.api.authentication.KeyAuthentication"
    name = "apiKey"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
