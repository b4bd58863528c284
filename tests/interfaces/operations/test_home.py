"""Only a command that installs something makes the home folder and its secret key."""

import os
import subprocess
import sys

import pytest

from interfaces.operations.home import make_home
from truthlock.environment import Environment

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("command", [("backup", "monday"), ("doctor", "--no-models")], ids=["backup", "doctor"])
def test_a_mistyped_home_is_not_made(tmp_path, command):
    done = subprocess.run(
        [sys.executable, "-m", "interfaces", *command],
        cwd=tmp_path,
        env=os.environ | {"TRUTHLOCK_HOME": str(tmp_path / "mistyped")},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "There is no installation" in done.stdout + done.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []


def test_commands_that_start_at_once_agree_on_one_private_key(settings, tmp_path):
    settings.HOME = tmp_path / "new"
    environment = Environment.read({"TRUTHLOCK_HOME": str(settings.HOME)})
    first = environment.proposed_secret_key()
    second = environment.proposed_secret_key()
    assert first != second
    for proposed in first, second:
        settings.SECRET_KEY = proposed
        make_home()
    assert (settings.SECRET_KEY, environment.proposed_secret_key()) == (first, first)
    assert [path.stat().st_mode & 0o777 for path in (settings.HOME, settings.HOME / "secret-key")] == [0o700, 0o600]


def test_a_backup_never_holds_a_made_up_secret_key(truthlock, plant, home, backup):
    (home / "secret-key").unlink()
    code, _, errors = truthlock("backup", backup)
    assert (code, "There is no secret key" in errors, backup.exists()) == (1, True, False)
