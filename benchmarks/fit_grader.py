"""Fits the local grader's support score, and writes grading/local/weights.json.

usage: python benchmarks/fit_grader.py FOLDER [MODEL]

FOLDER holds the labelled sets that docs/accuracy.md lists, as NAME.jsonl. The rows that accuracy is reported on are
left out. Run it again after any change to the model, the premises or the signals. MODEL is named as in
TRUTHLOCK_ENTAILMENT_MODEL, and other models' weights are kept.
"""

import json
import random
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claims.extraction.coverage import account_for
from claims.extraction.local import LocalExtractor
from claims.taxonomy import Taxonomy
from connectors.embedder import LocalEmbedder
from connectors.inline import InlineDocument, InlineStore
from connectors.ranking import PASSAGES_PER_SEARCH
from grading.case import Case, Evidence
from grading.local import DEFAULT_MODEL, proposals
from grading.local.appraisal import Appraiser
from grading.local.entailment import OnnxEntailment
from grading.local.signals import Signals
from grading.local.support import WEIGHTS_FILE, Calibration
from grading.resolver import resolve
from hierarchies.rules import Rules
from truthlock.core.errors import AgentError
from truthlock.core.grades import Grade
from truthlock.core.hub import ModelRef

SETS = ("wice", "scifact_oracle", "factcheck", "vitaminc", "fever_symmetric", "ragtruth")
MANUALS = "manuals"
REPORTED_ROWS = 150
WHOLE_RESPONSES = 140
"""Nine in ten of a response's claims are true. Past this many responses, only the false ones are worth their time."""
FALSE_VERIFIED = 0.016
"""The share of false claims that may reach the verified mark."""
RIDGE = 3.0
FOLDS = 5

Row = dict[str, Any]
Array = NDArray[Any]


@dataclass(frozen=True)
class Example:
    set: str
    group: str
    """Claims about one text stay in one fold."""
    true: bool
    signals: Signals
    ceiling: Grade
    """What the resolver would leave of a verified."""


def rows_of(folder: Path, name: str) -> list[Row]:
    if name == MANUALS:
        documents = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["document"]
        return [
            {"claim": claim, "label": label, "documents": [document]}
            for document in documents
            for kind, label in (("true", "supported"), ("false", "unsupported"))
            for claim in document[kind]
        ]
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    reported = {row["id"] for row in random.Random(0).sample(rows, REPORTED_ROWS)}
    rest = [row for row in rows if row["id"] not in reported]
    random.Random(1).shuffle(rest)
    return rest


def claims_of(row: Row) -> list[tuple[str, bool]]:
    if "claim" in row:
        return [(row["claim"], row["label"] == "supported")]
    taxonomy = Taxonomy()
    drafts = LocalExtractor().extract(row["response"], question=row["question"], taxonomy=taxonomy)
    return [
        (draft.text, not any(draft.start < s["end"] and s["start"] < draft.end for s in row["unsupported_spans"]))
        for draft in account_for(row["response"], drafts, question=row["question"], taxonomy=taxonomy)
        if taxonomy.is_scored(draft.type)
    ]


def cases_of(rows: Sequence[Row], embedder: LocalEmbedder) -> Iterator[tuple[Row, Case, bool]]:
    rules = Rules(on_undated_source="allow", on_unspecified_revision="allow")
    for place, row in enumerate(rows):
        documents = [InlineDocument(str(n), each["title"], each["text"]) for n, each in enumerate(row["documents"])]
        store = InlineStore(documents, embedder)
        for claim, true in claims_of(row):
            if "claim" in row or place < WHOLE_RESPONSES or not true:
                evidence = tuple(
                    Evidence(f"e{n}", hit.passage, "request", hit.document, hit.title, "Request", 1, hit.stamp)
                    for n, hit in enumerate(store.search(claim, limit=PASSAGES_PER_SEARCH))
                )
                yield row, Case(claim, evidence, date(2026, 1, 1), rules=rules), true


