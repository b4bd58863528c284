"""The base of everything that users write: organization files and request bodies."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from truthlock.core.days import read_day
from truthlock.core.errors import InvalidInputError
from truthlock.core.validation_messages import LONE_SURROGATE, in_plain_words

Path = tuple[str | int, ...]
"""A place in a document: keys and list indexes, outermost first."""


class Spec(BaseModel):
    """Immutable, and strict about unknown keys, so that a misspelt rule is never silently ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


_LONGEST_KEY = 200
_MOST_MISTAKES = 100

SpecT = TypeVar("SpecT", bound=BaseModel)


class FieldError(InvalidInputError, ValueError):
    """A mistake at a known place. Raised in a validator, its path continues from the object being validated."""

    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"{format_path(path)}: {problem}" if path else problem)
        self.path = path
        self.problem = problem
        self.others: list[FieldError] = []
        """More mistakes in the same value, for a form that can mark them all."""


def format_path(path: Path) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:_LONGEST_KEY]}" for step in path)
    return "".join(steps).removeprefix(".")


def parse(spec: type[SpecT], value: Any, at: Path = ()) -> SpecT:
    """Validate a value, or raise FieldError for its first mistake."""
    try:
        return spec.model_validate(value)
    except ValidationError as error:
        details = error.errors(include_url=False, include_input=False)
    # A misspelt key is also a missing one, and the misspelling is the more useful to report.
    details = sorted(details, key=lambda detail: detail["type"] != "extra_forbidden")[:_MOST_MISTAKES]
    first, *others = (_field_error(detail, at) for detail in details)
    # A list whose only item is wrong is also reported as too short, so errors of a parent are dropped.
    parents = set[Path]()
    for mistake in (first, *others):
        parents.update(mistake.path[:end] for end in range(len(mistake.path)))
    first.others = [mistake for mistake in others if mistake.path not in parents]
    raise first


def _field_error(error: ErrorDetails, at: Path) -> FieldError:
    path = (*at, *error["loc"])
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, FieldError):
        return FieldError((*path, *cause.path), cause.problem)
    message = str(cause) if isinstance(cause, Exception) else in_plain_words(error)
    return FieldError(path, message[0].lower() + message[1:])


def matching(pattern: str, advice: str) -> tuple[AfterValidator, Any]:
    """Annotations for text of a fixed form. `advice` says what the form is, since few can read the pattern."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(advice)
        return text

    return AfterValidator(check), Field(json_schema_extra={"pattern": f"^{pattern}$"})


def refuse_repeats(what: str, places: Iterable[tuple[Path, str]]) -> None:
    seen = set()
    for path, name in places:
        if name in seen:
            raise FieldError(path, f"the {what} {name!r} is used twice")
        seen.add(name)


def refuse_repeated_ids(what: str, items: Sequence[Any], at: Path = ()) -> None:
    refuse_repeats(what, (((*at, index, "id"), item.id) for index, item in enumerate(items)))


def _encodable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError(LONE_SURROGATE) from None
    return text


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("this must not be blank")
    return text


def _without_controls(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]+", " ", text)


def _identifier(text: str) -> str:
    if not re.fullmatch(r"\w[\w.:@+-]{0,199}", text):
        raise ValueError("an id has up to 200 letters, digits and . _ : @ + - and starts with a letter or digit")
    return text


Day = Annotated[date, BeforeValidator(read_day)]
AnyText = Annotated[str, AfterValidator(_encodable)]
SomeText = Annotated[AnyText, AfterValidator(_not_blank), Field(json_schema_extra={"minLength": 1})]
Line = Annotated[AnyText, AfterValidator(_without_controls)]
"""A title or name. Line breaks and stray control characters become spaces."""
Name = Annotated[Line, Field(max_length=200), AfterValidator(_not_blank)]
Identifier = Annotated[str, AfterValidator(_identifier)]
