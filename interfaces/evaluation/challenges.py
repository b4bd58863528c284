"""Blind challenges: questions under opaque ids, a signed commitment to their answers, and scoring in private."""

import json
import secrets
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, TypeVar

from django.utils import timezone
from pydantic import BaseModel, Field

from attestations import signing
from interfaces.evaluation.folders import as_file, make_empty
from interfaces.evaluation.questions import yes_or_no
from interfaces.evaluation.records import FileRow, read_records
from interfaces.evaluation.scores import Score, baselines
from interfaces.orgfile.files import read_file
from truthlock.core.errors import InvalidInputError
from truthlock.core.files import write_once
from truthlock.core.schema import FieldError, Spec, parse
from truthlock.proofs.canonical import canonical, digest, parse_json, sha256, timestamp, to_base64
from truthlock.proofs.errors import UnreadableError, require
from truthlock.proofs.keys import Trust

SHOWN = ("history", "question", "claim", "response", "address", "task", "documents", "document", "evidence")
"""The fields that participants see. Any other might give the answer away."""
ABSTAIN = "abstain"

_LABELS = ("label", "answer")
_DOCUMENT_FIELDS = ("text", "title", "effective", "revision")
_TURN_FIELDS = ("role", "content")
_MAX_CHOICES = 20

ShapeT = TypeVar("ShapeT", bound=BaseModel)


class ChallengeStatement(Spec):
    type: Literal["truthlock.challenge"]
    version: Literal[1]
    id: str
    issuer: str
    key_id: str
    issued_at: str
    choices: tuple[str, ...]
    items: int = Field(ge=1)
    questions_sha256: str
    answers_sha256: str


class SignedChallenge(Spec):
    statement: ChallengeStatement
    signature: str


class _Answers(Spec):
    salt: str
    answers: dict[str, str]
    lines: dict[str, int]
    """Where each item stood in the labelled file."""


def build(labelled: Path, folder: Path, shown: Collection[str] = SHOWN) -> ChallengeStatement:
    """Write `public/`, to hand out, and `private/`, to keep. It is signed with the current organization's key."""
    if set(shown) & {*_LABELS, "id"}:
        raise InvalidInputError("A row's id, label and answer are never shown.")
    # Sorting by a random id also shuffles them.
    items = dict(sorted((secrets.token_hex(12), row) for row in _labelled_rows(labelled)))
    asked = {name: _question(row, shown) for name, row in items.items()}
    questions = "".join(json.dumps({"id": name} | fields) + "\n" for name, fields in asked.items()).encode()
    answers = {name: _label(row) for name, row in items.items()}
    choices = sorted(set(answers.values()))
    if not 2 <= len(choices) <= _MAX_CHOICES:
        raise InvalidInputError(f"{labelled}: a challenge needs 2 to {_MAX_CHOICES} labels, and it has {len(choices)}.")
    for field in shown:
        if all(_normalized(asked[name].get(field, "")) == answer for name, answer in answers.items()):
            raise InvalidInputError(f"{labelled}: the field {field} repeats the label. Name the others with --show.")
    key = signing.active_key()
    kept = _Answers(salt=secrets.token_hex(32), answers=answers, lines={name: row.line for name, row in items.items()})
    statement = ChallengeStatement(
        type="truthlock.challenge",
        version=1,
        id=secrets.token_hex(12),
        issuer=signing.issuer(),
        key_id=key.kid,
        issued_at=timestamp(timezone.now()),
        choices=tuple(choices),
        items=len(items),
        questions_sha256=sha256(questions),
        answers_sha256=digest(kept.model_dump()),
    )
    signature = to_base64(signing.sign(key, canonical(statement.model_dump())))
    make_empty(folder)
    write_once(folder / "private" / "answers.json", as_file(kept.model_dump()))
    public = folder / "public"
    public.mkdir()
    (public / "questions.jsonl").write_bytes(questions)
    (public / "commitment.json").write_bytes(as_file({"statement": statement.model_dump(), "signature": signature}))
    return statement


def _labelled_rows(path: Path) -> list[FileRow]:
    try:
        return read_records(path, columns=_LABELS[:1])
    except InvalidInputError as first:
        try:
            return read_records(path, columns=_LABELS[1:])
        except InvalidInputError:
            raise first from None


