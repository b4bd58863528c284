"""The built examples, as training reads them."""

import hashlib
import json
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

CHECKS = Path(__file__).parent / "checks"

HELD_OUT = (
    "debian-installer",
    "drone-autopilot",
    "foodborne-illness",
    "linux-process",
    "national-park",
    "restic-backups",
    "streaming-terms",
    "travel-expenses",
)
"""The fields that are never trained on. They measure progress, and set the thresholds."""


@dataclass(frozen=True)
class Example:
    id: str
    labels: list[str]
    """Any of them is right."""
    kind: str
    premise: str
    hypothesis: str

    @property
    def field(self) -> str:
        return self.id.partition(":")[0]

    @property
    def blind_id(self) -> str:
        """The real id would give the label away."""
        return hashlib.sha256(f"{self.id} {self.hypothesis}".encode()).hexdigest()[:7]

    @property
    def passes(self) -> bool:
        return not {"neither", "contradicted"}.intersection(self.labels)


def read_examples(folder: Path) -> list[Example]:
    """Return them shuffled, but with each true line beside its twins, so that they fall into one batch."""
    lines = defaultdict(list)
    for path in sorted(folder.glob("*.jsonl")):
        with path.open(encoding="utf-8") as rows:
            for example in (Example(**json.loads(row)) for row in rows):
                lines[example.id.rpartition(":")[0]].append(example)
    return [example for line in sorted(lines, key=lambda line: random.Random(line).random()) for example in lines[line]]


def blind_verdicts() -> dict[str, bool]:
    """Return whether each example that was checked passes, in the view of a model that saw no label."""
    rows = (row.split() for path in sorted(CHECKS.glob("*.txt")) for row in path.read_text("utf-8").splitlines())
    return {example_id: verdict == "pass" for example_id, verdict in rows}
