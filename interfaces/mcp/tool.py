"""What a tool is: a plain function from one pydantic model to another, which knows nothing of the protocol."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, Field

from orgs.api.queries import LONGEST_WAIT
from orgs.roles import Actor, Capability
from truthlock.core.errors import ForbiddenError
from truthlock.core.schema import parse

USUAL_WAIT = 45
"""Hosts commonly give up on a call after a minute."""

Seconds = Annotated[float, Field(ge=0, le=LONGEST_WAIT, description="Seconds to wait for the result.")]


@dataclass(frozen=True)
class Caller:
    actor: Actor
    site: str
    """The address of the public pages, with no final slash."""


@dataclass(frozen=True)
class Tool:
    run: Callable[[Any, Caller], BaseModel]
    """Called in the organization's scope. Its name, docstring and annotations are what the model is shown."""
    needs: Capability
    read_only: bool = True
    open_world: bool = False
    """Whether it may call a service outside TruthLock."""

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.run) or ""

    @property
    def takes(self) -> type[BaseModel]:
        shape: type[BaseModel] = next(iter(get_type_hints(self.run).values()))
        return shape

    @property
    def gives(self) -> type[BaseModel]:
        shape: type[BaseModel] = get_type_hints(self.run)["return"]
        return shape

    def admits(self, caller: Caller) -> bool:
        return self.needs in caller.actor.capabilities

    def call(self, arguments: dict[str, Any], caller: Caller) -> BaseModel:
        if not self.admits(caller):
            raise ForbiddenError(f"This needs the capability {self.needs}, which this key's role lacks.")
        return self.run(parse(self.takes, arguments), caller)