def _question(row: FileRow, shown: Collection[str]) -> dict[str, object]:
    with row.locating_errors():
        if not (fields := {name: _without_annotations(row.fields[name], name) for name in shown if name in row.fields}):
            raise InvalidInputError(f"it has none of the fields {', '.join(shown)}; name its own with --show")
    return fields


def _without_annotations(value: object, field: str) -> object:
    """Labelled sets often keep a stance or a rationale beside each document, so only the document is shown."""
    if isinstance(value, list):
        return [_without_annotations(element, field) for element in value]
    if not isinstance(value, dict):
        return value
    if field == "history" and "content" in value:
        return {name: _without_annotations(value[name], field) for name in _TURN_FIELDS if name in value}
    if "text" not in value:
        raise InvalidInputError(f"{field} holds an object that is no document, and may tell the answer; use --show")
    return {name: _without_annotations(value[name], field) for name in _DOCUMENT_FIELDS if name in value}


def _label(row: FileRow) -> str:
    value = next((row.fields[name] for name in _LABELS if name in row.fields), "")
    with row.locating_errors():
        if (label := _as_label(value)) in ("", ABSTAIN):
            raise InvalidInputError(f"it needs a label or an answer, other than {ABSTAIN}")
    return label


def _normalized(value: object) -> str:
    """One label typed in two ways must not become two choices."""
    return " ".join(unicodedata.normalize("NFKC", str(value)).lower().split()).rstrip(".")


def _as_label(value: object) -> str:
    try:
        text = yes_or_no(value) if isinstance(value, bool | dict | list) else _normalized(value)
        text.encode()
    except ValueError as error:
        raise InvalidInputError(f"answer: {error}") from None
    return text


@dataclass(frozen=True)
class Challenge:
    statement: ChallengeStatement
    ids: tuple[str, ...]

    @classmethod
    def open(cls, public: Path, trust: Trust | None) -> Self:
        """Check that the questions are those committed to, and with `trust`, who committed to them."""
        commitment = _read(SignedChallenge, public / "commitment.json")
        questions = read_file(public / "questions.jsonl")
        if trust:
            trust.check(commitment.statement.model_dump(), commitment.signature)
        require(sha256(questions) == commitment.statement.questions_sha256, "The questions have been changed.")
        rows = read_records(public / "questions.jsonl", columns=("id",))
        return cls(commitment.statement, tuple(str(row.fields.get("id")) for row in rows))

    def read_submission(self, path: Path) -> dict[str, str | None]:
        """Every id must be there exactly once, with one of the choices or an abstention, and nothing else."""
        given = dict[str, str | None]()
        known = set(self.ids)
        allowed = (*self.statement.choices, ABSTAIN)
        for row in read_records(path, columns=("id", "answer")):
            with row.locating_errors():
                name = str(row.fields.get("id"))
                answer = _as_label(row.fields.get("answer", ""))
                if extra := row.fields.keys() - {"id", "answer"}:
                    raise FieldError((min(extra),), "a row has only an id and an answer")
                if name not in known or name in given:
                    raise FieldError(("id",), "this is given twice" if name in given else "there is no such item")
                if answer not in allowed:
                    raise FieldError(("answer",), f"this must be one of {', '.join(allowed)}")
                given[name] = None if answer == ABSTAIN else answer
        if missing := sorted(known - given.keys()):
            raise InvalidInputError(f"{path}: it has no row for {len(missing):,} of the items, such as {missing[0]}.")
        return given

    def score(self, submission: Path, answers: Path) -> dict[str, Score]:
        """Return totals only, beside the constant baselines. A result for each item would give its answer away."""
        kept = _read(_Answers, answers)
        given = self.read_submission(submission)
        require(digest(kept.model_dump()) == self.statement.answers_sha256, "These are not the answers committed to.")
        require(kept.answers.keys() == given.keys(), "The answers are not those of these questions.")
        right = [kept.answers[question_id] for question_id in given]
        return {"submission": Score.of(right, list(given.values()))} | baselines(right, self.statement.choices)


def _read(shape: type[ShapeT], path: Path) -> ShapeT:
    try:
        return parse(shape, parse_json(read_file(path)))
    except FieldError as error:
        raise UnreadableError(f"{path}: {error.message}.") from None
