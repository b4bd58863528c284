"""What a labelled file says. Fields that are not named here are dropped, so no agent ever sees them."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Self

from django.conf import settings
from pydantic import BeforeValidator, Field, model_validator

from claims.extraction.base import Answer, Turn
from claims.submission import Message, SuppliedDocument
from hierarchies.applicability import Scope
from interfaces.evaluation.records import FileRow, LenientModel, read_records
from truthlock.core.errors import InvalidInputError, LimitExceededError
from truthlock.core.schema import AnyText, FieldError, SomeText, parse


class Label(StrEnum):
    SUPPORTED = "supported"
    NOT_ENOUGH_EVIDENCE = "not_enough_evidence"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"
    """Either of the two before it."""


_OTHER_NAMES = {
    Label.SUPPORTED: ("verified", "supports", "true", "yes", "1", "correct", "right"),
    Label.NOT_ENOUGH_EVIDENCE: ("unconfirmed", "not_enough_info", "nei"),
    Label.CONTRADICTED: ("refuted", "refutes", "contradicts"),
    Label.UNSUPPORTED: ("not_supported", "false", "no", "0", "wrong", "incorrect"),
}


def _label(value: Any) -> Label:
    name = re.sub(r"(?<=\w)[\s-]+(?=\w)", "_", str(value).strip().lower()).removesuffix(".0")
    for label, others in _OTHER_NAMES.items():
        if name == label or name in others:
            return label
    raise ValueError(f"{str(value)[:40]!r} is not one of {', '.join(Label)}, correct, wrong")


LabelName = Annotated[Label, BeforeValidator(_label)]


def _document(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: content for name, content in value.items() if name in SuppliedDocument.model_fields}
    return {"text": value}


class _Example(LenientModel):
    id: AnyText
    documents: tuple[Annotated[SuppliedDocument, BeforeValidator(_document)], ...] = ()


class LabelledClaim(_Example):
    claim: SomeText
    label: LabelName


class ErrorSpan(LenientModel):
    start: int = Field(ge=0)
    end: int


class _Answer(_Example):
    response: SomeText
    question: AnyText = ""
    history: tuple[Message, ...] = ()
    scope: Scope = {}

    @property
    def answer(self) -> Answer:
        return Answer(self.response, self.question, tuple(Turn(turn.role, turn.content) for turn in self.history))


class LabelledAnswer(_Answer):
    """Whatever is not marked is supported."""

    unsupported_spans: tuple[ErrorSpan, ...]

    @model_validator(mode="before")
    @classmethod
    def _find_errors(cls, fields: Any) -> Any:
        """`errors` gives the same spans by their words, each where it first occurs."""
        errors = fields.get("errors")
        response = fields.get("response")
        if "unsupported_spans" in fields or not isinstance(response, str):
            return fields
        if not isinstance(errors, list):
            raise FieldError(("errors",), "give a list, which is empty for a correct answer, or unsupported_spans")
        spans = []
        for index, error in enumerate(errors):
            if not isinstance(error, str) or not error.strip() or error not in response:
                raise FieldError(("errors", index), "these words are not in the response")
            start = response.index(error)
            spans.append({"start": start, "end": start + len(error)})
        return fields | {"unsupported_spans": spans}

    @model_validator(mode="after")
    def _check_spans(self) -> Self:
        for index, span in enumerate(self.unsupported_spans):
            if not span.start < span.end <= len(self.response):
                raise FieldError(("unsupported_spans", index), "this is not a stretch of the response")
        return self


class ListedClaim(LenientModel):
    claim: SomeText
    type: str = ""


class SplitAnswer(_Answer):
    """An answer with the claims that it should yield. It measures extraction alone."""

    claims: tuple[ListedClaim, ...]


Example = LabelledClaim | LabelledAnswer | SplitAnswer


def read_examples(path: Path) -> list[Example]:
    examples = []
    for record in read_records(path, columns=("claim", "label")):
        with record.locating_errors():
            examples.append(example_in(record))
    return examples


def example_in(record: FileRow) -> Example:
    fields = {"id": f"line {record.line}"} | record.fields
    for name in ("documents", "document", "evidence"):
        if isinstance(text := fields.get(name), str):
            facts = {key: fields[key] for key in SuppliedDocument.model_fields if key in fields}
            fields["documents"] = [facts | {"text": text}]
            break
    if "claim" in fields or "response" not in fields:
        return parse(LabelledClaim, fields)
    is_split = "claims" in fields and "unsupported_spans" not in fields and "errors" not in fields
    answer = parse(SplitAnswer, fields) if is_split else parse(LabelledAnswer, fields)
    try:
        settings.LIMITS.check("response_characters", len(answer.response))
    except LimitExceededError as error:
        raise InvalidInputError(error.message) from None
    return answer


def read_corpus(path: Path) -> list[dict[str, Any]]:
    """Return each row as a source of an organization file."""
    sources = []
    for number, record in enumerate(read_records(path, columns=("text",)), 1):
        with record.locating_errors():
            document = parse(SuppliedDocument, _document(record.fields))
        if document.text.strip():
            sources.append({"id": f"row-{number}"} | document.model_dump(mode="json", exclude_none=True))
    return sources
