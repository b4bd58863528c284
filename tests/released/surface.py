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
    shapes |= {f"connector {name}": each for name, each in kinds().items()}
    return {name: {"takes": _bare(each.model_json_schema())} for name, each in shapes.items()}


def mcp_tools():
    return {
        each.name: {
            "takes": _bare(each.takes.model_json_schema()),
            "gives": _bare(each.gives.model_json_schema(mode="serialization")),
        }
        for each in TOOLS
    }


def variables():
    shapes = _bare(Environment.model_json_schema())
    named = {name: each for name, each in shapes["properties"].items() if name != "limits"}
    named |= {f"max_{each.name}": shapes["$defs"]["Limits"]["properties"][each.name] for each in fields(Limits)}
    shape = {
        "properties": {PREFIX + name.upper(): each for name, each in named.items()},
        "required": [PREFIX + name.upper() for name in shapes.get("required", ())],
    }
    return {"environment": {"takes": shape}}


def codes():
    values = {name: list(getattr(import_module(module), name)) for module, names in ENUMS.items() for name in names}
    files = [file for each in PACKAGES.split() for file in (FOLDER.parents[1] / each).rglob("*.py")]
    source = "".join(each.read_text(encoding="utf-8") for each in files)
    values["error codes"] = sorted(set(re.findall(r'\bcode ?= ?"([a-z_]+)"', source)))
    values["queued jobs"] = list(wiring().JOBS)
    return {name: {"gives": {"enum": list(map(str, each))}} for name, each in values.items()}


def command_line():
    with mock.patch.dict(os.environ):  # Loading a command names the product's settings there.
        return dict(commands(truthlock, "truthlock"))


def commands(command, name):
    shapes = {}
    required = []
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        names = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts + each.secondary_opts
        shapes |= dict.fromkeys(names, _parameter(each))
        required += [max(names, key=len)] * each.required
    yield name, {"takes": {"properties": shapes, "required": required}}
    for each in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(None, each), f"{name} {each}")


def _parameter(parameter):
    kind = parameter.type
    shape = {"type": next((name for each, name in _CLICK_TYPES.items() if isinstance(kind, each)), "string")}
    if isinstance(kind, click.Choice):
        shape["enum"] = [kind.normalize_choice(each, None) for each in kind.choices]
    if isinstance(parameter.default, bool | str) and (shape["type"] == "boolean" or "enum" in shape):
        shape["default"] = parameter.default
    bounds = {"minimum": getattr(kind, "min", None), "maximum": getattr(kind, "max", None)}
    shape |= {name: each for name, each in bounds.items() if each is not None}
    return shape | ({} if parameter.multiple or parameter.nargs < 0 else {"maxItems": parameter.nargs})


def _bare(schema):
    """Leave out the prose, which may change."""
    if not isinstance(schema, dict):
        return list(map(_bare, schema)) if isinstance(schema, list) else schema
    prose = {name for name in ("title", "description") if isinstance(schema.get(name), str)}
    return {name: _bare(each) for name, each in schema.items() if name not in prose}


PARTS = {
    "openapi": openapi,
    "organization-file": organization_file,
    "command-line": command_line,
    "mcp-tools": mcp_tools,
    "settings": variables,
    "codes": codes,
    "python": signatures.public_names,
}
