"""The kinds of outside store: ours, and those that other packages add through an entry point."""

import logging
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from connectors.inference.embedder import Embedder
from connectors.outside.breaker import Breaker
from connectors.outside.spec import OutsideSpec
from truthlock.core.schema import FieldError, parse
from truthlock.core.wiring import wiring

logger = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "truthlock.connectors"


@cache
def kinds() -> Mapping[str, type[OutsideSpec]]:
    """Return each `type` with its spec class. Another package cannot replace one of ours, or break the rest."""
    found = {name: resolve_name(path) for name, path in wiring().CONNECTORS.items()}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            kind = entry.load()
            if entry.name in found or not issubclass(kind, OutsideSpec) or not kind.label:
                raise TypeError("it must be an OutsideSpec with a label, under a name of its own")
        except Exception as error:
            logger.error("The connector type %s is left out: %s", entry.name, error)
        else:
            found[entry.name] = kind
    return found


def _of_its_kind(value: Any) -> Any:
    """A union of pydantic's own would put the type's name into the path of every error."""
    if not isinstance(value, Mapping):
        return value
    name = value.get("type")
    if isinstance(name, str) and name in kinds():
        return parse(kinds()[name], value)
    problem = "this is required" if name is None else f"there is no connector type {str(name)[:40]!r}"
    close = get_close_matches(str(name), kinds(), n=1)
    advice = f"the closest is {close[0]!r}" if close else f"use one of {', '.join(kinds())}"
    raise FieldError(("type",), f"{problem}; {advice}")


ConnectorSpec = Annotated[SerializeAsAny[OutsideSpec], BeforeValidator(_of_its_kind)]
"""The spec of whichever kind its `type` names."""


def connect(spec: OutsideSpec, embedder: Embedder) -> Breaker:
    return Breaker(spec, spec.connect(embedder))
