"""A question set on disk: JSON Lines, with a file of evidence for each row, in GroundTruth-Geo's layout."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from grading.places.maps.reviewed import WholeAddress
from interfaces.evaluation.folders import as_file
from interfaces.evaluation.records import FileRow, LenientModel
from interfaces.orgfile.files import read_text
from truthlock.core.errors import InvalidInputError
from truthlock.core.files import write_whole
from truthlock.core.schema import FieldError, SomeText, parse
from truthlock.proofs.canonical import Json, sha256

MALFORMED_ERRORS = (AttributeError, LookupError, TypeError, ValueError)
"""What reading a file of evidence raises if it has another shape."""


class _Row(LenientModel):
    """The least that a row has. A refresh gives it the rest."""

    id: SomeText
    task: Literal["fema_sfha", "historic_district", "contamination_nearby"]
    address: WholeAddress
    question: SomeText


def fingerprint(value: Any) -> str:
    """Return the SHA-256 of JSON with sorted keys and no spaces, so that a file's layout does not matter."""
    written = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return sha256(written.encode(errors="surrogatepass"))


@dataclass(frozen=True)
class SetQuestion:
    row: Json
    evidence: Json | None
    """None if the row names no file, or the file is missing or no JSON object."""

    @property
    def id(self) -> str:
        return str(self.row["id"])


@dataclass(frozen=True)
class QuestionSet:
    path: Path
    items: tuple[SetQuestion, ...]

    @classmethod
    def read(cls, path: Path) -> Self:
        items: dict[str, SetQuestion] = {}
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if not line.strip():
                continue
            with FileRow(str(path), number, {}).locating_errors():
                row = _object(line)
                if row is None:
                    raise InvalidInputError("a question set has one JSON object on each line")
                name = parse(_Row, row).id
                if name in items:
                    raise FieldError(("id",), "an earlier row has this one")
                items[name] = SetQuestion(row, _evidence(path.parent, row.get("evidence_path")))
        if not items:
            raise InvalidInputError(f"{path}: it has no rows.")
        return cls(path, tuple(items.values()))

    @property
    def sha256(self) -> str:
        """Of every row, and so of its evidence, but for the mark that a sign-off leaves."""
        return fingerprint([question.row | {"independent_review": None} for question in self.items])

    def beside(self, kind: str) -> Path:
        return self.path.with_name(f"{self.path.stem}.{kind}")

    def keep_evidence(self, items: Sequence[SetQuestion]) -> None:
        for question in items:
            replace_file(self.path.parent / question.row["evidence_path"], as_file(question.evidence), like=self.path)

    def replace_rows(self, rows: Sequence[Json]) -> None:
        replace_file(self.path, as_lines(rows), like=self.path)


def as_lines(rows: Sequence[Json]) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def replace_file(path: Path, data: bytes, *, like: Path) -> None:
    """Write all of a file or none, readable by those who can read `like`."""
    mode = like.stat().st_mode
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, data)
    path.chmod(mode)


def _object(text: str) -> Json | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _evidence(folder: Path, name: object) -> Json | None:
    if not isinstance(name, str):
        return None
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise FieldError(("evidence_path",), "this must be inside the set's folder")
    try:
        return _object(read_text(folder / name))
    except InvalidInputError:
        return None
