"""Sets the shipped adapter's calibration from the fields that it was not trained on, graded as the product grades.

python -m training.calibrate FOLDER [FIELD...]    keeps each field's grades in FOLDER, and prints the calibration
"""

import hashlib
import json
import math
import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from grading.case import Case
from grading.local.calibration import Calibration
from grading.local.entailment import Entailment, OnnxEntailment
from grading.local.grader import ADAPTER, propose
from grading.local.labels import BASE_MODEL
from grading.resolver import resolve
from hierarchies.rules import Thresholds
from training.claims import EMBEDDER, Library, labelled_claims
from training.dataset import HELD_OUT
from truthlock.core.errors import AgentError
from truthlock.core.hub import ModelRef

Row = dict[str, Any]

FALSE_PASSED = 0.08
FALSE_VERIFIED = 0.015
"""The shares of false claims that may reach each of the default thresholds."""

_EVEN_ODDS = Thresholds(verified=0.5, supported=0.5)


def graded(name: str, model: Entailment) -> Iterator[Row]:
    """Grade at even odds and with no calibration, so that only the resolver's other rules lower a grade."""
    library = Library.of_field(name)
    for claim in labelled_claims(name):
        query = claim.query
        evidence = tuple(library.evidence(query))
        case = Case(query.alone, evidence, date.max, thresholds=_EVEN_ODDS, answer=claim.answer, context=query.context)
        try:
            verdict = resolve(propose(case, model, EMBEDDER, Calibration()), case)
        except AgentError:
            continue
        outcome = {"grade": verdict.grade, "support": verdict.support, "explanation": verdict.explanation}
        yield {"id": claim.id, "label": claim.label, "kind": claim.kind, "claim": query.claim} | outcome


def report(rows: list[Row]) -> None:
    true = [row for row in rows if row["label"] == "supported"]
    false = [row for row in rows if row["label"] in ("contradicted", "neither")]
    remarks = [row for row in rows if row["label"] in ("conversation", "opinion")]
    lines = []
    for grades, allowed in ((("verified", "supported"), FALSE_PASSED), (("verified",), FALSE_VERIFIED)):
        supports = sorted((row["support"] if row["grade"] in grades else 0.5 for row in false), reverse=True)
        line = supports[int(allowed * len(false))]
        lines.append(_log_odds(line))
        reached = sum(row["grade"] in grades and row["support"] > line for row in true)
        print(
            f"{grades[-1]}: {allowed:.1%} of {len(false)} false claims, {reached / len(true):.1%} of {len(true)} true"
        )
    for name, group, grade in (
        ("true claims contradicted", true, "contradicted"),
        ("false claims unscored", false, "not_applicable"),
        ("remarks unscored", remarks, "not_applicable"),
    ):
        print(f"{name}: {sum(row['grade'] == grade for row in group)} of {len(group)}")
    if lines[1] <= lines[0]:
        sys.exit("Too few false claims pass for the two thresholds to be told apart. Grade more fields.")
    defaults = Thresholds()
    slope = (_log_odds(defaults.verified) - _log_odds(defaults.supported)) / (lines[1] - lines[0])
    print(f"Calibration(slope={slope:.3f}, shift={_log_odds(defaults.supported) - slope * lines[0]:.3f})")


def _log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))


def main(folder: Path, names: list[str]) -> None:
    folder /= hashlib.sha256(ADAPTER.read_bytes()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    model = OnnxEntailment(ModelRef(BASE_MODEL), ADAPTER)
    paths = {name: folder / f"{name}.json" for name in names}
    for name, path in paths.items():
        if not path.exists():
            path.write_text(json.dumps(list(graded(name, model))))
    report([row for path in paths.values() for row in json.loads(path.read_bytes())])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(HELD_OUT))
