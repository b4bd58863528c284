"""Choosing a sample for a test, and pasting it into a shell as a reader would."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.integrations.environments import offline
from tests.integrations.samples import DOCUMENTED_SITE, ROOT, samples
from tests.stack.production import Web

CHARGE = "The CH-200 holds 4.2 kg of refrigerant."
"""The demo's manual says so."""


def find(page, words):
    return [sample for sample in samples() if sample.page == ROOT / page and words in sample.code]


def shown(page, words, name="sample"):
    """Give a test, as `sample`, the block of a page that has these words."""
    return pytest.mark.parametrize(name, find(page, words), ids=str)


def swapped(code, swaps):
    for documented, ours in swaps.items():
        assert documented in code
        code = code.replace(documented, ours)
    return code


class Shell:
    """A reader's terminal: a folder of their own, and the `truthlock` of an installation."""

    def __init__(self, site, folder):
        self.site = site
        self.folder = folder
        self.environ = site.environ | offline(folder)
        self.environ |= {
            "HOME": str(folder),
            "TMPDIR": str(folder),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent / "startup"), str(ROOT)]),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_INDEX": "1",
        }

    def save(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def run(self, code, *, exits=0):
        """Return the standard output."""
        done = subprocess.run(
            self._command(code), env=os.environ | self.environ, input="", capture_output=True, text=True, timeout=600
        )
        assert done.returncode == exits, done.stdout + done.stderr
        return done.stdout

    def serve(self, code, server=Web):
        """Run code that ends by serving. It is stopped with the installation."""
        return self.site.enter_context(server(self._command(code), port=self.site.port, environ=self.environ))

    def _command(self, code):
        code = code.replace(DOCUMENTED_SITE, self.site.url)
        outside = re.findall(r"(?<!PUBLIC_URL=)https?://(?!127\.0\.0\.1:)\S+", code)
        assert outside == [], "The test must swap these addresses for ones on loopback."
        return ["bash", "-e", "-o", "pipefail", "-c", f"cd {shlex.quote(str(self.folder))}\n{code}"]
