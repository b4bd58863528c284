"""The form that a model must reply in. A reply is taken whole or not at all: nothing is repaired."""

import re
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from truthlock.proofs.canonical import Json, parse_json
from truthlock.proofs.errors import UnreadableError

_THOUGHTS = re.compile(r"\s*<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


class UnusableReplyError(Exception):
    """Its message goes back to the model as an instruction, so it never quotes the model or the data."""


class ReplyModel(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, extra="forbid")


ReplyT = TypeVar("ReplyT", bound=ReplyModel)


def schema_of(form: type[ReplyModel]) -> Json:
    """Return the form's JSON Schema, in the plain subset that every provider can enforce."""
    whole = form.model_json_schema()

    def plain(node: Json) -> Json:
        node = whole["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        kept: dict[str, Any] = {key: node[key] for key in ("type", "enum", "required") if key in node}
        if "items" in node:
            kept["items"] = plain(node["items"])
        if "properties" in node:
            kept["properties"] = {name: plain(child) for name, child in node["properties"].items()}
            kept["additionalProperties"] = False
        return kept

    return plain(whole)


def read_reply(text: str, form: type[ReplyT]) -> ReplyT:
    """Accept one JSON object, bare or in one code fence. Prose around it might take back what it says."""
    if thoughts := _THOUGHTS.match(text):
        text = text[thoughts.end() :]
    if fenced := _FENCED.fullmatch(text.strip()):
        text = fenced[1]
    try:
        parse_json(text.encode())  # Refuses a repeated key, which would be two verdicts in one.
        return form.model_validate_json(text)
    except UnreadableError:
        raise UnusableReplyError("it was not one complete JSON object") from None
    except ValidationError:
        raise UnusableReplyError("it did not follow the schema") from None
