"""A program that was written against any release still works."""

import subprocess
import sys

import pytest

from tests.released import FOLDER, RELEASES, read, surface
from tests.released.compatibility import breaks
from tests.released.freeze import main
from tests.released.signatures import PUBLIC, public_names


@pytest.mark.parametrize("part", surface.PARTS)
def test_nothing_that_a_release_offered_is_broken(part, database):
    now = surface.PARTS[part]()
    found = {
        release.name: breaks(read(file), now) for release in RELEASES for file in release.glob(f"surface/{part}.json")
    }
    assert {release: problems for release, problems in found.items() if problems} == {}


def test_every_frozen_part_is_still_compared():
    frozen = {file.stem for release in RELEASES for file in release.glob("surface/*")}
    assert "openapi" in frozen
    assert frozen <= set(surface.PARTS)


def test_every_public_name_exists():
    assert {f"{module}.{name}" for module, names in PUBLIC.items() for name in names} <= set(public_names())


@pytest.mark.parametrize(("version", "refusal"), [("1.0.0", "frozen already"), ("../next", "Usage")])
def test_only_a_new_version_is_frozen(version, refusal):
    with pytest.raises(SystemExit, match=refusal):
        main([version])


@pytest.mark.slow
def test_todays_code_can_be_frozen(tmp_path):
    """In a process of its own, since it keeps the whole installation."""
    script = [
        "from pathlib import Path",
        "from tests.released import freeze",
        f"freeze.FOLDER = Path({str(tmp_path)!r})",
        "freeze.main(['9.9.9'])",
    ]
    subprocess.run([sys.executable, "-c", "\n".join(script)], cwd=FOLDER.parents[1], check=True)
    assert (tmp_path / "9.9.9" / "database.sql").is_file()
