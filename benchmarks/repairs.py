"""How often the local repair gives the source's value, and whether it harms a correct answer.

usage: python -m benchmarks.repairs FOLDER...

Each folder has an org.yaml, and an answers.jsonl whose rows have `response`, `errors`, `kind` and, for a wrong answer,
the `truth` in words. Each change is printed, since a value may be right in a spelling that the truth does not have.
Remarks on the correct answers are counted too.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import httpx
import yaml

from benchmarks.rig.measuring import report, verify
from grading.exactness import find_values
from grading.exactness.agreement import agreement
from tests.stack.production import REAL, Installation

WRONG_VALUES = ("number", "table-cell")


def outcomes(client: httpx.Client, row: dict) -> Iterator[str]:
    context = {name: row[name] for name in ("question", "history") if row.get(name)}
    record = verify(client, row["response"], **context)
    guarded = client.post(f"/api/v1/verifications/{record['id']}/guard?wait=60", json={"repair": True}).json()
    group = "correct"
    if row["errors"]:
        group = "value" if row["kind"] in WRONG_VALUES else "other"
    yield group
    yield from {f"{group} {remark['kind']}" for claim in record["claims"] for remark in claim["remarks"]}
    if not guarded["repaired"]:
        return
    old = Counter(value.text for value in find_values(row["response"]))
    values = {value.text: value for value in find_values(guarded["text"])}
    new = Counter(value.text for value in find_values(guarded["text"])) - old
    truths = find_values(row.get("truth", ""))

    def is_true(text: str) -> bool:
        return any(agreement(values[text], truth) for truth in truths)

    is_right = bool(new) and all(map(is_true, new))
    print(f"{row['id']} ({group}): {row['errors']} -> {list(new)}. {row.get('truth', '')}", flush=True)
    yield f"{group} {'right' if is_right else 'changed'}"


def main(folders: list[Path]) -> Iterator[bool]:
    counts = Counter[str]()
    with Installation(command=REAL) as site:
        for folder in folders:
            site.output("apply", str(folder / "org.yaml"))
        site.serve()
        for folder in folders:
            slug = yaml.safe_load((folder / "org.yaml").read_text())["org"]["slug"]
            client = site.client(site.output("keys", "create", "--org", slug, "--role", "application").strip())
            for line in (folder / "answers.jsonl").read_text().splitlines():
                counts.update(outcomes(client, json.loads(line)))
    share = counts["value right"] / counts["value"]
    yield report("wrong values put right", share, f"{counts['value right']} of {counts['value']}", at_least=0.6)
    for name, what in (("value", "wrong values given another"), ("correct", "correct answers altered")):
        yield report(what, counts[f"{name} changed"], f"of {counts[name]}", at_most=0)
    print(dict(sorted(counts.items())))


if __name__ == "__main__":
    sys.exit(not all(list(main([Path(argument).resolve() for argument in sys.argv[1:]]))))
