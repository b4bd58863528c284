"""The public Python names, described as `surface` describes the rest."""

import ast
import inspect
import runpy
import sys
import textwrap
from dataclasses import is_dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import get_args, is_typeddict
from unittest import mock

import truthlock_client
from pydantic import BaseModel

from truthlock.proofs.schemas import Schema

PUBLIC = {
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
RESULTS = {"CheckedBundle", "CheckedEnvelope", "TimestampedReceipt"}
"""Like the pydantic models, these are read and never built by a caller, so they may gain fields."""
ONLY = {
    "truthlock.proofs.checkpoints.Checkpoint": {"issuer", "root", "size"},
    "truthlock.proofs.dids.Identity": {"of"},
    "truthlock.proofs.keys.Trust": {"from_jwks"},
}
"""Of these classes, nothing else is public."""

_NEED_A_FRAMEWORK = {"truthlock_client.langchain", "truthlock_client.ragas"}
_ANY_NUMBER = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


def public_names():
    described = {}
    for module, names in PUBLIC.items():
        found = _without_its_framework(module) if module in _NEED_A_FRAMEWORK else vars(import_module(module))
        for name in filter(found.__contains__, names):
            described |= describe(f"{module}.{name}", found[name])
    return described


def describe(name, thing):
    if is_typeddict(thing):
        keys = {each: {} for each in inspect.get_annotations(thing)}
        return {name: {"takes": {"properties": keys, "required": sorted(thing.__required_keys__)}}}
    if inspect.isclass(thing):
        return dict(_class(name, thing))
    if inspect.isfunction(thing):
        return {name: _function(thing)}
    return {name: {"gives": {"enum": list(get_args(thing))}}}


def _function(function, skip=0):
    """A parameter is there under its name if it can be named, and under its place if it can be given by place."""
    shapes = {}
    required = []
    for place, each in enumerate(list(inspect.signature(function).parameters.values())[skip:], 1):
        if each.kind in _ANY_NUMBER:
            shapes[_ANY_NUMBER[each.kind]] = {}
            continue
        names = [each.name] * (each.kind != each.POSITIONAL_ONLY)
        if each.kind != each.KEYWORD_ONLY:
            shapes[f"argument {place}"] = {"enum": names or ["unnamed"]}
        choices = [value for value in get_args(each.annotation) if isinstance(value, str)]
        shape = {"enum": choices} if choices else {}
        if isinstance(each.default, bool) or each.default in choices:
            shape["default"] = each.default
        shapes |= dict.fromkeys(names, shape)
        required += (names or [f"argument {place}"]) * (each.default is each.empty)
    how = "awaited" if inspect.iscoroutinefunction(function) else "returned"
    return {"takes": {"properties": shapes, "required": required}, "gives": {"enum": [how]}}


def _class(name, cls):
    ours = [each for each in cls.__mro__ if each.__module__.startswith(("truthlock", "tests")) and each is not Schema]
    only = ONLY.get(f"{cls.__module__}.{cls.__name__}")
    if issubclass(cls, BaseModel):
        yield f"{name} fields", {"gives": cls.model_json_schema(by_alias=False, mode="serialization")}
    elif not only and cls.__name__ not in RESULTS and inspect.isfunction(cls.__init__):
        yield f"{name}()", _function(cls.__init__, skip=1)
    if issubclass(cls, Exception):
        yield f"{name} is caught as", {"gives": {"enum": [each.__name__ for each in cls.__mro__]}}
    members = {member for each in ours for member in (*vars(each), *_attributes(each)) if _is_public(member)}
    yield name, {}
    for member in sorted(members & (only or members)):
        value = inspect.getattr_static(cls, member, None)
        if isinstance(value, classmethod | staticmethod):
            yield f"{name}.{member}", _function(getattr(cls, member))
        elif inspect.isfunction(value):
            yield f"{name}.{member}", _function(value, skip=1)
        else:
            yield f"{name}.{member}", {"gives": {"enum": [value]}} if member == "exit_code" and value else {}


def _is_public(member):
    protocols = ("__enter__", "__aenter__", "__bool__", "__str__")
    return member in protocols or not member.startswith(("_", "model_"))


def _attributes(cls):
    """Yield the names of its fields, and of what its constructor sets."""
    yield from inspect.get_annotations(cls)
    if "__init__" in vars(cls) and not is_dataclass(cls):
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
    imported = [each.module for each in ast.walk(tree) if isinstance(each, ast.ImportFrom)]
    absent = {each: _Framework() for each in imported if each.startswith(("ragas", "langchain"))}
    for each in set(imported) - set(absent):
        import_module(each)  # Or it would be forgotten again with the stand-ins.
    with mock.patch.dict(sys.modules, absent):
        return runpy.run_module(module)
