"""How long `truthlock --help` and `truthlock check-bundle` take, against `python -c "import cryptography"`.

usage: python -m benchmarks.startup

That import loads only a version number, so the baseline is hardly more than a bare Python. The three libraries that
`check-bundle` needs take over ten times as long to import, so its aim is set against a Python that imports just those.

The figures are CPU time, which other load on the machine disturbs least. Every command has its bytecode cached, as it
has once installed. The exit status is 1 if a command misses the aim.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from benchmarks.rig.measuring import in_turns, report
from tests.stack.production import REAL, ROOT

MAX_RATIO = 3
MAX_RATIO_TO_LIBRARIES = 1.5
ROUNDS = 15

VECTORS = ROOT / "tests" / "proofs" / "vectors" / "v1"
LIBRARY_IMPORTS = """
import click
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import BaseModel, Field
"""
COMMANDS = {
    "import cryptography": [sys.executable, "-c", "import cryptography"],
    "its libraries": [sys.executable, "-c", LIBRARY_IMPORTS],
    "--help": [*REAL, "--help"],
    "check-bundle": [*REAL, "check-bundle", str(VECTORS / "first.json"), "--trust", str(VECTORS / "jwks.json")],
}


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds_for(command: list[str], bytecode_folder: str) -> float:
    environ = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode_folder}
    before = children_cpu_seconds()
    subprocess.run(command, cwd=ROOT, env=environ, stdout=subprocess.DEVNULL, check=True)
    return children_cpu_seconds() - before


def compare(seconds: dict[str, float], name: str, baseline: str, at_most: float | None = None) -> bool:
    detail = f"{1000 * seconds[name]:.0f} and {1000 * seconds[baseline]:.0f} ms of CPU"
    return report(f"truthlock {name}, against {baseline}", seconds[name] / seconds[baseline], detail, at_most=at_most)


def main() -> Iterator[bool]:
    with tempfile.TemporaryDirectory(prefix="truthlock-bytecode-") as bytecode_folder:
        measures = [partial(cpu_seconds_for, command, bytecode_folder) for command in COMMANDS.values()]
        seconds = dict(zip(COMMANDS, in_turns(*measures, rounds=ROUNDS), strict=True))
    yield compare(seconds, "--help", "import cryptography", at_most=MAX_RATIO)
    compare(seconds, "check-bundle", "import cryptography")
    yield compare(seconds, "check-bundle", "its libraries", at_most=MAX_RATIO_TO_LIBRARIES)


if __name__ == "__main__":
    sys.exit(not all(list(main())))
