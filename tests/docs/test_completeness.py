"""No sample in the manual goes without a test, and no command in its prose is made up."""

import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules

import click
import pytest

from interfaces.cli.dispatch import truthlock
from tests.docs.kit import find
from tests.docs.test_unrun import UNRUN
from tests.integrations.samples import PAGES, Sample, samples

ELSEWHERE = {
    ("docs/reference/agents.md", "project.entry-points"): "tests.grading.test_chain",
    ("docs/reference/gateways.md", "guardrails:"): "tests.integrations.test_litellm",
    ("docs/reference/mcp.md", '"mcpServers"'): "tests.interfaces.mcp.test_manual",
    ("docs/reference/typescript.md", "npm pack"): "tests.sdk.test_typescript",
    ("docs/reference/typescript.md", 'from "truthlock-client"'): "tests.sdk.test_typescript",
}
"""Other programs' settings, and samples that need Node, which these modules read from the page and use."""


def parameters():
    """Yield the values that each `parametrize` in this package gives to its test."""
    for module in iter_modules([str(Path(__file__).parent)], f"{__package__}."):
        for test in vars(import_module(module.name)).values():
            for mark in getattr(test, "pytestmark", []):
                if mark.name == "parametrize":
                    yield test.__name__, [getattr(case, "values", [case])[0] for case in mark.args[1]]


def test_every_sample_has_a_test():
    tested = {value for _, values in parameters() for value in values if isinstance(value, Sample)}
    tested |= {sample for place in ELSEWHERE for sample in find(*place)}
    assert [str(sample) for sample in samples() if sample not in tested] == []


def test_every_test_has_its_sample():
    assert [name for name, values in parameters() if not values] == []
    assert [place for place in UNRUN | ELSEWHERE if not find(*place)] == []
    assert all(map(find_spec, ELSEWHERE.values()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_a_command_in_prose_exists_with_its_options(page, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # So that it is put back.
    for line in re.findall(r"(?<!`)`truthlock ([a-z][^`]*)`", page.read_text(encoding="utf-8")):
        command = truthlock
        words = line.split()
        while isinstance(command, click.Group) and words and re.fullmatch(r"[a-z][a-z-]*", words[0]):
            command = command.get_command(None, words.pop(0))
            assert command, line
        known = {name for parameter in command.params for name in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= known, line
