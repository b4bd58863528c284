"""Sets the shipped adapter's calibration from the fields that it was not trained on, graded as the product grades.

python -m training.calibrate FOLDER [FIELD...]    keeps each field's grades in FOLDER, and prints the calibration
"""

import hashlib
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from connectors.inference.hub import ModelRef
from grading import resolver
from grading.case import Case
from grading.graders.local.calibration import TRAINED, Calibration
from grading.graders.local.entailment import Entailment, OnnxEntailment
from grading.graders.local.grader import ADAPTER, LocalGrader, propose
from grading.graders.local.labels import BASE_MODEL
from hierarchies.rules import Thresholds
from training.claims import EMBEDDER, Library, labelled_claims
from training.dataset import HELD_OUT
from truthlock.core.errors import AgentError

Row = dict[str, Any]

WRONG_STOPPED = 0.9
"""The share of answers with one false claim that the default threshold for `supported` must stop."""
WRONG_STOPPED_WHEN_BALANCED = 0.85
FALSE_VERIFIED = 0.015
"""The share of false claims that may reach the one for `verified`."""

_LOW = 0.25
_PASSING = ("verified", "supported")


def graded(name: str, model: Entailment) -> Iterator[Row]:
    """Grade at low thresholds and with no calibration, so that only the resolver's other rules lower a grade."""
    library = Library.of_field(name)
    thresholds = Thresholds(verified=_LOW, supported=_LOW)
    uncalibrated = Calibration(contradicted=TRAINED.contradicted)
    for claim in labelled_claims(name):
        query = claim.query
        evidence = tuple(library.evidence(query))
        case = Case(query.alone, evidence, date.max, thresholds=thresholds, answer=claim.answer, context=query.context)
        try:
            verdict = resolver.resolve(propose(case, model, EMBEDDER, uncalibrated), case)
        except AgentError:
            continue
        outcome = {"grade": verdict.grade, "support": verdict.support, "explanation": verdict.explanation}
        place = {"answer": f"{name}:{claim.first_line}", "line": claim.id.rpartition(":")[0]}
        yield {"label": claim.label, "kind": claim.kind, "claim": query.claim} | place | outcome


def _strength(row: Row, grades: tuple[str, ...] = _PASSING) -> float:
    """Return the highest threshold at which a claim is still let through."""
    if row["grade"] == "not_applicable":
        return 1 if grades == _PASSING else 0
    return row["support"] if row["grade"] in grades else 0


def answer_strengths(rows: list[Row]) -> tuple[list[float], list[float]]:
    """Return those of the correct answers, and of each answer with a twin in the place of its true line."""
    answers = defaultdict(list)
    for row in rows:
        if row["kind"] == "true":
            answers[row["answer"]].append(row)
    correct = [min(map(_strength, claims)) for claims in answers.values()]
    wrong = []
    for twin in (row for row in rows if row["kind"] != "true"):
        others = [row for row in answers[twin["answer"]] if row["line"] != twin["line"]]
        wrong.append(min(map(_strength, [twin, *others])))
    return correct, wrong


def report(rows: list[Row]) -> None:
    true = [row for row in rows if row["label"] == "supported"]
    false = [row for row in rows if row["kind"] != "true"]
    remarks = [row for row in rows if row["label"] in ("conversation", "opinion")]
    correct, wrong = answer_strengths(rows)
    balanced = _exceeded_by(wrong, 1 - WRONG_STOPPED_WHEN_BALANCED)
    supported = _exceeded_by(wrong, 1 - WRONG_STOPPED)
    verified = _exceeded_by([_strength(row, ("verified",)) for row in false], FALSE_VERIFIED)
    for name, strengths, threshold in (
        ("correct answers shown", correct, supported),
        ("wrong answers shown", wrong, supported),
        ("true claims passed", [_strength(row) for row in true], supported),
        ("false claims passed", [_strength(row) for row in false], supported),
        ("true claims verified", [_strength(row, ("verified",)) for row in true], verified),
        ("false claims verified", [_strength(row, ("verified",)) for row in false], verified),
    ):
        print(f"{name}: {sum(strength > threshold for strength in strengths)} of {len(strengths)}")
    for name, group, grade in (
        ("true claims contradicted", true, "contradicted"),
        ("false claims unscored", false, "not_applicable"),
        ("remarks unscored", remarks, "not_applicable"),
    ):
        print(f"{name}: {sum(row['grade'] == grade for row in group)} of {len(group)}")
    if not balanced < supported < verified:
        sys.exit("Too few false claims pass for the thresholds to be told apart. Grade more fields.")
    print(f"Calibration({balanced=:.2f}, {supported=:.2f}, {verified=:.2f}, contradicted={TRAINED.contradicted})")


def _exceeded_by(strengths: list[float], share: float) -> float:
    return max(_LOW, sorted(strengths, reverse=True)[int(share * len(strengths))])


def main(folder: Path, names: list[str]) -> None:
    card = LocalGrader(EMBEDDER).card
    folder /= hashlib.sha256(f"{card} {resolver.VERSION}".encode()).hexdigest()[:12]  # Grades are kept while it holds.
    folder.mkdir(parents=True, exist_ok=True)
    model = OnnxEntailment(ModelRef(BASE_MODEL), ADAPTER)
    paths = {name: folder / f"{name}.json" for name in names}
    for name, path in paths.items():
        if not path.exists():
            path.write_text(json.dumps(list(graded(name, model))))
    report([row for path in paths.values() for row in json.loads(path.read_bytes())])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(HELD_OUT))
