"""The public Python names, described as `surface` describes the rest."""

import ast
import inspect
import runpy
import sys
import textwrap
from dataclasses import is_dataclass
from enum import EnumType
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated, Protocol, get_args, get_origin, is_typeddict
from unittest import mock

import truthlock_client
from pydantic import BaseModel, TypeAdapter

from connectors import base, passages, reading
from connectors.inference.embedder import Embedder
from connectors.outside import documents, fields, registry, service, spec
from truthlock.core.outbound import Reply
from truthlock.core.schema import Spec
from truthlock.proofs.schemas import Schema

_CONNECTOR_MODULES = (base, passages, reading, documents, fields, service, spec)

PUBLIC = {
    **{module.__name__: module.__all__ for module in _CONNECTOR_MODULES},
    "truthlock_client": truthlock_client.__all__,
    "truthlock_client.langchain": ["TruthLockGuard"],
    "truthlock_client.ragas": ["GradeMetric", "ProvenanceMetric"],
    "truthlock.proofs.anchors.roots": ["Identity", "Roots"],
    "truthlock.proofs.bundles": ["CheckedBundle", "check_bundle"],
    "truthlock.proofs.checkpoints": ["Checkpoint", "check_growth", "open_checkpoint"],
    "truthlock.proofs.credentials": ["Credential", "check_credential"],
    "truthlock.proofs.dids": ["Identity"],
    "truthlock.proofs.envelopes": ["CheckedEnvelope", "check_envelope"],
    "truthlock.proofs.errors": [
        "MismatchError",
        "ProofError",
        "SignatureError",
        "StubProofError",
        "UnreadableError",
        "UntrustedIssuerError",
        "UntrustedLogError",
    ],
    "truthlock.proofs.keys": ["Trust"],
    "truthlock.proofs.receipts": [
        "ReceiptStatement",
        "TimestampedReceipt",
        "check_receipt",
        "check_timestamped_receipt",
        "content_sha256",
    ],
}
GIVEN = {"the embedder that OutsideSpec.connect is given": Embedder, "the reply that a Service returns": Reply}
"""A connector uses these without importing them, so they may move or be renamed."""
RESULTS = {
    "CheckedBundle",
    "CheckedEnvelope",
    "TimestampedReceipt",
    "Notice",
    "Reading",
    "UnreadableFileError",
    Reply.__name__,
}
"""Like the pydantic models, these are read and never built by a caller, so they may gain fields."""
ONLY = {
    "connectors.outside.documents.Document": {"id", "title", "passages", "stamp", "url"},
    "connectors.outside.fields.Fields": {"documents"},
    "connectors.outside.service.Service": {"url", "name", "headers", "params", "get", "post", "send"},
    "connectors.passages.Hit": {"passage", "document", "title", "stamp", "url"},
    "connectors.passages.Passage": {"text", "headings", "table_header", "lead_in", "page", "position", "in_doubt"},
    "connectors.passages.Validity": {"effective", "expires", "revision", "superseded_on"},
    "truthlock.proofs.checkpoints.Checkpoint": {"issuer", "root", "size"},
    "truthlock.proofs.dids.Identity": {"of"},
    "truthlock.proofs.keys.Trust": {"from_jwks"},
}
"""Of these classes, nothing else is public."""
BUILT_BY_CONNECTORS = {"Document", "Hit", "Passage", "Service", "Validity"}
"""Of the classes in ONLY, these have a public constructor, which takes the fields that are listed there."""

_NEED_A_FRAMEWORK = {"truthlock_client.langchain", "truthlock_client.ragas"}
_ANY_NUMBER = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


def public_names():
    described = {"the entry-point group of connectors": _one_of([registry.ENTRY_POINT_GROUP])}
    for module, names in PUBLIC.items():
        found = _without_its_framework(module) if module in _NEED_A_FRAMEWORK else vars(import_module(module))
        for name in filter(found.__contains__, names):
            described |= describe(f"{module}.{name}", found[name])
    for name, cls in GIVEN.items():
        described |= describe(name, cls)
    return described


def describe(name, thing):
    if is_typeddict(thing):
        return {name: _takes({key: {} for key in inspect.get_annotations(thing)}, sorted(thing.__required_keys__))}
    if isinstance(thing, EnumType):  # What else an enum has depends on the version of Python.
        return {name: _one_of(thing.__members__)}
    if inspect.isclass(thing):
        return dict(_class(name, thing))
    if inspect.isfunction(thing):
        return {name: _function(thing)}
    if get_origin(thing) is Annotated:
        return {name: {"takes": TypeAdapter(thing).json_schema()}}
    if isinstance(thing, dict):
        return {name: _one_of(thing)}
    return {name: _one_of(_choices(thing))}


