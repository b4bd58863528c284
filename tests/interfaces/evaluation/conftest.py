import json

import pytest
from click.testing import CliRunner

from interfaces.cli.evaluating import evaluate


@pytest.fixture
def evaluated(newcomer, tmp_path):
    """Run `truthlock eval` on some rows. With --json, return what it printed as data."""

    def invoke(*options, rows):
        (tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, rows)))
        arguments = [str(tmp_path / "set.jsonl"), "--org", newcomer.slug, *map(str, options)]
        result = CliRunner().invoke(evaluate, arguments, catch_exceptions=False)
        return json.loads(result.stdout) if "--json" in options else result

    return invoke