def collect(folder: Path, ref: ModelRef) -> Iterator[Example]:
    embedder, model = LocalEmbedder(), OnnxEntailment(ref)
    for name in (*SETS, MANUALS):
        print(f"reading {name}", file=sys.stderr)
        for row, case, true in cases_of(rows_of(folder, name), embedder):
            try:
                backing = Appraiser(case.claim, case.evidence, model, embedder, Calibration()).backing()
            except AgentError:
                continue
            if backing:
                ceiling = resolve(proposals.backed(case, replace(backing, support=1.0), []), case).grade
                yield Example(name, row.get("group") or row["documents"][0]["text"], true, backing.signals, ceiling)


def logistic(inputs: Array, truths: Array, worths: Array) -> Array:
    """Return the weights of a ridge logistic regression, by Newton's method."""
    penalty, weights = np.diag(RIDGE * inputs.var(axis=0)), np.zeros(inputs.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (worths * (chances - truths)) + penalty @ weights
        curve = (inputs.T * worths * chances * (1 - chances)) @ inputs + penalty
        weights -= np.linalg.solve(curve, slope)
    return weights


def worths_of(examples: Sequence[Example]) -> Array:
    """Every set counts the same, and within it the true claims as much as the false."""
    sizes = Counter((each.set, each.true) for each in examples)
    return np.array([len(examples) / len(sizes) / sizes[each.set, each.true] for each in examples])


def fit(examples: Sequence[Example]) -> Calibration:
    names, worths = list(examples[0].signals.inputs), worths_of(examples)
    inputs = np.array([list(each.signals.inputs.values()) for each in examples])
    # The score decides nothing about a claim that the resolver fails.
    undecided = np.array([each.ceiling.passes for each in examples])
    weights = logistic(inputs, np.array([each.true for each in examples]), worths * undecided)
    fitted = Calibration(dict(zip(names, weights.round(4).tolist(), strict=True)), verified_from=1.0)
    false = [(each, worth) for each, worth in zip(examples, worths, strict=True) if not each.true and each.set in SETS]
    allowed = FALSE_VERIFIED * sum(worth for _, worth in false)
    for each, worth in sorted(false, key=lambda pair: -fitted.score(pair[0].signals)):
        allowed -= worth * (each.ceiling is Grade.VERIFIED and fitted.may_verify(each.signals))
        if allowed < 0:
            return replace(fitted, verified_from=round(fitted.score(each.signals) + 0.001, 3))
    return fitted


def cross_validate(examples: Sequence[Example]) -> None:
    """Print what each fold scores under a fit on the others. Contradictions are not looked for."""
    folds = {group: place % FOLDS for place, group in enumerate(dict.fromkeys(each.group for each in examples))}
    fits = [fit([each for each in examples if folds[each.group] != fold]) for fold in range(FOLDS)]
    supports = np.array([fits[folds[each.group]].support(each.signals) for each in examples])
    passed = (supports >= 0.5) & [each.ceiling.passes for each in examples]
    verified = (supports >= 0.9) & [each.ceiling is Grade.VERIFIED for each in examples]
    print(f"{'set':18}{'claims':>7}{'balanced':>10}{'false verified':>16}{'true verified':>15}")
    for name in (*SETS, MANUALS):
        true, false = (np.array([each.set == name and each.true is t for each in examples]) for t in (True, False))
        balanced = (passed[true].mean() + 1 - passed[false].mean()) / 2
        shares = f"{balanced:10.1%}{verified[false].mean():16.1%}{verified[true].mean():15.1%}"
        print(f"{name:18}{(true | false).sum():7}{shares}")


def main(folder: str, model: str = DEFAULT_MODEL) -> None:
    ref = ModelRef(model)
    examples = list(collect(Path(folder), ref))
    cross_validate(examples)
    written = json.loads(WEIGHTS_FILE.read_bytes()) | {ref.label: asdict(fit(examples))}
    WEIGHTS_FILE.write_text(json.dumps(written, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
