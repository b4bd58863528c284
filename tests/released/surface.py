"""All that a program can be written against, as JSON.

Each part but the OpenAPI schema maps a name to the JSON Schema of what it `takes` and of what it `gives`, so that
one rule of compatibility serves them all.
"""

import os
import re
from dataclasses import fields
from importlib import import_module
from unittest import mock

import click
from django.test import Client

from connectors.outside.registry import kinds
from interfaces.cli.dispatch import truthlock
from interfaces.mcp.registry import TOOLS
from interfaces.orgfile.schema import FileSource, Folder, OrgFile
from tests.released import FOLDER, signatures
from truthlock.core.limits import Limits
from truthlock.core.wiring import wiring
from truthlock.environment import PREFIX, Environment

ENUMS = {
    "attestations.records.triggers": ["Trigger"],
    "connectors.reading.errors": ["Fault"],
    "orgs.events": ["EventType"],
    "orgs.roles": ["Role", "Capability"],
    "truthlock.core.grades": ["Grade", "Stance"],
    "truthlock.core.reasons": ["Reason", "Flag"],
    "truthlock.proofs.schemas": ["Cause"],
}
PACKAGES = "interfaces truthlock orgs connectors hierarchies claims grading attestations review reliance"

_CLICK_TYPES = {
    click.types.BoolParamType: "boolean",
    click.types.IntParamType: "integer",
    click.types.FloatParamType: "number",
}


def today():
    return {name: describe() for name, describe in PARTS.items()}


def openapi():
    return Client().get("/api/v1/openapi.json").json()


def organization_file():
    """The file's own schema leaves sources and connectors open, since each is checked once its kind is known."""
    shapes = {"file": OrgFile, "source": FileSource, "folder": Folder}
    shapes |= {f"connector {name}": spec for name, spec in kinds().items()}
    return {name: {"takes": _bare(model.model_json_schema())} for name, model in shapes.items()}


def mcp_tools():
    return {
        tool.name: {
            "takes": _bare(tool.takes.model_json_schema()),
            "gives": _bare(tool.gives.model_json_schema(mode="serialization")),
        }
        for tool in TOOLS
    }


def variables():
    shapes = _bare(Environment.model_json_schema())
    named = {name: shape for name, shape in shapes["properties"].items() if name != "limits"}
    named |= {f"max_{limit.name}": shapes["$defs"]["Limits"]["properties"][limit.name] for limit in fields(Limits)}
    shape = {
        "properties": {PREFIX + name.upper(): setting for name, setting in named.items()},
        "required": [PREFIX + name.upper() for name in shapes.get("required", ())],
    }
    return {"environment": {"takes": shape}}


def codes():
    values = {name: list(getattr(import_module(module), name)) for module, names in ENUMS.items() for name in names}
    files = [file for package in PACKAGES.split() for file in (FOLDER.parents[1] / package).rglob("*.py")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    values["error codes"] = sorted(set(re.findall(r'\bcode ?= ?"([a-z_]+)"', source)))
    values["queued jobs"] = list(wiring().JOBS)
    return {name: {"gives": {"enum": list(map(str, members))}} for name, members in values.items()}


def command_line():
    with mock.patch.dict(os.environ):  # Loading a command names the product's settings there.
        return dict(commands(truthlock, "truthlock"))


def commands(command, name):
    shapes = {}
    required = []
    arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
    for parameter in command.params:
        names = (
            [f"argument {arguments.index(parameter) + 1}"]
            if parameter in arguments
            else parameter.opts + parameter.secondary_opts
        )
        shapes |= dict.fromkeys(names, _parameter(parameter))
        required += [max(names, key=len)] * parameter.required
    yield name, {"takes": {"properties": shapes, "required": required}}
    for subcommand in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(None, subcommand), f"{name} {subcommand}")


def _parameter(parameter):
    kind = parameter.type
    shape = {
        "type": next((name for click_type, name in _CLICK_TYPES.items() if isinstance(kind, click_type)), "string")
    }
    if isinstance(kind, click.Choice):
        shape["enum"] = [kind.normalize_choice(choice, None) for choice in kind.choices]
    if isinstance(parameter.default, bool | str) and (shape["type"] == "boolean" or "enum" in shape):
        shape["default"] = parameter.default
    bounds = {"minimum": getattr(kind, "min", None), "maximum": getattr(kind, "max", None)}
    shape |= {name: bound for name, bound in bounds.items() if bound is not None}
    return shape | ({} if parameter.multiple or parameter.nargs < 0 else {"maxItems": parameter.nargs})


def _bare(schema):
    """Leave out the prose, which may change."""
    if not isinstance(schema, dict):
        return list(map(_bare, schema)) if isinstance(schema, list) else schema
    prose = {name for name in ("title", "description") if isinstance(schema.get(name), str)}
    return {name: _bare(value) for name, value in schema.items() if name not in prose}


PARTS = {
    "openapi": openapi,
    "organization-file": organization_file,
    "command-line": command_line,
    "mcp-tools": mcp_tools,
    "settings": variables,
    "codes": codes,
    "python": signatures.public_names,
}
