"""The architecture page names only code that exists."""

import re
import tomllib

from tests.integrations.samples import ROOT

PAGE = (ROOT / "docs/internals/architecture.md").read_text(encoding="utf-8")


def test_every_path_exists():
    paths = re.findall(r"`(\w+/[\w/.]*)`", PAGE)
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_name_is_defined_in_the_file_given_for_it():
    for name, path in re.findall(r"`(\w+)`\s+in\s+`([\w/]+\.py)`", PAGE):
        source = (ROOT / path).read_text(encoding="utf-8")
        assert re.search(rf"^(?:def |class )?{name}\b", source, re.MULTILINE), f"{name} in {path}"


def test_the_layers_are_those_that_the_linter_enforces():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    enforced = project["tool"]["importlinter"]["contracts"][0]["layers"]
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", PAGE, re.MULTILINE)
    assert [layer for layer, _ in rows] == enforced
    for layer, cell in rows:
        assert [name for name in re.findall(r"`(\w+)`", cell) if not (ROOT / layer / name).is_dir()] == []
