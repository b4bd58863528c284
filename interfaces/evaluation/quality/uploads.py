"""Reading a file of labelled answers. Only whether each whole answer is right is kept."""

from dataclasses import replace

from django.utils import timezone
from pydantic import AliasChoices, Field

from claims.submission import Submission, check_submission
from interfaces.evaluation.examples import Label, LabelledAnswer, LabelName, example_in
from interfaces.evaluation.quality.labelled import answer_digest
from interfaces.evaluation.records import FileRow, LenientModel, records_in
from interfaces.orgfile.files import text_of
from truthlock.core.errors import InvalidInputError, LimitExceededError
from truthlock.core.schema import SomeText, parse


class _Judged(LenientModel):
    """A row as a spreadsheet has it: an answer, and a word for whether it is right."""

    response: SomeText = Field(validation_alias=AliasChoices("response", "answer", "claim"))
    label: LabelName


def read_labelled_answers(name: str, data: bytes) -> list[LabelledAnswer]:
    """An answer that the file repeats counts once."""
    answers: dict[str, LabelledAnswer] = {}
    for record in records_in(text_of(name, data), name, columns=("label",)):
        with record.locating_errors():
            answer = _checked(_answer(record))
            earlier = answers.setdefault(answer_digest(answer), answer)
            if bool(earlier.unsupported_spans) != bool(answer.unsupported_spans):
                raise InvalidInputError("an earlier row gives this answer the opposite label")
    return list(answers.values())


def _answer(record: FileRow) -> LabelledAnswer:
    fields = record.fields
    if "errors" not in fields and "unsupported_spans" not in fields:
        judged = parse(_Judged, fields)
        errors = [] if judged.label is Label.SUPPORTED else [judged.response]
        fields = fields | {"response": judged.response, "errors": errors}
    example = example_in(replace(record, fields={name: value for name, value in fields.items() if name != "claim"}))
    if not isinstance(example, LabelledAnswer):
        raise InvalidInputError("response: this is required")
    return example


def _checked(answer: LabelledAnswer) -> LabelledAnswer:
    """What could not be submitted cannot be measured."""
    try:
        check_submission(
            parse(Submission, answer.model_dump(exclude={"id", "unsupported_spans"})), timezone.now().date()
        )
    except LimitExceededError as error:
        raise InvalidInputError(error.message) from None
    return answer
