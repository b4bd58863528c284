"""An organization's own words and colours for the grades. The grades' names never change."""

from itertools import permutations
from typing import Annotated

from pydantic import ConfigDict, RootModel

from orgs.config import Section
from truthlock.core.grades import Grade
from truthlock.core.schema import FieldError, Name, Spec, matching

DEFAULT_COLOURS = {
    Grade.VERIFIED: "#1a8f4c",
    Grade.SUPPORTED: "#2b7bd6",
    Grade.UNCONFIRMED: "#c77700",
    Grade.CONTRADICTED: "#d63939",
    Grade.REFUSED: "#9c4dcc",
    Grade.NOT_APPLICABLE: "#7b8594",
}


class GradeLabel(Spec):
    text: Name | None = None
    colour: Annotated[str, *matching("#[0-9a-fA-F]{6}", "write a colour as #rrggbb")] | None = None


class Labels(RootModel[dict[Grade, GradeLabel]]):
    model_config = ConfigDict(frozen=True)

    root: dict[Grade, GradeLabel] = {}

    def text(self, grade: Grade) -> str:
        return self.root.get(grade, GradeLabel()).text or grade.replace("_", " ").capitalize()

    def colour(self, grade: Grade) -> str:
        return self.root.get(grade, GradeLabel()).colour or DEFAULT_COLOURS[grade]


class _LabelsSection(Section[Labels]):
    def check(self, spec: Labels) -> None:
        """A reader must be able to tell a claim that passes from one that does not."""
        for grade, other in permutations(Grade, 2):
            taken = {_plain(spec.text(other)), _plain(other)}
            is_own_word = _plain(spec.text(grade)) != _plain(grade)
            if is_own_word and grade.passes != other.passes and _plain(spec.text(grade)) in taken:
                raise FieldError((str(grade), "text"), f"this would read as the grade {other}")


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("_", " ").split())


LABELS: Section[Labels] = _LabelsSection("labels", Labels)
