"""The shell samples that no test can run are checked as far as they can be without running."""

import re
import shlex
import subprocess
from itertools import pairwise

import pytest

from tests.docs.kit import find
from tests.integrations.samples import ROOT

UNRUN = {
    ("README.md", "make demo"): "It installs from the internet and starts these tests. test_demo.py runs the demo.",
    ("docs/reference/agents.md", "llama-server"): "It needs llama.cpp and a model of the reader's, and starts pytest.",
    (
        "docs/reference/console.md",
        "pytest tests/console/browser",
    ): "It starts the browser tests, as `make test-services` does.",
}


def output(*command, given=""):
    return subprocess.run(command, cwd=ROOT, input=given, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("sample", [sample for place in UNRUN for sample in find(*place)], ids=str)
def test_it_parses_and_names_only_what_exists(sample):
    output("bash", "-n", given=sample.code)
    for line in sample.code.splitlines():
        match [word for word in shlex.split(line, comments=True) if not re.match(r"\w+=", word)]:
            case ["make", target]:
                assert re.search(r"truthlock demo|pytest", output("make", "--dry-run", target))
            case ["pytest" | ".venv/bin/pytest", path]:
                place = ROOT / path
                files = [ROOT / "tests/conftest.py", *(place.glob("*.py") if place.is_dir() else [place])]
                read = "".join(file.read_text(encoding="utf-8") for file in files)
                assert [name for name in re.findall(r"(\w+)=", line) if f'"{name}"' not in read] == []
            case ["llama-server", *options]:
                given = dict(pairwise(options))
                assert f"=http://{given['--host']}:{given['--port']}/v1 " in sample.code
            case _:
                pytest.fail(f"Nothing checks `{line}`.")
