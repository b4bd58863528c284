"""Yes-or-no questions about addresses, with their official records, and the answers that a system gave to them."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime, time
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from interfaces.evaluation.records import FileRow, LenientModel, read_records
from interfaces.orgfile.files import read_file, read_text
from truthlock.core.days import read_day
from truthlock.core.errors import InvalidInputError
from truthlock.core.schema import AnyText, FieldError, SomeText, parse

YES = "yes"
NO = "no"

_SPELLINGS = dict.fromkeys((YES, "true", "y", "1"), YES) | dict.fromkeys((NO, "false", "n", "0"), NO)


def yes_or_no(value: Any) -> str:
    """An object's answer is its one boolean, as in `{"in_sfha": true, "zone": "AE"}`."""
    values = [field for field in value.values() if isinstance(field, bool)] if isinstance(value, dict) else [value]
    if len(values) != 1 or not (answer := _SPELLINGS.get(str(values[0]).strip().lower())):
        raise ValueError("this must be yes or no, or an object with exactly one true or false")
    return answer


def moment_of(text: Any) -> datetime:
    """Read a day, or ISO 8601, in UTC unless it says otherwise. Pydantic would take a day's number for seconds."""
    with suppress(ValueError):
        return datetime.combine(read_day(str(text)), time.min, UTC)
    try:
        moment = datetime.fromisoformat(str(text).strip())
    except ValueError:
        raise ValueError("write a time such as 2026-03-01T12:00:00Z, or a day such as 2026-03-01") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _listed(value: Any) -> Any:
    return value.split() if isinstance(value, str) else value


Answer = Annotated[str, BeforeValidator(yes_or_no)]


class _Located(LenientModel):
    matched_address: AnyText = ""
    longitude: float | None = Field(None, ge=-180, le=180)
    latitude: float | None = Field(None, ge=-90, le=90)


class Question(_Located):
    id: SomeText
    question: SomeText
    answer: Answer
    address: SomeText
    task: AnyText = ""
    retrieved_at: Annotated[datetime, BeforeValidator(moment_of)]
    record_urls: Annotated[tuple[AnyText, ...], BeforeValidator(_listed)] = Field(min_length=1)
    official_hosts: Annotated[tuple[AnyText, ...], BeforeValidator(_listed)] = ()


class CitedSource(LenientModel):
    url: AnyText = ""
    supports_answer: bool = False
    retrieved_at: AnyText | None = None


class Prediction(_Located):
    answer: Answer | None = None
    """None is an abstention."""
    requested_address: AnyText = ""
    sources: tuple[CitedSource, ...] = ()


def read_questions(path: Path) -> list[Question]:
    questions: dict[str, Question] = {}
    for record in read_records(path, columns=("question", "answer")):
        with record.locating_errors():
            question = parse(Question, _with_receipt(record))
            if questions.setdefault(question.id, question) is not question:
                raise FieldError(("id",), "an earlier row has this one")
    return list(questions.values())


def _with_receipt(record: FileRow) -> dict[str, Any]:
    """GroundTruth-Geo keeps each row's queries in a file of their own."""
    if "record_urls" in record.fields or not isinstance(name := record.fields.get("evidence_path"), str):
        return record.fields
    try:
        queries = json.loads(read_file(Path(record.name).parent / name))["official_queries"]
        return record.fields | {"record_urls": [query["record_url"] for query in queries]}
    except (ValueError, LookupError, TypeError):
        raise FieldError(("evidence_path",), "this file does not list official_queries") from None


def read_predictions(path: Path) -> dict[str, Prediction]:
    """Read one object by id, perhaps under `predictions`, or rows that each have an `id`."""
    if (whole := _one_object(path)) is not None:
        by_id = whole.get("predictions", whole)
        try:
            if not isinstance(by_id, dict):
                raise FieldError(("predictions",), "this must be an object of answers by id")
            return {name: _prediction(given, name) for name, given in by_id.items() if not name.startswith("_")}
        except FieldError as error:
            raise InvalidInputError(f"{path}: {error.message}.") from None
    predictions: dict[str, Prediction] = {}
    for record in read_records(path, columns=("id", "answer")):
        with record.locating_errors():
            if not (name := str(record.fields.get("id", ""))) or name in predictions:
                raise FieldError(("id",), "each row needs one of its own")
            predictions[name] = _prediction({"answer": None} | record.fields, name)
    return predictions


def _one_object(path: Path) -> dict[str, Any] | None:
    try:
        whole = json.loads(read_text(path))
    except (ValueError, RecursionError):
        return None
    return whole if isinstance(whole, dict) and "id" not in whole else None


def _prediction(given: Any, name: str) -> Prediction:
    fields = given if isinstance(given, dict) and given.keys() & {"answer", "attempted"} else {"answer": given}
    if _declines(fields) or _declines(fields.get("answer")) or _is_blank(fields.get("answer")):
        return Prediction()
    return parse(Prediction, {key: value for key, value in fields.items() if value is not None}, at=(name,))


def _declines(given: Any) -> bool:
    """Such a flag must never be taken for an object's one boolean, which would make it a yes."""
    items = given.items() if isinstance(given, dict) else ()
    flags = {name.lower(): _SPELLINGS.get(str(value).strip().lower()) for name, value in items}
    return flags.get("attempted") == NO or YES in (flags.get("not_attempted"), flags.get("abstain"))


def _is_blank(answer: Any) -> bool:
    return answer is None or (isinstance(answer, str) and bool(re.fullmatch(r"(?i)\s*(abstain)?\s*", answer)))
