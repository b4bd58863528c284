"""The check itself: each deliberate break is named, and each addition passes."""

import copy
from functools import reduce
from operator import getitem

import click
import pytest

from tests.released import FOLDER, read
from tests.released.compatibility import breaks, losses
from tests.released.signatures import describe
from tests.released.surface import commands

OPENAPI = read(FOLDER / "1.0.0/surface/openapi.json")
SUBMIT = ("paths", "/api/v1/verifications", "post")
ASKED, GIVEN = (("components", "schemas", name) for name in ("Submission", "Verification"))
GONE = object()
TEXT, NUMBER, NULL = ({"type": kind} for kind in ("string", "number", "null"))


def edited(path, value):
    schema = copy.deepcopy(OPENAPI)
    holder = reduce(getitem, path[:-1], schema)
    if value is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return schema


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (("paths", "/api/v1/sources"), GONE, "GET /api/v1/sources is gone"),
        (SUBMIT, GONE, "POST /api/v1/verifications is gone"),
        ((*SUBMIT, "parameters"), [], "query wait is gone"),
        ((*SUBMIT, "parameters", 0, "required"), True, "now needs header Idempotency-Key"),
        ((*SUBMIT, "responses", "202"), GONE, "202 is gone"),
        (("paths", "/health", "get", "security"), [{"apiKey": []}], "now needs a key"),
        ((*ASKED, "properties", "question"), GONE, "question is gone"),
        ((*ASKED, "required"), ["response", "question"], "now needs question"),
        ((*ASKED, "properties", "response"), NUMBER, "response was string, and is number"),
        ((*GIVEN, "properties", "claims"), GONE, "claims is gone"),
        (("components", "schemas", "Evidence", "properties", "quote"), GONE, "evidence items quote is gone"),
    ],
)
def test_a_break_of_the_api_is_named(path, value, said):
    assert any(said in problem for problem in breaks(OPENAPI, edited(path, value)))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("paths", "/api/v1/new"), {"get": {"responses": {}}}),
        ((*SUBMIT, "description"), "Other words."),
        ((*ASKED, "properties", "language"), TEXT),
        ((*GIVEN, "properties", "language"), TEXT),
    ],
)
def test_an_addition_to_the_api_passes(path, value):
    assert breaks(OPENAPI, edited(path, value)) == []


@pytest.mark.parametrize(
    ("old", "new", "breaks_input", "breaks_output"),
    [
        ({"enum": ["a", "b"]}, {"enum": ["a"]}, True, True),
        ({"enum": ["a"]}, {"enum": ["a", "b"]}, False, False),
        (TEXT, TEXT | {"const": "a"}, True, False),
        (TEXT, {"anyOf": [TEXT, NULL]}, False, True),
        ({"type": ["string", "null"]}, TEXT, True, False),
        (NUMBER, {"type": "integer"}, True, False),
        ({"type": "integer"}, NUMBER, False, True),
        (TEXT | {"maxLength": 9}, TEXT | {"maxLength": 8}, True, False),
        (TEXT | {"maxLength": 9}, TEXT, False, False),
        (NUMBER, NUMBER | {"minimum": 0}, True, False),
        (TEXT, TEXT | {"pattern": "^a"}, True, False),
        (TEXT | {"format": "uuid"}, TEXT, False, True),
        ({"default": False}, {"default": True}, True, False),
        ({"properties": {"a": TEXT}, "required": ["a"]}, {"properties": {"a": TEXT}}, False, True),
        ({"type": "object"}, {"type": "object", "additionalProperties": False}, True, False),
        ({"additionalProperties": TEXT}, {"additionalProperties": NUMBER}, True, True),
        ({"items": TEXT}, {"items": NUMBER}, True, True),
    ],
)
def test_an_input_may_widen_and_an_output_may_narrow(old, new, breaks_input, breaks_output):
    found = [bool(breaks({"it": {side: old}}, {"it": {side: new}})) for side in ("takes", "gives")]
    assert found == [breaks_input, breaks_output]


def test_a_shape_that_holds_itself_is_compared():
    def tree(**more):
        return {
            "it": {"gives": {"$ref": "#/$defs/T", "$defs": {"T": {"properties": {"a": {"$ref": "#/$defs/T"}} | more}}}}
        }

    assert (breaks(tree(), tree(b=TEXT)), bool(breaks(tree(b=TEXT), tree()))) == ([], True)


@pytest.mark.parametrize(
    ("new", "is_broken"),
    [
        (lambda a, b=1, extra=2, *, c=False, d=3: None, False),
        (lambda a, b=1, c=False: None, False),
        (lambda renamed, b=1, *, c=False: None, True),
        (lambda a, extra=2, b=1, *, c=False: None, True),
        (lambda a, *, b=1, c=False: None, True),
        (lambda a, /, b=1, *, c=False: None, True),
        (lambda a, b, *, c=False: None, True),
        (lambda a, b=1, *, c=True: None, True),
        (lambda a, b=1: None, True),
    ],
)
def test_a_function_may_only_gain_optional_parameters(new, is_broken):
    assert bool(breaks(describe("f", lambda a, b=1, *, c=False: None), describe("f", new))) == is_broken


def test_a_class_keeps_its_members_and_its_bases():
    class OldError(ValueError):
        def __init__(self):
            self.status = 1

        def close(self): ...

    class NewError(Exception):
        def __init__(self): ...

        async def close(self): ...

    found = " ".join(breaks(describe("E", OldError), describe("E", NewError)))
    assert all(problem in found for problem in ("E.status is gone", "lost 'ValueError'", "E.close gives has lost"))


FILE = click.Argument(["file"])
JSON = click.Option(["--json", "-j"], is_flag=True)
ROLE = click.Option(["--role"], type=click.Choice(["a", "b"]), multiple=True)


@pytest.mark.parametrize(
    ("parameters", "is_broken"),
    [
        ([click.Argument(["path"]), JSON, ROLE, click.Option(["--new"])], False),
        ([JSON, ROLE], True),
        ([FILE, click.Argument(["more"]), JSON, ROLE], True),
        ([FILE, click.Option(["--json"], is_flag=True), ROLE], True),
        ([FILE, click.Option(["--json", "-j"]), ROLE], True),
        ([FILE, JSON, click.Option(["--role"], type=click.Choice(["a"]), multiple=True)], True),
        ([FILE, JSON, click.Option(["--role"], type=click.Choice(["a", "b"]))], True),
        ([FILE, JSON, ROLE, click.Option(["--new"], required=True)], True),
    ],
)
def test_a_command_may_only_gain_optional_flags(parameters, is_broken):
    old, new = (dict(commands(click.Command("c", params=version), "c")) for version in ([FILE, JSON, ROLE], parameters))
    assert bool(breaks(old, new)) == is_broken


def test_a_reply_may_gain_fields_and_lose_none():
    then = {"claims": [{"grade": "verified", "stale": False}]}
    assert losses(then, {"claims": [{"grade": "verified", "stale": False, "new": 1}], "more": 2}) == []
    for claims in (
        [],
        [{"grade": "verified"}],
        [{"grade": "supported", "stale": False}],
        [{"grade": "verified", "stale": 0}],
    ):
        assert len(losses(then, {"claims": claims})) == 1
