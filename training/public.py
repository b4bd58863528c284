"""Builds examples from public, human-labelled sets. README.md says where they come from, and how they are laid out.

python -m training.public DATA FOLDER    writes FOLDER/public-SET.jsonl
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from claims.extraction.base import Answer
from claims.extraction.context import context_of
from claims.extraction.segments import read_segments
from connectors import reading
from grading.evidence.retrieval import Query
from grading.graders.local.premises import hypothesis, premise
from training.claims import Library, selector
from training.dataset import Example
from training.examples import save

Row = dict[str, Any]

_ROWS = {
    "train/ragtruth": 391,
    "train/fm2": 1200,
    "dev/ragtruth": 527,
    "dev/vitaminc": 150,
    "dev/wice": 200,
    "dev/scifact_oracle": 387,
    "dev/factcheck": 145,
}
_MEASURED_ROWS = 150
_LABELS = {"not_enough_evidence": ["neither"], "unsupported": ["neither", "contradicted"]}


def unmeasured_rows(path: Path) -> list[Row]:
    """Leave out the rows that accuracy is reported on, and any that share a source with one."""
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    measured = random.Random(0).sample(rows, _MEASURED_ROWS) if path.parent.name == "dev" else []
    seen = {source for row in measured for source in _sources(row)}
    rows = [row for row in rows if seen.isdisjoint(_sources(row))]
    random.Random(1).shuffle(rows)
    return rows


def _sources(row: Row) -> list[str]:
    return [row.get("group", row["id"]), *(document["text"] for document in row["documents"])]


def row_examples(name: str, row: Row) -> Iterator[Example]:
    documents = [(document.get("title") or "", reading.from_text(document["text"])) for document in row["documents"]]
    library = Library(documents)
    for number, (query, label) in enumerate(_claims(row)):
        ranked = selector(query, library.search(query))
        chosen = ranked.choose(ranked.candidates)
        yield Example(
            id=f"{name}:{row['id']}-{number}:0",
            labels=_LABELS.get(label, [label]),
            kind="public",
            premise=premise(chosen, query.context),
            hypothesis=hypothesis(query.claim, chosen),
        )


def _claims(row: Row) -> list[tuple[Query, str]]:
    """Of a whole response, take up to two claims that people marked, and one that they did not."""
    if "claim" in row:
        return [(Query(row["claim"]), row["label"])]
    answer = Answer(row["response"], row["question"])
    false = []
    true = []
    for segment in read_segments(answer.response):
        query = Query(segment.text, context_of(answer, (segment.start, segment.end)))
        if any(segment.start < span["end"] and span["start"] < segment.end for span in row["unsupported_spans"]):
            false.append((query, "unsupported"))
        elif not segment.introduces and "passage" not in segment.text.lower():  # Unmarked, yet they may state no fact.
            true.append((query, "supported"))
    chance = random.Random(row["id"])
    return chance.sample(false, min(2, len(false))) + chance.sample(true, min(1, len(true)))


if __name__ == "__main__":
    for set_path, count in _ROWS.items():
        set_name = f"public-{set_path.replace('/', '-')}"
        chosen_rows = unmeasured_rows(Path(sys.argv[1], f"{set_path}.jsonl"))[:count]
        built = (example for chosen_row in chosen_rows for example in row_examples(set_name, chosen_row))
        save(built, Path(sys.argv[2], f"{set_name}.jsonl"))
