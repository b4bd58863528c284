"""What each release stored and offered, in a folder named after it. Such a folder is written once, by `freeze`."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(FOLDER.glob("[0-9]*.*.*"))


def read(path):
    return json.loads(path.read_bytes())


def write(path, value, depth=2):
    """Write JSON with a line for each member down to `depth`, which keeps it both small and fit to compare."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"{_lines(value, depth)}\n".encode())


def _lines(value, depth):
    if not (depth and value and isinstance(value, dict)):
        return json.dumps(value, separators=(",", ":"))
    return "{\n" + ",\n".join(f"{json.dumps(key)}:{_lines(member, depth - 1)}" for key, member in value.items()) + "\n}"