def _takes(shapes, required):
    return {"takes": {"properties": shapes, "required": required}}


def _one_of(values):
    return {"gives": {"enum": list(values)}}


def _choices(annotation):
    return [value for value in get_args(annotation) if isinstance(value, str)]


def _function(function, skip=0, only=None):
    """A parameter is there under its name if it can be named, and under its place if it can be given by place."""
    shapes = {}
    required = []
    parameters = list(inspect.signature(function).parameters.values())[skip:]
    can_go_by_place = True
    for place, parameter in enumerate(parameters, 1):
        if parameter.kind in _ANY_NUMBER:
            shapes[_ANY_NUMBER[parameter.kind]] = {}
            continue
        is_required = parameter.default is parameter.empty
        if only and parameter.name not in only and not is_required:
            can_go_by_place = False  # The places after a private parameter may change.
            continue
        names = [] if parameter.kind == parameter.POSITIONAL_ONLY else [parameter.name]
        if can_go_by_place and parameter.kind != parameter.KEYWORD_ONLY:
            shapes[f"argument {place}"] = {"enum": names or ["unnamed"]}
        shapes |= dict.fromkeys(names, _parameter(parameter))
        if is_required:
            required += names or [f"argument {place}"]
    how = "awaited" if inspect.iscoroutinefunction(function) else "returned"
    return _takes(shapes, required) | _one_of([how])


def _parameter(parameter):
    choices = _choices(parameter.annotation)
    shape = {"enum": choices} if choices else {}
    if isinstance(parameter.default, bool) or parameter.default in choices:
        shape["default"] = parameter.default
    return shape


def _class(name, cls):
    only = ONLY.get(f"{cls.__module__}.{cls.__name__}")
    if issubclass(cls, Spec):
        yield f"{name} fields", {"takes": cls.model_json_schema()}
        yield f"a subclass of {name}", _takes({}, sorted(cls.__abstractmethods__))
    elif issubclass(cls, BaseModel):
        yield f"{name} fields", {"gives": cls.model_json_schema(by_alias=False, mode="serialization")}
    elif _is_built_by_callers(cls, only):
        yield f"{name}()", _function(cls.__init__, skip=1, only=only)
    if issubclass(cls, Exception):
        yield f"{name} is caught as", _one_of(ancestor.__name__ for ancestor in cls.__mro__)
    yield name, {}
    members = _members(cls)
    for member in sorted(members & (only or members)):
        value = inspect.getattr_static(cls, member, None)
        if isinstance(value, classmethod | staticmethod):
            yield f"{name}.{member}", _function(getattr(cls, member))
        elif inspect.isfunction(value):
            yield f"{name}.{member}", _function(value, skip=1)
        else:
            yield f"{name}.{member}", _one_of([value]) if member == "exit_code" and value else {}


def _is_built_by_callers(cls, only):
    if only:
        return cls.__name__ in BUILT_BY_CONNECTORS
    is_protocol = Protocol in cls.__bases__
    return cls.__name__ not in RESULTS and not is_protocol and inspect.isfunction(cls.__init__)


def _members(cls):
    members = set()
    for ancestor in cls.__mro__:
        if ancestor.__module__.startswith(("connectors", "truthlock", "tests")) and ancestor is not Schema:
            members.update(vars(ancestor), _attributes(ancestor))
    return set(filter(_is_public, members))


def _is_public(member):
    protocols = ("__enter__", "__aenter__", "__bool__", "__str__")
    return member in protocols or not member.startswith(("_", "model_"))


def _attributes(cls):
    """Yield the names of its fields, and of what its constructor sets."""
    yield from inspect.get_annotations(cls)
    if "__init__" in vars(cls) and not is_dataclass(cls) and Protocol not in cls.__bases__:
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(cls.__init__)))):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                yield node.attr


class _Framework:
    """A module in which every name is an empty class."""

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (), {"__class_getitem__": classmethod(lambda cls, item: cls), "__module__": "framework"})


def _without_its_framework(module):
    """Ragas and LangChain are not installed beside the server, and a signature does not need them."""
    tree = ast.parse(find_spec(module).loader.get_source(module))
    imported = [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    absent = {name: _Framework() for name in imported if name.startswith(("ragas", "langchain"))}
    for name in set(imported) - set(absent):
        import_module(name)  # Otherwise it would be removed from sys.modules with the stand-ins.
    with mock.patch.dict(sys.modules, absent):
        return runpy.run_module(module)
