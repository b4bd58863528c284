"""A question set's source history: a hash chain with one entry for each refresh, in a file beside the set."""

from collections.abc import Mapping, Sequence

from grading.places.history.changes import Change, Marks, classify
from interfaces.evaluation.question_sets.evidence import faults
from interfaces.evaluation.question_sets.files import QuestionSet, SetQuestion, as_lines, fingerprint, replace_file
from interfaces.evaluation.records import read_records
from truthlock.core.schema import Spec, parse
from truthlock.proofs.errors import require

_FILE = "history.jsonl"


class SetHistoryEntry(Spec):
    number: int
    at: str
    changes: dict[str, Change]
    marks: dict[str, Marks]
    previous: str | None = None
    sha256: str = ""

    @property
    def own_hash(self) -> str:
        return fingerprint(self.model_dump(mode="json", exclude={"sha256"}))


def marks_of(question: SetQuestion | None) -> Marks | None:
    """None where there is no sound evidence."""
    if question is None or question.evidence is None or faults(question):
        return None
    identity = question.evidence["property_identity"]
    replies = [query["raw_response"] for query in question.evidence["official_queries"]]
    features = [feature for reply in replies for feature in reply["features"]]
    answer = fingerprint(question.row["answer"])
    return Marks(
        available=True,
        answer=answer,
        identity=fingerprint([identity["matched_address"], identity["longitude"], identity["latitude"]]),
        geometry=fingerprint(sorted(fingerprint(feature["geometry"]) for feature in features if "geometry" in feature)),
        records=fingerprint(sorted(fingerprint(feature["attributes"]) for feature in features)),
        whole=fingerprint(replies),
        bearing=answer,
    )


def beginning(questions: QuestionSet) -> list[SetHistoryEntry]:
    """Return the history of a set that has none yet: one entry for the evidence that it came with, if any."""
    sound = {question.id: marks for question in questions.items if (marks := marks_of(question))}
    times = [str(question.row["retrieved_at"]) for question in questions.items if question.id in sound]
    return extended([], sound, max(times)) if sound else []


def extended(entries: Sequence[SetHistoryEntry], now: Mapping[str, Marks | None], at: str) -> list[SetHistoryEntry]:
    before = entries[-1].marks if entries else {}
    changes = {name: classify(before.get(name), marks) if marks else Change.UNAVAILABLE for name, marks in now.items()}
    entry = SetHistoryEntry(
        number=len(entries) + 1,
        at=at,
        changes=changes | {name: Change.REMOVED for name in before if name not in now},
        marks={name: marks for name, marks in now.items() if marks},
        previous=entries[-1].sha256 if entries else None,
    )
    return [*entries, entry.model_copy(update={"sha256": entry.own_hash})]


def read(questions: QuestionSet) -> list[SetHistoryEntry]:
    """Raise MismatchError if the chain is broken."""
    path = questions.beside(_FILE)
    entries: list[SetHistoryEntry] = []
    for record in read_records(path, columns=()) if path.exists() else ():
        with record.locating_errors():
            entry = parse(SetHistoryEntry, record.fields)
        is_linked = entry.previous == (entries[-1].sha256 if entries else None)
        require(is_linked and entry.sha256 == entry.own_hash, f"{path}:{record.line}: the history has been changed.")
        entries.append(entry)
    return entries


def write(questions: QuestionSet, entries: Sequence[SetHistoryEntry]) -> None:
    lines = as_lines([entry.model_dump(mode="json") for entry in entries])
    replace_file(questions.beside(_FILE), lines, like=questions.path)
