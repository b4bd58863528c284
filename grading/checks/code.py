"""Whether a Python snippet prints what it is said to."""

from pathlib import Path

from grading.check_results import CheckResult, Method
from grading.checks.sandbox import run_python
from truthlock.core.errors import UnavailableError

SANDBOX = Method("sandbox")

_LONGEST_SHOWN = 10_000


def check_code(snippet: str, expected_output: str, *, allowed: bool, private: Path) -> CheckResult:
    if not allowed:
        return SANDBOX.unverifiable("Running code is off. The operator turns it on with TRUTHLOCK_RUN_CODE.")
    try:
        run = run_python(snippet, private)
    except UnavailableError as error:
        return SANDBOX.unverifiable(error.message)
    shown = run.output[:_LONGEST_SHOWN]
    if run.exit_code:
        return SANDBOX.refuted(f"The snippet failed with exit code {run.exit_code}. {run.last_error}".strip(), shown)
    if _lines(run.output) != _lines(expected_output):
        return SANDBOX.refuted("The snippet prints something else.", shown)
    return SANDBOX.checked("The snippet prints this.", shown)


def _lines(output: str) -> list[str]:
    """All of the output counts, but for the space at the end of a line and blank lines around the whole."""
    return "\n".join(line.rstrip() for line in output.split("\n")).strip("\n").split("\n")
