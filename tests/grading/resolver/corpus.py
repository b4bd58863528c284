"""Each file in fields/ holds a source and claims about it. All are invented and model-labelled."""

import tomllib
from pathlib import Path

FIELDS = [tomllib.loads(path.read_text("utf-8")) for path in sorted(Path(__file__).with_name("fields").glob("*.toml"))]
LABELS = ("verified", "supported", "passing", "false")
"""`passing` claims are true, at either grade. Each `false` one has a value that its source lacks."""


def claims(*labels):
    return [(field["source"], claim) for field in FIELDS for label in labels for claim in field.get(label, [])]
