"""Reads the labelled answers of a field. WRITING.md describes the format.

python3 -m training.fields NAME...    checks fields, and counts their claims
"""

import html
import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

DATA = Path(__file__).parent / "data"

_UNBACKED = {"~": "conversation", "!": "opinion", "=": None}
_TWIN = re.compile(r"\s*(?P<mark>[x?]) (?P<kind>[a-z-]+): (?P<question>Q )?(?P<old>.+?) =>(?: (?P<new>.*))?")
_OWN_LINE = re.compile(r"\s*(?:[-*|#>]\s|\d+[.)]\s|```)")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|(?<=\])\([^()\s]*\)")


class FormatError(ValueError):
    """A line of `answers.txt` that cannot be used."""


@dataclass(frozen=True)
class Twin:
    """A line made wrong, by a change to itself or to the question."""

    label: str
    kind: str
    text: str
    question: str


@dataclass
class AnswerLine:
    """One line of an answer. `label` is None for a heading or a table's header."""

    number: int
    text: str
    label: str | None
    pointers: list[str] = field(default_factory=list)
    twins: list[Twin] = field(default_factory=list)


@dataclass
class TrainingAnswer:
    question: str = ""
    history: list[tuple[str, str]] = field(default_factory=list)
    lines: list[AnswerLine] = field(default_factory=list)

    def with_twin(self, index: int, twin: Twin) -> "TrainingAnswer":
        """Return the answer with a false twin in the place of the line at `index`."""
        lines = list(self.lines)
        lines[index] = replace(lines[index], text=twin.text)
        return TrainingAnswer(twin.question, self.history, lines)


def field_names() -> list[str]:
    return sorted(path.parent.name for path in DATA.glob("*/answers.txt"))


def document_paths(name: str) -> list[Path]:
    return sorted([*DATA.glob(f"{name}/docs/*"), *DATA.glob(f"{name}/fetched/*")])


def bare(text: str) -> str:
    """The letters and digits of a text, which is all that a pointer has to match."""
    return re.sub(r"[\W_]+", "", text.lower())


def read_answers(name: str) -> tuple[list[TrainingAnswer], list[str]]:
    """A field's answers, and a message for each line that was left out."""
    answers = [TrainingAnswer()]
    faults = []
    for number, row in enumerate((DATA / name / "answers.txt").read_text("utf-8").splitlines(), start=1):
        if not row.strip():
            answers.append(TrainingAnswer())
            continue
        try:
            _add_row(answers[-1], number, row.rstrip())
        except FormatError as error:
            faults.append(f"{name}/answers.txt:{number}: {error}")
    return [answer for answer in answers if answer.lines], faults


def _add_row(answer: TrainingAnswer, number: int, row: str) -> None:
    mark, _, text = row.replace("\\n", "\n").partition(" ")
    if mark in ("U", "A"):
        answer.history.append(("user" if mark == "U" else "assistant", text))
    elif mark == "Q":
        answer.question = text
    elif mark in _UNBACKED:
        answer.lines.append(AnswerLine(number, text, _UNBACKED[mark]))
    elif mark == "+":
        claim, found, pointers = text.rpartition(" @ ")
        if not found:
            raise FormatError("a + line needs pointers")
        answer.lines.append(AnswerLine(number, claim, "supported", pointers.split(" | ")))
    else:
        twin = _read_twin(answer, row.replace("\\n", "\n"))
        answer.lines[-1].twins.append(twin)


def _read_twin(answer: TrainingAnswer, row: str) -> Twin:
    match = re.fullmatch(_TWIN.pattern, row, re.DOTALL)
    if not match:
        raise FormatError("not a known kind of line")
    if not answer.lines or answer.lines[-1].label != "supported":
        raise FormatError("a twin must follow a + line")
    text = answer.lines[-1].text
    original = answer.question if match["question"] else text
    if original.count(match["old"]) != 1:
        raise FormatError(f"{match['old']!r} must occur once in {original!r}")
    changed = original.replace(match["old"], match["new"] or "")
    changed = re.sub(r"(?<=\S) +(?= |[,.;:](?: |$))", "", changed).strip()
    label = "contradicted" if match["mark"] == "x" else "neither"
    if match["question"]:
        return Twin(label, match["kind"], text, changed)
    return Twin(label, match["kind"], changed, answer.question)


def lay_out(lines: Sequence[AnswerLine]) -> tuple[str, list[tuple[int, int]]]:
    """Return the lines as a response, and the span of each."""
    response = ""
    spans = []
    previous = ""
    for line in lines:
        if previous:
            response += _separator(previous, line.text)
        spans.append((len(response), len(response) + len(line.text)))
        response += line.text
        if line.label is None and line.text.startswith("|"):
            response += "\n|---|---|"
        previous = line.text
    return response, spans


def _separator(before: str, after: str) -> str:
    """Sentences share a paragraph. A list item, table row, heading or code block has a line of its own."""
    are_blocks = [bool(_OWN_LINE.match(text)) for text in (before, after)]
    if all(are_blocks):
        return "\n"
    return "\n\n" if any(are_blocks) else " "


def check(name: str) -> bool:
    """Print a field's faults and its counts. Return whether it has no fault."""
    answers, faults = read_answers(name)
    texts = [path.read_text("utf-8") for path in document_paths(name)]
    documents = bare(" ".join(texts + [html.unescape(_MARKUP.sub("", text)) for text in texts]))
    counts: Counter[str] = Counter()
    for answer in answers:
        for line in answer.lines:
            counts.update(labelled.label for labelled in (line, *line.twins) if labelled.label)
            missing = [pointer for pointer in line.pointers if bare(pointer) not in documents]
            faults += [f"{name}/answers.txt:{line.number}: no document has {pointer!r}" for pointer in missing]
    print(*faults, f"{name}: {len(answers)} answers, {dict(counts)}", sep="\n")
    return not faults


if __name__ == "__main__":
    results = [check(name) for name in sys.argv[1:] or field_names()]
    sys.exit(0 if all(results) else 1)
