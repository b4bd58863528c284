"""How pydantic models become the components of the OpenAPI schema."""

import re
from typing import Any
from weakref import WeakKeyDictionary

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ComponentRegistry, ResolvedComponent
from drf_spectacular.utils import Direction
from pydantic.json_schema import CoreModeRef, CoreRef, DefsRef, GenerateJsonSchema

from truthlock.proofs.canonical import Json

_named: WeakKeyDictionary[ComponentRegistry, dict[str, Json]] = WeakKeyDictionary()


class _Generator(GenerateJsonSchema):
    def get_defs_ref(self, core_mode_ref: CoreModeRef) -> DefsRef:
        """Name `Verification.Status` as `VerificationStatus`, since several rows have a `Status`."""
        core_ref, mode = core_mode_ref
        return super().get_defs_ref((CoreRef(re.sub(r"(\.[A-Z]\w*)\.(?=[A-Z])", r"\1", core_ref)), mode))

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class Models(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    """Refuses two classes of one name, where drf-spectacular's own extension would silently use the first."""

    target_class = "pydantic.BaseModel"
    match_subclasses = True
    priority = 1

    def get_name(self, auto_schema: AutoSchema, direction: Direction) -> str:
        named = _named.setdefault(auto_schema.registry, {})
        for name, schema in self._components(direction).items():
            if named.setdefault(name, schema) != schema:
                raise ValueError(f"Two different classes of the API are called {name}. Rename one.")
        return str(self.target.__name__)

    def get_identity(self, auto_schema: AutoSchema, direction: Direction) -> str:
        return str(self.target.__name__)

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> Json:
        components = self._components(direction)
        own = components.pop(self.target.__name__)
        for name, schema in components.items():
            component = ResolvedComponent(name, "schemas", schema, name)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        return own

    def _components(self, direction: Direction) -> dict[str, Json]:
        own = self.target.model_json_schema(
            ref_template="#/components/schemas/{model}",
            schema_generator=_Generator,
            mode="validation" if direction == "request" else "serialization",
        )
        components = own.pop("$defs", {}) | {self.target.__name__: own}
        return {name: schema | {"title": name} for name, schema in components.items()}
