"""How long `truthlock --help` and `truthlock check-bundle` take, against a Python that only imports `cryptography`.

usage: python -m benchmarks.startup

The aim is three times that, and there are two ways to read it, so each command is set against both:

import cryptography    The literal baseline. It loads a version number and no cryptography, so it is a bare Python.
EC verification        It imports what any checker needs in order to verify an ECDSA P-256 signature.

The figures are CPU time, which other load on the machine disturbs least. Every command has its bytecode cached, as it
has once installed. The exit status is 1 if a command misses the aim against the second baseline.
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

MOST_RATIO = 3
ROUNDS = 15

VECTORS = ROOT / "tests" / "proofs" / "vectors" / "v1"
LITERAL = "import cryptography"
EC_VERIFICATION = (
    "from cryptography.hazmat.primitives import hashes; import cryptography.hazmat.primitives.asymmetric.ec"
)
COMMANDS = {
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


def against(name: str, seconds: float, baseline: str, baseline_seconds: float) -> bool:
    detail = f"{1000 * seconds:.0f} and {1000 * baseline_seconds:.0f} ms of CPU"
    return report(f"truthlock {name}, against {baseline}", seconds / baseline_seconds, detail, at_most=MOST_RATIO)


def main() -> Iterator[bool]:
    baselines = [[sys.executable, "-c", code] for code in (LITERAL, EC_VERIFICATION)]
    with tempfile.TemporaryDirectory(prefix="truthlock-bytecode-") as bytecode_folder:
        measures = [partial(cpu_seconds_for, command, bytecode_folder) for command in (*baselines, *COMMANDS.values())]
        literal, verification, *ours = in_turns(*measures, rounds=ROUNDS)
    for name, seconds in zip(COMMANDS, ours, strict=True):
        against(name, seconds, "`import cryptography`", literal)
        yield against(name, seconds, "EC verification's imports", verification)


if __name__ == "__main__":
    sys.exit(not all(list(main())))
