"""The settings in docs/reference/checks.md are the defaults."""

import re
from pathlib import Path

import yaml

from grading.checks.config import Checks

MANUAL = (Path(__file__).parents[3] / "docs/reference/checks.md").read_text(encoding="utf-8")


def test_the_settings_shown_are_the_defaults():
    shown = yaml.safe_load(re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1])
    assert shown == {"checks": Checks().model_dump(mode="json")}
